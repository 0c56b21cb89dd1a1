"""The parts of the library take each other's types, and those of their neighbours."""

import math

import gmpy2
import numpy as np
import pytest

import mparith
from mparith import Modulus, bits, linalg, prime_array, primes
from mparith.random import Permutation, default_rng
from tests.arrays.support import arrays, ints

pd, sympy = pytest.importorskip("pandas"), pytest.importorskip("sympy")
pytest.importorskip("mparith.frames")

pytestmark = pytest.mark.once

FIELD = Modulus(101)


@pytest.mark.parametrize("kind", [int, np.int8, gmpy2.mpz, sympy.Integer])
def test_a_residue_keeps_its_modulus_beside_any_integer(kind):
    x, n = FIELD(5), kind(50)
    found = [n * x, x * n, n + x, n - x, n / x, x**n]
    assert list(map(repr, found)) == [repr(FIELD(y)) for y in (48, 48, 55, 45, 10, 5**50)]
    assert kind(106) == x and x == kind(106)


@pytest.mark.parametrize(
    "kind",
    [list, iter, lambda xs: np.array(xs, object), lambda xs: pd.Series(xs, dtype="residues(101)")],
)
def test_residues_in_any_container(kind):
    values = [7, 2**70, *range(1, 40)]
    mixed = [7, *map(FIELD, values[1:])]
    assert repr(mparith.sum(kind(mixed))) == repr(FIELD(sum(values)))
    assert repr(mparith.prod(kind(mixed), 3)) == repr(FIELD(3 * math.prod(values)))
    assert repr(mparith.sumprod(values, kind(mixed))) == repr(FIELD(sum(x * x for x in values)))
    inverses = [pow(x, -1, 101) for x in values]
    assert FIELD.invert_many(kind(mixed)) == FIELD.pow_many(kind(mixed), -1) == inverses


def test_a_residue_as_one_argument():
    x = FIELD(3)
    assert (FIELD.reduce(x), FIELD.mul(x, x), FIELD.pow(x, 5), FIELD.invert(x)) == (3, 9, 41, 34)
    assert repr(mparith.sum([100], x)) == repr(mparith.prod(np.array([68]), x)) == repr(FIELD(2))
    with pytest.raises(TypeError, match="Residue"):
        arrays.powmod(arrays.asarray([5]), 2, x)


@pytest.mark.parametrize(
    "call",
    [mparith.sum, mparith.prod, lambda xs: mparith.sumprod(xs, xs), FIELD.invert_many],
)
def test_two_moduli(call):
    with pytest.raises(TypeError, match="do not mix"):
        call([FIELD(1), Modulus(7)(1)])


def test_integers_beside_a_column_of_residues_are_not_reduced():
    table = pd.DataFrame({"id": [1000, 2000], "share": pd.Series([3, 4], dtype="residues(7)")})
    assert int(table.loc[0]["id"]) == 1000 and int(table.sum()["id"]) == 3000
    assert table.share.isin([10]).tolist() == (table.share == 10).tolist() == [True, False]


@pytest.mark.parametrize("dtype", ["int64", "Int64", "uint256", object])
def test_columns_as_operands(dtype):
    table = pd.DataFrame([[2**62, 9], [1, 4]], dtype=dtype)
    assert ints(arrays.isqrt(table[1])) == [3, 2] and arrays.invert(table[1], 7).sum() == 6
    assert linalg.det(table) == 2**64 - 9
    assert ints(linalg.matmul(table, table[1])) == [9 * 2**62 + 36, 25]


@pytest.mark.parametrize("dtype", ["Int64", "uint256"])
def test_missing_values(dtype):
    column = pd.Series([2**62 + 1, None], dtype=dtype)
    for drawn in default_rng(1).choice(column, 20), default_rng(1).permutation(column):
        assert set(drawn) == {2**62 + 1, pd.NA}
    with pytest.raises(ValueError, match="missing"):
        arrays.asarray(column)


def test_masked_parameters_are_refused():
    for call in default_rng(1).poisson, default_rng(1).bernoulli, Permutation(5, 1).__getitem__:
        with pytest.raises(ValueError, match="masked"):
            call(np.ma.array([0, 1], mask=[0, 1]))


def test_words_from_wide_arrays():
    assert bits.mul64(arrays.asarray([2**63]), 6)[0].tolist() == [3]
    with pytest.raises(OverflowError):
        bits.mul64(arrays.asarray([2**64]), 6)


@pytest.mark.parametrize("function", [primes, prime_array])
def test_the_ends_of_a_range_of_primes_by_name(function):
    assert list(function(stop=6)) == [2, 3, 5]
    assert list(function(3, stop=6)) == list(function(start=3, stop=6)) == [3, 5]
    for limits, names in [((), {"start": 9}), ((9,), {"start": 1}), ((1, 9, 2), {}), ((), {})]:
        with pytest.raises(TypeError, match="stop"):
            function(*limits, **names)


def test_a_container_that_numpy_cannot_read():
    matrix, rng = pytest.importorskip("scipy.sparse").csr_array([[1, 0]]), default_rng(1)
    nested = np.empty((), object)
    nested[()] = [1, 2]
    for call in rng.poisson, rng.bernoulli, lambda x: rng.multinomial(3, x), linalg.det:
        with pytest.raises(TypeError, match="csr_array"):
            call(matrix)
    for parameter in nested, np.array([5], "M8[ns]"):
        with pytest.raises(TypeError, match="must be a number"):
            rng.poisson(parameter)


def test_tables_in_draws():
    table, rng = pd.DataFrame({"a": [2**53 + 1], "b": [2.0]}), default_rng(1)
    assert rng.binomial(table, 1).tolist() == [[2**53 + 1, 2]]
    assert list(rng.reservoir(pd.DataFrame({"a": [1], "b": [3]}), 1)[0]) == [1, 3]


def test_the_rationals_of_other_libraries():
    draws = default_rng(1).binomial(99, mparith.Rational(1, 3), 9).tolist()
    for kind in sympy.Rational, gmpy2.mpq, pytest.importorskip("flint").fmpq:
        assert default_rng(1).binomial(99, kind(1, 3), 9).tolist() == draws
        assert linalg.inv([[kind(1, 3)]]) == [[3]]
