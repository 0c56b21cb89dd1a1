"""Products and elimination modulo primes and composites of each size."""

import math
import random

import pytest

from mparith import Modulus, Residue
from mparith.linalg import convolve, det, inv, matmul, matrix_power, nullspace, rank, solve
from tests.linalg.matrices import (
    CONVOLUTIONS,
    NARROW,
    PRIMES,
    RESIDUE_PRODUCTS,
    beside,
    by_rref,
    filled,
    flint,
    forced,
    identity,
    of_rank,
    plain,
    times,
    tuned,
    uniform,
)
from tests.support import rounding

FIELDS = [
    2,
    3,
    65521,
    PRIMES[0],
    11_863_021,
    2**31 - 1,
    2**53 - 111,
    2**64 - 59,
    2**64 + 13,
    2**255 - 19,
]
RINGS = [4, 6, 2**16, 30030, 10**18, 2**64, 6**50, 2**128, 3**200]


def modulo(m, rows):
    return [list(map(Modulus(m), row)) for row in rows]


def least(m, rows):
    return [[int(x) % m for x in row] for row in rows]


def in_flint(p, rows):
    return flint.fmpz_mod_mat(least(p, rows), flint.fmpz_mod_ctx(p))


@pytest.mark.parametrize("method", RESIDUE_PRODUCTS)
def test_products(method):
    with forced(method):
        for m in [1, *FIELDS, *RINGS]:
            a, b = uniform(5, 9, 300), uniform(9, 3, 7)
            assert plain(matmul(modulo(m, a), b)) == least(m, times(a, b))
            top = modulo(m, filled(3, 3, -1))
            assert plain(matmul(top, top)) == filled(3, 3, 3 % m)


@pytest.mark.parametrize("direction", [0, 1, 2])
def test_products_modulo_words_of_each_length(direction):
    source = random.Random(direction)
    for bits in range(1 + direction, 65, 3):
        for m in 2**bits - (bits == 64), 2 ** (bits - 1) + 1, source.randrange(2, 2**bits + 1):
            k, n = source.choice([1, 3, 127, 128, 129, 257]), source.randint(8, 19)
            # Products of one term land next to 0, m / 4, m / 2 and m, where signs are in doubt.
            edges = [(m * i // 4 + d) % m for i in range(4) for d in (-1, 0, 1)]
            a = [[m - 1] * k, [1] + [0] * (k - 1), [source.randrange(m) for _ in range(k)]]
            b = [[m - 1, *source.choices(edges, k=n - 1)] for _ in range(k)]
            with forced("by_words"), rounding(direction):
                product = matmul(modulo(m, a[:1]) + a[1:], b)
            assert plain(product) == least(m, times(a, b))


@pytest.mark.parametrize("method", CONVOLUTIONS)
def test_convolutions(method):
    with forced(method):
        for m in [1, *FIELDS, *RINGS]:
            x, y = uniform(2, 37, 80)
            for left, right in (x, y[:30]), ([-1] * 40, [-1] * 40), ([m // 2] * 40, [m // 2] * 9):
                expected = least(m, [convolve(left, right)])[0]
                assert plain(convolve(*modulo(m, [left, right]))) == expected
            assert (
                plain(convolve(modulo(m, [x])[0], [-1, 1])) == least(m, [convolve(x, [-1, 1])])[0]
            )


def check_system(p, a, b):
    kernel, solution = by_rref(in_flint(p, beside(a, b)), len(a[0]))
    a = modulo(p, a)
    assert rank(a) == len(a[0]) - len(kernel)
    assert plain(nullspace(a)) == least(p, kernel)
    if solution is None:
        with pytest.raises(ValueError, match="no solution"):
            solve(a, b)
    else:
        assert plain(solve(a, b)) == solution


def check_square(m, a):
    expected, found = int(flint.fmpz_mat(a).det()) % m, det(modulo(m, a))
    assert type(found) is Residue and found.value == expected
    if math.gcd(expected, m) == 1:
        assert least(m, times(a, plain(inv(modulo(m, a))))) == least(m, identity(len(a)))
    else:
        with pytest.raises(ValueError, match="no inverse"):
            inv(modulo(m, a))


@pytest.mark.parametrize("p", FIELDS)
@pytest.mark.parametrize("settings", [{}, NARROW], ids=["tuned", "narrow"])
def test_elimination_in_a_field(p, settings):
    with tuned(**settings):
        for r, m, n in (0, 2, 3), (3, 3, 20), (5, 20, 9), (11, 14, 19):
            a = of_rank(r, m, n, 40)
            check_system(p, a, uniform(m, 1, 8))
            check_system(p, a, times(a, uniform(n, 2, 8)))
        for n in (1, 2, 17):
            check_square(p, uniform(n, n, 70))
            check_system(p, uniform(n, n, 70), uniform(n, 9, 70))


@pytest.mark.once
@pytest.mark.parametrize("p", [2, PRIMES[0], 2**64 - 59, 2**127 - 1])
def test_both_sides_of_each_panel(p):
    for n in (8, 9, 32, 33, 64, 65) + (140,) * (p < 2**64):
        a = uniform(n, n, 70)
        assert int(det(modulo(p, a))) == int(in_flint(p, a).det())
        check_system(p, a[: n - 3] + a[:2], uniform(n - 1, 1, 0) if n % 2 else filled(n - 1, 1, 0))


@pytest.mark.once
@pytest.mark.parametrize("m", [1, *RINGS])
@pytest.mark.parametrize("settings", [{}, NARROW], ids=["tuned", "narrow"])
def test_columns_that_hold_no_unit(m, settings):
    source = random.Random(m)
    with tuned(**settings):
        for n in [1, 2, 2, 3, 3, 4, 5, 7, 12] * 3:
            factors = source.choice([[2, 3], [0, 2, 3, 5, 6], [4, 9, 10], [1, 2, 3]])
            check_square(m, [[source.choice(factors) * x for x in row] for row in uniform(n, n, 4)])
        check_square(m, [[2, 3], [3, 2 + 3]])  # invertible, though 2 and 3 may not be
        check_square(m, [[6, 5, 0], [10, 8, 1], [15, 12, 1]])


@pytest.mark.once
def test_powers():
    a = uniform(4, 4, 9)
    for p in FIELDS[2:]:
        assert plain(matrix_power(modulo(p, a), 10**9 + 7)) == plain(in_flint(p, a) ** (10**9 + 7))
        assert plain(matrix_power(modulo(p, a), -3)) == plain(in_flint(p, a).inv() ** 3)
    for m in 1, 6, 2**64:
        assert plain(matrix_power(modulo(m, a), 0)) == least(m, identity(4))
        assert plain(matrix_power([[Modulus(m)(1), -7], [0, 1]], 1)) == least(m, [[1, -7], [0, 1]])


@pytest.mark.once
def test_what_needs_a_prime_refuses_a_composite():
    for m in 1, 6, 2**128:
        for call in rank, nullspace, lambda a: solve(a, [1]):
            with pytest.raises(ValueError, match="prime modulus"):
                call(modulo(m, [[1]]))
