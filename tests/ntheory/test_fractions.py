import itertools
import math
import random
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import given

from mparith import (
    Rational,
    SizeLimitError,
    config,
    continued_fraction,
    convergents,
    rational_reconstruct,
)
from tests.support import B, integers, outcome, patterns, plain


def by_euclid(a, b):
    terms = []
    while b:
        terms.append(a // b)
        a, b = b, a % b
    return terms


def value_of(terms):
    top, bottom = 1, 0
    for term in reversed(terms):
        top, bottom = term * top + bottom, top
    return top, bottom


def reconstruct_by_euclid(a, m):
    bound, (r, t), (s, u) = math.isqrt((m - 1) // 2), (a % m, 1), (m, 0)
    while r > bound:
        r, t, s, u = s % r, u - s // r * t, r, t
    if abs(t) > bound or math.gcd(r, t) != 1:
        return ValueError
    return Rational, Fraction(r, t)


@pytest.mark.once
@given(integers, integers.filter(bool))
def test_terms(a, b):
    terms = continued_fraction(Rational(a, b))
    assert plain(terms) == by_euclid(a, b)
    assert list(convergents(terms))[-1] == Fraction(a, b)


@pytest.mark.once
@pytest.mark.parametrize("n", [1, 2, 3, 7, 40, 130])
def test_long_fractions(n, any_thresholds):
    for a, b in itertools.permutations(patterns(n)[:4], 2):
        assert continued_fraction(Rational(a, b)) == by_euclid(a, b)


def test_terms_of_every_size(any_thresholds):
    source = random.Random(1)
    sizes = [1, 1, 2, 2**31, 2**33, B // 2, B - 1, B, B + 1, B**2 - 1, B**2, B**3 + 1, B**9]
    for count in (*range(1, 40), 500):
        terms = [*source.choices(sizes, k=count), source.choice(sizes[2:])]
        assert plain(continued_fraction(Rational(*value_of(terms)))) == terms
    for count in (1, 90, 91, 92, 20_000):  # the most terms for their bits
        assert continued_fraction(Rational(*value_of([1] * count + [2]))) == [1] * count + [2]


@pytest.mark.once
def test_other_kinds_of_number():
    for x in (0, -7, Fraction(-1, 3), 0.1, math.pi, Decimal("-2.75")):
        expected = sympy.continued_fraction(sympy.Rational(*x.as_integer_ratio()))
        assert continued_fraction(x) == expected
    for x, error in ((math.nan, ValueError), (math.inf, OverflowError), (1j, TypeError)):
        with pytest.raises(error):
            continued_fraction(x)


@pytest.mark.once
def test_convergents():
    terms = [-3, 1, 4, 1, 5, 9, 2**70, 6]
    found = list(convergents(terms))
    assert found == list(sympy.continued_fraction_convergents(terms))
    assert {type(x) for x in found} == {Rational} and list(convergents([])) == []
    assert next(itertools.islice(convergents(itertools.repeat(1)), 9, None)) == Fraction(89, 55)


def test_bad_terms():
    for term in (0, -(10**5000)):
        with pytest.raises(ValueError, match=r"terms\[2\]"):
            list(convergents([0, 1, term]))
    with pytest.raises(TypeError):
        list(convergents([1, 2.0]))
    with pytest.raises(TypeError):
        convergents(3)
    with config(max_bits=100), pytest.raises(SizeLimitError):
        list(convergents(itertools.repeat(1)))


@pytest.mark.once
def test_every_small_reconstruction():
    for m in range(1, 200):
        bound = math.isqrt((m - 1) // 2)
        fractions = {
            top * pow(bottom, -1, m) % m: (Rational, Fraction(top, bottom))
            for top in range(-bound, bound + 1)
            for bottom in range(1, bound + 1)
            if math.gcd(bottom, m) == 1
        }
        for a in range(m):
            assert outcome(rational_reconstruct, a, m) == fractions.get(a, ValueError)


@pytest.mark.once
@given(integers, integers.filter(bool))
def test_any_residue(a, m):
    assert outcome(rational_reconstruct, a, abs(m)) == reconstruct_by_euclid(a, abs(m))


@pytest.mark.parametrize("n", [1, 2, 3, 4, 7, 40, 130])
def test_fractions_at_the_bound(n, any_thresholds):
    for m in patterns(n):
        bound = math.isqrt((m - 1) // 2)
        for top, bottom in itertools.product(
            (1, -bound, bound // 3, bound + 1), (1, bound - 1, bound)
        ):
            if 0 < bottom <= bound and math.gcd(bottom, m * top) == 1:
                found = outcome(rational_reconstruct, top * pow(bottom, -1, m), m)
                assert (found == (Rational, Fraction(top, bottom))) == (top <= bound)


def test_the_residue_is_reduced_first():
    m = 1009**2
    assert rational_reconstruct(641014 - 10**30 * m, m) == Fraction(1, 27)
    with pytest.raises(ValueError, match="positive"):
        rational_reconstruct(1, 0)
