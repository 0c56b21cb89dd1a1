"""mparith.linalg on nested lists: known answers, the forms of results, and bad input."""

import itertools
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mparith import Integer, Modulus, Rational, SizeLimitError, config, fib
from mparith.linalg import convolve, det, inv, matmul, matrix_power, nullspace, rank, solve
from tests.linalg.matrices import coprime, filled, hilbert, identity, plain, times, uniform
from tests.support import output_of, small_integers

sympy = pytest.importorskip("sympy")
pytestmark = pytest.mark.once

OF_ONE_MATRIX = [det, inv, rank, nullspace, lambda a: matrix_power(a, 2)]
OF_MATRICES = [*OF_ONE_MATRIX, lambda a: matmul(a, a), lambda a: solve(a, [1, 2])]
entries = st.integers(-2, 2) | small_integers | st.fractions(max_denominator=30)


def from_sympy(x):
    return [list(map(Fraction, row)) for row in x.tolist()]


def test_known_answers():
    a, b = [[1, 0, 0], [0, 1, 1], [0, -1, 2]], [-379491943, 1054657936, 583190604]
    assert solve(a, b) == [-379491943, Fraction(1526125268, 3), Fraction(1637848540, 3)]
    assert solve([[0, 1, 2]], [1]) == [0, 1, 0]
    with pytest.raises(ValueError, match="no solution"):
        solve([[0, 0], [0, 1]], [1, 1])
    assert convolve([2**62, 2**62], [2, 2]) == [2**63, 2**64, 2**63]
    assert convolve([1, -1, 1], [1, -1, 1]) == [1, -2, 3, -2, 1]
    assert matrix_power([[1, 1], [1, 0]], 1000)[0][1] == fib(1000)


def test_empty_operands():
    assert det([]) == 1 and rank([]) == 0 == rank([[], []])
    assert inv([]) == nullspace([]) == matrix_power([], 5) == solve([], []) == []
    assert matmul([[], []], []) == [0, 0] and matmul([], []) == 0
    assert matmul([[1], [2]], [[]]) == [[], []] == solve([[1, 0], [0, 1]], [[], []])
    assert convolve([], [1, 2]) == [] == solve([[], []], [0, 0])
    with pytest.raises(ValueError, match="no solution"):
        solve([[]], [1])


@settings(max_examples=40)
@given(st.data(), st.integers(1, 4), st.integers(1, 4))
def test_agreement_with_sympy(data, m, n):
    a = [[data.draw(entries) for _ in range(n)] for _ in range(m)]
    b = [[data.draw(entries) for _ in range(2)] for _ in range(n)]
    theirs = sympy.Matrix(a)
    assert plain(matmul(a, b)) == times(a, b)
    assert rank(a) == theirs.rank()
    assert plain(nullspace(a)) == [coprime(from_sympy(v.T)[0]) for v in theirs.nullspace()]
    assert times(a, plain(solve(a, times(a, b)))) == times(a, b)
    x = sympy.Symbol("x")
    both = (sympy.Poly([1, *a[0]], x) * sympy.Poly([1, *b[0]], x)).all_coeffs()
    assert plain(convolve([1, *a[0]], [1, *b[0]])) == list(map(Fraction, both))
    if m == n:
        assert plain(det(a)) == Fraction(theirs.det())
        for k in (0, 1, 6, -1, -3) if theirs.det() else (0, 1, 6):
            assert plain(matrix_power(a, k)) == from_sympy(theirs**k)


def test_the_types_of_results():
    whole, ratios = [[2, 1], [1, 1]], [[Fraction(2), 1], [1, 1]]
    for a, kind in (whole, Integer), (ratios, Rational):
        assert type(det(a)) is type(matmul(a, a)[0][0]) is type(convolve(*a)[0]) is kind
        assert type(matrix_power(a, 0)[0][0]) is type(matmul(*a)) is kind
        assert type(inv(a)[0][0]) is type(solve(a, [1, 1])[0]) is Rational
        assert type(nullspace(a[:1])[0][0]) is Integer and type(rank(a)) is int


def test_sequences_and_entries_of_every_kind():
    a = (range(2), np.array([2, 3]), [True, np.int8(-1)], (Integer(4), sympy.Rational(1, 2)))
    assert matmul(a, (1, 10)) == [10, 32, -9, 9]


def test_stacks_broadcast_as_in_numpy():
    shapes = [(3,), (3, 3), (2, 3, 3), (1, 3, 3), (2, 1, 3, 3)]
    for left, right in itertools.product(shapes, repeat=2):
        a, b = (
            np.arange(np.prod(shape), dtype=object).reshape(shape) - 4 for shape in (left, right)
        )
        for x, y in (a, b), (a / Fraction(3) + Fraction(1, 2), b), (a, 1 / (b + Fraction(9, 2))):
            assert plain(matmul(x.tolist(), y.tolist())) == plain(x @ y)
        a.flat[-1], b.flat[1] = -(3**20_000), 5**20_000
        assert plain(matmul(a.tolist(), b.tolist())) == plain(a @ b)


