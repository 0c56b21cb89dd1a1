"""What sanitizers cannot see in assembly: stray accesses, and registers that must be kept."""

import ctypes
import math
import mmap
import platform
import random
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from _mparith import kernels as select
from tests.kernels.guards import GUARDS, PAGE, SIZE, call_guarded
from tests.support import B, patterns

Word, libc = ctypes.c_uint64, ctypes.CDLL(None)
LENGTHS = [*range(1, 42), 63, 64, 65, 129]


def table(variable, names):
    """The functions in one of the structs of kernels/table.pxd."""
    capsule, api = select.__pyx_capi__[variable], ctypes.pythonapi
    label = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", api))
    find = ctypes.PYFUNCTYPE(Word, ctypes.py_object, ctypes.c_char_p)(("PyCapsule_GetPointer", api))
    addresses = (Word * len(names.split())).from_address(find(capsule, label(capsule)))
    kernel = ctypes.CFUNCTYPE(Word, *[Word] * 6)
    return {name: kernel(at) for name, at in zip(names.split(), addresses, strict=True) if at}


LIMB = "add sub mul_1 addmul_1 submul_1 mul sqr rows fold times_matrix undo_matrix redc"
LIMB += " power_step row_divisor root_rows"
KERNELS = table("kernels", LIMB) | table("linear_kernels", "long_add long_sub left right")
KERNELS |= table("digit_kernels", "lanes to_digits from_digits digit_mul digit_sqr")


def field(name):
    """A number that stands among the functions of a table. An int's slot ends in padding."""
    return (ctypes.cast(KERNELS.get(name), ctypes.c_void_p).value or 0) % 2**32


@pytest.fixture(params=["start", "end"])
def call(request):
    """Call a kernel with each (value, limbs) argument placed against a page that faults."""
    memory = mmap.mmap(-1, SIZE)
    base = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    for offset in GUARDS:
        assert libc.mprotect(Word(base + offset), Word(PAGE), 0) == 0

    def send(name, *words):
        return KERNELS[name](*words, *[0] * (6 - len(words)))

    return partial(call_guarded, send, memory, base, request.param)


def operand_pairs():
    for n in LENGTHS:
        for x, y in zip(patterns(n), patterns(n, seed=1), strict=True):
            yield n, x, y, B**n


def test_linear_passes_stay_inside(call):
    for n, x, y, top in operand_pairs():
        w = y % B
        for prefix in ("", "long_"):
            assert call(f"{prefix}add", (0, n), (x, n), (y, n), n, 1)[:2] == divmod(x + y + 1, top)
            borrow, z, *_ = call(f"{prefix}sub", (0, n), (x, n), (y, n), n, 1)
            assert z - borrow * top == x - y - 1
        assert call("mul_1", (0, n), (x, n), n, w)[:2] == divmod(x * w, top)
        assert call("addmul_1", (y, n), (x, n), n, w)[:2] == divmod(y + x * w, top)
        borrow, z, _ = call("submul_1", (y, n), (x, n), n, w)
        assert z - borrow * top == y - x * w
        assert call("left", (0, n), (x, n), n, 13)[:2] == divmod(x << 13, top)
        assert call("right", (0, n), (x, n), n, 13)[:2] == ((x << 51) % B, x >> 13)


def test_products_stay_inside(call):
    for n, x, y, top in operand_pairs():
        assert call("sqr", (0, 2 * n), (x, n), n)[1] == x * x
        for k in {n, *range(1, min(n, 18))}:
            assert call("mul", (0, n + k), (x, n), n, (y % B**k, k), k)[1] == x * (y % B**k)
        m = y | 1
        z = call("redc", (0, n), (x * (m - 1), 2 * n), (m, n), n, -pow(m, -1, B) % B)[1]
        assert z < m and (z * top + x) % m == 0


@pytest.mark.skipif("digit_mul" not in KERNELS, reason="no such kernels")
def test_digits_stay_inside(call):
    vectors = 256 // field("lanes")
    for n, x, y, _ in operand_pairs():
        if n > 1:
            digits = call("to_digits", (0, 256), vectors, (x, n), n)[1]
            assert call("from_digits", (y, n), n, (digits, 256), vectors)[1] == x
            assert call("digit_sqr", (0, 2 * n), (x, n), n)[1] == x * x
        for k in range(2, min(n, 15) + 1):
            assert call("digit_mul", (0, n + k), (x, n), n, (y % B**k, k), k)[1] == x * (y % B**k)


@pytest.mark.skipif("power_step" not in KERNELS, reason="no such kernel")
def test_fused_products_stay_inside(call):
    for n, x, y, top in operand_pairs():
        if 3 <= n <= 24:
            m = y | top // 2 | 1
            z = call("power_step", (x, n), 2, (y, n), (m, n), n, -pow(m, -1, B) % B)[1]
            assert (z * top**4 - x**4 * y) % m == 0


