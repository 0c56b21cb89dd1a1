"""SymPy, mpmath, NumPy and pandas take our numbers at their exact value, or refuse them."""

import itertools
import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from mparith import Integer, Rational
from mparith.compat.gmpy2 import mpq, mpz, xmpz
from tests.support import integers, outcome

pytestmark = pytest.mark.once

ODD = 2**53 + 1  # the least integer that a float rounds
NAMES = "add sub mul truediv floordiv mod pow and_ lshift eq ne lt ge"
OPERATIONS = [divmod, *(getattr(operator, name) for name in NAMES.split())]


def test_sympy():
    sympy = pytest.importorskip("sympy")
    x = sympy.Symbol("x")
    assert sympy.srepr(sympy.sympify(Integer(10**30 + 1))) == f"Integer({10**30 + 1})"
    assert sympy.srepr(sympy.gcd(Integer(12), Integer(18))) == "Integer(6)"
    assert sympy.srepr(sympy.sympify(Rational(-1, 3))) == "Rational(-1, 3)"
    assert sympy.srepr(sympy.sympify(Rational(6, 3))) == "Integer(2)"
    assert Integer(ODD) * x + x ** Rational(1, 3) == ODD * x + sympy.cbrt(x)
    assert sympy.Matrix([[Integer(ODD), 1], [Rational(1, 3), 1]]).det() * 3 == 3 * ODD - 1
    assert Rational(1, 3) ** sympy.S.Half == sympy.sqrt(3) / 3
    assert sympy.srepr(sympy.gcd(xmpz(12), mpz(18))) == "Integer(6)"
    assert sympy.sqrt(Integer(8)) == 2 * sympy.sqrt(2) and sympy.isprime(Integer(2**61 - 1))


def test_mpmath():
    mpmath = pytest.importorskip("mpmath")
    with mpmath.workprec(200):
        assert mpmath.mpf(Integer(5)) == 5 and int(mpmath.mpf(Integer(3**100))) == 3**100
        assert mpmath.mpf(Rational(2, 3)) == mpmath.mpf(2) / 3
        assert mpmath.pi * Rational(2, 3) == mpmath.pi * Fraction(2, 3)
        assert mpmath.mpc(Integer(ODD), 1) - Integer(ODD) == 1j
        assert mpmath.sqrt(Integer(ODD**2)) == ODD and mpmath.mpf(xmpz(ODD)) == ODD
        assert abs(Rational(1, 3) ** mpmath.mpf(1) * 3 - 1) < 2.0**-190
        assert abs((Rational(1, 3) - mpmath.mpf(0)) * 3 - 1) < 2.0**-190
    assert (
        mpmath.mpf(2**100) != Integer(2**100 + 1) and mpmath.mpf(2**100) - Integer(2**100 + 1) == -1
    )


def test_long_doubles():
    bits = np.finfo(np.longdouble).nmant + 1
    assert int(np.longdouble(Integer(2**bits - 1))) == 2**bits - 1
    assert [int(np.longdouble(Integer(2**bits + k))) - 2**bits for k in (1, 3)] == [0, 4]
    assert int(np.longdouble(xmpz(2**bits - 1))) == 2**bits - 1
    assert np.longdouble(Rational(-1, 3)) == np.longdouble(-1) / 3
    assert np.clongdouble(Integer(2**bits - 1)) == np.longdouble(2**bits - 1)
    for extreme in np.finfo(np.longdouble).max, np.finfo(np.longdouble).smallest_subnormal:
        assert np.longdouble(Rational(extreme)) == extreme
    with pytest.raises(OverflowError):
        np.longdouble(Integer(2) ** 16384)


@given(integers, integers.filter(bool))
def test_a_long_double_is_the_nearest(top, bottom):
    x = Rational(top % 2**900, bottom % 2**900 + 1)
    found = np.longdouble(x)
    for way in -np.inf, np.inf:
        assert abs(Rational(found) - x) <= abs(Rational(np.nextafter(found, way)) - x)


