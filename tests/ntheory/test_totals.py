import itertools
import math
import operator

import gmpy2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mparith
from mparith import Integer, SizeLimitError, config, prod, sumprod
from tests.support import FREE_THREADED, B, around, integers, patterns, plain


class Subclass(Integer):
    pass


kinds = st.sampled_from([int, int, Integer, Integer, Subclass, gmpy2.mpz])
operands = st.builds(lambda kind, value: kind(value), kinds, integers)
containers = st.sampled_from([list, tuple, iter])
DTYPES = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4", ">u8"]


def dot(xs, ys):
    return sum(map(operator.mul, map(int, xs), map(int, ys)))


@given(st.lists(operands), operands, containers)
def test_sum(xs, start, container):
    # The last few items of a list are read in another way.
    for terms in (xs, xs + [0] * 20):
        assert plain(mparith.sum(container(terms), start)) == sum(map(int, xs), int(start))


@given(st.lists(operands, max_size=30), operands, containers)
def test_prod(xs, start, container):
    for factors in (xs, [x for x in xs if x]):
        expected = math.prod(map(gmpy2.mpz, map(int, factors)), start=int(start))
        assert plain(prod(container(factors), start=start)) == expected


@given(st.lists(st.tuples(operands, operands)), containers, containers)
def test_sumprod(pairs, first, second):
    xs, ys = [x for x, _ in pairs], [y for _, y in pairs]
    assert plain(sumprod(first(xs), second(ys))) == dot(xs, ys)
    assert plain(sumprod(xs + [0] * 20, ys + [1] * 20)) == dot(xs, ys)


def test_nothing_gives_an_integer():
    results = [mparith.sum([]), prod([]), sumprod([], []), mparith.sum([True]), prod([], 2**70)]
    assert results == [0, 1, 0, 1, 2**70]
    assert {type(result) for result in results} == {Integer}


@pytest.mark.parametrize("kind", [int, Integer])
def test_carries_run_the_whole_length(kind):
    for n in [*range(1, 42), *around(96)]:
        xs = [kind(x) for x in (B**n - 1, 1, -1, -(B**n) + 1, *patterns(n), B ** (n + 4) - 1, 1)]
        xs += [0] * 20
        for count in range(len(xs)):
            assert plain(mparith.sum(xs[count:])) == sum(map(int, xs[count:]))
        assert plain(sumprod(xs, xs)) == dot(xs, xs)
        assert plain(sumprod(xs, xs[1:] + xs[:1])) == dot(xs, xs[1:] + xs[:1])


def test_many_terms():
    for value in (2**240 - 1, -(2**30) + 1, Integer(B**2 - 1)):
        assert mparith.sum([value] * 140_000) == value * 140_000
        assert sumprod([value] * 3000, [value] * 3000) == value**2 * 3000


def test_many_factors(any_thresholds):
    for count in range(70):
        assert plain(prod([B - 1] * count)) == (B - 1) ** count
        assert plain(prod([-B] * count)) == (-B) ** count
    assert prod(range(1, 5000)) == math.factorial(4999)
    uneven = [3**20_000, *range(B - 200, B + 200), 5**9000]
    assert prod(uneven) == math.prod(uneven)


@pytest.mark.parametrize("dtype", DTYPES)
def test_arrays_do_not_wrap(dtype):
    limits = np.iinfo(dtype)
    array = np.array([limits.max, limits.min or 2, limits.max, 1, limits.min + 1, 7] * 5, dtype)
    unaligned = np.frombuffer(b"\0" + array.tobytes(), dtype, offset=1)
    repeated = np.broadcast_to(array[0], 9)
    for xs in (array, array[::-2], array[:0], unaligned, repeated, array.astype(object), array * 0):
        values = xs.tolist()
        assert plain(mparith.sum(xs)) == sum(values)
        assert plain(prod(xs)) == math.prod(values)
        assert plain(sumprod(xs, xs)) == plain(sumprod(values, xs)) == dot(values, values)


@pytest.mark.parametrize(
    "xs",
    [
        5,
        [1, 2.0],
        [0, None],
        "12",
        np.ones(2),
        np.ones((2, 2), int),
        np.array(3),
        np.ma.array([1, 2], mask=[False, True]),
    ],
)
def test_only_integers_are_taken(xs):
    for function in (mparith.sum, prod, lambda xs: sumprod(xs, [1, 1])):
        with pytest.raises(TypeError):
            function(xs)


def test_unequal_lengths():
    with pytest.raises(ValueError, match="the first ends after 2 items"):
        sumprod([1, 2], itertools.count())
    with pytest.raises(ValueError, match="the second ends after 0 items"):
        sumprod(np.arange(3), [])


@pytest.mark.parametrize("function", [mparith.sum, prod])
def test_an_iterable_that_fails_or_changes(function):
    with pytest.raises(ZeroDivisionError):
        function(1 // x for x in (1, 0))

    class Clears:
        def __index__(self):
            xs.clear()
            return 2

    xs = [Integer(2), Clears(), *range(5, 50)]
    whole = function([2, 2, *range(5, 50)])
    assert function(xs) == (whole if FREE_THREADED else 4)  # which reads a copy


def test_the_size_limit():
    large = Integer(1) << 2**24
    with pytest.raises(SizeLimitError):
        prod([large] * 10**4)
    assert prod([large] * 10**4 + [0]) == 0
    with config(max_bits=1000):
        assert prod([2] * 999) == mparith.sum([2**1500, 2**999, -(2**1500)]) == 2**999
        for call in (
            lambda: prod(itertools.count(1)),
            lambda: prod([3] * 631),
            lambda: mparith.sum([2**999] * 2),
            lambda: sumprod([2**500], [2**500]),
        ):
            with pytest.raises(SizeLimitError):
                call()


def test_a_star_import_keeps_the_builtin_sum():
    names = {}
    exec("from mparith import *", names)
    assert "prod" in names and "sum" not in names
    assert "sum" in dir(mparith)