@pytest.mark.skipif("root_rows" not in KERNELS, reason="no such kernel")
def test_root_rows_stay_inside(call):
    for n in range(4, 129):
        x, low = random.Random(n).getrandbits(128 * n) | B ** (2 * n) // 4, B ** (n - 2)
        top = math.isqrt(x // low**2)
        rest = (~(x - (top * low) ** 2) % B ** (2 * n - 1), 2 * n - 1)
        twice, v = (2 * top * low % B**n, n), divmod((B**4 - 1) // top - B**2, B)
        assert call("root_rows", (top * low, n), rest, n, twice, *v)[:2] == (0, math.isqrt(x))


def test_matrices_stay_inside(call):
    a, b, c, d = B // 2 - 1, B // 2 - 2, B // 2 - 3, 5
    matrix = a + B * (b + B * (c + B * d)), 4
    for n, x, y, top in operand_pairs():
        found = call("times_matrix", (x, n + 1), (y, n + 1), n, matrix)[1:3]
        assert found == (x * a + y * c, x * b + y * d)
        found = call("undo_matrix", (x, n), (y, n), n, matrix)[1:3]
        assert found == ((x * d - y * b) % top, (y * a - x * c) % top)


def test_divisions_stay_inside(call):
    for n, x, y, _ in operand_pairs():
        d = y % B | B // 2
        v, fold = divmod(B * B - 1, d)
        if n > 1:
            state = d + B * (v - B + B * (fold + 1)), 5
            _, q, state = call("fold", (x, n), n, state)
            assert q * d + B * (state // B**3 % B) + state // B**4 == x
        for dn in range(2, field("row_divisor") + 1):
            d = patterns(dn)[n % 5] | B**dn // 2
            u = x * d + y % d
            left, q, rest, _ = call("rows", (0, n), n, (u, n + dn), (d, dn), dn)
            assert q == x - x % B**left and rest % B ** (left + dn) == u - q * d


KEPT = ["rbx", "rbp", "r12", "r13", "r14", "r15"]
# Calls r9 with marks in the registers that must be kept, and returns 0 if all survive.
WITNESS = "\n".join(
    [
        ".text; .globl witness; witness:",
        *(f"push {name}; mov {name}, {1000 + mark}" for mark, name in enumerate(KEPT)),
        "push rax; call r9; pop rax; pushfq; pop rax; and eax, 0x400",  # the direction flag
        *(f"xor {name}, {1000 + mark}; or rax, {name}" for mark, name in enumerate(KEPT)),
        *(f"pop {name}" for name in reversed(KEPT)),
        "ret; .globl careless; careless: xor r13d, r13d; ret\n",
    ]
)
# The arguments of each family: p is a pointer, and n a count.
FAMILIES = {
    "(add|sub)_n": "pppnn",
    "(add|sub)?mul_1|redc_strips.*": "ppnn",
    "(first|later)_strips.*|products.*|.*_matrix|quotient_rows.*|root_rows.*": "ppnp",
    "squares.*|triangle_tips.*|short_redcs.*": "ppp",
    ".*triangle_strip|diagonal": "ppn",
    "fold_quotient": "pnp",
    "power_steps.*": "pnpp",
}


@pytest.mark.once
@pytest.mark.skipif(
    "avx2" not in select.available or platform.system() != "Linux", reason="needs ADX and ELF"
)
def test_every_assembly_function_keeps_the_callers_registers(tmp_path):
    emitter, source = (
        Path(__file__).parents[2] / "src/_mparith/kernels/emit_adx.py",
        tmp_path / "k.S",
    )
    subprocess.run([sys.executable, emitter, source], check=True)
    text = source.read_text()
    source.write_text(text.replace("PRIVATE .hidden", "PRIVATE .globl") + WITNESS)
    subprocess.run(["cc", "-shared", "-Wl,-Bsymbolic", source, "-o", tmp_path / "k.so"], check=True)
    library, noise = ctypes.CDLL(str(tmp_path / "k.so")), random.Random(1)
    library.witness.restype = Word

    def spoils(name, kinds):
        buffers = [ctypes.create_string_buffer(noise.randbytes(1024)) for _ in kinds]
        values = [p if kind == "p" else Word(21) for p, kind in zip(buffers, kinds, strict=True)]
        return library.witness(*values, *[Word(1)] * (5 - len(kinds)), library[name])

    assert spoils("careless", "")
    names = re.findall(r"\.p2align 5\n\.globl SYMBOL\((\w+)\)", text)
    assert names and len(names) == len(re.findall(r"^ret$", text, re.MULTILINE))
    for name in names:
        (kinds,) = (kinds for pattern, kinds in FAMILIES.items() if re.fullmatch(pattern, name))
        assert not spoils(f"mparith_{name}", kinds), name
