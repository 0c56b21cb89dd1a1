import collections
import math
import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from _mparith.ntheory import _QuadraticSieve
from _mparith.ntheory.factoring import sieving, tuning
from mparith import config, factor
from tests.limbs.factor.numbers import prime_after, two_primes
from tests.limbs.transforms import THOROUGH

CASES = [
    (14853224237640427, 67325449612875386921338313771),
    (2, 2, 3, 3, 5),
    (76979163954401, 15569524524250381),
    (2, 13, 595021279, 633762691),
    (17, 1511, 91373, 22066019513059857158809, 239176017840700736650891969),
]
SLOW_CASES = [
    (3, 643, 84115747449047881488635567801, 2**107 - 1),
    (2**127 + 29, 2**127 + 45),
]
PLENTY = 5000  # of families, or of cycles


def open_sieve(n, **changes):
    return _QuadraticSieve(n, *tuning.sieve_settings(n.bit_length())._replace(**changes))


def relations_in(records, n):
    """Each as its root, its large factors and its primes."""
    words, length = struct.unpack(f"<{len(records) // 4}I", records), -(-n.bit_length() // 64) * 2
    while words:
        root = sum(word << 32 * i for i, word in enumerate(words[3 : 3 + length]))
        end = 3 + length + words[0]
        yield root, words[1:3], [p or -1 for p in words[3 + length : end]]
        words = words[end:]


@pytest.mark.once
@pytest.mark.parametrize("method", ["auto", "qs"])
@pytest.mark.parametrize("primes", CASES + SLOW_CASES * THOROUGH, ids=lambda primes: primes[-1])
def test_numbers_that_trouble_sieves(primes, method):
    assert factor(math.prod(primes), method=method) == collections.Counter(primes)


@pytest.mark.parametrize("bits", [65, 66, 71, 81, 82, 93, 104, 127, 128, 129, 141])
def test_two_primes(bits):
    for seed in range(2):
        p, q = two_primes(bits, seed)
        assert factor(p * q, method="qs") == factor(p * q) == {p: 1, q: 1}


@pytest.mark.once
def test_many_numbers_of_every_shape():
    source = random.Random(1)
    for _ in range(10_000 if THOROUGH else 200):
        digits = source.randint(20, 50 if THOROUGH else 36)
        cuts = sorted(source.sample(range(3, digits - 2), source.choice([1, 1, 2, 3])))
        lengths = [b - a for a, b in zip([0, *cuts], [*cuts, digits], strict=True)]
        primes = [prime_after(source.randrange(10**length)) for length in lengths]
        assert factor(math.prod(primes), method="qs") == collections.Counter(primes)


@pytest.mark.parametrize("small", [257, 1511, 4099, 91_373, 1_000_003])
def test_a_prime_of_the_base_or_a_large_prime_divides_the_number(small):
    p, q = two_primes(100)
    assert factor(small**2 * p * q, method="qs") == {small: 2, p: 1, q: 1}


SHAPES = {
    "medium": {},
    "no tiny": {"tiny": 0, "slack": 4},
    "only tiny": {"primes": 64, "tiny": 64, "slack": 200, "block": 1024},
    "sparse": {"primes": 1568, "block": 256},
    "dense": {"primes": 1024, "block": 1024, "blocks": 9},
    "whole blocks": {"primes": 2048, "block": 2**15, "blocks": 2, "slack": 0},
    "two large": {"primes": 256, "large": 300, "double_large": 1.9, "slack": 4},
    "long families": {"q": 60},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_relation_is_true_and_they_give_a_divisor(shape):
    p, q = two_primes(72 if shape == "only tiny" else 112)
    sieve = open_sieve(p * q, **SHAPES[shape])
    sieve.gather(0, PLENTY, SHAPES[shape].get("primes", 320) + 20)
    assert sieve.combine() in (p, q)
    relations = list(relations_in(sieve.records(max(sieve.count - 300, 0)), p * q))
    discriminants = {r * r - math.prod([*large, *primes]) for r, large, primes in relations}
    assert len(discriminants) == 1 and discriminants.pop() % (p * q) == 0
    assert any(min(large) > 1 for _, large, _ in relations) == (shape == "two large")


@pytest.mark.once
@pytest.mark.parametrize("bits", [193, 257, *[321, 368] * THOROUGH])
def test_true_relations_with_the_settings_of_long_numbers(bits):
    n = math.prod(two_primes(bits))
    sieve = open_sieve(n)
    sieve.gather(0, 1 if bits < 300 else 8, PLENTY)
    relations = list(relations_in(sieve.records(0), n))
    assert relations and all(
        (root * root - math.prod([*large, *primes])) % n == 0 for root, large, primes in relations
    )


def test_the_sieve_misses_few_smooth_values():
    n = math.prod(two_primes(80))
    thorough, usual = open_sieve(n, slack=200, block=1024), open_sieve(n, block=1024)
    for sieve in (thorough, usual):
        sieve.gather(0, 6, PLENTY)
    assert usual.loops >= 0.8 * thorough.loops > 10


@pytest.mark.parametrize("lanczos", [0, 10**6])
@pytest.mark.parametrize("primes", [256, 480, 512, 992])
def test_both_kinds_of_linear_algebra(primes, lanczos):
    p, q = two_primes(100, primes)
    sieve = open_sieve(p * q, primes=primes, lanczos=lanczos)
    family = sieve.gather(0, PLENTY, primes // 8)
    assert sieve.cycles > primes // 2 or sieve.combine() == 1
    sieve.gather(family, PLENTY, primes + 20)
    assert sieve.combine() in (p, q)


def test_threads_share_the_linear_algebra():
    p, q = two_primes(150)
    sieve, found = open_sieve(p * q, primes=4096), set()
    sieve.gather(0, PLENTY, 4150)
    for threads in (1, 2, 3, 20):
        with config(threads=threads):
            found.add(sieve.combine())
    assert found in ({p}, {q})


def test_threads_find_the_same_relations():
    n, found = math.prod(two_primes(150)), []
    for threads in (1, 3):
        with config(threads=threads):
            sieve = open_sieve(n)
            assert sieve.gather(2, 7, PLENTY) == 7
            found.append(sorted(root for root, _, _ in relations_in(sieve.records(0), n)))
    assert found[0] == found[1] != []


def test_tables_grow_and_repeats_are_dropped():
    n = math.prod(two_primes(90))
    sieve, copy = open_sieve(n, primes=64, large=1000), open_sieve(n, primes=64)
    sieve.gather(0, 150, PLENTY)
    assert sieve.count > 2048
    for _ in range(2):
        copy.add_records(sieve.records(0))
    assert (copy.records(0), copy.cycles) == (sieve.records(0), sieve.cycles)


@given(st.lists(st.tuples(st.integers(0, 300), st.sampled_from([0, 1, 2, 3, 4, 700, 2**32 - 1]))))
def test_false_records_are_left_out(changes):
    n = math.prod(two_primes(70))
    sieve, copy = open_sieve(n), open_sieve(n)
    sieve.gather(0, PLENTY, 80)
    records = bytearray(sieve.records(0))
    for place, word in changes:
        struct.pack_into("<I", records, 4 * place, word)
    copy.add_records(bytes(records[: -len(changes) or None]))
    for root, large, primes in relations_in(copy.records(0), n):
        assert (root * root - math.prod([*large, *primes])) % n == 0
    assert n % copy.combine() == 0 and (changes or copy.count == sieve.count)


@pytest.mark.once
def test_it_gathers_more_until_there_is_a_divisor(monkeypatch):
    p, q = two_primes(110)
    attempts, results = sieving.Sieving.attempts, []

    def too_soon(run):
        run.wanted = 1
        for result in attempts(run):
            results.append(result)
            yield result

    monkeypatch.setattr(sieving.Sieving, "attempts", too_soon)
    assert factor(p * q, method="qs") == {p: 1, q: 1}
    assert results.count(1) > 1


@pytest.mark.once
def test_it_takes_more_primes_if_relations_stop_coming(monkeypatch):
    p, q = two_primes(110)
    usual = tuning.sieve_settings
    hopeless = usual(110)._replace(primes=64, block=256, slack=-100)
    monkeypatch.setattr(tuning, "sieve_settings", lambda k: hopeless if k < 130 else usual(k))
    assert factor(p * q, method="qs") == {p: 1, q: 1}


@pytest.mark.once
def test_every_row_of_settings_is_accepted():
    n = 5 * prime_after(2**60)
    for bits in range(40, 400):
        assert _QuadraticSieve(n, *tuning.sieve_settings(bits)).divisor == 5
