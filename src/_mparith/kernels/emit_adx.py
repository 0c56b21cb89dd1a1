"""Write the x86-64 kernels that use mulx, adcx and adox. Usage: emit_adx.py OUTPUT.S

adcx and adox carry through different flags, so the low and the high halves of a row of limb
products are added in two independent chains. Products are built from *strips*: up to STRIP limbs
of one operand are multiplied by each limb of the other in turn, while a window of partial sums
stays in registers. A row retires one limb to memory and slides the window up by one.

Every function follows the System V ABI. `assembly.pyx` gives the contracts.
"""

import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from emit_common import DOUBT, STRAIGHT_SQUARES, STRIP, SYMBOLS, Code, symbol, table_of

ROW_DIVISOR = 64
UNROLL = 16
LONGEST_ROOT = 128
# With three pointers, a counter, rdx and two temporaries, this takes all 15 registers.
WINDOW = ["r10", "r11", "rbx", "rbp", "r12", "r13", "r14", "r15"]
CALLEE_SAVED = WINDOW[2:]
V1, V0 = "qword ptr [rsp - 8]", "qword ptr [rsp - 16]"  # a divisor's reciprocal

PREAMBLE = f"""\
{SYMBOLS}
#ifdef __CET__
#include <cet.h> /* adds the note that marks this object as fit for shadow stacks and tracking */
#else
#define _CET_ENDBR
#endif
.intel_syntax noprefix
.text"""


def at(base: str, index: int) -> str:
    return f"qword ptr [{base} + {8 * index}]"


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


def advance(pointers: list[str], count: int) -> Code:
    yield from (f"lea {pointer}, [{pointer} + {8 * count}]" for pointer in pointers)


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


def estimate(top: str, second: str) -> Code:
    """The next digit in rdx, and its fraction plus DOUBT in r8. `estimates.pxd` explains it."""
    yield from (f"mov rcx, {top}", f"mov rdx, {second}", f"mulx r8, r8, {V1}")
    yield from ("add r8, rdx", "adc rcx, 0")
    yield from (f"mov rdx, {top}", f"mulx rax, rax, {V0}", "add r8, rax", "adc rcx, 0")
    yield from (f"mulx rdx, rax, {V1}", "add r8, rax", "adc rdx, rcx", f"add r8, {DOUBT}")


def negate_divisor(n: int, position: int) -> Code:
    yield from (f"mov {V1}, r8", f"mov {V0}, r9", "mov r9, rdx", "clc")
    for j in range(n):
        yield from ("mov eax, 0", f"sbb rax, {at('rcx', j)}", f"mov {at('rsp', position + j)}, rax")


def quotient_rows(n: int) -> Code:
    """Long division with the remainder in the window.

    rdi is q, rsi is u, rdx counts the rows, rcx is d, and r8 and r9 are the reciprocal. The
    reciprocal and B**n - d are kept in the red zone.
    """
    window = WINDOW[:n]
    yield from negate_divisor(n, -2 - n)
    yield from (f"mov {window[j]}, [rsi + 8*r9 + {8 * j}]" for j in range(n))
    yield from (".p2align 4", "1:", *estimate(window[-1], window[-2]))
    yield from (f"cmp r8, {2 * DOUBT}", "jb 2f")
    # The new remainder is known to fit n limbs, so the old top limb simply drops out.
    yield from ("mov [rdi + 8*r9 - 8], rdx", "mov rcx, [rsi + 8*r9 - 8]", "xor eax, eax")
    slid = ["rcx", *window[:-1]]
    for j, register in enumerate(slid):
        if j:
            yield f"adox {register}, r8"
        yield from (f"mulx r8, rax, {at('rsp', j - 2 - n)}", f"adcx {register}, rax")
    yield from (f"mov {window[j]}, {slid[j]}" for j in reversed(range(n)))
    yield from ("dec r9", "jnz 1b", "2:", "mov rax, r9")
    yield from (f"mov [rsi + 8*r9 + {8 * j}], {window[j]}" for j in range(n))