@pytest.mark.parametrize("x", [Integer(3), Rational(1, 3)], ids=repr)
def test_arrays_hold_the_objects(x):
    for array in np.array([x]), np.array(x), np.full(2, x), np.array([[x, 1.5]]):
        assert array.dtype == object and array.flat[0] is x
    assert np.array([x], float)[0] == np.array(x, float) == float(x)
    assert (np.arange(2) * x).tolist() == [0, x]
    with pytest.raises(ValueError, match="copy"):
        x.__array__(copy=False)


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.__name__)
def test_numpy_scalars_act_as_python_numbers(operation):
    def result(a, b):
        return outcome(lambda: bool(x) if isinstance(x := operation(a, b), np.bool_) else x)

    scalars = [np.int64(7), np.uint8(200), np.True_, np.float32(1.5), np.float64(2)]
    long_ones = [np.longdouble(7)]
    if operation not in (operator.lt, operator.ge):  # NumPy orders complex numbers
        scalars.append(np.complex64(1j))
        long_ones.append(np.clongdouble(7))
    for scalar, x in itertools.product(scalars, (Integer(3), Integer(-2), Rational(2, 3))):
        assert result(scalar, x) == result(scalar.item(), x)
    for scalar in long_ones:
        assert result(scalar, Integer(3)) == result(scalar, 3)
        assert result(Integer(3), scalar) == result(3, scalar)
        assert result(scalar, Rational(2, 3)) == result(scalar, np.longdouble(2) / 3)


@pytest.mark.parametrize("x", [Rational(7, 2), Integer(2**70), xmpz(3), mpq(7, 2)], ids=repr)
@pytest.mark.parametrize("name", ["lshift", "rshift", "and_", "or_", "xor"])
def test_long_doubles_have_no_bits(x, name):
    for operands in itertools.permutations([x, np.longdouble(2)]):
        with pytest.raises(TypeError):
            getattr(operator, name)(*operands)


def test_comparisons_with_numpy_floats_are_exact():
    assert np.float32(2**24) < Integer(2**24 + 1) > np.float32(2**24)
    assert np.float32(0.1) != Rational(1, 10) != np.float32(0.1)
    assert np.longdouble(2) == Rational(2) < np.longdouble(3) < Integer(2) ** 20_000
    assert np.longdouble(2**70) != Integer(2**70 + 1) and ~(Integer(3) < np.float64(2)) is np.True_
    assert np.isnan(np.float32("nan") ** mpz(3))


def test_pandas():
    pd = pytest.importorskip("pandas")
    column = pd.Series([Integer(ODD), Integer(2)])
    assert column.dtype == object and column.sum() == ODD + 2
    assert column.groupby([0, 0]).sum().tolist() == [ODD + 2]
    assert column.astype("int64").tolist() == column.astype("Int64").tolist() == [ODD, 2]
    assert (Integer(ODD) * pd.Series([1, 3])).tolist() == [ODD, 3 * ODD]
    assert pd.Series([ODD - 1, ODD]).isin(column).tolist() == [False, True]
    assert pd.Series(Rational(1, 3), index=[0, 1]).sum() == Rational(2, 3)


# Where there is no hook, and what the manual says to write instead.
@pytest.mark.parametrize(
    ("expression", "error", "remedy"),
    [
        ("pd.to_numeric(column)[0]", TypeError, "pd.to_numeric(column.map(int))[0]"),
        ("column.iloc[Z(0)]", TypeError, "column.iloc[int(Z(0))]"),
        ("column.loc[Z(0)]", KeyError, "column.loc[int(Z(0))]"),
        ("pa.array(list(column))", ValueError, "pa.array(list(column), pa.int64())[0].as_py()"),
    ],
)
def test_what_pandas_and_arrow_refuse(expression, error, remedy):
    pd, pa = pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    names = {"pd": pd, "pa": pa, "Z": Integer, "column": pd.Series([Integer(ODD)])}
    with pytest.raises(error):
        eval(expression, names)
    assert eval(remedy, names) == ODD
