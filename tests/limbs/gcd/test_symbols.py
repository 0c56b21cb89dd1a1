import random

import gmpy2
import pytest
from hypothesis import given

import mparith
from _mparith import limbs as thresholds
from mparith import Integer, jacobi, kronecker
from tests.support import EDGE_LIMBS, EDGES, B, around, integers, patterns


def check(a, n):
    assert kronecker(a, n) == gmpy2.kronecker(a, n)
    assert jacobi(Integer(a), abs(n) | 1) == gmpy2.jacobi(a, abs(n) | 1)


def with_quotients(quotients):
    a, b = 1, 0
    for quotient in quotients:
        a, b = a * quotient + b, a
    return a, b


@given(integers, integers)
def test_agree_with_gmpy2(a, n):
    check(a, n)


def test_small_values_and_edges():
    for values in (range(-40, 41), EDGES):
        for a in values:
            for n in values:
                check(a, n)


@pytest.mark.parametrize("p", [3, 10007, 2**61 - 1, 2**127 - 1, 2**521 - 1])
def test_eulers_criterion(p):
    source = random.Random(p)
    for a in [0, p, *(source.randrange(-p * p, p * p) for _ in range(50))]:
        assert jacobi(a, p) % p == pow(a, p // 2, p)


def test_every_small_length(any_thresholds):
    for limbs in range(1, 50):
        for other in {1, 2, limbs // 2 + 1, limbs}:
            for a in patterns(limbs):
                for n in patterns(other, seed=1):
                    check(a, n)
                    check(n, a)


def test_quotients_of_every_size_and_common_factors(any_thresholds):
    source = random.Random(1)
    sizes = [1, 1, 1, 2, 8, 31, 32, 33, 63, 64, 65, 128, 700]
    for _ in range(60):
        choices = source.sample(sizes, 3)
        count = source.randrange(1, 120)
        a, b = with_quotients(source.getrandbits(source.choice(choices)) + 1 for _ in range(count))
        for factor in (1, 3, B + 1):
            check(a * factor, b * factor)
            check(b * factor, a * factor)


def test_both_sides_of_the_threshold_and_large():
    for limbs in [*around(thresholds.current()["recursive_jacobi"]), 6000]:
        for a, n in zip(patterns(limbs), patterns(limbs, seed=1)[::-1], strict=True):
            check(a, n)


@pytest.mark.parametrize("n", [0, 2, -1, -3, 2**64])
def test_jacobi_needs_an_odd_positive_modulus(n):
    with pytest.raises(ValueError, match="odd, positive"):
        jacobi(1, n)


@pytest.mark.parametrize("function", [jacobi, kronecker])
def test_types(function):
    assert type(function(Integer(2), Integer(7))) is int
    with pytest.raises(TypeError):
        function(2.0, 7)


def test_pairs_of_limbs_with_equal_or_zero_halves():
    halves = [*EDGE_LIMBS, 3, 0x9E3779B97F4A7C15, 0xB504F333F9DE6484]
    values = [hi * B + lo for hi in halves for lo in halves]
    for a in values:
        for n in values:
            assert mparith.kronecker(a, n) == gmpy2.kronecker(a, n)
            assert mparith.gcd(a, n) == gmpy2.gcd(a, n)


def test_runs_that_end_on_either_parity_or_on_a_long_factor():
    source = random.Random(2)
    for bits in range(60, 330):
        for factor in (1, 1, 1, 3, B - 1, B + 1, B**2 - 1, B**2 + 1):
            a, n = (factor * source.getrandbits(bits) for _ in range(2))
            check(a, n)
            assert mparith.gcd(a, n) == gmpy2.gcd(a, n)


def test_both_sides_of_the_table_of_symbols():
    for n in range(1, 140, 2):
        for a in [*range(140), B - n, B**2 - n]:
            check(a, n)
            check(n, a)
