"""Write the AArch64 kernels. Usage: emit_aarch64.py OUTPUT.S

Products are built from *strips*: up to STRIP limbs of one operand stay in registers, and are
multiplied by each limb of the other in turn, while a window of partial sums stays in registers too.
There is one carry flag, so a row adds the low halves of its products, retires one limb to memory,
and then adds the high halves as it slides the window up by one. Loops count with `sub` and `cbnz`,
which leave the flag alone.

Arguments come in x0 to x5, and `function` gives each %name a free register. Only ARMv8.0 is used.
`assembly.pyx` gives the contracts.
"""

import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from emit_common import DOUBT, STRAIGHT_SQUARES, STRIP, SYMBOLS, Code, symbol, table_of

# x18 belongs to the platform, and x29 and x30 to whatever walks the stack.
CALLEE_SAVED = [f"x{number}" for number in range(19, 29)]
REGISTERS = [*(f"x{number}" for number in range(18)), *CALLEE_SAVED]
WINDOW = [f"%window{j}" for j in range(STRIP)]
HELD = [f"%strip{j}" for j in range(STRIP)]
HALVES = [f"%half{j}" for j in range(4)]
CARRIED = {"add": "cs", "sub": "cc"}  # after a subtraction, the flag means no borrow
BLOCK = 4  # limbs in a turn of a linear pass

# The note claims BTI, PAC and GCS: each function has a landing pad, and none moves x30.
PREAMBLE = f"""\
{SYMBOLS}
#ifndef __APPLE__
.section .note.gnu.property, "a"
.p2align 3
.long 4, 16, 5
.asciz "GNU"
.long 0xc0000000, 4, 7, 0
#endif
.text"""


def transfer(kind: str, registers: list[str], base: str, index: int = 0) -> Code:
    """Load ("ld") or store ("st") consecutive limbs from base[index] on, in pairs."""
    for j in range(0, len(registers), 2):
        pair = registers[j : j + 2]
        yield f"{kind}{'p' if pair[1:] else 'r'} {', '.join(pair)}, [{base}, {8 * (index + j)}]"


load, store = partial(transfer, "ld"), partial(transfer, "st")


