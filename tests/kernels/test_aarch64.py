"""Each piece of AArch64 assembly against its contract in assembly.pyx, on any Linux machine.

The pieces run under qemu, with guard pages around their operands and BTI enforced. What joins them
is the same on x86-64. `make arm` tests the whole package.
"""

import itertools
import mmap
import os
import random
import re
import shutil
import struct
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.kernels.guards import GUARDS, PAGE, SIZE, call_guarded
from tests.support import EDGE_LIMBS, B, patterns

EMITTER = Path(__file__).parents[2] / "src/_mparith/kernels/emit_aarch64.py"
GCC, NM, QEMU = "aarch64-linux-gnu-gcc", "aarch64-linux-gnu-nm", "qemu-aarch64"
MMAP, MPROTECT = 222, 226
STRIP = 8
WIDTHS, LENGTHS = range(1, STRIP + 1), range(1, 27)

pytestmark = [
    pytest.mark.once,
    pytest.mark.skipif(
        not (shutil.which(GCC) and shutil.which(QEMU)), reason=f"needs {GCC} and {QEMU}"
    ),
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("aarch64") / "pieces.S"
    subprocess.run([sys.executable, "-B", EMITTER, path], check=True)
    return path


@pytest.fixture(scope="module")
def program(source):
    path, caller = source.with_name("caller"), Path(__file__).with_name("aarch64_caller.S")
    flags = ["-march=armv8-a", "-static", "-nostdlib"]
    subprocess.run([GCC, *flags, caller, source, "-o", path], check=True)
    return path


@pytest.fixture(params=["start", "end"])
def call(request, program, tmp_path):
    """Call a piece with each (value, limbs) argument placed against a page that faults."""
    listing = map(str.split, subprocess.check_output([NM, program], text=True).splitlines())
    addresses = {name.removeprefix("mparith_"): int(at, 16) for at, _, name in listing}
    file = os.open(tmp_path / "operands", os.O_RDWR | os.O_CREAT)
    os.ftruncate(file, SIZE)
    memory = mmap.mmap(file, SIZE)

    def send(name, *words):
        request = struct.pack("8Q", addresses[name], *words, *[0] * (7 - len(words)))
        process.stdin.write(request)
        reply = process.stdout.read(16)
        assert reply, f"{name} faulted"
        returned, spoiled = struct.unpack("2Q", reply)
        assert not spoiled, f"{name} spoiled a register"
        return returned

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0, "pass_fds": [file]}
    with subprocess.Popen([QEMU, "-cpu", "max", program], cwd=program.parent, **pipes) as process:
        os.close(file)
        base = send("system_call", 0, SIZE, mmap.PROT_WRITE | mmap.PROT_READ, 1, file, 0, MMAP)
        for offset in GUARDS:
            assert send("system_call", base + offset, PAGE, 0, 0, 0, 0, MPROTECT) == 0
        yield partial(call_guarded, send, memory, base, request.param)


def operands(*lengths):
    """Each pattern beside its like, then limbs from the edges, each chosen by itself."""
    yield from zip(*(patterns(n, seed) for seed, n in enumerate(lengths)), strict=True)
    source = random.Random(sum(lengths))
    for _ in range(7):
        yield [sum(source.choice(EDGE_LIMBS) * B**i for i in range(n)) for n in lengths]


