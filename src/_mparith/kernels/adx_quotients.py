"""Quotients and square roots for `emit_adx.py`."""

from adx_products import WINDOW, at
from emit_common import DOUBT, Code

ROW_DIVISOR = 64
LONGEST_ROOT = 128
V1, V0 = at("rsp", -1), at("rsp", -2)  # the divisor's reciprocal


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
    yield from (
        f"mov rdx, {following}",
        "dec r9",
        "jz 2f",
        f"cmp {fraction}, {2 * DOUBT}",
        "jae 1b",
    )
    yield from ("2:", "mov rax, r9", f"add rsp, {8 * n}")
    yield from (f"mov {at('rsi', n - 3 + j)}, {t}" for j, t in enumerate((t0, t1, t2)))


def root_rows() -> Code:
    """The twin of `root_rows` in long_root.pxi, ordered like `long_quotient_rows`.

    rdi is s, rsi the remainder's complement, rdx is n and rcx is 2s. r9 counts the limbs left.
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
    yield from (
        "4:",
        f"cmp {fraction}, {DOUBT}",
        "adc qword ptr [rdi], 0",
        "lea rax, [r9 + 1]",
        "5:",
    )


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
