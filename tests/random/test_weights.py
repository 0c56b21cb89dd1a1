import collections
import itertools
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer, SizeLimitError, config
from mparith.random import Generator, Replay, Weights, default_rng
from tests.random import model
from tests.random.support import (
    assert_fits,
    assert_follows,
    exact_odds,
    hostile_words,
    untouched,
    without_estimates,
)
from tests.support import B

WORDS = hostile_words(300)
mixed_lists = st.lists(
    st.integers(0, 5)
    | st.integers(0, 2**200)
    | st.fractions(0, 100)
    | st.decimals(0, 1000, places=20)
    | st.floats(0, allow_infinity=False),
    min_size=1,
    max_size=12,
)
float_lists = st.lists(st.floats(0, allow_infinity=False) | st.floats(0, 1), max_size=12)
weight_lists = (mixed_lists | float_lists).filter(any)


def near_ties(p):
    """Words that match p's digits for a while, then fall just below or above them."""
    digits = [int(p * B ** (i + 1)) % B for i in range(20)]
    for length, nudge in itertools.product((0, 1, 2, 17), (-1, 1)):
        yield [*digits[:length], (digits[length] + nudge) % B, 42]


def test_the_coin_rule_is_exact_at_two_bits():
    for denominator in range(1, 20):
        for p in (Fraction(numerator, denominator) for numerator in range(denominator + 1)):
            odds = exact_odds(lambda take, p=p: model.coin(take, p, 2), 2, 4)
            # Only the one run that matches all four digits is left undecided.
            assert odds.get(True, 0) == Fraction(int(p * 256), 256)
            assert odds.get(False, 0) == Fraction(int((1 - p) * 256), 256)


def test_the_table_rule_is_exact_at_two_bits():
    weights = [1, 0, 9, 6]
    odds = exact_odds(lambda take: model.pick(take, model.alias_table(weights), 2), 2, 3)
    assert odds == {i: Fraction(weight, 16) for i, weight in enumerate(weights) if weight}


@given(weight_lists)
def test_the_columns_add_up_to_the_weights(weights):
    shares = [0] * len(weights)
    for column, (chance, alias) in enumerate(model.alias_table(weights)):
        shares[column] += chance
        shares[alias] += 1 - chance
    total = sum(map(Fraction, weights))
    assert shares == [Fraction(weight) * len(weights) / total for weight in weights]


@pytest.mark.parametrize(
    "p",
    [
        *(0, 1, 0.0, 1.0, 0.1, 1 - 2**-53, 2**-64, 1e-10, 5e-324),
        *(Fraction(1, 3), Fraction(B**2 - 1, B**2), Decimal("0.1"), Decimal("7e-40")),
    ],
    ids=repr,
)
def test_bernoulli_on_both_sides_of_each_digit(p):
    for words in near_ties(Fraction(p)):
        assert_follows(lambda g: g.bernoulli(p), lambda t: model.coin(t, Fraction(p)), words)


@given(weight_lists, st.data())
def test_each_column_on_both_sides_of_its_cut(weights, data):
    table, expected, n = Weights(weights), model.alias_table(weights), len(weights)
    column = data.draw(st.integers(0, n - 1))
    first = column if n & (n - 1) == 0 else ((column + 1) * B - 1) // n
    for words in near_ties(expected[column][0]):
        assert_follows(table.draw, lambda take: model.pick(take, expected), [first, *words])


@given(weight_lists)
def test_every_way_of_drawing_follows_the_rule(weights):
    table, items = model.alias_table(weights), range(len(weights))
    totals = list(itertools.accumulate(map(Fraction, weights)))
    for sampler in (
        lambda g: Weights(weights).draw(g, (4, 5)).ravel().tolist(),
        lambda g: g.choices(items, weights, k=20),
        lambda g: g.choices(items, pickle.loads(pickle.dumps(Weights(weights), 0)), k=20),
        lambda g: g.choices(items, cum_weights=totals, k=20),
    ):
        assert_follows(sampler, lambda take: [model.pick(take, table) for _ in range(20)], WORDS)


