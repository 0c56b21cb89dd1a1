import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mparith
from mparith import Integer, SizeLimitError
from mparith.random import PCG, Generator, Replay, default_rng
from tests.random import model
from tests.random.support import (
    assert_follows,
    assert_spread,
    assert_uniform,
    exact_odds,
    hostile_words,
    untouched,
    word_with_low_product,
)
from tests.support import B, integers, plain

WORDS = hostile_words(1200)
bounds = integers.map(abs).filter(bool)


def test_the_one_word_rule_is_exact_at_six_bits():
    for n in range(1, 64):
        assert_uniform(exact_odds(lambda take, n=n: model.uint_n(take, n, 6), 6, 2), range(n))


def test_the_wide_rule_is_exact_at_three_bits():
    for n in [*range(8, 36), 63, 64, 65, 129, 255]:
        assert_uniform(exact_odds(lambda take, n=n: model.below(take, n, 3, 2), 3, 4), range(n))


@pytest.mark.parametrize(
    "n", [3, 6, 7, 1000, 2**31 + 1, 3 * 2**30, 2**32 - 1, 10**18, 2**63 + 1, 3 * 2**62, B - 1]
)
def test_words_on_both_sides_of_the_threshold(n):
    threshold = B % n
    last_rejected = word_with_low_product(n, threshold - (n & -n))
    first_accepted = word_with_low_product(n, threshold)
    samplers = [
        lambda g: g.uint64n(n),
        lambda g: g.below(n),
        lambda g: g.below(Integer(n)),
        lambda g: g.randint(-1, n - 2) + 1,
        lambda g: g.randrange(0, 2 * n, 2) // 2,
    ]
    for sampler in samplers + [lambda g: g.uint32n(n)] * (n < 2**32):
        generator = Generator(Replay([0, last_rejected, first_accepted, 42]))
        assert sampler(generator) == first_accepted * n // B
        assert generator.uint64() == 42


@given(st.integers(1, 2**32 - 1), st.integers(0, 2**33))
def test_uint32n_is_uint64n(n, low):
    words = [word_with_low_product(n, low - low % (n & -n)), *WORDS[:20]]
    assert_follows(lambda g: g.uint32n(n), lambda take: model.uint_n(take, n), words)


@pytest.mark.parametrize("kind", [int, Integer])
@pytest.mark.parametrize(
    "n", [B, B + 1, 2**120 - 1, 2**128 + 1, 10**40, 3**2000], ids=int.bit_length
)
def test_wide_draws_on_both_sides_of_the_bound(n, kind):
    tail_bits = n.bit_length() - 56
    span = (n >> tail_bits) + 1

    def words_for(value):
        head, tail = divmod(value, 2**tail_bits)
        word = head if span & (span - 1) == 0 else ((head + 1) * B - 1) // span
        return [tail >> shift & B - 1 for shift in range(0, tail_bits, 64)] + [word]

    generator = Generator(Replay([*words_for(n), *words_for(n - 1), 42]))
    assert generator.below(kind(n)) == n - 1
    assert generator.uint64() == 42


@given(bounds, st.sampled_from([int, Integer]), st.integers(0, 100))
def test_below_follows_its_rule(n, kind, skip):
    assert_follows(lambda g: plain(g.below(kind(n))), lambda t: model.below(t, n), WORDS[skip:])


@pytest.mark.parametrize("name", ["pcg", "chacha8"])
def test_wide_draws_do_not_depend_on_buffering(name):
    generator = Generator(PCG(1, 2)) if name == "pcg" else default_rng(1)
    take = copy.copy(generator).uint64
    for length in [*range(64, 330), 9000] * 4:
        for n in (2**length + 3**length % 2**length, 2**length, 2 ** (length + 1) - 1):
            assert generator.below(n) == model.below(take, n)


def test_every_length_follows_its_rule():
    for length in [*range(330), 575, 576, 577, *range(2220, 2320, 7)]:
        n, words = 2**length + 3**length % 2**length, WORDS[length % 99 :][:150]
        assert_follows(lambda g, n=n: g.below(n), lambda t, n=n: model.below(t, n), words)
        assert_follows(
            lambda g, k=length: g.getrandbits(k), lambda t, k=length: model.bits(t, k), words
        )