def limbs_of(x, n):
    return [x // B**i % B for i in range(n)]


@pytest.mark.parametrize(
    "fault",
    [("careless",), ("unmarked",), ("mul_1", (0, 1), (0, 1), 2**20, 0)],
    ids=["register", "landing pad", "guard page"],
)
def test_the_caller_sees_faults(call, fault):
    with pytest.raises(AssertionError, match=fault[0]):
        call(*fault)


def test_linear_passes(call):
    for n in (0, *LENGTHS):
        top = B**n
        for x, y, w in operands(n, n, 1) if n else [(0, 0, 5)]:
            for carry, other in itertools.product((0, 1), (y, x, top - 1 - x)):
                found = call("add_n", (0, n), (x, n), (other, n), n, carry)
                assert found[:2] == divmod(x + other + carry, top)
                borrow, z, _ = call("sub_n", (x, n), "z", (other, n), n, carry)
                assert z - borrow * top == x - other - carry
            assert call("mul_1", (y, n), (x, n), n, w)[:2] == divmod(x * w, top)
            assert call("mul_1", (x, n), "z", n, w) == divmod(x * w, top)
            assert call("addmul_1", (y, n), (x, n), n, w)[:2] == divmod(y + x * w, top)
            borrow, z, _ = call("submul_1", (y, n), (x, n), n, w)
            assert z - borrow * top == y - x * w


def test_products(call):
    for n, w in itertools.product(range(1, 13), WIDTHS):
        for x, y, z in operands(n, w, n + w):
            arguments = (z, n + w), (x, n), n, (y, w)
            assert call(f"first_strips_{w - 1}", *arguments)[1] == x * y
            assert call(f"later_strips_{w - 1}", *arguments)[1] == x * y + z % B**n
            if w <= n <= STRIP:
                assert call(f"products_{STRIP * (n - 1) + w - 1}", *arguments)[1] == x * y


def test_squares(call):
    for n in LENGTHS:
        for x, z in operands(n, 2 * n):
            digits = list(enumerate(limbs_of(x, n)))
            triangle = sum(a * b * B ** (i + j) for i, a in digits for j, b in digits[:i][:STRIP])
            if n <= 16:
                assert call(f"squares_{n - 1}", (z, 2 * n), (x, n))[1] == x * x
            end = min(n + STRIP, 2 * n - 1)
            arguments = (z % B**end, end), (x, n), n
            later = "later_triangle_strip" if n > STRIP else f"triangle_tips_{n - 1}"
            assert call(later, *arguments)[1] == triangle + z % B**n
            if n > STRIP:
                assert call("first_triangle_strip", *arguments)[1] == triangle + z % B
            diagonal = sum(a * a * B ** (2 * i) for i, a in digits)
            assert call("diagonal", ((x * x - diagonal) // 2, 2 * n), (x, n), n)[1] == x * x


def test_reductions(call):
    for w in WIDTHS:
        for n in range(w, w + 5):
            for t, m in operands(n, n):
                m |= 1
                total = t + -t * pow(m, -1, B**w) % B**w * m
                found = call(f"redc_strips_{w - 1}", (t, n), (m, n), n, -pow(m, -1, B) % B)[1]
                assert found == total % B**n + total // B**n
        for x, m in operands(w, w):
            m |= 1
            for t in (x * (m - 1), x * m, m * B**w - 1, x):
                z = call(f"short_redcs_{w - 1}", (0, w), (t, 2 * w), (m, w), -pow(m, -1, B) % B)[1]
                assert z == t * pow(B, -w, m) % m


def test_matrices(call):
    for n in LENGTHS:
        for x, y, entries in operands(n, n, 4):
            a, b, c, d = (entry >> 1 for entry in limbs_of(entries, 4))
            matrix = a + B * (b + B * (c + B * d)), 4
            found = call("times_matrix", (x, n + 1), (y, n + 1), n, matrix)[1:3]
            assert found == (x * a + y * c, x * b + y * d)
            found = call("undo_matrix", (x, n), (y, n), n, matrix)[1:3]
            assert found == ((x * d - y * b) % B**n, (y * a - x * c) % B**n)


def test_folding(call):
    for n in LENGTHS[1:]:
        for x, d in operands(n, 1):
            d |= B // 2
            v, fold = divmod(B * B - 1, d)
            # A quotient that ends in zeros is reached by a carry through all of them.
            for u in (x + (d - 1) * B**n, x * d, (x - x % B ** (n - 1)) * d):
                state = d + B * (v - B + B * (fold + 1 + B * (u // B**n))), 5
                _, q, state = call("fold_quotient", (u % B**n, n), n, state)
                assert q * d + B * (state // B**3 % B) + state // B**4 == u


def test_quotient_rows(call):
    source = random.Random(1)
    for n, dn in itertools.product(range(1, 9), WIDTHS[1:]):
        uniform = [source.getrandbits(64 * k) for k in (n, dn, dn)]
        for x, d, r in (*operands(n, dn, dn), uniform):
            d |= B**dn // 2
            u, top = x * d + r % d, d // B ** (dn - 2)
            for error in (0, 39):
                v = divmod(max(0, (B**4 - 1) // top - B**2 - error), B)
                arguments = (0, n), (u, n + dn), n, (d, dn), *v
                left, q, rest, _ = call(f"quotient_rows_{dn - 1}", *arguments)
                assert q == x - x % B**left and rest % B ** (left + dn) == u - q * d
        assert left == 0, "a uniform digit is almost never in doubt"


def test_the_generator_writes_all_that_the_module_declares(source):
    declared = set(re.findall(r"\bmparith_(\w+)", EMITTER.with_name("assembly.pyx").read_text()))
    assert declared and declared <= set(re.findall(r"^SYMBOL\((\w+)\):", source.read_text(), re.M))


def test_no_piece_touches_the_platforms_register(source):
    assert not re.search(r"\b[wx](18|29|30)\b", source.read_text())


@pytest.mark.skipif(not shutil.which("llvm-mc"), reason="needs LLVM's assembler")
def test_the_source_assembles_for_macos(source):
    text = subprocess.check_output([GCC, "-E", "-P", "-D__APPLE__", source])
    command = ["llvm-mc", "-triple=arm64-apple-macos11", "-filetype=obj", "--fatal-warnings"]
    assert b"_mparith_add_n" in subprocess.check_output(command, input=text)
