"""The NTT's bounds in docs/transforms.md, carried through each step in exact arithmetic."""

import re
from fractions import Fraction
from pathlib import Path

import gmpy2
import pytest

from _mparith.limbs import MULTIPLES_OF_ORDER

pytestmark = pytest.mark.once

SOURCE = (Path(__file__).parents[3] / "src/_mparith/kernels/residues.pxd").read_text()
LIMIT = Fraction(re.search(r"Needs \|a\| \|b\| < ([\d.]+)\.\n", SOURCE)[1])
FORWARD, INVERSE = map(
    Fraction,
    re.search(r"values below ([\d.]+), and inverse ones below ([\d.]+)\. ", SOURCE).groups(),
)
PRIMES = [(k * 105 << 35) + 1 for k in MULTIPLES_OF_ORDER]
U, HALF = Fraction(1, 2**53), Fraction(1, 2)
REDUCED = HALF + Fraction(1, 2**36)


def reduced(x, exact_below=7.5):
    # Two roundings at most, where there is no fused multiply-add.
    assert x < exact_below and HALF + 3 * U * x < REDUCED
    return REDUCED


def sum_of_products(total):
    assert total < LIMIT
    return HALF + total / 4


def product(a, b=REDUCED):
    return sum_of_products(a * b)


@pytest.mark.parametrize("p", PRIMES)
def test_products_and_sums_of_them(p):
    assert gmpy2.is_prime(p) and p < Fraction("0.99976") * 2**50
    assert (2 * U + U * U) * p <= Fraction(1, 4)
    assert LIMIT * p * (1 + U) ** 3 < 2**51  # the quotient
    assert LIMIT * p * p + 8 * 2**49 < 2**101  # how far a total moves
    assert (HALF + LIMIT / 4) * p + 8 * 2**49 < Fraction("5.2") * p < 2**53


def test_the_primes_hold_every_coefficient():
    assert PRIMES[0] * PRIMES[1] * PRIMES[2] >> 128 == 4_031_409
    assert PRIMES[0] * PRIMES[1] * PRIMES[2] * PRIMES[3] >> 128 > 7 << 35


def test_limbs_and_the_first_level():
    high = reduced(Fraction(2**64, min(PRIMES)), exact_below=2**15)
    assert 2 * (high + Fraction(2**32, min(PRIMES))) < 2 * Fraction("0.50001") < INVERSE < FORWARD


def test_twiddles():
    power = Fraction("0.6")  # of a row's root, squared from level to level
    assert max(REDUCED, product(power, power)) < power
    reduced(product(power))


def test_forward_butterflies():
    high = product(FORWARD)
    assert reduced(FORWARD) + high + product(FORWARD + high) < FORWARD


@pytest.mark.parametrize("lanes", [2, 4, 8])
def test_products_of_polynomials(lanes):
    wrapped = reduced(product(FORWARD)) if lanes == 8 else product(FORWARD)
    factor = reduced(FORWARD)
    assert sum_of_products(((lanes - 1) * wrapped + factor) * factor) < INVERSE


def test_inverse_butterflies():
    held = product(2 * INVERSE)
    outputs = reduced(2 * held), product(2 * held), reduced(4 * INVERSE), product(4 * INVERSE)
    assert max(held, *outputs) < INVERSE


def test_odd_orders():
    pair, four = product(2 * INVERSE), product(4 * INVERSE)
    order_3 = 3 * INVERSE, 2 * INVERSE + pair
    order_5 = 5 * INVERSE, INVERSE + 3 * four + pair
    correlation = product(reduced(6 * INVERSE)) + 2 * four
    order_7 = INVERSE + REDUCED, INVERSE + 2 * correlation
    assert reduced(max(*order_3, *order_5, *order_7)) < INVERSE


def test_garners_method():
    first = product(2 * INVERSE)
    earlier_digit = Fraction(max(PRIMES), min(PRIMES))
    assert max(first, reduced(first + 3 * product(earlier_digit))) < 1
