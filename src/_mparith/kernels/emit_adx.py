"""Write the x86-64 kernels that use mulx, adcx and adox. Usage: emit_adx.py OUTPUT.S

adcx and adox carry through different flags, so the low and the high halves of a row of limb
products are added in two independent chains. Products are built from *strips*: up to STRIP limbs
of one operand are multiplied by each limb of the other in turn, while a window of partial sums
stays in registers. A row retires one limb to memory and slides the window up by one.

Every function follows the System V ABI. `adx.pyx` gives the contracts.
"""

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

Code = Iterator[str]

STRIP = 8  # With three pointers, a counter, rdx and two temporaries, this takes all 15 registers.
STRAIGHT_SQUARES = 16
WINDOW = ["r10", "r11", "rbx", "rbp", "r12", "r13", "r14", "r15"]
CALLEE_SAVED = WINDOW[2:]

PREAMBLE = """\
#ifdef __APPLE__
#define SYMBOL(name) _mparith_##name
#define PRIVATE .private_extern
#else
#define SYMBOL(name) mparith_##name
#define PRIVATE .hidden
.section .note.GNU-stack, "", @progbits
#endif
.intel_syntax noprefix
.text"""


def at(base: str, index: int) -> str:
    return f"qword ptr [{base} + {8 * index}]"


def symbol(name: str) -> Code:
    yield from (f".globl SYMBOL({name})", f"PRIVATE SYMBOL({name})", f"SYMBOL({name}):")


def function(name: str, body: Code) -> Code:
    """Wrap `body` so that it keeps the callee-saved registers that it names."""
    lines = list(body)
    named = set(re.findall(r"\w+", " ".join(lines)))
    saved = [register for register in CALLEE_SAVED if register in named]
    yield ".p2align 5"
    yield from symbol(name)
    yield from (f"push {register}" for register in saved)
    yield from lines
    yield from (f"pop {register}" for register in reversed(saved))
    yield "ret"


# Linear passes: rdi is z, rsi is x, rcx is n, and rax carries from one block to the next.


def advance(pointers: list[str], count: int) -> Code:
    yield from (f"lea {pointer}, [{pointer} + {8 * count}]" for pointer in pointers)


def in_blocks(block: Callable[[int], Code], pointers: list[str]) -> Code:
    """Cover rcx limbs with blocks of 1, 2, 4 and then 8."""
    for count in (1, 2, 4):
        yield from (f"test cl, {count}", "jz 1f", *block(count), *advance(pointers, count), "1:")
    yield from ("shr rcx, 3", "jz 3f", ".p2align 4", "2:")
    yield from (*block(8), *advance(pointers, 8), "dec rcx", "jnz 2b", "3:")


def carry_pass(instruction: str) -> Code:
    def block(count: int) -> Code:
        yield "neg eax"
        for i in range(count):
            yield f"mov r8, {at('rsi', i)}"
            yield f"{instruction} r8, {at('rdx', i)}"
            yield f"mov {at('rdi', i)}, r8"
        yield from ("mov eax, 0", "setc al")

    yield "mov eax, r8d"
    yield from in_blocks(block, ["rdi", "rsi", "rdx"])


def scale_pass(kind: str) -> Code:
    def block(count: int) -> Code:
        yield "xor r10d, r10d"
        if kind == "submul":
            yield "stc"  # z - p is z + ~p + 1.
        previous, high = "rax", "r9"
        for i in range(count):
            yield f"mulx {high}, r8, {at('rsi', i)}"
            yield f"adox r8, {previous}"
            if kind == "submul":
                yield "not r8"
            if kind != "mul":
                yield f"adcx r8, {at('rdi', i)}"
            yield f"mov {at('rdi', i)}, r8"
            previous, high = high, previous
        yield f"adox {previous}, r10"
        if kind == "submul":
            yield "cmc"  # A carry meant no borrow.
        if kind != "mul":
            yield f"adcx {previous}, r10"
        if previous != "rax":
            yield f"mov rax, {previous}"

    yield from ("xchg rdx, rcx", "xor eax, eax")
    yield from in_blocks(block, ["rdi", "rsi"])


# Strips: rcx points to the strip's limbs, and rdx holds the limb that multiplies them.


