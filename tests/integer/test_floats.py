import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer
from tests.support import outcome, patterns, signed, small_integers

# 54 bits ending in 1 lie halfway between two doubles.
ties = st.sampled_from([2**53 + 1, 2**53 + 3, 2**54 - 1]) | st.integers(2**52, 2**53 - 1).map(
    lambda high: 2 * high + 1
)
nudges = st.integers(-1, 1)


@given(signed(ties), st.integers(0, 980), nudges)
def test_float_at_ties(tie, shift, nudge):
    value = (tie << shift) + nudge
    assert outcome(float, Integer(value)) == outcome(float, value)


def test_float_at_overflow():
    for nudge in (-1, 0, 1):
        value = 2**1024 - 2**970 + nudge
        assert outcome(float, Integer(value)) == outcome(float, value)


@given(signed(ties), small_integers.filter(bool), st.integers(-1140, 980), nudges)
def test_quotient_at_ties(tie, divisor, exponent, nudge):
    a, b = (tie * divisor << max(exponent, 0)) + nudge, divisor << max(-exponent, 0)
    assert outcome(lambda: Integer(a) / Integer(b)) == outcome(lambda: a / b)


def test_quotient_at_the_ends_of_the_range():
    numerators = (0, 1, -1, 3, 5, 2**54 - 1, 2**54 - 3, 2**60 + 1, 2**200 - 1)
    for a, shift in itertools.product(numerators, [*range(960, 1150), *range(1265, 1285), 5000]):
        for x, y in ((a, 1 << shift), (a << shift, 1), (a, -3 << shift)):
            assert outcome(Integer(x).__truediv__, y) == outcome(x.__truediv__, y)


@pytest.mark.parametrize("limbs", [6, 7, 30])
def test_long_quotients_at_and_beside_a_tie(limbs):
    for d in patterns(limbs):
        for tie in (2**53 + 1, 2**53 + 3, 2**55):
            for nudge in (0, 1, d >> 300, d >> 190, d >> 120, d >> 70):
                for a, b in itertools.product((tie * d + nudge, tie * d - nudge), (d, d << 700)):
                    assert Integer(a) / Integer(b) == a / b
