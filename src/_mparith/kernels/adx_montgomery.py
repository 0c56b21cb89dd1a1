"""Montgomery's reduction for `emit_adx.py`, alone and fused with a product.

rdi is t, rcx is m, and the inverse and the digits are in the red zone.
"""

from adx_products import WINDOW, at, flush, row, row_loop, straight_square
from emit_common import STRIP, Code

FUSED_MODULUS = 24
INVERSE = at("rsp", -STRIP - 1)


def load_window(width: int, position: int) -> Code:
    yield from (f"mov {WINDOW[j]}, {at('rdi', position + j)}" for j in range(width))


def clearing_rows(width: int, keeps_digits: bool) -> Code:
    """Add the multiple of m[:width] that makes the window's limbs zero."""
    for i in range(width):
        yield from (f"mov rdx, {WINDOW[0]}", f"imul rdx, {INVERSE}")
        yield f"mov {at('rsp', i - STRIP)}, rdx" if keeps_digits else ""
        yield from row(width, width, None, adds=False)


def redc_strip(width: int) -> Code:
    start = at("rsp", -STRIP - 2)
    yield from (f"mov {start}, rdi", "mov r9, rdx", f"mov {INVERSE}, rcx", "mov rcx, rsi")
    yield from load_window(width, 0)
    yield from (*clearing_rows(width, keeps_digits=True), f"lea rcx, [rsp - {8 * STRIP}]")
    yield from (*row_loop(width, width, adds=True), f"mov rdi, {start}", *flush(width, 0))


def short_redc(n: int) -> Code:
    yield from ("xchg rdi, rsi", f"mov {INVERSE}, rcx", "mov rcx, rdx", *load_window(n, 0))
    yield from (*clearing_rows(n, keeps_digits=False), "xor eax, eax")
    for j in range(n):
        yield from (f"adc {WINDOW[j]}, {at('rdi', n + j)}", f"mov {at('rsi', j)}, {WINDOW[j]}")
    yield "adc eax, eax"
    yield from (f"sbb {WINDOW[j]}, {at('rcx', j)}" for j in range(n))
    yield "sbb eax, 0"  # borrows if the sum was below m
    for j in range(n):
        yield from (f"cmovc {WINDOW[j]}, {at('rsi', j)}", f"mov {at('rsi', j)}, {WINDOW[j]}")


def strips_of(n: int) -> list[tuple[int, int]]:
    """The start and the width of each of the fewest strips that share n evenly."""
    count = -(-n // STRIP)
    return [(n * i // count, n * (i + 1) // count - n * i // count) for i in range(count)]


def lazy_redc(n: int, saved: dict[str, str]) -> Code:
    """Reduce t, whose first strip is in the window, to below B**n. Leaves rsi at the result."""
    for start, width in strips_of(n):
        yield from load_window(width if start else 0, start)
        yield from (f"mov rcx, {saved['m']}", *clearing_rows(width, keeps_digits=n > STRIP))
        if n > STRIP:
            yield from ("mov rsi, rcx", f"lea rcx, [rsp - {8 * STRIP}]")
            for i in range(width, n):
                yield f"mov rdx, {at('rsi', i)}"
                yield from row(width, width, at("rdi", start + i), adds=True)
            yield from flush(width if start + width < n else 0, start)
    # What the last strip carries out is still in the window.
    homes = [None] * start + WINDOW[:width]
    yield from (f"mov rsi, {saved['z']}", "xor eax, eax")
    for j, home in enumerate(homes):
        yield "" if home else f"mov r8, {at('rdi', j)}"
        yield from (
            f"adc {home or 'r8'}, {at('rdi', n + j)}",
            f"mov {at('rsi', j)}, {home or 'r8'}",
        )
    # Under a modulus below B**n / 4 nothing carries. Otherwise no branch could predict it.
    yield from ("lea rcx, [rip + SYMBOL(zeros)]", f"cmovc rcx, {saved['m']}")
    yield from (f"cmp {saved['full']}, 0", "je 3f")
    for j, home in enumerate(homes):
        yield "" if home else f"mov r8, {at('rsi', j)}"
        yield from (f"sbb {home or 'r8'}, {at('rcx', j)}", f"mov {at('rsi', j)}, {home or 'r8'}")
    yield "3:"


def power_step(n: int) -> Code:
    """rdi is z, rsi counts the squarings, rdx is y, rcx is m, and r8 the inverse."""
    saved = {name: at("rsp", 2 * n + i) for i, name in enumerate(("z", "y", "m", "full"))}
    frame, kept = 8 * (2 * n + len(saved)), strips_of(n)[0][1]
    yield from (f"sub rsp, {frame}", f"mov {INVERSE}, r8", "mov r9, rsi")
    yield from (f"mov rax, {at('rcx', n - 1)}", "shr rax, 62")
    for home, register in zip(saved.values(), ("rdi", "rdx", "rcx", "rax"), strict=True):
        yield f"mov {home}, {register}"
    yield from ("mov rsi, rdi", "mov rdi, rsp", "jmp 4f", ".p2align 4")
    yield from ("1:", *straight_square(n, kept), "2:", *lazy_redc(n, saved))
    yield from ("4:", "dec r9", "jns 1b", f"mov rcx, {saved['y']}", "test rcx, rcx", "jz 5f")
    for start, width in strips_of(n):
        for i in range(n):
            yield f"mov rdx, {at('rsi', i)}"
            yield from row(width, width if i else 0, at("rdi", start + i), start > 0, start)
        yield from flush(width, start + n)
    yield from (f"mov {saved['y']}, 0", *load_window(kept, 0), "jmp 2b", "5:", f"add rsp, {frame}")
