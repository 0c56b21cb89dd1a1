"""Operands that are hard on carries, and ways to compare Integer with its oracles."""

import contextlib
import ctypes.util
import os
import platform
import random
import subprocess
import sys
import sysconfig
import textwrap

from hypothesis import strategies as st

from mparith import Integer

FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
SANITIZED = "asan" in os.environ.get("LD_PRELOAD", "")

B = 2**64
EDGE_LIMBS = [0, 1, B // 2 - 1, B // 2, B - 2, B - 1]

limbs = st.sampled_from(EDGE_LIMBS) | st.integers(0, B - 1)


@st.composite
def limb_runs(draw, longest=40):
    value = 0
    for limb, repeats in draw(st.lists(st.tuples(limbs, st.integers(1, longest)), max_size=6)):
        value = value * B**repeats + limb * (B**repeats // (B - 1))
    return value >> draw(st.sampled_from([0, 0, 1, 31, 63]))


def signed(magnitudes):
    return st.builds(lambda value, sign: value * sign, magnitudes, st.sampled_from([1, -1]))


near_powers = st.builds(lambda bits, d: 2**bits + d, st.integers(0, 260), st.integers(-2, 2))
small_integers = signed(near_powers | st.integers(0, 2**130))
integers = small_integers | signed(limb_runs(2) | limb_runs())

# Either side of each boundary in the layouts of int and of Integer.
EDGES = sorted(
    {
        sign * (2**bits + offset)
        for bits in (0, 1, 30, 53, 60, 63, 64, 90, 120, 127, 128, 150, 192)
        for offset in (-1, 0, 1)
        for sign in (1, -1)
    }
)


def hostile(n, source):
    """A number of exactly n limbs, made of runs of one limb."""
    data = bytearray()
    while len(data) < 8 * n:
        limb = source.choice([*EDGE_LIMBS, source.getrandbits(64)])
        data += limb.to_bytes(8, "little") * source.choice([1, 1, 2, source.randint(1, n)])
    value = int.from_bytes(data[: 8 * n], "little")
    return value if value >> 64 * (n - 1) else value | 1 << 64 * (n - 1)


def patterns(n, seed=0):
    """Numbers of exactly n limbs: all ones, sparse, uniform and hostile."""
    source = random.Random(n * 1000 + seed)
    uniform = source.getrandbits(64 * n) | 1 << 64 * n - source.randint(1, 64)
    return [B**n - 1, B**n // 2 + 1, uniform, hostile(n, source), hostile(n, source)]


def around(size):
    return [n for n in (size - 1, size, size + 1) if n > 0]


def plain(result):
    """`result` with each Integer as an int, after checking that it is in canonical form."""
    if isinstance(result, tuple | list):
        return type(result)(map(plain, result))
    if not isinstance(result, Integer):
        return result
    value = int(result)
    assert result == Integer(value) and result + 0 == value and bool(result) == bool(value)
    return value


def outcome(function, *arguments, **keywords):
    """What a call gives or the type of what it raises, comparable between int and Integer."""
    try:
        result = plain(function(*arguments, **keywords))
    except Exception as error:
        # These are accidents, and two of them must not pass for agreement.
        if isinstance(error, AssertionError | AttributeError | NameError | SystemError):
            raise
        return type(error)
    return result.hex() if type(result) is float else (type(result), result)


@contextlib.contextmanager
def rounding(direction):
    """Make this thread round in one of the four directions, and check that it still does after."""
    libm = ctypes.CDLL(ctypes.util.find_library("m"))
    mode = direction << (10 if platform.machine() == "x86_64" else 22)
    assert libm.fesetround(mode) == 0
    try:
        yield
        assert libm.fegetround() == mode
    finally:
        libm.fesetround(0)


def run_python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
    )


def output_of(code, **environment):
    finished = run_python(code, **environment)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout.strip()