def long_quotient_rows(n: int) -> Code:
    """The same with only the top three limbs in registers. A row does those first, so that the next
    digit is estimated while the rest is done, and for want of a carry that DOUBT covers.
    """
    t0, t1, t2, digit, following, fraction, high, other = WINDOW
    yield from (f"sub rsp, {8 * n}", *negate_divisor(n, 0), "lea rsi, [rsi + 8*r9]")
    yield from (f"mov {t}, {at('rsi', n - 3 + j)}" for j, t in enumerate((t0, t1, t2)))
    yield from (*estimate(t2, t1), f"cmp r8, {2 * DOUBT}", "jb 2f", ".p2align 4", "1:")
    yield from ("mov [rdi + 8*r9 - 8], rdx", "sub rsi, 8", f"mov {digit}, rdx")
    yield from (f"mov {t2}, {t1}", f"mov {t1}, {t0}", f"mov {t0}, {at('rsi', n - 3)}")
    yield from (f"mov rcx, {at('rsp', n - 1)}", "imul rcx, rdx", f"add {t2}, rcx")
    yield from (f"mulx r8, rax, {at('rsp', n - 2)}", f"add {t1}, rax", f"adc {t2}, r8")
    yield from (f"mulx r8, rax, {at('rsp', n - 3)}", f"add {t0}, rax", f"adc {t1}, r8")
    yield from (f"adc {t2}, 0", *estimate(t2, t1), f"mov {following}, rdx", f"mov {fraction}, r8")
    yield from (f"mov rdx, {digit}", "xor ecx, ecx")
    for j in range(n - 3):
        yield from (f"mulx {high}, rax, {at('rsp', j)}", f"adox rax, {other}" if j else "")
        yield from (f"adcx rax, {at('rsi', j)}", f"mov {at('rsi', j)}, rax")
        high, other = other, high
    yield from (f"adox {other}, rcx", f"adc {t0}, {other}", f"adc {t1}, 0", f"adc {t2}, 0")
    yield from (f"mov rdx, {following}", "dec r9", "jz 2f", f"cmp {fraction}, {2 * DOUBT}", "jae 1b")
    yield from ("2:", "mov rax, r9", f"add rsp, {8 * n}")
    yield from (f"mov {at('rsi', n - 3 + j)}, {t}" for j, t in enumerate((t0, t1, t2)))