def table_of(n, how):
    """The outcomes of a coin of 0, of 1/2 and of nearly 1 in each column, and of random draws."""
    firsts = [i if n & (n - 1) == 0 else ((i + 1) * B - 1) // n for i in range(n)]
    words = [
        x for first in firsts for coin in (2**40, B // 2 + 2**40, B - 2**40) for x in (first, coin)
    ]
    drawn = Generator(Replay(words)).choices(range(n), **how, k=3 * n)
    return drawn, default_rng(1).choices(range(n), **how, k=300)


@pytest.mark.parametrize("n", [1, 2, 63, 64, 65, 200])
def test_tables_built_from_floats_are_the_exact_ones(n):
    source = default_rng(n)
    for weights in (
        source.random(n),
        np.full(n, 0.1),
        source.integers(3, size=n) + np.eye(1, n)[0],
        np.exp(-700 * source.random(n)),
        2.0 ** source.integers(-80, 0, n),
        source.integers(1, 2**52, n) * 5e-324,
        source.random(n) * 1e305,
        np.resize([1, 1e-300], n),
        np.resize([1, 2, 3, 1e-40, 4], n),
    ):
        for how in ({"weights": weights}, {"cum_weights": np.cumsum(weights).tolist()}):
            found = table_of(n, how)
            with without_estimates():
                assert table_of(n, how) == found


@pytest.mark.once
def test_decimals_that_are_far_apart():
    tiny, generator = Decimal("1e-999999999"), default_rng(1)
    with config(max_bits=2**32):
        assert not generator.bernoulli(tiny) and not generator.bernoulli(tiny, 99).any()
        assert set(generator.choices("abcd", [1, 1, tiny, tiny], k=99)) == set("ab")
        assert generator.sample("abc", 3, weights=[tiny, Decimal("1e999999999"), 1]) == list("bca")
        table = pickle.loads(pickle.dumps(Weights([Decimal("3e-999999999"), tiny, 5])))
        assert set(table.draw(generator, 99)) == {2}


@pytest.mark.once
def test_narrowed_gaps_change_no_draw():
    tiny = Decimal("3e-900")
    for weights in ([tiny, 1], [1, 1, tiny, tiny], [Decimal("1e900"), tiny, Fraction(1, 3), 0]):
        n, table = len(weights), model.alias_table(weights)
        shares = [Fraction(weight) / sum(map(Fraction, weights)) for weight in weights]
        for i, length, nudge in itertools.product(range(n), (1, 46, 47, 96), (-1, 1)):

            def near(p, length=length, nudge=nudge):
                digits = min(max(int(p * B**length) + nudge, 0), B**length - 1)
                return [digits >> 64 * j & B - 1 for j in range(length)][::-1] + WORDS

            assert_follows(
                Weights(weights).draw,
                lambda take, table=table: model.pick(take, table),
                [i, *near(table[i][0])],
            )
            assert_follows(
                lambda g, p=weights: g.choice(len(p), p=p),
                lambda take, p=weights: model.invert(take, p),
                near(sum(shares[:i])),
            )
            assert_follows(
                lambda g: g.bernoulli(tiny),
                lambda take: model.coin(take, Fraction(tiny)),
                near(Fraction(tiny)),
            )


def test_only_the_ratios_matter():
    expected = Weights([1, 2, 5]).draw(default_rng(1), 50).tolist()
    for weights in (
        np.array([0.25, 0.5, 1.25], np.float32),
        [np.float16(1), np.uint8(2), np.longdouble(5)],
        (Integer(10) ** 5000 * k for k in (1, 2, 5)),
        [Decimal("1e3"), Decimal("2000.00"), 5000.0],
    ):
        table = Weights(weights)
        assert len(table) == 3 and table.draw(default_rng(1), 50).tolist() == expected


def test_a_weight_too_small_for_floats_can_be_drawn():
    assert Weights([1, 10**400]).draw(Generator(Replay([0] * 30))) == 0
    assert Weights([0, 10**400]).draw(Generator(Replay([0] * 30))) == 1


def test_chi_square():
    generator, weights = default_rng(1), [1, 2.5, Fraction(1, 3), Decimal("0.2"), 7]
    assert_fits(Weights(weights).draw(generator, 50_000).tolist(), list(map(Fraction, weights)))
    for p in (0.3, Fraction(2, 7)):
        assert_fits((generator.bernoulli(p) for _ in range(20_000)), [1 - Fraction(p), Fraction(p)])


def test_fixed_outputs():
    generator = default_rng(1)
    assert Weights([1, 2, 3, 0, 4]).draw(generator, 12).tolist() == [
        4,
        4,
        2,
        2,
        2,
        4,
        1,
        4,
        0,
        4,
        4,
        4,
    ]
    assert [int(generator.bernoulli(0.3)) for _ in range(12)] == [
        0,
        0,
        0,
        0,
        0,
        0,
        1,
        1,
        1,
        0,
        0,
        1,
    ]
    assert generator.uint64() == 7939728781639747863


@pytest.mark.parametrize(
    ("weights", "error", "cause"),
    [
        ([], ValueError, "no weights"),
        ([1, -1e-300], ValueError, "index 1 is negative"),
        ([1, Decimal(-1)], ValueError, "negative"),
        ([0, -0.0], ValueError, "all zero"),
        ([0, Decimal("0e999999999999")], ValueError, "all zero"),
        ([1.0, -5e-324], ValueError, "index 1 is negative"),
        ([0.0, -0.0], ValueError, "all zero"),
        ([1.0, float("inf")], ValueError, "finite, not inf"),
        ([1, float("nan")], ValueError, "finite, not nan"),
        ([1, float("inf")], ValueError, "finite, not inf"),
        ([1, Decimal("sNaN")], ValueError, "finite"),
        ([1, Decimal("1e-999999999999")], SizeLimitError, "max_bits"),
        ([1, "2"], TypeError, "not str"),
        ([1, 2j], TypeError, "not complex"),
        ([1, 2, 3], ValueError, "does not match"),
        (collections.Counter([1, 2]), TypeError, "in order"),
        (np.ones((2, 1)), ValueError, "one dimension"),
        (2, TypeError, "keyword"),
    ],
)
def test_bad_weights_take_no_word(weights, error, cause):
    generator = default_rng(1)
    with untouched(generator), pytest.raises(error, match=cause):
        generator.choices("ab", weights)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda g: g.choices("ab", cum_weights=[2, 1]), ValueError, "decreases at index 1"),
        (lambda g: g.choices("ab", [1, 1], cum_weights=[1, 2]), TypeError, "not both"),
        (lambda g: g.bernoulli(-1e-300), ValueError, "from 0 to 1"),
        (lambda g: g.bernoulli(Fraction(B + 1, B)), ValueError, "from 0 to 1"),
        (lambda g: g.bernoulli(Decimal("1e999999999")), ValueError, "from 0 to 1"),
        (lambda g: g.bernoulli(float("nan")), ValueError, "finite"),
        (lambda g: g.bernoulli("0.5"), TypeError, "not str"),
        (lambda g: Weights([1]).draw(g.source), TypeError, "Generator"),
        (lambda g: Weights([1]).draw(g, -1), ValueError, "negative"),
    ],
)
def test_other_bad_arguments(call, error, cause):
    generator = default_rng(1)
    with untouched(generator), pytest.raises(error, match=cause):
        call(generator)
