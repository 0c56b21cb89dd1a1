"""lcm, divexact and remove."""

import math

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer, SizeLimitError, config, divexact, lcm, remove
from tests.support import EDGES, B, integers, outcome, patterns, plain


@given(st.lists(integers, max_size=6), integers)
def test_lcm_agrees_with_math_and_gmpy2(xs, shared):
    for values in (xs, [x * shared for x in xs]):
        assert plain(lcm(*values)) == math.lcm(*values) == gmpy2.lcm(*values)


def test_lcm_of_many():
    assert lcm(*range(1, 3000)) == math.lcm(*range(1, 3000))
    with config(max_bits=100):
        assert lcm(*range(1, 3000), 0) == 0
        with pytest.raises(SizeLimitError):
            lcm(*range(1, 3000))


def check_division(x, d):
    expected = ZeroDivisionError if d == 0 else ValueError if x % d else (int, x // d)
    assert outcome(divexact, x, d) == expected


def test_edges():
    for a in EDGES:
        for b in EDGES:
            assert plain(lcm(a, b)) == math.lcm(a, b)
            check_division(a, b)
            check_division(a * b, b)


@given(integers, integers, integers)
def test_divexact(q, d, error):
    check_division(q * d, d)
    check_division(q * d + error, d)


def test_divexact_sees_one_wrong_bit_anywhere(any_thresholds):
    for qn, dn in [(1, 1), (9, 1), (2, 2), (3, 7), (7, 3), (20, 20), (90, 70)]:
        for q, d in zip(patterns(qn), patterns(dn, 1), strict=True):
            assert plain(divexact(q * d, d)) == q
            for bit in range(0, 64 * (qn + dn), 61):
                check_division(q * d ^ 1 << bit, d)


@given(integers, integers.map(lambda f: abs(f) + 2) | st.integers(2, 40), st.integers(0, 70))
def test_remove_agrees_with_gmpy2(x, f, count):
    x = gmpy2.mpz(f) ** count * x
    assert plain(remove(x, f)) == gmpy2.remove(x, f)


@pytest.mark.parametrize("f", [2, 3, 8, 10, 2**32 - 1, 2**32 + 1, 2**64 - 1, 2**64, 3**50])
def test_remove_every_count(f):
    for count in [*range(140), 1023, 1024]:
        for rest in (1, -f - 1, f**9 - 1):
            assert plain(remove(Integer(f) ** count * rest, f)) == (rest, count)


def test_bad_arguments():
    for f in (1, 0, -2):
        with pytest.raises(ValueError, match="at least 2"):
            remove(8, f)
    with pytest.raises(ValueError, match="not exact"):
        divexact(7, 2)
    for function in (lcm, divexact, remove, lambda *xs: lcm(0, *xs)):
        with pytest.raises(TypeError):
            function(4, 2.0)


def check_near_multiples(q, d):
    x = q * d
    assert plain(divexact(x, d)) == q == gmpy2.divexact(x, d)
    top = 1 << x.bit_length() - 1
    for wrong in (x + 1, x - 1, x ^ top, x + 2 * top, x + (d & -d), x + B * q, x + d // 2):
        check_division(wrong, d)


def test_divexact_at_every_small_shape():
    for dn in range(1, 35):
        for qn in {1, 2, 3, 4, 15, 16, 17, dn // 2 + 1, dn, dn + 1, 2 * dn + 3}:
            for q, d in zip(patterns(qn), patterns(dn, 1)[::-1], strict=True):
                for divisor in (d, d | 1, (d | 1) << 63, d >> 40 << 1 or 2):
                    check_near_multiples(q, divisor)


def test_divexact_where_it_stops_working_from_below():
    shapes = [(n, m) for n in range(38, 43) for m in (n, 400)]
    shapes += [(n, m) for n in range(996, 1002) for m in (1, 5)]
    for n, m in shapes:
        for a, b in zip(patterns(n), patterns(m, 1), strict=True):
            check_near_multiples(a, b)
            check_near_multiples(b, a)