def root_rows() -> Code:
    """The twin of `root_rows` in long_root.pxi, ordered like `long_quotient_rows`.

    rdi is s, rsi the remainder's complement, rdx is n and rcx is 2s. r9 counts down the root's limbs.
    """
    t0, t1, t2, t3, digit, high, other, twice_end = WINDOW
    rows, fraction, twice = at("rsp", -3), at("rsp", -4), at("rsp", -5)

    def estimate_from_half() -> Code:
        for half, above, limb in ((high, t3, t2), (other, t2, t1)):
            yield from ("mov eax, 63", f"shlx rax, {above}, rax", f"mov {half}, {limb}")
            yield from (f"shr {half}, 1", "not rax", f"xor {half}, rax")
        yield from (*estimate(high, other), f"mov {fraction}, r8")

    yield from (f"mov {V1}, r8", f"mov {V0}, r9", f"mov {twice}, rcx", "lea r9, [rdx - 3]")
    yield from (f"mov {rows}, r9", f"lea {twice_end}, [rcx + 8*rdx]", "shl rdx, 4")
    yield "lea rsi, [rsi + rdx - 24]"
    yield from (f"mov {t}, {at('rsi', j - 2)}" for j, t in enumerate((t0, t1, t2, t3)))
    yield from (*estimate_from_half(), "jmp 3f", ".p2align 4", "1:")
    yield from (f"mov rax, {twice}", "mov [rax + 8*r9], rdx", f"mov {digit}, rdx")
    yield from (f"lea {t3}, [{t2} + rdx]", f"mov {t2}, {t1}", f"mov {t1}, {t0}")
    yield f"mov {t0}, {at('rsi', -3)}"
    yield from (f"mulx r8, rax, {at(twice_end, -1)}", f"add {t2}, rax", f"adc {t3}, r8")
    yield from (f"mulx r8, rax, {at(twice_end, -3)}", f"add {t0}, rax", f"adc {t1}, r8")
    yield from (f"mulx r8, rax, {at(twice_end, -2)}", "adc r8, 0", f"add {t1}, rax")
    yield from (f"adc {t2}, r8", f"adc {t3}, 0", *estimate_from_half(), "mov r8, rdx")
    # The rest of the row has the lesser of n - 3 - i and i - 1 limbs.
    yield from (f"mov rax, {rows}", "sub rax, r9", "dec r9", "cmp rax, r9", "cmova rax, r9")
    yield from ("lea rcx, [rip + 2f]", "movsxd rax, dword ptr [rcx + 4*rax]", "add rax, rcx")
    yield from (f"mov rdx, {digit}", *(f"xor {r}, {r}" for r in (high, other, "rcx")))
    yield from ("notrack jmp rax", ".p2align 2", "2:")
    yield from (f".long {100 + left}f - 2b" for left in range(LONGEST_ROOT // 2))
    for left in range(LONGEST_ROOT // 2 - 1, 0, -1):
        yield from (f"{100 + left}:", f"mulx {high}, rax, {at(twice_end, -3 - left)}")
        yield from (f"adox rax, {other}", f"adcx rax, {at('rsi', -3 - left)}")
        yield f"mov {at('rsi', -3 - left)}, rax"
        high, other = other, high
    yield from ("100:", f"adox {other}, rcx", f"adc {t0}, {other}")
    yield from (f"adc {t}, 0" for t in (t1, t2, t3))
    yield from (f"mov rax, {twice}", "add rdx, rdx", "mov [rax + 8*r9 + 8], rdx")
    yield from ("adc [rax + 8*r9 + 16], rcx", "sub rsi, 8", "mov rdx, r8")
    yield from ("3:", "mov [rdi + 8*r9], rdx", f"cmp {fraction}, {2 * DOUBT}", "jb 4f")
    yield from ("test r9, r9", "jnz 1b", "xor eax, eax", "jmp 5f")
    yield from ("4:", f"cmp {fraction}, {DOUBT}", "adc qword ptr [rdi], 0", "lea rax, [r9 + 1]", "5:")


def fold_quotient() -> Code:
    """The twin of `fold_quotient` in portable.pxi. rdi is u, rsi is n, and rdx the state."""
    d, v, fold, r1, r0 = (at("rcx", field) for field in range(5))

    def step() -> Code:  # r1 is rdx, r0 is r8, q1 is r9, and q2 comes out in r10.
        yield from (f"mulx rbx, rax, {fold}", f"mulx rbp, r11, {v}")
        yield from ("xor r10d, r10d", "add r9, rdx", "adc r10d, 0")
        yield from ("add rax, [rdi + 8*rsi]", "adc rbx, r8", "mov r8, rax")
        yield from ("lea rdx, [rbx + r12]", "cmovnc rdx, rbx", "adc r9, rbp", "adc r10d, 0")
        yield from ("mov [rdi + 8*rsi + 8], r9", "mov r9, r11")

    yield from ("mov rcx, rdx", f"mov r12, {d}", "neg r12", f"mov rdx, {r1}", "xor r9d, r9d")
    yield from ("mov r8, [rdi + 8*rsi - 8]", "sub rsi, 2", *step(), "jmp 2f")
    yield from ("3:", "lea rax, [rdi + 8*rsi + 16]")
    yield from ("4:", "add rax, 8", "add qword ptr [rax], 1", "jc 4b", "jmp 2f")
    yield from (".p2align 4", "1:", *step(), "add [rdi + 8*rsi + 16], r10", "jc 3b")
    yield from ("2:", "dec rsi", "jns 1b", "mov [rdi], r9", f"mov {r1}, rdx", f"mov {r0}, r8")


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


# Montgomery's reduction: rdi is t, rcx is m, and the inverse and the digits are in the red zone.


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
    """The start and the width of one strip, or of two that share n evenly."""
    return [(0, n)] if n <= STRIP else [(0, n - n // 2), (n - n // 2, n // 2)]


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
        yield from (f"adc {home or 'r8'}, {at('rdi', n + j)}", f"mov {at('rsi', j)}, {home or 'r8'}")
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


def program() -> Code:
    widths, straight = range(1, STRIP + 1), range(STRAIGHT_SQUARES)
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
    yield from table("squares", [straight_square(n + 1) for n in straight])
    yield from function("first_triangle_strip", triangle_strip(adds=False))
    yield from function("later_triangle_strip", triangle_strip(adds=True))
    yield from table("triangle_tips", [triangle_tip(n) for n in widths])
    yield from function("diagonal", diagonal())
    yield from table("redc_strips", [redc_strip(width) for width in widths])
    yield from table("short_redcs", [short_redc(n) for n in widths])
    yield from table("power_steps", [power_step(n + 1) if n > 1 else None for n in straight])
    yield from (".data", *symbol("zeros"), f".zero {8 * STRAIGHT_SQUARES}", ".text")
    yield from function("times_matrix", matrix_pass(undo=False))
    yield from function("undo_matrix", matrix_pass(undo=True))
    yield from function("root_rows", root_rows())
    yield from function("fold_quotient", fold_quotient())
    short_rows = [quotient_rows(n) if n > 1 else None for n in widths]
    long_rows = map(long_quotient_rows, range(STRIP + 1, ROW_DIVISOR + 1))
    yield from table("quotient_rows", [*short_rows, *long_rows])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("\n".join(program()) + "\n")
