import copy
import itertools
import math
import numbers
import operator
import pickle
import re
import sys
from decimal import Decimal
from fractions import Fraction

import gmpy2
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import mparith
from mparith import Integer, Rational, SizeLimitError, config
from tests import support
from tests.support import B, integers, limbs, signed

NAMES = ["add", "sub", "mul", "truediv", "floordiv", "mod", "eq", "ne", "lt", "le", "gt", "ge"]
BINARY = [divmod, *(getattr(operator, name) for name in NAMES)]
UNARY = [operator.neg, operator.pos, abs, bool, int, float, complex, hash, str, round]
UNARY += [math.floor, math.ceil, math.trunc, operator.methodcaller("as_integer_ratio")]
UNARY += map(operator.attrgetter, ["numerator", "denominator", "real", "imag"])

parts = st.integers(-30, 30) | signed(limbs) | integers
fractions = st.builds(Fraction, parts, parts.filter(bool))


def plain(result):
    """`result` in Python's own types, after checking that each Rational is in lowest terms."""
    if isinstance(result, tuple):
        return tuple(map(plain, result))
    assert not isinstance(result, Fraction)
    if not isinstance(result, Rational):
        return support.plain(result)
    assert result.denominator > 0 and math.gcd(*result.as_integer_ratio()) == 1
    return Fraction(result)


def agree(function, ours, theirs):
    expected = support.outcome(function, *theirs)
    assert repr(support.outcome(lambda: plain(function(*ours)))) == repr(expected), function


def check_operators(x, y):
    for operation in BINARY:
        agree(operation, (Rational(x), Rational(y)), (x, y))


@given(fractions, fractions, parts.filter(bool))
def test_operators_agree_with_fraction(x, y, shared):
    for a, b in ((x, y), (x / shared, y / shared), (x * shared, y / shared), (x, y - x), (x, x)):
        check_operators(a, b)
    for operation in (operator.add, operator.mul, operator.lt):
        assert plain(operation(Rational(x), Rational(y))) == operation(gmpy2.mpq(x), gmpy2.mpq(y))


