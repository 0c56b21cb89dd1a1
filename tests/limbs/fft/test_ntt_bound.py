"""The bounds that kernels/residues.pxd states, carried through each step in exact arithmetic."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

pytestmark = pytest.mark.once

SOURCE = (Path(__file__).parents[3] / "src/_mparith/kernels/residues.pxd").read_text()
TWIDDLE = Fraction(re.search(r"A twiddle is below ([\d.]+),", SOURCE)[1])
FORWARD, INVERSE = map(
    Fraction,
    re.search(r"values below ([\d.]+), and inverse ones below ([\d.]+)\. ", SOURCE).groups(),
)
HALF = Fraction(1, 2)


def reduced(x):
    assert x < 7.5
    return HALF + x / 2**52


def product(a, b):
    assert a * b < 2
    return HALF + a * b / 4


def test_twiddles_and_pointwise_products():
    assert product(TWIDDLE, TWIDDLE) < TWIDDLE
    assert product(FORWARD, reduced(FORWARD)) < INVERSE


def test_forward_butterflies():
    high = product(FORWARD, TWIDDLE)
    assert reduced(FORWARD) + high + product(FORWARD + high, TWIDDLE) < FORWARD


def test_inverse_butterflies():
    low, high = reduced(2 * INVERSE), product(2 * INVERSE, TWIDDLE)
    assert max(high, 2 * low, product(2 * low, TWIDDLE), product(2 * high, TWIDDLE)) < INVERSE


def test_odd_orders_and_garners_method():
    terms = 3 * product(2 * INVERSE, TWIDDLE)
    assert max(reduced(7 * INVERSE), reduced(INVERSE + 2 * terms)) < INVERSE
    assert reduced(4 * product(INVERSE, HALF)) < 1
