"""The shortcuts for operands of special shape give what the general algorithms would."""

import itertools
import math
import random
from fractions import Fraction

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mparith
from _mparith.ntheory import _small_factors
from benchmarks.shapes import SHAPES
from mparith import Integer, Modulus, Rational
from tests.support import limb_runs, outcome, patterns, plain

BITS = [64, 65, 127, 128, 129, 192, 640, 1279, 6400, 20_000]
shifted = st.builds(lambda x, zeros: x << zeros, limb_runs(), st.integers(0, 3000))


def shapes(bits):
    source = random.Random(bits)
    return [shape(bits, source) for shape in SHAPES.values()] + [3 << bits, 3 << 64]


def check_pair(a, b):
    x, y = Integer(a), Integer(b)
    assert plain(x * y) == a * b and plain(x * x) == a * a
    assert plain((x + y, x - y, x & y, x | y, x ^ y, ~x)) == (a + b, a - b, a & b, a | b, a ^ b, ~a)
    assert x.bit_count() == a.bit_count()
    assert outcome(divmod, x, y) == outcome(divmod, a, b)
    if b:
        assert (plain(x // y), plain(x % y)) == divmod(a, b)
        assert plain(mparith.divexact(x * y, y)) == a
        assert (outcome(mparith.divexact, x, y) is ValueError) == bool(a % b)
        assert round(Rational(a, b)) == round(gmpy2.mpq(a, b))
        assert plain(Modulus(abs(b)).mul(x, x)) == a * a % abs(b)
        assert Rational(a, b).as_integer_ratio() == gmpy2.mpq(a, b).as_integer_ratio()
    assert plain(mparith.gcd(x, y)) == math.gcd(a, b)
    assert plain(mparith.gcdext(x, y)) == gmpy2.gcdext(a, b)
    assert mparith.kronecker(x, y) == gmpy2.kronecker(a, b)


@pytest.mark.parametrize("bits", BITS)
def test_pairs_of_shapes(bits, any_thresholds):
    for a, b in itertools.product(shapes(bits), shapes(bits) + shapes(bits * 2 // 3)):
        check_pair(a, b)


@given(shifted, shifted)
def test_runs_of_low_zeros(a, b):
    check_pair(a, b)
    check_pair(-a, b)
    check_pair(-a, -b)


@given(limb_runs(), st.integers(1, 9000))
def test_inverses_modulo_powers_of_two(a, bits):
    check_pair(a | 1, 2**bits)
    assert plain(mparith.invert(-a | 1, 2**bits)) == gmpy2.invert(-a | 1, 2**bits)


@pytest.mark.parametrize("bits", BITS[:-2])
def test_powers_of_shapes(bits, any_thresholds):
    exponents = [0, 1, 2, 7, 8, 2**13, bits - 1, bits, 2**64, 2**70 + 1]
    for m in [m for m in shapes(bits) if m > 0]:
        pairs = list(itertools.product([*shapes(bits), m - 1, m - 2], exponents))
        expected = [gmpy2.powmod(a, e, m) for a, e in pairs]
        assert [plain(pow(Integer(a), e, m)) for a, e in pairs] == expected
        assert plain(Modulus(m).pow_many(*zip(*pairs, strict=True))) == expected


@pytest.mark.parametrize("odd", [1, 3, 27, 3**100, 2**64 - 1, (2**64 + 1) ** 6, 7**50 + 2])
def test_roots_above_low_zeros(odd):
    for zeros in [*range(0, 400, 7), 64, 128, 192, 384, 1009, 64 * 30, 64 * 30 + 6, 64 * 101]:
        x = odd << zeros
        assert mparith.is_square(x) == gmpy2.is_square(x)
        assert [mparith.is_power(y) for y in (x, -x)] == [gmpy2.is_power(y) for y in (x, -x)]
        for n in (2, 3, 5, 6, 64, 101, 1009):
            assert plain(mparith.iroot(x, n)) == gmpy2.iroot(x, n)


@given(shifted | limb_runs(400), limb_runs(400), limb_runs(200), st.booleans())
def test_limit_denominator_by_half_gcd(top, bottom, most, negative):
    x = Fraction(-top if negative else top, bottom + 1)
    assert Rational(x).limit_denominator(most + 1) == x.limit_denominator(most + 1)


def test_limit_denominator_at_every_length(any_thresholds):
    for x in Fraction(3**1300, 7**700), Fraction(int(gmpy2.fib(2001)), int(gmpy2.fib(2000))):
        for bits in range(1, 2100, 13):
            assert Rational(x).limit_denominator(2**bits) == x.limit_denominator(2**bits)


@pytest.mark.parametrize("limbs", [1, 2, 17, 799, 800, 801])
def test_trial_division_of_long_numbers(limbs, any_thresholds):
    x = gmpy2.mpz(2) ** (64 * limbs) - 1
    assert _small_factors(x, 70_000) == [p for p in mparith.primes(2, 70_000) if x % int(p) == 0]


def test_factors_of_smooth_numbers(any_thresholds):
    primes = list(mparith.primes(2, 45_000))
    assert mparith.factor(mparith.primorial(45_000)) == dict.fromkeys(primes, 1)
    assert mparith.totient(mparith.primorial(45_000)) == math.prod(p - 1 for p in primes)
    legendre = {p: sum(9000 // p**k for k in range(1, 14)) for p in primes if p < 9000}
    assert mparith.factor(mparith.factorial(9000) * (2**61 - 1)) == legendre | {2**61 - 1: 1}


def test_squares_of_every_length():
    for n in range(1, 120):
        for root in patterns(n):
            assert mparith.is_square(root * root) and not mparith.is_square(root * root + 16)
