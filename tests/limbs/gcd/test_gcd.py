import itertools
import math
import random

import gmpy2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from _mparith import limbs as thresholds
from mparith import Integer, gcd, gcdext, invert
from tests.support import EDGES, around, integers, outcome, patterns, plain


def check(a, b):
    g, s, t = gmpy2.gcdext(int(a), int(b))
    assert plain(gcd(a, b)) == g
    assert plain(gcdext(a, b)) == (g, s, t)
    assert outcome(invert, a, b) == ((int, s % int(b)) if g == 1 and b else ValueError)


def from_quotients(quotients):
    a, b = gmpy2.mpz(1), 0
    for q in quotients:
        a, b = a * q + b, a
    return a, b


def check_length(n):
    source = random.Random(n)
    for a, b in zip(patterns(n), patterns(n, seed=1), strict=True):
        common = gmpy2.mpz(source.choice(patterns(source.randint(1, n), seed=2)))
        for x, y in ((a, b), (a * common, b * common), (a, b >> 32 * n), (a, a + 1), (a, a)):
            check(x, y)
            check(-y, x)
    check(*gmpy2.fib2(92 * n))
    # Huge quotients here and there leave the top limbs with nothing to predict.
    lengths = [source.choice([2, 2, 30, 64, 65, 200, source.randint(1, 8 * n)]) for _ in range(30)]
    check(*from_quotients(source.getrandbits(bits) + 1 for bits in lengths))


@given(integers, integers, integers)
def test_agrees_with_gmpy2_and_int(a, b, common):
    check(Integer(a), Integer(b))
    check(a * common, b * common)
    assert outcome(invert, a, b) == outcome(pow, a, -1, b)


@given(st.lists(integers, max_size=4))
def test_any_number_of_arguments(values):
    assert outcome(gcd, *values) == outcome(math.gcd, *values)
    assert type(gcd(*values)) is Integer


def test_small_values_and_edges():
    for values in (range(-12, 13), EDGES):
        for a, b in itertools.product(values, repeat=2):
            check(a, b)


def test_every_small_length(any_thresholds):
    for n in range(1, 60):
        check_length(n)


@pytest.mark.parametrize("name", [name for name in thresholds.current() if "gcd" in name])
def test_both_sides_of_each_threshold(name):
    size = thresholds.current()[name]
    for n in around(size) + around(2 * size):
        check_length(n)


def test_large():
    check_length(2500)


def test_arguments():
    assert gcd(np.int64(-12), True * 18) == 6
    for function in (gcd, gcdext, invert):
        with pytest.raises(TypeError):
            function(1, 2.0)
    with pytest.raises(ValueError, match="not invertible"):
        invert(2, 10)
    with pytest.raises(ValueError, match="modulus cannot be 0"):
        invert(1, 0)
