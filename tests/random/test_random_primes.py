import gmpy2
import pytest

import mparith.random
from mparith import Integer, SizeLimitError
from mparith.random import Generator, Replay, default_rng
from tests.random import model
from tests.random.support import (
    assert_fits,
    assert_follows,
    assert_uniform,
    exact_odds,
    hostile_words,
    untouched,
)


def all_primes(bits, safe):
    primes = filter(gmpy2.is_prime, range(2 ** (bits - 1), 2**bits))
    return [p for p in primes if not safe or gmpy2.is_prime(p // 2)]


@pytest.mark.parametrize("safe", [False, True])
def test_the_rule_is_uniform_on_every_prime_of_a_length(safe):
    for bits in range(2 + safe, 8):
        odds = exact_odds(lambda t, k=bits: model.prime(t, k, safe, gmpy2.is_prime, k), bits, 2)
        assert_uniform(odds, all_primes(bits, safe))


@pytest.mark.parametrize("safe", [False, True])
@pytest.mark.parametrize("bits", [3, 4, 5, 7, 12, 13, 32, 63, 64, 65, 66, 128, 129, 200])
def test_primes_follow_the_rule(bits, safe):
    words = hostile_words(60_000 if safe and bits > 60 else 3000, bits)
    assert_follows(
        lambda g: g.prime(bits, safe), lambda t: model.prime(t, bits, safe, gmpy2.is_prime), words
    )


@pytest.mark.parametrize("bits, safe", [(2, False), (3, True), (9, False), (11, True)])
def test_drawn_primes_are_spread_evenly(bits, safe):
    generator, primes = default_rng(bits), all_primes(bits, safe)
    drawn = (primes.index(generator.prime(bits, safe=safe)) for _ in range(5000))
    assert_fits(drawn, [1] * len(primes))


def test_fixed_outputs():
    generator = default_rng(1)
    drawn = [generator.prime(2), generator.prime(64), generator.prime(100, safe=True)]
    assert drawn == [2, 16841139620702086153, 742176638444749208857127731043]
    assert generator.prime(1024) % 10**20 == 76262398351084501399


def test_the_module_function_uses_the_shared_generator():
    mparith.random.seed(5)
    try:
        p = mparith.random.prime(Integer(80))
    finally:
        mparith.random.seed()
    assert type(p) is Integer and p == default_rng(5).prime(80)


def test_a_source_that_gives_no_prime_runs_out():
    with pytest.raises(EOFError):
        Generator(Replay([0] * 1000)).prime(64)


@pytest.mark.parametrize(
    "arguments, error, cause",
    [
        ((1,), ValueError, "at least 2 bits"),
        ((-(2**70),), ValueError, "at least 2 bits"),
        ((2, True), ValueError, "at least 3 bits"),
        ((64.0,), TypeError, "float"),
        ((2**40,), SizeLimitError, "max_bits"),
        ((2**70,), SizeLimitError, "max_bits"),
    ],
)
def test_bad_arguments_take_no_word(arguments, error, cause):
    generator = default_rng(1)
    with untouched(generator), pytest.raises(error, match=cause):
        generator.prime(*arguments)
