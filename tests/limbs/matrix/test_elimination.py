"""Each method of solving, against python-flint, on each set of kernels."""

import math

import pytest

from mparith import config
from mparith.linalg import det, inv, nullspace, rank, solve
from tests.linalg.matrices import (
    NARROW,
    PRIMES,
    SOLVERS,
    beside,
    by_rref,
    coprime,
    exact,
    filled,
    flint,
    forced,
    hadamard,
    hilbert,
    identity,
    of_rank,
    plain,
    times,
    uniform,
)
from tests.support import rounding


@pytest.fixture(params=[*SOLVERS, "narrow cramer", "narrow lifting"])
def method(request):
    with forced(request.param.split()[-1], **(NARROW if "narrow" in request.param else {})):
        yield


def check_system(a, b):
    kernel, solution = by_rref(exact(beside(a, b)), len(a[0]))
    assert rank(a) == len(a[0]) - len(kernel)
    assert plain(nullspace(a)) == list(map(coprime, kernel))
    if solution is None:
        with pytest.raises(ValueError, match="no solution"):
            solve(a, b)
    else:
        assert plain(solve(a, b)) == solution


def check_square(a):
    expected = plain(exact(a).det())
    assert plain(det(a)) == expected
    if expected:
        assert plain(inv(a)) == plain(exact(a).inv())
    else:
        with pytest.raises(ValueError, match="singular"):
            inv(a)


def test_regular_matrices(method):
    for n, bits in (1, 5), (2, 900), (3, 1), (7, 64), (8, 130), (9, 63), (17, 2):
        check_square(uniform(n, n, bits))
        check_system(uniform(n, n, bits), uniform(n, 1 + n % 3, 70 - n))


def test_matrices_of_every_rank(method):
    for r, m, n in (0, 3, 4), (1, 4, 4), (3, 3, 20), (5, 20, 9), (9, 10, 10), (11, 14, 19):
        a = of_rank(r, m, n, 8)
        check_system(a, uniform(m, 1, 8))
        check_system(a, times(a, uniform(n, 2, 8)))
        check_square(of_rank(min(r, n - 1), n, n, 8))


def test_matrices_that_reach_hadamards_bound(method):
    for scale in (1, -(2**63), 2**64 - 1, 2**23 - 1):
        a = hadamard(8, scale)
        check_square(a)
        check_system(a, filled(8, 1, scale))


@pytest.mark.once
def test_hilbert_matrices(method):
    for n in (1, 4, 13):
        check_square(hilbert(n))
        check_system(hilbert(n), hilbert(n)[::-1])
    check_system(hilbert(7)[:4], filled(4, 1, 1))


@pytest.mark.once
def test_unlucky_primes(method):
    # The guess is made with primes 0, 1, 3, 7 and so on, and then without any.
    every_guess = math.prod(PRIMES[2**i - 1] for i in range(12))
    for q in [*PRIMES[:4], math.prod(PRIMES[:9]), math.prod(PRIMES[:70]), every_guess]:
        a = [[1, 1], [1, 1 + q]]
        assert (rank(a), det(a), nullspace(a)) == (2, q, [])
        check_square(a)
        check_system(a, [[1], [2]])
        check_system([[q, 1, 2]], [[5]])  # a pivot that the prime hides
        check_system([[1, 1, 0], [1, 1 + q, 1], [2, 2 + q, 1]], [[1], [1], [2]])
        check_system([[1], [1]], [[1], [1 + q]])  # solvable modulo the prime alone
        check_square([[q * x for x in row] for row in uniform(5, 5, 3)])


@pytest.mark.once
def test_values_that_seem_to_have_settled(method):
    for modulus in math.prod(PRIMES[:2]), math.prod(PRIMES[:65]), PRIMES[0] ** 9, PRIMES[0] ** 40:
        big = modulus + 1
        assert det([[big, 0], [0, 1]]) == big
        check_system([[big, 0], [0, 1]], [[1], [1]])
        check_system(identity(9), [[1]] * 2 + [[big]] + [[1]] * 6)


@pytest.mark.once
def test_a_few_long_entries_among_short_ones(method):
    a, b = uniform(9, 9, 4), uniform(9, 2, 4)
    a[0][0], a[5][2], b[3][1] = 3**2000, -(5**1500), -(7**1500)
    check_square(a)
    check_system(a, b)
    check_system([*a[:6], a[0]], [*b[:6], b[0]])
    check_system([row[:4] + row[:1] for row in a], b)


@pytest.mark.parametrize("direction", [1, 2, 3])
def test_elimination_in_another_rounding_mode(method, direction):
    a, b = uniform(10, 10, 40), uniform(10, 1, 40)
    with rounding(direction):
        found = det(a), solve(a, b)
    assert plain(list(found)) == plain([exact(a).det(), exact(a).solve(exact(b))])


@pytest.mark.once
@pytest.mark.parametrize("name", SOLVERS[1:])
@pytest.mark.parametrize("n", [33, 130, 270])
def test_large_systems_on_threads(name, n):
    a, b = uniform(n, n, 400 // n), uniform(n, 1, 30)
    with forced(name), config(threads=3):
        assert int(det(a)) == flint.fmpz_mat(a).det()
        assert plain(solve(a, b)) == plain(flint.fmpz_mat(a).solve(flint.fmpz_mat(b)))


@pytest.mark.once
def test_more_primes_than_are_listed():
    a = uniform(3, 3, 17_000)
    with forced("cramer"):
        check_square(a)


@pytest.mark.once
def test_entries_too_long_to_split():
    a = uniform(2, 2, 2**20 + 5)
    assert (rank(a), rank([a[0], [-3 * x for x in a[0]]])) == (2, 1)
    check_system(uniform(3, 4, 7000), uniform(3, 1, 7000))


@pytest.mark.once
def test_the_tuned_choices():
    for n in (4, 8, 12, 16, 24, 40):
        check_square(uniform(n, n, 10))
        check_system(of_rank(n // 2, n, n + 3, 30), filled(n, 1, 0))
    check_square(hilbert(40))
    check_square(hadamard(64))
    assert det([[50 * i + j for j in range(50)] for i in range(50)]) == 0