def row(width: int, held: int, target: str, adds: bool, first: int = 0) -> Code:
    """Add rdx * strip[first:first + width] to the `held` limbs of the window, and retire one.

    With `adds`, the old value of `target` is added too. The sum is below B**(width + 1).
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
    yield from (f"mov {target}, r8", "mov r8d, 0")
    for j in range(1, width):
        yield f"adox {WINDOW[j - 1]}, {WINDOW[j] if j < held else 'r8'}"
        yield f"mulx {WINDOW[j]}, rax, {at('rcx', first + j)}"
        yield f"adcx {WINDOW[j - 1]}, rax"
    yield from (f"adox {WINDOW[width - 1]}, r8", f"adcx {WINDOW[width - 1]}, r8")


def flush(width: int, position: int) -> Code:
    yield from (f"mov {at('rdi', position + j)}, {WINDOW[j]}" for j in range(width))


def row_loop(width: int, done: int, adds: bool) -> Code:
    """Rows `done` to r9 - 1 of a strip, then the flush. There may be no such row."""
    yield from ("lea rsi, [rsi + 8*r9]", "lea rdi, [rdi + 8*r9]", "neg r9", f"add r9, {done}")
    yield from ("jz 2f", ".p2align 4", "1:", "mov rdx, [rsi + 8*r9]")
    yield from row(width, width, "qword ptr [rdi + 8*r9]", adds)
    yield from ("inc r9", "jnz 1b", "2:", *flush(width, 0))


def strip(width: int, adds: bool) -> Code:
    yield from ("mov r9, rdx", "mov rdx, [rsi]", *row(width, 0, at("rdi", 0), adds))
    yield from row_loop(width, 1, adds)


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
    yield from row_loop(STRIP, STRIP + 1, adds)


def triangle_tip(n: int) -> Code:
    yield from ("mov rcx, rsi", *triangle_rows(0, n, adds=True), *flush(n - 1, n))


def diagonal_step(i: int, even: str, odd: str) -> Code:
    yield from (f"mov rdx, {at('rsi', i)}", "mulx rdx, rax, rdx")
    for position, source, half in ((2 * i, even, "rax"), (2 * i + 1, odd, "rdx")):
        yield from (f"mov r8, {source}", "adcx r8, r8", f"adox r8, {half}")
        yield f"mov {at('rdi', position)}, r8"


def diagonal() -> Code:
    yield from ("mov rcx, rdx", "xor eax, eax", ".p2align 4", "1:")
    yield from diagonal_step(0, at("rdi", 0), at("rdi", 1))
    # Only lea and jrcxz leave both carry flags alone.
    yield from (*advance(["rsi"], 1), *advance(["rdi"], 2), "lea rcx, [rcx - 1]")
    yield from ("jrcxz 2f", "jmp 1b", "2:")


def straight_square(n: int) -> Code:
    yield "mov rcx, rsi"
    for first in range(0, n - 1, STRIP):
        yield from triangle_rows(first, n, adds=first > 0)
        yield from flush(min(n - 1 - first, STRIP), n + first)
    yield "xor eax, eax"
    for i in range(n):
        even = at("rdi", 2 * i) if i else "0"
        yield from diagonal_step(i, even, at("rdi", 2 * i + 1) if i < n - 1 else "0")


def table(name: str, bodies: list[Code | None]) -> Code:
    """One function for each body, and an array of their addresses."""
    for index, body in enumerate(bodies):
        if body is not None:
            yield from function(f"{name}_{index}", body)
    yield from (".data", ".p2align 3", *symbol(name))
    for index, body in enumerate(bodies):
        yield ".quad 0" if body is None else f".quad SYMBOL({name}_{index})"
    yield ".text"


def program() -> Code:
    widths = range(1, STRIP + 1)
    yield PREAMBLE
    yield from function("add_n", carry_pass("adc"))
    yield from function("sub_n", carry_pass("sbb"))
    for kind in ("mul", "addmul", "submul"):
        yield from function(f"{kind}_1", scale_pass(kind))
    yield from table("first_strips", [strip(width, adds=False) for width in widths])
    yield from table("later_strips", [strip(width, adds=True) for width in widths])
    yield from table(
        "products",
        [straight_product(m, n) if n <= m else None for m in widths for n in widths],
    )
    yield from table("squares", [straight_square(n + 1) for n in range(STRAIGHT_SQUARES)])
    yield from function("first_triangle_strip", triangle_strip(adds=False))
    yield from function("later_triangle_strip", triangle_strip(adds=True))
    yield from table("triangle_tips", [triangle_tip(n) for n in widths])
    yield from function("diagonal", diagonal())


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("\n".join(program()) + "\n")
