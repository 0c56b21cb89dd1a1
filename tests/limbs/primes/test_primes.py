import itertools
import math
import random
import signal
import tracemalloc

import gmpy2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from _mparith.ntheory import _passes_test
from mparith import Integer, SizeLimitError, config, is_prime, next_prime, prev_prime, primes
from tests.support import B, limb_runs, patterns, plain, signed, small_integers

SIEVED = 10**7

moderate = small_integers | signed(limb_runs(2))


@pytest.fixture(scope="module")
def sieve():
    flags = np.ones(SIEVED, dtype=bool)
    flags[:2] = False
    for p in range(2, math.isqrt(SIEVED) + 1):
        if flags[p]:
            flags[p * p :: p] = False
    return flags


def primes_by_gmpy2(start, stop):
    return [n for n in range(max(start, 0), stop) if gmpy2.is_prime(n)]


def first_with_prime_forms(start, *forms):
    """The values of the forms, at the first k >= start that makes them all prime."""
    for k in itertools.count(start):
        if all(gmpy2.is_prime(form(k)) for form in forms):
            return [form(k) for form in forms]


def test_is_prime_agrees_with_a_sieve(sieve):
    assert bytes(map(is_prime, range(SIEVED))) == sieve.tobytes()


def test_where_trial_division_alone_stops_being_enough():
    for middle in (4093**2, 2**24, 4099**2):
        start, stop = middle - 3000, middle + 3000
        assert list(filter(is_prime, range(start, stop))) == primes_by_gmpy2(start, stop)


@given(moderate)
def test_is_prime_agrees_with_gmpy2(n):
    assert is_prime(n) is is_prime(Integer(n), rounds=2) is (n > 0 and gmpy2.is_prime(n))


def test_each_half_of_the_test_agrees_with_gmpy2_on_small_numbers():
    liars = {2: [], None: []}
    for n in range(3, 60_000, 2):
        assert _passes_test(n, 2) == gmpy2.is_strong_prp(n, 2)
        assert _passes_test(n, None) == gmpy2.is_strong_selfridge_prp(n)
        for base, found in liars.items():
            found += [n] if _passes_test(n, base) and not is_prime(n) else []
    assert liars[2][:4] == [2047, 3277, 4033, 4681]
    assert liars[None][:4] == [5459, 5777, 10877, 16109]