def test_operators_at_the_edges_of_a_word():
    edges = [1, 2, B // 2, B - 2, B - 1, B]
    values = {Fraction(top, bottom) for top in [0, 1, 1 - B, B - 1, -B] for bottom in edges}
    for x, y in itertools.product(values, repeat=2):
        check_operators(x, y)


@pytest.mark.parametrize("length", [1, 2, 3, 8, 9, 12, 13, 23, 24, 32, 33, 36, 37])
def test_parts_either_side_of_those_kept_on_the_stack(length):
    tops, bottoms = support.patterns(length), support.patterns(length, seed=1)[::-1]
    for shared in (1, 6, B // 2, B - 1, B + 1, 3 * B**2):
        for a, b in zip(tops, bottoms, strict=True):
            x = Fraction(a, b * shared)
            assert plain(Rational(a * shared, -b * shared)) == Fraction(-a, b)
            for y in (Fraction(-b, a * shared), Fraction(shared, 35), Fraction(5, shared), 1 - x):
                for operation in (operator.add, operator.sub, operator.mul, operator.truediv):
                    if y:
                        ours = plain(operation(Rational(x), Rational(y)))
                        assert ours == operation(x, y) == operation(gmpy2.mpq(x), gmpy2.mpq(y))


@given(fractions, st.integers(0, 300), st.sampled_from([1, -1]))
def test_close_values_are_ordered(x, bits, sign):
    y = x * (1 + Fraction(sign, 2**bits + 2))
    for operation in (operator.lt, operator.ge, operator.eq):
        assert operation(Rational(x), Rational(y)) == operation(x, y)


@given(fractions, fractions, parts, st.floats())
def test_operands_of_other_types(x, y, n, real):
    pairs = [(y, y), (n, n), (Integer(n), n), (np.int8(n % 100), n % 100), (real, real)]
    for (other, model), operation in itertools.product([*pairs, (1 + 2j, 1 + 2j)], BINARY):
        if operation not in (divmod, operator.floordiv, operator.mod) or other != 1 + 2j:
            agree(operation, (Rational(x), other), (x, model))
            if not isinstance(other, np.integer):
                agree(operation, (other, Rational(x)), (model, x))


@pytest.mark.parametrize("shift", [-1200, -1080, 0, 890, 1023, 1024])
@pytest.mark.parametrize("nudge", [-1, 1])
def test_floats_of_long_fractions(shift, nudge):
    for x in (
        Fraction(-(3**5000), 2**7925 + nudge),
        1 + Fraction(1, 2**53) + Fraction(nudge, 3**5000),
    ):
        agree(float, [Rational(x * Fraction(2) ** shift)], [x * Fraction(2) ** shift])


def test_parts_too_long_for_the_passes_without_a_context():
    x, y = gmpy2.mpq(7**95_000, 6**104_000), gmpy2.mpq(-9, 14)
    for operation in (operator.add, operator.mul, operator.truediv):
        assert gmpy2.mpq(*operation(Rational(x), Rational(y)).as_integer_ratio()) == operation(x, y)


def test_decimals_compare_but_do_not_mix():
    half = Rational(1, 2)
    assert Decimal("0.5") == half == Decimal("0.5") and Decimal("0.4") < half < Decimal("0.6")
    for other in (Decimal(1), None, "1"):
        with pytest.raises(TypeError):
            half + other
    assert half != "1/2"


@given(fractions, st.integers(-5, 5))
@example(Fraction(1, 2**61 - 1), 0)
@example(Fraction(-(2**61) - 1, 2), 0)
@example(Fraction(-5, 2), 0)
@example(Fraction(25), -1)
def test_unary_operations_agree_with_fraction(x, places):
    for function in [*UNARY, lambda value: round(value, places)]:
        agree(function, [Rational(x)], [x])
    value = Rational(x)
    assert plain(value * value) == x * x and value.is_integer() == (x.denominator == 1)


@given(fractions, st.integers(-4, 4))
def test_powers(x, n):
    for exponent in (n, Integer(n), Rational(n), Fraction(n)):
        agree(pow, (Rational(x), exponent), (x, n))


@pytest.mark.parametrize("x", [0, 1, -8, Fraction(9, 4), 2.5], ids=str)
@pytest.mark.parametrize("y", [0, 3, -3, Fraction(1, 2), Fraction(-1, 3)], ids=str)
def test_rational_exponents(x, y):
    agree(pow, (Rational(x), Rational(y)), (Fraction(x), Fraction(y)))
    agree(pow, (Rational(y), float(x)), (Fraction(y), float(x)))
    if not isinstance(x, Fraction):
        agree(pow, (x, Rational(y)), (x, Fraction(y)))


@given(fractions, st.integers(-1, 50) | integers.map(abs))
@example(Fraction(3, 2), 1)
@example(Fraction(-3, 2), 1)
def test_limit_denominator(x, most):
    agree(lambda value: value.limit_denominator(most), [Rational(x)], [x])


@given(parts, parts, fractions, st.floats(), st.decimals(-(10**30), 10**30))
def test_construction(a, b, x, real, decimal):
    for arguments in [(), (a,), (a, b), (x,), (x, a), (a, x), (real,), (decimal,), (str(x),)]:
        assert support.outcome(lambda: plain(Rational(*arguments))) == support.outcome(  # noqa: B023
            Fraction, *arguments
        )
    assert Rational(denominator=Integer(6), numerator=Integer(a)) == Fraction(a, 6)


@pytest.mark.parametrize(
    "arguments", [([1],), (None,), (1j,), (b"1",), (1.5, 2), ("1", 2), (1, 2, 3)]
)
def test_construction_refuses_other_types(arguments):
    with pytest.raises(TypeError):
        Rational(*arguments)


def test_named_constructors():
    assert Rational.from_float(0.5) == Rational.from_decimal(Decimal("0.5")) == Fraction(1, 2)
    assert Rational.from_number(np.float32(0.25)) == Fraction(1, 4)
    for constructor in (Rational.from_float, Rational.from_decimal, Rational.from_number):
        with pytest.raises(TypeError):
            constructor("1")
    with pytest.raises(ValueError):
        Rational(Decimal("NaN"))


@pytest.mark.skipif(sys.version_info < (3, 11), reason="Fraction takes underscores from 3.11")
@given(st.lists(st.sampled_from([*"--+..//eE_ \n0٣x", "1", "25", "7"]), max_size=6).map("".join))
@example(" -1_0.2_5e-1_0\n")
def test_text_agrees_with_fraction(text):
    if sys.version_info >= (3, 12) or "/" not in text or not {" ", "\n"} & set(text):
        assert support.outcome(lambda: plain(Rational(text))) == support.outcome(Fraction, text)


SPECS = st.tuples(
    *map(st.sampled_from, [["", "<", "*^", "=", "0=", "0>"], ["", "+", " ", "-"], ["", "", "z"]]),
    *map(st.sampled_from, [["", "#"], ["", "1", "12", "012", "013"], ["", ",", "_"]]),
    st.sampled_from(["", "", ".0", ".1", ".12"]),
    st.sampled_from(["", *"eEfFgG%"]),
).map("".join)


@pytest.mark.skipif(sys.version_info < (3, 13), reason="Fraction has all its formats from 3.13")
@given(fractions, st.lists(SPECS, min_size=10, max_size=10))
def test_format_agrees_with_fraction(x, specs):
    for spec in specs:
        expected = support.outcome(format, x, spec)
        # Like float, and unlike Fraction, we take an alignment together with a zero flag.
        like_float = expected is ValueError and re.search("[<=>^].*01[23]", spec)
        if not like_float and not spec.startswith("0="):
            assert support.outcome(format, Rational(x), spec) == expected, spec


@given(st.floats(allow_nan=False, allow_infinity=False), st.lists(SPECS, min_size=10, max_size=10))
@example(9.9999999e-5, [".3g", ".0e", "#.0f"])
@example(2.5, [".0f", ".0e", ".1g"])
def test_format_agrees_with_float(x, specs):
    for spec in specs:
        if spec.endswith(tuple("eEfFgG")) and ("z" not in spec or sys.version_info >= (3, 11)):
            assert format(Rational(x), spec) == format(x + 0.0, spec), spec


def test_format_of_the_quotient():
    x = Rational(-12345, 7)
    expected = {"*^12": "**-12345/7**", "=11,": "-  12,345/7", ".1%": "-176357.1%"}
    assert {spec: format(x, spec) for spec in expected} == expected
    assert format(Rational(3), "+#") == "+3/1" and f"{Rational(1, 3):.5_f}" == "0.333_33"
    for spec in ("d", ".2", "05", "z", ".f"):
        with pytest.raises(ValueError, match="format specifier"):
            format(x, spec)


def test_the_size_limit():
    x, y = Rational(3**700, 2**1000), Rational(3**700 + 2, 2**1000 + 1)
    with config(max_bits=1200):
        assert x > y
        with pytest.raises(SizeLimitError):
            x * y
    for huge in ("1e99999999999999", "1e-99999999999999", Decimal("1e99999999999999")):
        with pytest.raises(SizeLimitError):
            Rational(huge)
    for call in (lambda: x**2**60, lambda: round(y, 2**60), lambda: format(x, f".{2**60}f")):
        with pytest.raises(SizeLimitError):
            call()
    assert Rational("0e99999999999999") == 0 and Rational(-1) ** (2**70 + 1) == -1


class Tagged(Rational):
    pass


def test_subclasses():
    x = Tagged(3, 6)
    x.tag = "kept"
    assert repr(x) == "Tagged(1, 2)" and isinstance(x, numbers.Rational)
    assert {type(x + x), type(+x), type(-x), type(Integer(1) * x), type(Rational(x))} == {Rational}
    twin = copy.deepcopy(x)
    assert (type(twin), twin, twin.tag) == (Tagged, x, "kept")


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickles(protocol):
    for x in (Rational(), Rational(-(10**5000), 3)):
        data = pickle.dumps(x, protocol)
        assert b"_mparith" not in data and repr(pickle.loads(data)) == repr(x)


def test_the_pickle_format_is_fixed_and_checked():
    assert Rational(-129, 128).__reduce_ex__(2)[1] == (1, b"\x7f\xff", b"\x80\x00")
    assert repr(mparith._load_rational(1, b"\x04", b"\x06")) == "Rational(2, 3)"
    for arguments in [(2, b"\x01", b"\x01"), (1, b"\x01", b""), (1, b"\x01", b"\xff")]:
        with pytest.raises(ValueError):
            mparith._load_rational(*arguments)
