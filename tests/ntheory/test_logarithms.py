import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer, Rational, ilog, log, log2, log10
from tests.support import EDGES, integers, outcome

bases = st.integers(2, 40) | integers.map(lambda x: abs(x) + 2)


@given(integers.filter(bool).map(abs), bases)
def test_ilog_brackets_its_argument(x, base):
    n = ilog(x, base)
    assert type(n) is int and base**n <= x < base ** (n + 1)


@given(bases, st.integers(1, 60), st.integers(30, 60))
def test_ilog_next_to_a_power(base, n, closeness):
    power = Integer(base) ** n
    gap = (power >> closeness) + 1
    assert [ilog(x, base) for x in (power - gap, power - 1, power)] == [n - 1, n - 1, n]
    assert ilog(power + gap, base) == n


def test_ilog_of_every_power_of_ten():
    for n in [*range(1, 400), 10**5]:
        assert (ilog(10**n - 1, 10), ilog(10**n, 10)) == (n - 1, n)
    assert ilog(1, 10) == ilog(1, 2) == 0


@given(integers, integers)
def test_log_agrees_with_math(x, base):
    assert outcome(log, Integer(x)) == outcome(math.log, x)
    assert outcome(log, abs(x), base) == outcome(math.log, abs(x), base)


def test_log_at_the_edges_of_floats():
    ties = [2**1024 - 2**970 + offset for offset in (-1, 0, 1)]
    for x in [
        *EDGES,
        *ties,
        2**1024,
        10**5000,
        0.5,
        -1.0,
        math.inf,
        Fraction(1, 3),
        Decimal(2),
        "",
    ]:
        assert outcome(log, x) == outcome(math.log, x)
        assert outcome(log, 10, x) == outcome(math.log, 10, x)
    assert log(10**400, base=math.e) == log(10**400)


@pytest.mark.once
@given(integers)
def test_log2_and_log10_agree_with_math(x):
    for y in (x, x * 10**400, x % 1000 / 7):
        assert outcome(log2, y) == outcome(math.log2, y)
        assert outcome(log10, y) == outcome(math.log10, y)


def test_log2_and_log10_of_other_numbers():
    assert [log2(Rational(2) ** k) for k in (-5000, -3, 0, 5000)] == [-5000, -3, 0, 5000]
    assert log10(Decimal("1e-99999999")) == -99999999 and log2(Decimal("0.125")) == -3
    assert log10(Fraction(1, 10**400)) == pytest.approx(-400, rel=1e-15)
    assert log2(1 + Rational(1, 10**30)) * 1e30 == pytest.approx(1 / math.log(2), rel=1e-15)


def test_bad_arguments():
    for x in (0, -1):
        with pytest.raises(ValueError, match="positive"):
            ilog(x, 10)
    for base in (1, 0, -2):
        with pytest.raises(ValueError, match="at least 2"):
            ilog(8, base)
    with pytest.raises(TypeError):
        ilog(8.0, 2)