def function(name: str, body: Code) -> Code:
    """Allocate the registers of `body`, and wrap it so that it keeps the callee-saved ones."""
    text = "\n".join(body)
    free = [register for register in REGISTERS if register not in re.findall(r"\w+", text)]
    given = {local: free.pop(0) for local in dict.fromkeys(re.findall(r"%\w+", text))}
    saved = [register for register in CALLEE_SAVED if register in given.values()]
    frame = 16 * ((len(saved) + 1) // 2)
    yield from (".p2align 4", *symbol(name), "hint 34")  # bti c, as any assembler knows it
    if saved:
        yield from (f"sub sp, sp, {frame}", *store(saved, "sp"))
    yield re.sub(r"%\w+", lambda local: given[local[0]], text)
    if saved:
        yield from (*load(saved, "sp"), f"add sp, sp, {frame}")
    yield "ret"


table = partial(table_of, function)


def chain(operation: str, terms: list[tuple[str, str, str]], carries: bool = False) -> list[str]:
    """Each target = x + y or x - y, as one long "add" or "sub", which `carries` the flag in."""
    onward = {"add": "adcs", "sub": "sbcs"}[operation]
    return [
        f"{onward if j or carries else operation + 's'} {target}, {x}, {y}"
        for j, (target, x, y) in enumerate(terms)
    ]


def low(x: str, y: str) -> str:
    return f"<mul {x}, {y}>"


def high(x: str, y: str) -> str:
    return f"<umulh {x}, {y}>"


def scheduled(*lines: str) -> Code:
    """Compute each `low` and `high` a few lines before its use, for cores that run in order.

    The lines must not change the factors.
    """
    products = re.findall(r"<(\w+) (.*?)>", "\n".join(lines))
    halves = [HALVES[i % len(HALVES)] for i in range(len(products))]
    code = [f"{kind} {half}, {of}" for half, (kind, of) in zip(halves, products, strict=True)]
    done = 0
    for line in lines:
        ahead = len(products) - len(halves) + len(HALVES)
        yield from (*code[done:ahead], re.sub("<.*?>", lambda _: halves.pop(0), line))
        done = ahead


def loop(count: str, *body: str) -> Code:
    """Needs count >= 1."""
    yield from (".p2align 4", "1:", *body, f"sub {count}, {count}, 1", f"cbnz {count}, 1b")


# Linear passes: x0 is z and x1 is x.


def take(registers: list[str], pointer: str, kind: str = "ld") -> Code:
    """Transfer limbs at `pointer`, and move it past them with the first pair, which goes last."""
    first, *others = transfer(kind, registers, pointer)
    yield from (*others, first.replace(", 0]", f"], {8 * len(registers)}"))


def in_blocks(count: str, block: Callable[[int], Code]) -> Code:
    """A block for each low bit of the count, and then whole ones."""
    bits = BLOCK.bit_length() - 1
    for bit in range(bits):
        yield from (f"tbz {count}, {bit}, 2f", *block(1 << bit), "2:")
    yield from (f"lsr {count}, {count}, {bits}", f"cbz {count}, 2f")
    yield from (*loop(count, *block(BLOCK)), "2:")


def carry_pass(operation: str) -> Code:
    def block(n: int) -> Code:
        x, y = WINDOW[:n], HELD[:n]
        yield from (*take(x, "x1"), *take(y, "x2"))
        yield from chain(operation, list(zip(x, x, y, strict=True)), carries=True)
        yield from take(x, "x0", "st")

    yield "cmp x4, 1" if operation == "add" else "cmp xzr, x4"
    yield from (*in_blocks("x3", block), f"cset x0, {CARRIED[operation]}")


def mul_1() -> Code:
    def block(n: int) -> Code:
        x, z = HELD[:n], WINDOW[:n]
        yield from (*take(x, "x1"), *(f"mul {z[j]}, {x[j]}, x3" for j in range(n)))
        above = ["%carry", *(high(x[j], "x3") for j in range(n - 1))]
        yield from scheduled(*chain("add", list(zip(z, z, above, strict=True)), carries=True))
        yield from (f"umulh %carry, {x[-1]}, x3", *take(z, "x0", "st"))

    yield from ("adds %carry, xzr, xzr", *in_blocks("x2", block), "adc x0, %carry, xzr")


def scale_pass(operation: str) -> Code:
    def block(n: int) -> Code:
        # The low halves go first, so that only the second chain waits for the previous block.
        x, z = HELD[:n], WINDOW[:n]
        above = ["%carry", *(high(x[j], "x3") for j in range(n - 1))]
        yield from (*take(x, "x1"), *load(z, "x0"))
        yield from scheduled(
            *chain(operation, [(z[j], z[j], low(x[j], "x3")) for j in range(n)]),
            f"cinc %top, {high(x[-1], 'x3')}, {CARRIED[operation]}",
            *chain(operation, list(zip(z, z, above, strict=True))),
        )
        yield from (f"cinc %carry, %top, {CARRIED[operation]}", *take(z, "x0", "st"))

    yield from ("mov %carry, 0", *in_blocks("x2", block), "mov x0, %carry")


# Strips: x0 is z, and x1 is the operand that streams past.


def row(factor: str, width: int, held: int, target: str | None, adds: bool) -> Code:
    """Add factor * strip[:width] to the `held` limbs of the window, and retire one to `target`.

    With `adds`, the old value of `target` is added too. With no target, the retired limb is
    known to be zero. The sum is below B**(width + 1).
    """
    window, lines = WINDOW[:width], []
    if target and adds:
        yield f"ldr %old, {target.removesuffix(', 8')}"  # only the store moves the pointer
    if held == 0:
        yield from (f"mul {window[j]}, {factor}, {HELD[j]}" for j in range(width))
    else:
        old = [*WINDOW[:held], "xzr"]
        lines = chain("add", [(window[j], old[j], low(factor, HELD[j])) for j in range(width)])
        if not target:
            lines[0] = f"cmp {window[0]}, 1"  # the sum is 0 or B, so it needs no product
        lines.append("adc %top, xzr, xzr")
    if adds:
        lines.append(f"adds {window[0]}, {window[0]}, %old")
    if target:
        lines.append(f"str {window[0]}, {target}")
    slid = [*window[1:], "%top" if held else "xzr"]
    highs = [(window[j], slid[j], high(factor, HELD[j])) for j in range(width)]
    yield from scheduled(*lines, *chain("add", highs, carries=adds))


def streamed_row(width: int, held: int, adds: bool) -> Code:
    yield from ("ldr %factor, [x1], 8", *row("%factor", width, held, "[x0], 8", adds))


def row_loop(width: int, done: int, adds: bool) -> Code:
    """Rows `done` to x2 - 1, at which x0 and x1 must point. There may be no such row."""
    yield from (f"sub x2, x2, {done}", "cbz x2, 2f")
    yield from (*loop("x2", *streamed_row(width, width, adds)), "2:")


def strip(width: int, adds: bool) -> Code:
    yield from (*load(HELD[:width], "x3"), *streamed_row(width, 0, adds))
    yield from (*row_loop(width, 1, adds), *store(WINDOW[:width], "x0"))


def straight_product(rows: int, width: int) -> Code:
    yield from load(HELD[:width], "x3")
    for i in range(rows):
        yield from load(["%factor"], "x1", i)
        yield from row("%factor", width, width if i else 0, f"[x0, {8 * i}]", adds=False)
    yield from store(WINDOW[:width], "x0", rows)


# Squares: the triangle of products x[i] * x[j] with j < i, doubled, plus the diagonal.


def triangle_rows(first: int, stop: int, adds: bool) -> Code:
    """Rows first + 1 to stop - 1 against the strip at x[first], each cut off at the diagonal."""
    yield from load(HELD[: stop - first], "x1", first)
    for i in range(1, stop - first):
        factor, target = HELD[i] if i < STRIP else "%factor", f"[x0, {8 * (2 * first + i)}]"
        if i >= STRIP:
            yield from load([factor], "x1", first + i)
        yield from row(factor, min(i, STRIP), min(i - 1, STRIP), target, adds)


def triangle_strip(adds: bool) -> Code:
    done = STRIP + 1
    yield from triangle_rows(0, done, adds)
    yield from (f"add x0, x0, {8 * done}", f"add x1, x1, {8 * done}")
    yield from (*row_loop(STRIP, done, adds), *store(WINDOW, "x0"))


def triangle_tip(n: int) -> Code:
    yield from (*triangle_rows(0, n, adds=True), *store(WINDOW[: n - 1], "x0", n))


def diagonal_step(x: str, below: str, even: str, odd: str, carries: bool) -> Code:
    """HALVES[:2] = x * x + twice the pair (odd, even), plus the top bit of `below`."""
    yield from (f"mul {HALVES[0]}, {x}, {x}", f"umulh {HALVES[1]}, {x}, {x}")
    yield from (f"extr {HALVES[2]}, {even}, {below}, 63", f"extr {HALVES[3]}, {odd}, {even}, 63")
    yield from chain("add", [(HALVES[j], HALVES[j], HALVES[j + 2]) for j in (0, 1)], carries)


def diagonal() -> Code:
    yield "adds %below, xzr, xzr"
    yield from loop(
        "x2",
        *take(["%factor"], "x1"),
        *load(["%even", "%odd"], "x0"),
        *diagonal_step("%factor", "%below", "%even", "%odd", carries=True),
        "mov %below, %odd",
        *take(HALVES[:2], "x0", "st"),
    )


def straight_square(n: int) -> Code:
    # The last strip's window is not stored, since the diagonal can use it where it is.
    last = max(0, n - 2) // STRIP * STRIP
    for first in range(0, last, STRIP):
        yield from (*triangle_rows(first, n, adds=first > 0), *store(WINDOW, "x0", n + first))
    yield from triangle_rows(last, n, adds=last > 0)
    limbs = ["xzr", *(f"%spare{j % 3}" for j in range(1, n + last)), *WINDOW[: n - 1 - last], "xzr"]
    for i in range(n):
        stored = [j for j in (2 * i, 2 * i + 1) if 0 < j < n + last]
        if stored:
            yield from load([limbs[j] for j in stored], "x0", stored[0])
        factor = HELD[i] if n <= STRIP else "%factor"
        if n > STRIP:
            yield from load([factor], "x1", i)
        yield from diagonal_step(factor, limbs[2 * i - 1], limbs[2 * i], limbs[2 * i + 1], i > 0)
        yield from store(HALVES[:2], "x0", 2 * i)


# Division and gcd.


def quotient_rows(n: int) -> Code:
    """Long division with the remainder in the window. `estimates.pxd` explains the estimate.

    x0 is q, x1 is u, x2 counts the rows, x3 is d, and x4 and x5 are the reciprocal.
    """
    window = WINDOW[:n]
    *_, second, top = window
    slid = ["%next", *window[:-1]]
    yield from (*load(HELD[:n], "x3"), "add x0, x0, x2, lsl 3", "add x1, x1, x2, lsl 3")
    yield from load(window, "x1")
    yield from loop(
        "x2",
        *scheduled(
            f"adds %next, {second}, {high(second, 'x4')}",
            f"adc x3, {top}, {high(top, 'x4')}",
            f"adds %next, %next, {high(top, 'x5')}",
            "adc x3, x3, xzr",
            f"adds %next, %next, {low(top, 'x4')}",
            "adc x3, x3, xzr",
        ),
        *(f"add %next, %next, {DOUBT}", f"cmp %next, {2 * DOUBT}", "b.lo 2f"),
        # The new remainder is known to fit n limbs, so the old top limb simply drops out.
        *("str x3, [x0, -8]!", "ldr %next, [x1, -8]!"),
        *scheduled(
            *chain("sub", [(slid[j], slid[j], low("x3", HELD[j])) for j in range(n)]),
            *chain("sub", [(slid[j], slid[j], high("x3", HELD[j - 1])) for j in range(1, n)]),
        ),
        *(f"mov {window[j]}, {slid[j]}" for j in reversed(range(n))),
    )
    yield from ("2:", *store(window, "x1"), "mov x0, x2")


def fold_quotient() -> Code:
    """The twin of `fold_quotient` in portable.pxi. x0 walks down u, x1 is n, and x2 the state."""

    def step() -> Code:
        yield from ("ldr %next, [x0, -8]!", "mul %low, %r1, %fold", "umulh %high, %r1, %fold")
        yield from ("umulh %part, %r1, %v", "adds %sum, %q1, %r1", "mul %q1, %r1, %v")
        yield from ("cset %q2, cs", "adds %low, %low, %next", "adcs %high, %high, %r0")
        yield from ("mov %r0, %low", "sub %r1, %high, %d", "csel %r1, %r1, %high, cs")
        yield from ("adcs %sum, %sum, %part", "str %sum, [x0, 8]")

    def carry_up() -> Code:
        yield from ("ldr %next, [x0, 16]", "adc %q2, %q2, xzr", "adds %next, %next, %q2")
        yield from ("str %next, [x0, 16]", "b.cs 3f", "4:")

    yield from (*load(["%d", "%v", "%fold", "%r1"], "x2"), "add x0, x0, x1, lsl 3")
    yield from ("ldr %r0, [x0, -8]!", "mov %q1, 0", *step(), "sub x1, x1, 2", "cbz x1, 2f")
    yield from (*loop("x1", *step(), *carry_up()), "b 2f")
    yield from ("3:", "add %low, x0, 16", "5:", "ldr %next, [%low, 8]!", "adds %next, %next, 1")
    yield from ("str %next, [%low]", "b.cs 5b", "b 4b")
    yield from ("2:", "str %q1, [x0]", *store(["%r1", "%r0"], "x2", 3))


def matrix_pass(undo: bool) -> Code:
    """The twins of `times_matrix` and `undo_matrix` in portable.pxi."""

    def dot(x: str, u: str, y: str, v: str, carry: str, pointer: str) -> list[str]:
        return [
            f"adds %low, {low(x, u)}, {low(y, v)}",
            f"adc %high, {high(x, u)}, {high(y, v)}",
            f"adds %low, %low, {carry}",
            f"adc {carry}, %high, xzr",
            f"str %low, [{pointer}, -8]",
        ]

    yield from load(["%m00", "%m01", "%m10", "%m11"], "x3")
    if undo:
        yield from ("mov %x_carry, %m01", "mov %y_carry, %m10")
        flips = ["mvn %not_x, %x", "mvn %not_y, %y"]
        new_x = dot("%x", "%m11", "%not_y", "%m01", "%x_carry", "x0")
        new_y = dot("%y", "%m00", "%not_x", "%m10", "%y_carry", "x1")
    else:
        yield from ("mov %x_carry, 0", "mov %y_carry, 0")
        flips = []
        new_x = dot("%x", "%m00", "%y", "%m10", "%x_carry", "x0")
        new_y = dot("%x", "%m01", "%y", "%m11", "%y_carry", "x1")
    loads = (*take(["%x"], "x0"), *take(["%y"], "x1"))
    yield from loop("x2", *loads, *flips, *scheduled(*new_x, *new_y))
    if not undo:
        yield from ("str %x_carry, [x0]", "str %y_carry, [x1]")


# Montgomery's reduction: x3 is the inverse.


def clearing_rows(width: int, t: str, m: str, keeps_digits: bool) -> Code:
    """Load t[:width], and add the multiple of m[:width] that makes those limbs zero."""
    yield from (*load(WINDOW[:width], t), *load(HELD[:width], m))
    for i in range(width):
        yield f"mul %factor, {WINDOW[0]}, x3"
        if keeps_digits:
            yield from store(["%factor"], t, i)
        yield from row("%factor", width, width, None, adds=False)


def redc_strip(width: int) -> Code:
    # The digits wait in the limbs that they cleared, and then become the strip.
    yield from (*clearing_rows(width, "x0", "x1", keeps_digits=True), *load(HELD[:width], "x0"))
    yield from ("mov x3, x0", f"add x0, x0, {8 * width}", f"add x1, x1, {8 * width}")
    yield from (*row_loop(width, width, adds=True), *store(WINDOW[:width], "x3"))


def short_redc(n: int) -> Code:
    total, less = WINDOW[:n], HELD[:n]
    yield from clearing_rows(n, "x1", "x2", keeps_digits=False)
    for first in range(0, n, len(HALVES)):
        part = total[first : first + len(HALVES)]
        yield from load(HALVES[: len(part)], "x1", n + first)
        yield from chain("add", list(zip(part, part, HALVES, strict=False)), carries=first > 0)
    yield "adc %top, xzr, xzr"
    # This borrows if the sum was below m.
    yield from chain("sub", [*zip(less, total, less, strict=True), ("xzr", "%top", "xzr")])
    yield from (f"csel {total[j]}, {total[j]}, {less[j]}, cc" for j in range(n))
    yield from store(total, "x0")


def program() -> Code:
    widths = range(1, STRIP + 1)
    yield PREAMBLE
    yield from function("mul_1", mul_1())
    for operation in ("add", "sub"):
        yield from function(f"{operation}_n", carry_pass(operation))
        yield from function(f"{operation}mul_1", scale_pass(operation))
    for order, adds in (("first", False), ("later", True)):
        yield from table(f"{order}_strips", [strip(width, adds) for width in widths])
        yield from function(f"{order}_triangle_strip", triangle_strip(adds))
    yield from table(
        "products",
        [straight_product(m, n) if n <= m else None for m in widths for n in widths],
    )
    yield from table("squares", [straight_square(n + 1) for n in range(STRAIGHT_SQUARES)])
    yield from table("triangle_tips", [triangle_tip(n) for n in widths])
    yield from function("diagonal", diagonal())
    yield from table("redc_strips", [redc_strip(width) for width in widths])
    yield from table("short_redcs", [short_redc(n) for n in widths])
    yield from function("times_matrix", matrix_pass(undo=False))
    yield from function("undo_matrix", matrix_pass(undo=True))
    yield from function("fold_quotient", fold_quotient())
    yield from table("quotient_rows", [quotient_rows(n) if n > 1 else None for n in widths])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("\n".join(program()) + "\n")