def test_one_huge_entry_does_not_widen_the_rest():
    a, huge = uniform(40, 40, 9), 3**200_000
    a[3][5] = huge
    b = identity(40)
    tracemalloc.start()
    product, found = matmul(a, b), rank(a)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert plain(product) == a and found == 40 and peak < 40 * huge.bit_length() // 8
    x, y = [1] * 50 + [huge], [-huge] + [0] * 50 + [2]
    assert plain(convolve(x, y)) == np.convolve(np.array(x), np.array(y)).tolist()


def test_inputs_are_left_alone():
    for a in hilbert(2), [[Modulus(7)(3), 9], [2**70, 5]], [[1, 2], [3, 4]]:
        before = repr(a)
        for function in OF_MATRICES:
            function(a)
        convolve(*a)
        assert repr(a) == before


@pytest.mark.parametrize("function", OF_MATRICES)
def test_bad_matrices(function):
    for entry in 1.0, np.float32(1), 1j, Decimal(1), "1", None:
        with pytest.raises(TypeError, match=type(entry).__name__):
            function([[1, 2], [3, entry]])
    for ragged in [[1, 2], [3]], [[1, 2], 3], [[1, 2], [3, [4]]], [[1, 2], [3, 4, 5]]:
        with pytest.raises(ValueError, match=r"ragged.*\(2, 2\)"):
            function(ragged)
    with pytest.raises(ValueError, match=r"shape \(\)"):
        function(5)
    with pytest.raises(TypeError, match="5 and 7"):
        function([[Modulus(5)(1), 2], [3, Modulus(7)(1)]])
    with pytest.raises(TypeError, match="do not mix"):
        function([[Modulus(5)(1), 2], [3, Fraction(1, 2)]])
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="dimensions"):
        function(endless)


def test_shapes_that_do_not_match():
    wide = filled(2, 3, 1)
    with pytest.raises(ValueError, match=r"\(2, 3\) and \(2, 3\)"):
        matmul(wide, wide)
    with pytest.raises(ValueError, match=r"\(2, 2, 3\) and \(3, 3, 1\)"):
        matmul([wide] * 2, [filled(3, 1, 1)] * 3)
    with pytest.raises(ValueError, match=r"\(2, 3\) and \(3,\)"):
        solve(wide, [1, 2, 3])
    with pytest.raises(ValueError, match=r"vector.*\(2, 3\)"):
        convolve([1], wide)
    for function in det, inv, lambda a: matrix_power(a, 2):
        with pytest.raises(ValueError, match=r"square.*\(2, 3\)"):
            function(wide)
    with pytest.raises(TypeError):
        matrix_power([[1]], 2.0)


def test_the_size_limit_comes_before_the_work():
    a, column = uniform(100, 100, 1000), filled(10**5, 1, 1)
    with config(max_bits=50_000):
        for call in [
            *(lambda: det(a), lambda: inv(a), lambda: solve(a, a[0]), lambda: matmul(a, a)),
            *(
                lambda: nullspace(a[1:]),
                lambda: convolve(a[0] * 9, a[1]),
                lambda: matrix_power(a, 2),
            ),
        ]:
            with pytest.raises(SizeLimitError, match="may need"):
                call()
        assert rank(a[:9] * 2) == 9
    with pytest.raises(SizeLimitError):
        matmul(column, [[1] * 10**5])
    for base in [[2]], [[1, 1], [1, 0]], [[Fraction(1, 2)]]:
        with pytest.raises(SizeLimitError):
            matrix_power(base, 10**30)


@pytest.mark.parametrize(
    "a, k",
    [
        ([[0, 1, 0], [1, 0, 1], [0, 1, 0]], 2**50 - 1),
        ([[0, 1, 0], [0, 0, 1], [2, 0, 0]], 2**60),
        ([[0, Fraction(1, 2)], [1, 0]], 2**61 - 1),
    ],
)
def test_a_power_whose_traces_vanish_is_refused_from_its_growth(a, k):
    with config(max_bits=10**7), pytest.raises(SizeLimitError, match=r"at least [\d,]{15}"):
        matrix_power(a, k)


def test_the_size_limit_spares_small_results():
    big = 2**900
    with config(max_bits=1000):
        assert matmul([big, -big], [big, big]) == 0
        assert det([[big, big], [big, big + 1]]) == big
        assert solve([[big, 0], [0, big]], [big, big]) == [1, 1]
        assert matrix_power([[1, 1], [0, 1]], 10**30) == [[1, 10**30], [0, 1]]
        halves = filled(2, 2, Fraction(1, 2))
        assert matrix_power(halves, 10**30) == halves
        for call in matmul, lambda a, _: det(a), lambda a, _: convolve(*a):
            with pytest.raises(SizeLimitError):
                call([[big, 0], [0, big]], [big, 0])


def test_lists_do_not_load_numpy():
    code = """
        import sys
        from mparith.linalg import solve
        print(*solve([[2]], [1]), "numpy" in sys.modules)
    """
    assert output_of(code) == "1/2 False"