@pytest.mark.parametrize("limbs", [1, 2, 3, 4, 5, 6, 7, 9])
def test_each_half_of_the_test_at_each_length(limbs, any_thresholds):
    for x in patterns(limbs):
        for n in (x | 7, int(gmpy2.prev_prime(x | 7))):
            assert _passes_test(n, 2) == gmpy2.is_strong_prp(n, 2)
            assert _passes_test(n, None) == gmpy2.is_strong_selfridge_prp(n)
            if n > 5 and math.gcd(n // 3, n) == 1:
                assert _passes_test(n, n // 3) == gmpy2.is_strong_prp(n, n // 3)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("twos", [62, 63, 64, 65, 128, 200])
def test_primes_next_to_a_high_power_of_two(twos, sign):
    (p,) = first_with_prime_forms(1, lambda k: ((2 * k - 1) << twos) + sign)
    assert is_prime(p, 3)


def test_long_primes_and_their_product():
    assert is_prime(2**4423 - 1)
    assert not is_prime((2**1279 - 1) * (2**2203 - 1))
    assert not is_prime((2**4423 - 1) * 100_003)


@pytest.mark.parametrize("bits", [4, 10, 17, 18, 30, 40, 64])
def test_carmichael_numbers(bits):
    forms = [lambda k, c=c: c * k + 1 for c in (6, 12, 18)]
    n = math.prod(first_with_prime_forms(2**bits, *forms))
    assert pow(2, n - 1, n) == pow(3, n - 1, n) == 1
    assert not is_prime(n)


@pytest.mark.parametrize("bits", [8, 20, 30, 32, 50, 64, 100])
def test_strong_pseudoprimes_to_base_two(bits):
    p = 2**bits
    while True:
        p, q = first_with_prime_forms(p + 1, lambda k: k, lambda k: 2 * k - 1)
        if gmpy2.is_strong_prp(p * q, 2):
            break
    assert _passes_test(p * q, 2) and not is_prime(p * q)


def test_composite_mersenne_and_fermat_numbers_are_strong_pseudoprimes():
    for n in [2**p - 1 for p in (59, 67, 101, 257, 1277)] + [2**2**k + 1 for k in range(5, 11)]:
        assert _passes_test(n, 2) and not is_prime(n)


@pytest.mark.parametrize("bits", [8, 20, 31, 32, 50, 64, 100])
def test_strong_lucas_pseudoprimes(bits):
    p = 2**bits
    while True:
        p, q = first_with_prime_forms(p + 1, lambda k: k, lambda k: k + 2)
        if gmpy2.is_strong_selfridge_prp(p * q):
            break
    assert _passes_test(p * q, None) and not is_prime(p * q)


@pytest.mark.parametrize("p", [59, 1093, 3511, 2**32 - 5, 2**61 - 1, 2**127 - 1, 2**521 - 1])
def test_prime_squares(p):
    assert not is_prime(p * p) and not _passes_test(p * p, None)
    assert _passes_test(p * p, 2) == (p in (1093, 3511))


@pytest.mark.parametrize("n", [2007193456621, 3825123056546413051, 318665857834031151167461])
def test_composites_that_pass_for_many_fixed_bases(n):
    assert not is_prime(n)


def test_each_round_tries_a_random_base(monkeypatch):
    ranges = []

    def randrange(self, start, stop):
        ranges.append((start, stop))
        return start + len(ranges)

    monkeypatch.setattr(random.SystemRandom, "randrange", randrange)
    assert is_prime(2**89 - 1, 5)
    assert ranges == [(2, 2**89 - 2)] * 5


@pytest.mark.parametrize("edge", [2**16, 2**23, 2**24])
def test_neighbours_where_the_list_and_trial_division_end(edge):
    for n in range(edge - 300, edge + 300):
        assert plain(next_prime(n)) == gmpy2.next_prime(n)
        assert plain(prev_prime(n)) == gmpy2.prev_prime(n)


def test_neighbours_of_small_numbers(sieve):
    found = np.flatnonzero(sieve[:20_000]).tolist()
    for p, q in itertools.pairwise(found):
        assert {int(next_prime(n)) for n in range(p, q)} == {q}
        assert {int(prev_prime(n)) for n in range(p + 1, q + 1)} == {p}
    assert [next_prime(n) for n in (-(2**70), -3, 0, 1)] == [2] * 4


@given(moderate.map(abs).filter(lambda n: n > 2))
def test_neighbours_agree_with_gmpy2(n):
    assert plain(next_prime(n)) == gmpy2.next_prime(n)
    assert plain(prev_prime(Integer(n))) == gmpy2.prev_prime(n)


@pytest.mark.parametrize("edge", [B, B**2, B**3])
def test_neighbours_across_a_change_of_length(edge):
    for n in range(edge - 250, edge + 250, 7):
        assert plain(next_prime(n)) == gmpy2.next_prime(n)
        assert plain(prev_prime(n)) == gmpy2.prev_prime(n)


@pytest.mark.parametrize("p, gap", [(18361375334787046697, 1550), (20733746510561442863, 1676)])
def test_a_gap_of_several_windows(p, gap):
    assert next_prime(p) == gmpy2.next_prime(p) == p + gap
    assert prev_prime(p + gap) == p


def test_primes_agrees_with_a_sieve(sieve):
    assert list(map(int, primes(-5, SIEVED))) == np.flatnonzero(sieve).tolist()
    for start, stop in itertools.product(range(-2, 30), repeat=2):
        assert plain(list(primes(start, stop))) == primes_by_gmpy2(start, stop)


@given(moderate.map(abs), st.integers(-2, 700))
def test_primes_from_any_start(start, length):
    assert plain(list(primes(start, start + length))) == primes_by_gmpy2(start, start + length)


@pytest.mark.parametrize("middle", [65_537**2, 100_003**2, 2**48, B, B**2])
def test_primes_over_many_windows(middle):
    start, stop = middle - 30_000, middle + 5_000
    assert plain(list(primes(start, stop))) == primes_by_gmpy2(start, stop)


def test_primes_is_lazy_and_keeps_little():
    tracemalloc.start()
    try:
        iterator = primes(10**12, 10**100)
        last = max(itertools.islice(iterator, 250_000))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 3 * 2**20
    assert next(iterator) == gmpy2.next_prime(int(last))


def test_an_interrupted_iterator_goes_on_where_it_was():
    start, stop = 2**1000, 2**1000 + 6000
    iterator, found, refusals = primes(start, stop), [], []

    def handler(*_):
        try:
            found.extend(itertools.islice(iterator, 1))
        except ValueError as error:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            refusals.append(str(error))
            raise TimeoutError from None

    before = signal.signal(signal.SIGVTALRM, handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.001)
        with pytest.raises(TimeoutError):
            found.extend(iterator)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert refusals == ["this iterator of primes is already running"]
    assert [*found, *iterator] == primes_by_gmpy2(start, stop)


def test_bad_arguments():
    for function in (is_prime, next_prime, prev_prime, lambda n: primes(n, 9)):
        for wrong in (7.0, "7", None):
            with pytest.raises(TypeError):
                function(wrong)
    with pytest.raises(TypeError):
        is_prime(4, 1.0)
    with pytest.raises(ValueError, match="rounds"):
        is_prime(4, -1)
    for n in (2, 1, 0, -7, -(2**70)):
        with pytest.raises(ValueError, match="no prime below 2"):
            prev_prime(n)
    assert is_prime(np.uint64(B - 59)) and not is_prime(True)


def test_the_size_limit_applies_to_results():
    with config(max_bits=256):
        assert prev_prime(2**256) == 2**256 - 189
        for search in (next_prime, lambda n: next(primes(n, 2 * n))):
            for n in (2**256 - 1, 2**100_000):
                with pytest.raises(SizeLimitError):
                    search(n)
