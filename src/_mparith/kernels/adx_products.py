"""Products and squares for `emit_adx.py`.

adcx and adox carry through different flags, so the low and the high halves of a row of limb
products are added in two independent chains. Products are built from *strips*: up to STRIP limbs
of one operand are multiplied by each limb of the other in turn, while a window of partial sums
stays in registers. A row retires one limb to memory and slides the window up by one.
"""

from emit_common import STRIP, Code

# With three pointers, a counter, rdx and two temporaries, this takes all 15 registers.
WINDOW = ["r10", "r11", "rbx", "rbp", "r12", "r13", "r14", "r15"]


def at(base: str, index: int) -> str:
    return f"qword ptr [{base} + {8 * index}]"


def advance(pointers: list[str], count: int) -> Code:
    yield from (f"lea {pointer}, [{pointer} + {8 * count}]" for pointer in pointers)


# Strips: rcx points to the strip's limbs, and rdx holds the limb that multiplies them.


def row(width: int, held: int, target: str | None, adds: bool, first: int = 0) -> Code:
    """Add rdx * strip[first:first + width] to the `held` limbs of the window, and retire one.

    With `adds`, the old value of `target` is added too. With no target, the retired limb is
    known to be zero. The sum is below B**(width + 1).
    """
    if held == 0:
        yield f"mulx {WINDOW[0]}, rax, {at('rcx', first)}"
        yield f"add rax, {target}" if adds else "clc"
        yield f"mov {target}, rax"
        for j in range(1, width):
            yield f"mulx {WINDOW[j]}, rax, {at('rcx', first + j)}"
            yield f"adc {WINDOW[j - 1]}, rax"
        yield f"adc {WINDOW[width - 1]}, 0"
        return
    yield from ("xor eax, eax", f"mov r8, {WINDOW[0]}")
    yield from (f"mulx {WINDOW[0]}, rax, {at('rcx', first)}", "adcx r8, rax")
    if adds:
        yield f"adox r8, {target}"
    yield f"mov {target}, r8; mov r8d, 0" if target else ""
    for j in range(1, width):
        yield f"adox {WINDOW[j - 1]}, {WINDOW[j] if j < held else 'r8'}"
        yield f"mulx {WINDOW[j]}, rax, {at('rcx', first + j)}"
        yield f"adcx {WINDOW[j - 1]}, rax"
    yield from (f"adox {WINDOW[width - 1]}, r8", f"adcx {WINDOW[width - 1]}, r8")


def flush(width: int, position: int) -> Code:
    yield from (f"mov {at('rdi', position + j)}, {WINDOW[j]}" for j in range(width))


def row_loop(width: int, done: int, adds: bool) -> Code:
    """Rows `done` to r9 - 1 of a strip. There may be no such row."""
    yield from ("lea rsi, [rsi + 8*r9]", "lea rdi, [rdi + 8*r9]", "neg r9", f"add r9, {done}")
    yield from ("jz 2f", ".p2align 4", "1:", "mov rdx, [rsi + 8*r9]")
    yield from row(width, width, "qword ptr [rdi + 8*r9]", adds)
    yield from ("inc r9", "jnz 1b", "2:")


def strip(width: int, adds: bool) -> Code:
    yield from ("mov r9, rdx", "mov rdx, [rsi]", *row(width, 0, at("rdi", 0), adds))
    yield from (*row_loop(width, 1, adds), *flush(width, 0))


def straight_product(rows: int, width: int) -> Code:
    for i in range(rows):
        yield f"mov rdx, {at('rsi', i)}"
        yield from row(width, width if i else 0, at("rdi", i), adds=False)
    yield from flush(width, rows)


# Squares: the triangle of products x[i] * x[j] with j < i, doubled, plus the diagonal.


def triangle_rows(first: int, stop: int, adds: bool) -> Code:
    """Rows first + 1 to stop - 1 against the strip at x[first], each cut off at the diagonal."""
    for i in range(first + 1, stop):
        yield f"mov rdx, {at('rsi', i)}"
        width, held = min(i - first, STRIP), min(i - first - 1, STRIP)
        yield from row(width, held, at("rdi", i + first), adds, first)


def triangle_strip(adds: bool) -> Code:
    yield from ("mov r9, rdx", "mov rcx, rsi", *triangle_rows(0, STRIP + 1, adds))
    yield from (*row_loop(STRIP, STRIP + 1, adds), *flush(STRIP, 0))


def triangle_tip(n: int) -> Code:
    yield from ("mov rcx, rsi", *triangle_rows(0, n, adds=True), *flush(n - 1, n))


def diagonal_step(i: int, even: str, odd: str, kept: int = 0) -> Code:
    """The lowest `kept` limbs go to the window, and not to memory."""
    yield from (f"mov rdx, {at('rsi', i)}", "mulx rdx, rax, rdx")
    for position, source, half in ((2 * i, even, "rax"), (2 * i + 1, odd, "rdx")):
        total = WINDOW[position] if position < kept else "r8"
        yield from (f"mov {total}, {source}", f"adcx {total}, {total}", f"adox {total}, {half}")
        yield "" if position < kept else f"mov {at('rdi', position)}, r8"


def diagonal() -> Code:
    yield from ("mov rcx, rdx", "xor eax, eax", ".p2align 4", "1:")
    yield from diagonal_step(0, at("rdi", 0), at("rdi", 1))
    # Only lea and jrcxz leave both carry flags alone.
    yield from (*advance(["rsi"], 1), *advance(["rdi"], 2), "lea rcx, [rcx - 1]")
    yield from ("jrcxz 2f", "jmp 1b", "2:")


def straight_square(n: int, kept: int = 0) -> Code:
    yield "mov rcx, rsi"
    for first in range(0, n - 1, STRIP):
        yield from triangle_rows(first, n, adds=first > 0)
        yield from flush(min(n - 1 - first, STRIP), n + first)
    yield "xor eax, eax"
    for i in range(n):
        even = at("rdi", 2 * i) if i else "0"
        yield from diagonal_step(i, even, at("rdi", 2 * i + 1) if i < n - 1 else "0", kept)
