"""Dtypes, hard values for them, and arrays that lie in memory in awkward ways."""

import random

import numpy as np
import pytest
from hypothesis import strategies as st

from tests.support import hostile, limb_runs

arrays = pytest.importorskip("mparith.arrays", exc_type=ImportError)
wide, residues = arrays.wide, arrays.residues

# Those with loops of their own, and the widths on either side.
WIDE = [wide(bits, signed) for bits in (128, 192, 256, 512, 576) for signed in (True, False)]
WIDEST = [wide(16384), wide(16384, signed=False)]
MODULI = [
    *(1, 2, 3, 10, 2**30 + 3, 2**48 - 59, 2**48 + 21, 2**61 - 1, 2**63 - 25, 2**63, 2**64 - 1),
    *(2**64, 2**64 + 13, 2**100, 2**127 - 1, 2**128 - 2, 2**128, 2**130 + 6, 2**192 - 237, 2**192),
    *(2**193 + 1, 2**255 - 19, 2**256 - 189, 2**256, 2**300 + 157, 2**321 + 1, 2**384 - 317),
    *(2**512 - 569, 2**512, 2**521 - 1, 2**600, 2**1279 - 1),
]


def bounds(dtype):
    if dtype.kind in "iu":
        return int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    if dtype.modulus is not None:
        return 0, int(dtype.modulus) - 1
    top = 2 ** (dtype.bits - dtype.signed)
    return -top * dtype.signed, top - 1


def holds(dtype, value):
    least, greatest = bounds(dtype)
    return least <= value <= greatest


def extremes(dtype):
    least, greatest = bounds(dtype)
    root = 2 ** (4 * dtype.itemsize)
    sizes = [0, 1, 2, 63, 64, 65, 2**63, 2**64 - 1, 2**64, root // 2, root - 1, root]
    values = {least, least + 1, greatest - 1, greatest, greatest // 2, greatest // 2 + 1}
    return sorted(x for x in {*values, *sizes, *(-x for x in sizes)} if least <= x <= greatest)


def values_of(dtype):
    least, greatest = bounds(dtype)
    sizes = limb_runs(max(dtype.itemsize // 16, 1)) | st.integers(0, 300)
    anywhere = st.builds(lambda x, sign: x * sign, sizes, st.sampled_from([1, -1]))
    folded = anywhere.map(lambda x: (x - least) % (greatest - least + 1) + least)
    return st.sampled_from(extremes(dtype)) | folded


def samples(dtype, count, seed=0):
    """Values of every length, with runs of hard limbs among them."""
    source, (least, greatest) = random.Random(seed), bounds(dtype)
    bits, edges = 8 * dtype.itemsize, extremes(dtype)

    def sample():
        x = hostile(-(-bits // 64), source) if source.random() < 0.5 else source.getrandbits(bits)
        x = (x >> source.choice([0, source.randrange(bits)])) * source.choice([1, -1])
        x = (x - least) % (greatest - least + 1) + least
        return source.choice(edges) if source.random() < 0.15 else x

    return [sample() for _ in range(count)]


def unaligned(values, dtype):
    array = np.zeros(len(values) * dtype.itemsize + 1, np.uint8)[1:].view(dtype)
    array[:] = np.array(values, dtype)
    return array


LAYOUTS = [
    np.array,
    lambda values, dtype: np.array(values[::-1], dtype)[::-1],
    lambda values, dtype: np.repeat(np.array(values, dtype), 3)[1::3],
    unaligned,
]
layouts = st.sampled_from(LAYOUTS)


def ints(array):
    if array.dtype.kind in "bf":
        return array.tolist()
    return [ints(row) if array.ndim > 1 else int(row) for row in array]
