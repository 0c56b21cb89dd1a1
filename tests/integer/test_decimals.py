"""Decimals and Fractions of any length come in, and compare, without their quadratic methods."""

import itertools
import math
import operator
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer, Rational, SizeLimitError, config, log
from tests.support import integers, outcome, plain

pytestmark = pytest.mark.once

RELATIONS = [operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge]
SPECIAL = [Decimal(text) for text in ("0", "-0e999", "inf", "-inf", "nan", "snan", "1e-999")]
decimals = st.builds(lambda x, e: Decimal(f"{x}e{e}"), integers, st.integers(-400, 400))


@given(decimals | st.sampled_from(SPECIAL))
def test_conversion(x):
    assert outcome(Integer, x) == outcome(int, x)
    assert outcome(lambda: Fraction(Rational(x))) == outcome(Fraction, x)


@given(integers, integers.filter(bool))
def test_fractions_are_truncated(top, bottom):
    assert plain(Integer(Fraction(top, bottom))) == int(Fraction(top, bottom))


def test_a_subclass_keeps_its_own_conversion():
    class Seven(Decimal):
        def __int__(self):
            return 7

    assert Integer(Seven(1)) == 7


@given(decimals, integers, st.integers(-1, 1))
def test_comparisons(x, other, offset):
    near = Fraction(x) + Fraction(offset, 10**500)
    for y, relation in itertools.product([x, *SPECIAL], RELATIONS):
        for a in int(x) + offset, other:
            assert outcome(relation, Integer(a), y) == outcome(relation, a, y)
        assert outcome(relation, Rational(near), y) == outcome(relation, near, y)


@given(integers, decimals)
def test_arithmetic(a, x):
    for operation in operator.add, operator.mul, operator.truediv, operator.mod:
        assert outcome(operation, Integer(a), x) == outcome(operation, a, x)
        assert outcome(operation, x, Integer(a)) == outcome(operation, x, a)


def test_millions_of_digits():
    x, same = Integer(10) ** 3_000_000, Decimal("1e3000000")
    assert Integer(same) == x == same and x + 1 > same and x > Decimal(1)
    assert Rational(1, x) == Decimal("1e-3000000") and Rational(1, x + 1) < Decimal("1e-3000000")
    assert Integer(Decimal("1e-999999999999")) == Integer(Decimal("0e999999999999")) == 0
    with config(max_bits=1000), pytest.raises(SizeLimitError):
        Integer(Decimal("1e1000000000"))


@given(integers, st.floats(), st.integers(-1, 1))
def test_comparisons_with_floats(a, x, offset):
    pairs = [(a, x), (a << 1000, x)] + ([(int(x) + offset, x)] if math.isfinite(x) else [])
    for (a, x), relation in itertools.product(pairs, RELATIONS):
        assert relation(Integer(a), x) == relation(a, x)
        assert relation(x, Integer(a)) == relation(x, a)


@pytest.mark.parametrize("kind", [Rational, Fraction, Decimal])
def test_logarithms_beyond_a_float(kind):
    assert log(kind("1e-400")) == pytest.approx(-921.0340371976183, rel=1e-15)
    assert log(kind("1e400"), kind("1e-800")) == pytest.approx(-0.5, rel=1e-15)
    assert log(kind("1." + "0" * 29 + "1")) == pytest.approx(1e-30, rel=1e-15, abs=0)
    assert log(kind("0.75")) == pytest.approx(math.log(0.75), rel=1e-15) and log(kind(1)) == 0
    for bad in "0", "-1e-400":
        with pytest.raises(ValueError):
            log(kind(bad))


def test_the_logarithm_of_a_long_double():
    largest = np.finfo(np.longdouble).max
    assert log(largest) == pytest.approx(float(np.log(largest)), rel=1e-15)
