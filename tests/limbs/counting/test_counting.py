import math

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mparith
from mparith import Integer, SizeLimitError, comb, config, factorial, fib, lucas, perm, primorial
from tests.support import around, integers, outcome, plain

TWINS = {factorial: gmpy2.fac, fib: gmpy2.fib, lucas: gmpy2.lucas, primorial: gmpy2.primorial}
# Where the primes for trial division end, and where their list and the first segment do.
SIEVE_EDGES = [*around(4096), 4099, *range(65536, 65541)]


@pytest.mark.parametrize("function", TWINS)
def test_every_small_argument(function, any_thresholds):
    for n in range(3400 if function in (fib, lucas) else 1200):
        assert plain(function(n)) == TWINS[function](n)


@pytest.mark.parametrize("function", TWINS)
def test_large_arguments(function):
    for n in [
        *SIEVE_EDGES,
        257**2,
        3**11,
        *around(2**17),
        *range(6620, 6630),
        *range(13245, 13252),
    ]:
        assert function(n) == int(TWINS[function](n))


@given(st.sampled_from(list(TWINS)), st.integers(0, 30_000))
def test_agree_with_gmpy2(function, n):
    assert plain(function(Integer(n))) == TWINS[function](n)


def test_pascals_triangle():
    for n in [*range(140), 255, 256, 729]:
        for k in range(n + 3):
            assert plain(comb(n, k)) == math.comb(n, k)
            assert plain(perm(n, k)) == math.perm(n, k)
        assert perm(n) == perm(n, None) == math.factorial(n)


def test_either_side_of_the_tables():
    for k in [*range(1, 40), *range(395, 405), *range(500, 520)]:
        for n in (2 * k, 2047, 2048, 2 ** (64 // min(k, 9)) - 1, 2 ** (2048 // k) + k, 2**63):
            assert plain(comb(n, k)) == math.comb(n, k)
            assert plain(perm(n, k)) == math.perm(n, k)


@given(st.integers(0, 20_000), st.integers(1, 40), st.integers(-1, 1))
def test_any_share_of_the_items(n, ratio, offset):
    k = abs(n // ratio + offset)
    assert plain(comb(n, k)) == gmpy2.comb(n, k)
    assert plain(perm(n, k)) == gmpy2.comb(n, k) * gmpy2.fac(k)


@given(integers, st.integers(-1, 40))
def test_a_few_of_very_many(n, k):
    assert outcome(comb, n, k) == outcome(math.comb, n, k)
    assert outcome(comb, n, n - k) == outcome(math.comb, n, n - k)
    assert outcome(perm, n, k) == outcome(math.perm, n, k)


@pytest.mark.parametrize("n", [10**6, 3**40, 2**64 - 1, 2**64, 2**64 + 100, 10**30])
def test_many_of_very_many(n):
    for k in (5, 243, 4099, *([70_000] if n == 10**6 else [])):
        expected = gmpy2.comb(n, k)
        assert comb(n, k) == int(expected)
        assert perm(n, k) == int(expected * gmpy2.fac(k))


def test_huge_arguments_with_small_results():
    n = 10**100
    assert comb(n, n) == comb(n, 0) == perm(n, 0) == 1
    assert comb(n, n + 1) == perm(n, n + 1) == perm(5, n) == 0
    with config(max_bits=8):
        assert comb(n, n) == 1


@pytest.mark.parametrize("n", [10**15, 2**62, 2**63 - 1, 2**63, 2**64 - 1, 2**64, 10**400])
def test_results_too_large_are_refused(n):
    for function in (*TWINS, perm):
        with pytest.raises(SizeLimitError):
            function(n)
    for function in (comb, perm):
        for items in (2 * n, n**3):
            with pytest.raises(SizeLimitError):
                function(items, n)


@pytest.mark.parametrize("name", ["factorial", "fib", "lucas", "primorial", "comb", "perm"])
def test_the_limit_is_exact(name):
    function = getattr(mparith, name)
    cases = [(n,) for n in (*range(4, 200), 1000, 30_000)]
    if function in (comb, perm):
        cases = [(n, k) for n in (70, 71, 999, 10**6, 2**64, 10**400) for k in (1, 2, 3, 35, 69)]
    for arguments in cases:
        result = function(*arguments)
        with config(max_bits=result.bit_length()):
            assert function(*arguments) == result
        with config(max_bits=result.bit_length() - 1), pytest.raises(SizeLimitError):
            function(*arguments)


def test_bad_arguments():
    for function in (*TWINS, perm):
        for n in (-1, -(2**70)):
            with pytest.raises(ValueError, match="n must not be negative"):
                function(n)
        with pytest.raises(TypeError):
            function(5.0)
    for function in (comb, perm):
        with pytest.raises(ValueError, match="k must not be negative"):
            function(5, -1)
        with pytest.raises(TypeError):
            function(5, 2.0)


def test_counts_around_two_limbs():
    for n in range(140):
        assert mparith.factorial(n) == math.factorial(n) and mparith.primorial(
            n
        ) == gmpy2.primorial(n)
    for n in [*range(270), *(2**e + d for e in range(9, 66) for d in (-1, 0, 5))]:
        for k in range(min(n + 1, 70)):
            assert mparith.comb(n, k) == math.comb(n, k)


def test_binomials_either_side_of_those_that_need_no_context():
    for k in range(2, 99):
        for bits in range(8, min(320 // k + 9, 66)):
            for n in (2**bits - 1, 2**bits, 2**bits + k - 1, 2**bits * 2 // 3):
                assert plain(comb(n, k)) == math.comb(n, k) == gmpy2.comb(n, k)


def test_binomials_where_the_primes_take_over():
    for n in (25_000, 40_001, 65_535, 65_536):
        for k in around(math.isqrt(12 * n)):
            assert plain(comb(n, k)) == gmpy2.comb(n, k)


def test_primorials_either_side_of_their_table():
    for n in [*range(1200, 2900), *range(65518, 65545)]:
        assert plain(primorial(n)) == gmpy2.primorial(n)


def test_runs_of_primes_that_end_at_a_prime_or_a_batch():
    for n in (2 * 4099, 3 * 4099 - 1, *around(65536), 2 * 65521, *around(2 * 65537), 200_003):
        for k in (n // 2, n // 3, n // 7, 4099):
            assert plain(comb(n, k)) == gmpy2.comb(n, k)
        assert perm(n, n // 5) == Integer(gmpy2.comb(n, n // 5) * gmpy2.fac(n // 5))
