"""Write the x86-64 kernels that use mulx, adcx and adox. Usage: emit_adx.py OUTPUT.S

Every function follows the System V ABI. `assembly.pyx` gives the contracts.
"""

import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from adx_montgomery import FUSED_MODULUS, power_step, redc_strip, short_redc
from adx_products import (
    WINDOW,
    advance,
    at,
    diagonal,
    straight_product,
    straight_square,
    strip,
    triangle_strip,
    triangle_tip,
)
from adx_quotients import ROW_DIVISOR, fold_quotient, long_quotient_rows, quotient_rows, root_rows
from emit_common import STRAIGHT_SQUARES, STRIP, SYMBOLS, Code, constant, symbol, table_of

UNROLL = 16
CALLEE_SAVED = WINDOW[2:]

PREAMBLE = f"""\
{SYMBOLS}
#ifdef __CET__
#include <cet.h> /* adds the note that marks this object as fit for shadow stacks and tracking */
#else
#define _CET_ENDBR
#endif
.intel_syntax noprefix
.text"""


def function(name: str, body: Code) -> Code:
    """Wrap `body` so that it keeps the callee-saved registers that it names."""
    lines = list(body)
    named = set(re.findall(r"\w+", " ".join(lines)))
    saved = [register for register in CALLEE_SAVED if register in named]
    yield ".p2align 5"
    yield from (*symbol(name), "_CET_ENDBR")
    yield from (f"push {register}" for register in saved)
    yield from lines
    yield from (f"pop {register}" for register in reversed(saved))
    yield "ret"


table = partial(table_of, function)


# Linear passes: rdi is z, rsi is x and rcx is n. A loop of UNROLL steps is entered part of the
# way through, so that the first round takes the n % UNROLL lowest limbs.


def unrolled(
    step: Callable[[int], Code], pointers: list[str], enter: str, again: str = "", fold: str = ""
) -> Code:
    """`enter` sets the flags for the first round, and `again` for the others, after `fold`."""
    yield from ("mov r10d, ecx", f"and r10d, {UNROLL - 1}", f"shr rcx, {UNROLL.bit_length() - 1}")
    yield from (f"lea {pointer}, [{pointer} + 8*r10]" for pointer in pointers)
    yield from ("lea r11, [rip + 2f]", "movsxd r10, dword ptr [r11 + 4*r10]", "add r11, r10")
    yield from (enter, "notrack jmp r11", ".p2align 2", "2:")
    yield from (f".long {100 + left}f - 2b" for left in range(UNROLL))
    yield from (".p2align 4", "1:", *advance(pointers, UNROLL), again)
    for left in range(UNROLL, 0, -1):
        yield from (f"{100 + left}:", *step(-left))
    yield from ("100:", fold, "dec rcx", "jns 1b")


def carry_pass(instruction: str) -> Code:
    def step(i: int) -> Code:
        yield f"mov r8, {at('rsi', i)}"
        yield f"{instruction} r8, {at('rdx', i)}"
        yield f"mov {at('rdi', i)}, r8"

    yield "xor eax, eax"
    yield from unrolled(step, ["rdi", "rsi", "rdx"], enter="neg r8")
    yield "setc al"


def scale_pass(kind: str) -> Code:
    def step(i: int) -> Code:
        previous, high = ("r9", "rax") if i % 2 else ("rax", "r9")
        yield from (f"mulx {high}, r8, {at('rsi', i)}", f"adox r8, {previous}")
        if kind == "submul":
            yield "not r8"
        if kind != "mul":
            yield f"adcx r8, {at('rdi', i)}"
        yield f"mov {at('rdi', i)}, r8"

    # z - p is z + ~p + 1, so there the carry flag starts set, and means no borrow.
    start, flip = ("stc", "cmc") if kind == "submul" else ("", "")
    again = f"xor r10d, r10d; {start}"
    fold = f"adox rax, r10; {flip}; adcx rax, r10"
    yield from ("xchg rdx, rcx", "xor eax, eax", "xor r9d, r9d")
    yield from unrolled(step, ["rdi", "rsi"], again, again, fold)


def matrix_pass(undo: bool) -> Code:
    """The twins of `times_matrix` and `undo_matrix` in portable.pxi. r10 and r11 carry."""
    m00, m01, m10, m11 = (at("rcx", field) for field in range(4))
    x, y = "[rdi + 8*r9]", "[rsi + 8*r9]"
    own, other = ((m11, m00), (m10, m01)) if undo else ((m00, m11), (m01, m10))
    flip = "not rdx" if undo else ""
    yield from ("lea rdi, [rdi + 8*rdx]", "lea rsi, [rsi + 8*rdx]", "neg rdx", "mov r9, rdx")
    yield from (f"mov r10, {m01 if undo else 0}", f"mov r11, {m10 if undo else 0}", ".p2align 4")
    yield from (
        "1:",
        f"mov rdx, {x}",
        f"mulx r8, rax, {own[0]}",
        flip,
        f"mulx rbp, rbx, {other[0]}",
    )
    yield from (f"mov rdx, {y}", f"mulx r13, r12, {own[1]}", "add rbx, r12", "adc rbp, r13", flip)
    yield from (f"mulx r13, r12, {other[1]}", "add rax, r12", "adc r8, r13")
    for low, high, carry, target in (("rax", "r8", "r10", x), ("rbx", "rbp", "r11", y)):
        yield from (f"add {low}, {carry}", f"adc {high}, 0", f"mov {carry}, {high}")
        yield f"mov {target}, {low}"
    yield from ("inc r9", "jnz 1b")
    if not undo:
        yield from ("mov [rdi], r10", "mov [rsi], r11")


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
    yield from table("redc_strips", [redc_strip(width) for width in widths])
    yield from table("short_redcs", [short_redc(n) for n in widths])
    yield from table("power_steps", [power_step(n) for n in range(3, FUSED_MODULUS + 1)])
    yield from constant("zeros", [0] * FUSED_MODULUS)
    yield from function("times_matrix", matrix_pass(undo=False))
    yield from function("undo_matrix", matrix_pass(undo=True))
    yield from table("root_rows", [root_rows()])
    yield from function("fold_quotient", fold_quotient())
    yield from constant("row_divisor", [ROW_DIVISOR])
    short_rows = [quotient_rows(n) if n > 1 else None for n in widths]
    long_rows = map(long_quotient_rows, range(STRIP + 1, ROW_DIVISOR + 1))
    yield from table("quotient_rows", [*short_rows, *long_rows])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("\n".join(program()) + "\n")
