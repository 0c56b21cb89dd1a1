"""The scalar model of AVX-512, against the processor. One caller is compiled on each."""

import ctypes
import random
import re
import struct
import subprocess
from pathlib import Path

import pytest

from tests.support import EDGE_LIMBS, B

MODEL = Path(__file__).parents[2] / "src/_mparith/kernels/model"
HEADER = (MODEL / "immintrin.h").read_text()
INTRINSICS = {
    name: (result, parameters.split(","))
    for result, name, parameters in re.findall(r"^MODEL (\w+) (\w+)\(([^)]*)\)", HEADER, re.M)
}
FEATURES = ["avx512f", "avx512dq", "avx512bw", "avx512vl", "avx512vbmi", "avx512ifma"]
CPUINFO = Path("/proc/cpuinfo")
SLOT = 128  # bytes for each argument, and then for the result
DEFINED_BYTES = {"_mm512_castsi256_si512": 32}

pytestmark = pytest.mark.once


def caller(name):
    """C for a function that takes the intrinsic's arguments from slots, and fills the next one."""
    result, parameters = INTRINSICS[name]
    arguments = []
    for index, parameter in enumerate(parameters):
        slot, kind = f"slots + {SLOT * index}", parameter.split()[0]
        if "*" in parameter:
            slot += "" if "aligned" in parameter else " + byte % 64"
            arguments.append(f"(void *)({slot})")
        else:
            arguments.append("IMMEDIATE" if "immediate" in parameter else f"*({kind} *)({slot})")
    call = f"{name}({', '.join(arguments)});"
    if result != "void":
        call = f"*({result} *)(slots + {SLOT * len(parameters)}) = {call}"
    if "IMMEDIATE" in call:
        cases = (f"case {i}: {call.replace('IMMEDIATE', str(i))} break;" for i in range(256))
        call = f"switch (byte) {{ {' '.join(cases)} }}"
    return f"void call{name}(char *slots, int byte) {{ {call} }}\n"


def build(path, *flags):
    source = "#include <immintrin.h>\n" + "".join(map(caller, INTRINSICS))
    command = ["cc", "-shared", "-fPIC", "-fno-strict-aliasing", "-Wno-psabi", *flags]
    subprocess.run([*command, "-xc", "-", "-lm", "-o", path], input=source, text=True, check=True)
    return ctypes.CDLL(str(path))


def operand(parameter, source):
    if "__m512d" in parameter:
        # Products that nearly cancel their addend tell one rounding from two.
        near_one = (1 + source.getrandbits(source.choice([0, 30, 52])) / 2**52 for _ in range(8))
        reals = [x * source.choice([1, 1, -1, -1, 0.0, -0.0, 2.0**52]) for x in near_one]
        return struct.pack("8d", *reals).ljust(SLOT, b"\0")
    edges = [*EDGE_LIMBS, 2**52 - 1, 2**52, 2**32 - 1, 32 << 32 | 31]
    masks = [B - 1, B - 1, 63, 63 << 32 | 63]  # small values serve as counts of shifts
    words = (
        source.choice([source.choice(edges), source.getrandbits(64) & source.choice(masks)])
        for _ in range(SLOT // 8)
    )
    return struct.pack(f"{SLOT // 8}Q", *words)


@pytest.mark.skipif(
    not CPUINFO.exists() or not set(FEATURES) <= set(CPUINFO.read_text().split()),
    reason="needs the real instructions",
)
def test_each_intrinsic_agrees_with_the_processor(tmp_path):
    assert len(INTRINSICS) == HEADER.count("\nMODEL ") > 0
    real = build(tmp_path / "real.so", *(f"-m{feature}" for feature in FEATURES))
    model = build(tmp_path / "model.so", f"-I{MODEL}")
    memory, source = ctypes.create_string_buffer(8 * SLOT), random.Random(1)
    slots = ctypes.c_void_p(ctypes.addressof(memory) + -ctypes.addressof(memory) % 64)
    for name, (_, parameters) in INTRINSICS.items():
        for byte in range(256):
            before = b"".join(operand(parameter, source) for parameter in parameters)
            after = []
            for library in (real, model):
                ctypes.memmove(slots, before + bytes(SLOT), len(before) + SLOT)
                library[f"call{name}"](slots, byte)
                after.append(ctypes.string_at(slots, len(before) + DEFINED_BYTES.get(name, SLOT)))
            assert after[0] == after[1], (name, byte)
