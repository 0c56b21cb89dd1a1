"""Listing and counting primes in bulk."""

import itertools
import math
import random

import gmpy2
import numpy as np
import pytest
from _mparith.limbs.primes.bulk import set_balance
from hypothesis import given
from hypothesis import strategies as st

from mparith import SizeLimitError, config, nth_prime, prime_array, prime_count, primes
from tests.limbs.transforms import THOROUGH
from tests.support import plain, rounding

SIEVED = 20_000_000
KNOWN = 983_040  # primes below this are looked up
# OEIS A006880 and A006988.
COUNTS = [0, 4, 25, 168, 1229, 9592, 78498, 664579, 5761455, 50847534, 455052511, 4118054813]
COUNTS += [37607912018, 346065536839, 3204941750802, 29844570422669, 279238341033925]
COUNTS += [2623557157654233, 24739954287740860]
NTH = [2, 29, 541, 7919, 104729, 1299709, 15485863, 179424673, 2038074743, 22801763489]
NTH += [252097800623, 2760727302517, 29996224275833]


@pytest.fixture(scope="module")
def listed():
    alive = np.ones(SIEVED // 2, bool)
    for p in range(3, math.isqrt(SIEVED) + 1, 2):
        if alive[p // 2]:
            alive[p * p // 2 :: p] = False
    found = 2 * np.flatnonzero(alive) + 1
    found[0] = 2
    return found


@pytest.fixture
def balance():
    yield set_balance
    set_balance(1)


def by_gmpy2(start, stop):
    found, p = [], start - 1
    while (p := gmpy2.next_prime(p)) < stop:
        found.append(int(p))
    return found


@pytest.mark.parametrize("threads", [1, 3])
def test_a_long_array(threads, listed):
    with config(threads=threads):
        found = prime_array(0, SIEVED)
    assert found.dtype == np.uint64 and np.array_equal(found, listed)


def test_every_short_range(listed):
    small = listed[:100].tolist()
    for start, stop in itertools.product(range(-2, 200, 3), range(-2, 280, 7)):
        expected = [p for p in small if start <= p < stop]
        assert prime_array(start, stop).tolist() == expected == list(primes(start, stop))


def test_a_single_argument_is_the_stop():
    for stop in range(-1, 12):
        expected = by_gmpy2(0, stop)
        assert plain(list(primes(stop))) == expected
        assert prime_array(stop).tolist() == expected


@pytest.mark.once
@given(st.integers(8, 64), st.integers(0, 2**64), st.integers(0, 3000))
def test_short_ranges_anywhere(bits, place, length):
    stop = 2**bits - place % 2 ** (bits - 1)
    start = stop - length
    assert prime_array(start, stop).tolist() == list(primes(start, stop)) == by_gmpy2(start, stop)


@pytest.mark.once
@pytest.mark.parametrize("p", [163, 167, 8191, 8209, 65521, 65537, 65539, 1000003, 2**32 - 5])
def test_ranges_that_end_near_a_square(p):
    expected = by_gmpy2(p * p - 25_000, p * p + 2)
    for stop in (p * p, p * p + 1, p * p + 2):
        assert prime_array(p * p - 25_000, stop).tolist() == [q for q in expected if q < stop]


def test_the_end_of_the_words():
    assert prime_array(2**64 - 3000, 2**64).tolist() == by_gmpy2(2**64 - 3000, 2**64)
    for stop in range(2**64 - 60, 2**64 + 16):
        assert list(primes(2**64 - 100, stop)) == by_gmpy2(2**64 - 100, stop)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("start", "length"), [(2**32 - 10**6, 2 * 10**7), (10**12, 10**7), (10**14 + 7, 10**6)]
)
def test_large_sifting_primes(start, length, threads):
    with config(threads=threads):
        found = prime_array(start, start + length)
    for low in (start, start + length // 2, start + length - 9000):
        part = found[(low <= found) & (found < low + 9000)]
        assert part.tolist() == by_gmpy2(low, low + 9000)
    if start < 10**13:
        assert len(found) == prime_count(start + length - 1) - prime_count(start - 1)


@pytest.mark.once
def test_a_range_of_several_chunks():
    start, stop = 10**11, 10**11 + 3 * 10**8
    assert len(prime_array(start, stop)) == prime_count(stop) - prime_count(start)


@pytest.mark.once
def test_a_short_range_is_the_same_sieved_or_tested():
    start = 10**16
    long = prime_array(start, start + 3 * 10**6)
    pieces = [prime_array(low, low + 10**6) for low in range(start, start + 3 * 10**6, 10**6)]
    assert np.array_equal(long, np.concatenate(pieces))


@pytest.mark.once
@pytest.mark.skipif(not THOROUGH, reason="sieves by every prime below 2**32")
def test_the_deepest_sieve():
    found = prime_array(2**64 - 10**8, 2**64)
    assert found[found >= 2**64 - 10**6].tolist() == by_gmpy2(2**64 - 10**6, 2**64)


def test_counts_around_powers_of_primes(listed):
    points = [p**e for e in (2, 3, 4) for p in listed[:650].tolist() if p**e < SIEVED - 1]
    for n in (n + d for n in [*points[::3], 0, 2**16, KNOWN] for d in (-1, 0, 1)):
        assert prime_count(n) == np.searchsorted(listed, n, "right"), n
    assert [prime_count(n) for n in (-1, -(10**30), 49, 125, 961)] == [0, 0, 15, 30, 162]


@pytest.mark.once
def test_counts_at_every_square_and_cube(listed):
    points = [p**e for e in (2, 3) for p in listed[:650].tolist() if p**e < SIEVED - 1]
    for n in [*range(KNOWN - 50, KNOWN + 3000), *points, *(n - 1 for n in points)]:
        assert prime_count(n) == np.searchsorted(listed, n, "right"), n


@pytest.mark.once
@pytest.mark.parametrize("n", [1009**3, 10007**3, 1013**4, 65537**2, 1000003**2])
def test_a_power_of_a_prime_is_not_counted(n):
    before = prime_count(n - 1000)
    for last in (n - 1, n, n + 1000):
        assert prime_count(last) == before + len(by_gmpy2(n - 999, last + 1))


@pytest.mark.parametrize("scale", [0, 0.5, 4, 1000])
def test_counts_do_not_depend_on_the_balance(scale, balance, listed):
    balance(scale)
    for n in random.Random(1).sample(range(SIEVED), 30):
        assert prime_count(n) == np.searchsorted(listed, n, "right"), n
    with config(threads=3):
        assert [prime_count(10**e) for e in range(12)] == COUNTS[:12]


@pytest.mark.parametrize("direction", range(4))
def test_counts_do_not_depend_on_rounding(direction):
    with rounding(direction):
        assert prime_count(10**11) == COUNTS[11]


@pytest.mark.once
@pytest.mark.parametrize("exponent", range(12, 19 if THOROUGH else 17))
def test_published_counts(exponent):
    assert prime_count(10**exponent) == COUNTS[exponent]


def test_the_nth_prime(listed):
    edge = int(np.searchsorted(listed, KNOWN))
    assert [nth_prime(k + 1) for k in range(edge - 30, edge + 30)] == list(
        listed[edge - 30 : edge + 30]
    )
    for k in [*range(1, 9), *range(6530, 6560), *random.Random(2).sample(range(len(listed)), 200)]:
        assert plain(nth_prime(k)) == listed[k - 1]
    assert [nth_prime(10**e) for e in range(11)] == NTH[:11]


@pytest.mark.once
def test_far_primes():
    assert [nth_prime(10**e) for e in (11, 12)] == NTH[11:]


def test_refusals():
    for call in (
        lambda: prime_count(10**18 + 1),
        lambda: nth_prime(COUNTS[18] + 1),
        lambda: prime_array(2**64 - 5, 2**64 + 1),
    ):
        with pytest.raises(OverflowError, match=r"10\*\*18|2\*\*64"):
            call()
    for k in (0, -(10**30)):
        with pytest.raises(ValueError, match="at least 1"):
            nth_prime(k)
    for function in (prime_count, nth_prime, primes, prime_array):
        for argument in (10.0, None):
            with pytest.raises(TypeError):
                function(argument)
    with pytest.raises(SizeLimitError):
        prime_array(0, 2**64)
    with config(max_bits=64 * 168):
        assert len(prime_array(1000)) == 168
        with pytest.raises(SizeLimitError):
            prime_array(1010)
