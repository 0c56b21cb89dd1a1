"""Sorting is stable, and right however the values cluster."""

import bisect
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.arrays.support import WIDE, WIDEST, arrays, bounds, ints, layouts, samples, values_of


def check(xs, a):
    assert np.argsort(a).tolist() == sorted(range(len(xs)), key=xs.__getitem__)
    assert np.sort(a).tobytes() == np.array(sorted(xs), a.dtype).tobytes()


@given(st.sampled_from(WIDE + WIDEST), layouts, st.data())
def test_against_sorted(dtype, layout, data):
    xs = data.draw(st.lists(values_of(dtype), min_size=1, max_size=5))
    xs = [x ^ flip for flip in range(data.draw(st.integers(1, 12))) for x in xs] * 2
    a = layout(xs, dtype)
    check(xs, a)
    assert a.argmax() == xs.index(max(xs)) and a.argmin() == xs.index(min(xs))
    assert a.nonzero()[0].tolist() == [i for i, x in enumerate(xs) if x]
    assert np.searchsorted(np.sort(a), a).tolist() == [
        bisect.bisect_left(sorted(xs), x) for x in xs
    ]
    a.sort()
    assert ints(a) == sorted(xs)


SHAPES = {
    "uniform": lambda source, least, greatest: source.randint(least, greatest),
    "every length": lambda source, least, greatest: (
        source.randint(least, greatest) >> source.randrange(260)
    ),
    "small": lambda source, least, greatest: source.randint(max(least, -999), 999),
    "two clusters": lambda source, least, greatest: (
        source.choice([least, greatest - 2**40]) + source.getrandbits(40)
    ),
    "sparse bits": lambda source, least, greatest: (
        source.getrandbits(256) & greatest & 0x3 * (2**300 // (2**50 - 1))
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dtype", [arrays.int128, arrays.uint256], ids=str)
@pytest.mark.parametrize(
    "counts", [(16, 17, 32, 33, 1000), pytest.param((2**15, 2**15 + 1), marks=pytest.mark.once)]
)
def test_either_side_of_each_method(shape, dtype, counts):
    source, limits = random.Random(1), bounds(dtype)
    for count in counts:
        xs = [SHAPES[shape](source, *limits) for _ in range(count)]
        check(xs, np.array(xs, dtype))


def test_along_axes_and_by_several_keys():
    objects = np.array(samples(arrays.int256, 1200), object).reshape(40, 30)
    a = objects.astype(arrays.int256)
    for axis in 0, 1, None:
        assert ints(np.sort(a, axis)) == np.sort(objects, axis).tolist()
    keys = a.ravel(), a.ravel() % 5
    wanted = sorted(range(1200), key=lambda i: (keys[1][i], keys[0][i]))
    assert np.lexsort(keys).tolist() == wanted
    assert np.partition(a.ravel(), 77)[77] == sorted(objects.flat)[77]