@given(integers, bounds, integers.filter(bool))
def test_ranges_are_below_moved_and_stretched(start, count, step):
    index = default_rng(1).below(count)
    assert default_rng(1).randrange(start, start + count) == start + index
    assert default_rng(1).randint(start, start + count - 1) == start + index
    for stop in (start + step * count, start + step * (count - 1) + (1 if step > 0 else -1)):
        assert default_rng(1).randrange(start, stop, step) == start + step * index


@pytest.mark.parametrize("n", [6, 2**32, 2**63 + 1, 3 * 2**62, B, 3 * B, 2**128 + 1, 10**80])
def test_chi_square(n):
    generator = default_rng(n)
    assert_spread([generator.below(n) for _ in range(6000)], n)
    assert_spread([generator.randint(-(n // 2), n - n // 2 - 1) + n // 2 for _ in range(6000)], n)


def test_fixed_outputs():
    generator = default_rng(1)
    assert generator.below(10**30) == 620677675306527817374039576466
    assert generator.getrandbits(100) == 779704214569236187916505511722
    assert generator.randbytes(11).hex() == "03f69e2be4ec7afb1f02f7"
    assert generator.uint64() == 15760693983648358688


def test_a_draw_is_an_integer_only_when_a_bound_is_one():
    class Odd(int):
        __add__ = __radd__ = __sub__ = __rsub__ = None

    generator = default_rng(1)
    for n in (10, 2**100):
        assert type(generator.below(Integer(n))) is Integer
        assert type(generator.randint(Integer(0), n)) is Integer
        assert type(generator.randrange(0, Integer(n))) is Integer
        assert type(generator.randrange(0, n, Integer(2))) is Integer
        assert type(generator.below(Odd(n))) is type(generator.randint(Odd(1), Odd(n))) is int
    assert type(generator.randrange(np.int8(-100), np.int8(100))) is int
    assert generator.randint(7, 7) == 7 and generator.below(True) == 0


@pytest.mark.parametrize(
    ("method", "arguments", "error", "cause"),
    [
        ("below", [0], ValueError, "empty range"),
        ("below", [-(10**5000)], ValueError, "empty range"),
        ("below", [Integer(-1)], ValueError, "empty range"),
        ("below", [6.0], TypeError, "float"),
        ("randrange", [5, 5], ValueError, "empty range"),
        ("randrange", [0, 5, -1], ValueError, "empty range"),
        ("randrange", [0, 5, 0], ValueError, "zero"),
        ("randrange", [5, None, 2], TypeError, "needs a stop"),
        ("randrange", [0, 5, 1.0], TypeError, "float"),
        ("randint", [5, 4], ValueError, "empty range"),
        ("uint64n", [0], ValueError, "empty range"),
        ("uint64n", [B], OverflowError, "64-bit"),
        ("uint32n", [2**32], OverflowError, "32-bit"),
        ("getrandbits", [-1], ValueError, "negative"),
        ("getrandbits", [-B], ValueError, "negative"),
        ("getrandbits", [2**40], SizeLimitError, "max_bits"),
        ("getrandbits", [2**63 - 1], SizeLimitError, "max_bits"),
        ("getrandbits", [B], SizeLimitError, "max_bits"),
        ("randbytes", [-1], ValueError, "negative"),
        ("randbytes", [2**60], OverflowError, "max_bits"),
        ("go_perm", [-1], ValueError, "negative"),
        ("go_perm", [B], OverflowError, "max_bits"),
    ],
)
def test_bad_arguments_take_no_word(method, arguments, error, cause):
    generator = default_rng(1)
    with untouched(generator), pytest.raises(error, match=cause):
        getattr(generator, method)(*arguments)


@pytest.mark.parametrize("limit", [10, 64, 200])
def test_the_size_limit_is_checked_before_drawing(limit):
    generator = default_rng(1)
    with mparith.config(max_bits=limit):
        assert generator.below(2**limit) < 2**limit
        with untouched(generator), pytest.raises(SizeLimitError):
            generator.below(2**limit + 1)
