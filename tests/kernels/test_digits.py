"""The kernels on 52-bit digits, at every length and with nothing above them to take over."""

import functools
import os
import random

import gmpy2
import pytest

from _mparith import limbs as thresholds
from mparith import Integer, Modulus, isqrt
from tests.limbs.div.test_divide import check_division
from tests.support import B, around, patterns, rounding

pytestmark = pytest.mark.skipif("digit_mul" not in thresholds.current(), reason="no such kernels")

BRIEF = os.environ.get("HYPOTHESIS_PROFILE") == "brief"
LONGEST = 260
# Limbs and digits line up again every 13 limbs, so a quick run may skip some of the longer lengths.
LENGTHS = [n for n in range(2, LONGEST + 2) if n < 70 or n % 14 == 0 or n > 258 or not BRIEF]
DIGIT = 2**52
LATER = ["karatsuba_mul", "karatsuba_sqr", "fft_mul", "fft_sqr", "recursive_divide"]
LATER += ["newton_divide", "reused_divide", "barrett_reduce", "special_modulus"]


@pytest.fixture(autouse=True)
def digits_everywhere(move_thresholds):
    earliest = {name: size for name, size in thresholds.SMALLEST.items() if "digit" in name}
    move_thresholds(**earliest, **dict.fromkeys(LATER, 1000))


def hostile_digits(bits, source):
    """A number of that length, whose digits make carries ripple from lane to lane."""
    kinds = [0, 1, DIGIT - 1, DIGIT - 1, DIGIT - 2, DIGIT // 2, source.randrange(DIGIT)]
    value = int("".join(f"{digit:013x}" for digit in source.choices(kinds, k=bits // 52 + 1)), 16)
    return value % 2**bits | 1 << bits - 1


@functools.cache
def operands(n, seed=0):
    return [*patterns(n, seed), hostile_digits(64 * n, random.Random(n + seed))]


def test_products_at_every_length():
    for n in LENGTHS:
        for k in {2, 3, 7, 13, 14, n // 2 + 1, n - 1, n}:
            for a, b in zip(operands(n), operands(k, seed=1), strict=True):
                assert Integer(a) * Integer(b) == int(gmpy2.mpz(a) * b)
        for a in operands(n):
            x = Integer(a)
            assert x * x == int(gmpy2.mpz(a) ** 2)


def test_quotients_at_every_length():
    for dn in LENGTHS:
        check_division(dn % 23 + 1, dn)
    for qn in [*range(1, 60), *around(512), 1030]:
        for dn in (2, 6, 7, 12, 13, 17):
            check_division(qn, dn)
    check_division(512, LONGEST)


def test_quotients_whose_steps_end_on_long_runs():
    source = random.Random(1)
    for _ in range(1500):
        d, q = (hostile_digits(source.randint(128, 2500), source) for _ in range(2))
        for r in (0, d - 1):
            x = Integer(q * d + r)
            assert divmod(x, d) == (q, r) and x // d == q
        assert isqrt(q * q - 1) == q - 1


def check_powers(m, exponent=0b1100_0000_0000_0000_0000_0101_1011):
    ring = Modulus(m)
    for a in (m - 2, m // 3, hostile_digits(m.bit_length() - 1, random.Random(m))):
        expected = gmpy2.powmod(a, exponent, m)
        assert pow(Integer(a), exponent, m) == ring.pow(a, exponent) == expected
    assert ring.pow_many([a], exponent) == [expected]  # which leaves the digits at each product


def test_powers_at_every_length():
    for n in LENGTHS[1:]:
        for m in (B**n - 3**45, patterns(n)[2] | 1):
            check_powers(m)


@pytest.mark.parametrize("unit", [52, 64])
def test_moduli_just_under_and_over_a_multiple(unit):
    for multiple in range(3 * unit, 4400, unit):
        for bits in range(multiple - 3, multiple + 2):
            check_powers(2**bits - 3**45)
        check_powers(2**multiple + 3**45)


def test_a_power_that_is_a_multiple_of_the_modulus_is_zero():
    for k in range(100, 1500, 13):
        assert pow(Integer(3 ** (k // 50)), 1000, 3**k) == 0


@pytest.mark.parametrize("direction", range(4))
def test_the_callers_rounding_mode_is_kept_and_does_no_harm(direction):
    a, b = patterns(40)[2:4]
    one, tiny = float(Integer(1)), 2.0**-60

    def roundings():
        return one + tiny, one - tiny, -one - tiny

    with rounding(direction):
        before = roundings()
        x, m = Integer(a), b | 1
        found = x * b, x * x, divmod(x << 3000, b), pow(x, 99, m), Modulus(m).pow_many([x] * 8, 99)
        assert roundings() == before
    assert found == (a * b, a * a, divmod(a << 3000, b), pow(a, 99, m), [pow(a, 99, m)] * 8)
