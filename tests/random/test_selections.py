"""choice with NumPy's arguments, weighted samples, reservoirs, permuted, and coins in bulk."""

import collections
import copy
import itertools
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer
from mparith.random import Generator, Replay, Weights, default_rng
from tests.random import model
from tests.random.support import (
    assert_fits,
    assert_follows,
    assert_uniform,
    edges,
    exact_odds,
    hostile_words,
    untouched,
    without_estimates,
)
from tests.random.test_weights import near_ties, weight_lists
from tests.support import B

once = pytest.mark.once
WORDS = hostile_words(3000)


@once
def test_the_rules_are_exact_at_two_bits():
    odds = exact_odds(lambda take: model.invert(take, [1, 0, 9, 6], 2), 2, 2)
    assert odds == {0: Fraction(1, 16), 2: Fraction(9, 16), 3: Fraction(6, 16)}
    odds = exact_odds(lambda take: tuple(model.reservoir(take, 3, 2, 2)), 2, 5)
    assert_uniform(odds, itertools.permutations(range(3), 2))


@once
@given(weight_lists)
def test_weighted_draws_follow_the_rule(weights):
    n, k = len(weights), sum(map(bool, weights))
    for given_as in (weights, Weights(weights)):
        assert_follows(
            lambda g, p=given_as: g.choice(n, 9, p=p).tolist(),
            lambda take: [model.invert(take, weights) for _ in range(9)],
            WORDS[:600],
        )
        assert_follows(
            lambda g, p=given_as: g.sample(range(n), k, weights=p),
            lambda take: model.weighted_sample(take, weights, k),
            WORDS[:600],
        )


@once
@given(weight_lists, st.data())
def test_both_sides_of_each_running_total(weights, data):
    totals = list(itertools.accumulate(map(Fraction, weights)))
    for start in near_ties(data.draw(st.sampled_from(totals)) / totals[-1]):
        assert_follows(
            lambda g: g.choice(len(weights), p=weights),
            lambda take: model.invert(take, weights),
            [*start, *WORDS[:60]],
        )


@pytest.mark.parametrize("n", [1, 7, 8, 9, 64, 65, 513])
def test_trees_of_every_height(n):
    source = default_rng(n)
    for weights in (source.random(n), 2.0 ** source.integers(-1074, 1024, n), np.ones(n, np.uint8)):

        def sampler(g, p=weights):
            return (
                g.choice(n, 40, p=p).tolist(),
                g.choice(n, min(n, 40), False, p).tolist(),
                g.uint64(),
            )

        expected = sampler(default_rng(1))
        with without_estimates():
            assert sampler(default_rng(1)) == expected
        assert sorted(default_rng(1).choice(n, n, False, weights)) == list(range(n))


@once
def test_successive_draws_are_not_inclusion():
    # Each draw is one word, so the words give each order's probability within 2**-62.
    def order(*words):
        return Generator(Replay([*words, 1, 1])).sample(range(3), len(words), weights=[100, 1, 1])

    def shares(runs):
        stops = [first for first, _ in runs[1:]] + [B]
        return [(x, Fraction(stop - x, B), y) for (x, y), stop in zip(runs, stops, strict=True)]

    included = collections.Counter()
    for start, share, _ in shares(edges(order)):
        for _, then, pair in shares(edges(lambda word, start=start: order(start + 2, word))):
            included.update(dict.fromkeys(pair, share * then))
    for item, expected in enumerate((5150, 2576, 2576)):
        assert abs(included[item] - Fraction(expected, 5151)) < 2**-61


@once
def test_chi_square():
    generator, weights = default_rng(1), [5, 0.5, Fraction(1, 3), 2, 1, 1, 1, 1, 3]
    assert_fits(generator.choice(9, 50_000, p=weights).tolist(), list(map(Fraction, weights)))
    pairs = (generator.reservoir(iter(range(4)), 2) for _ in range(6000))
    assert_fits((3 * a + b - (b > a) for a, b in pairs), [1] * 12)
    rows = generator.permuted(np.tile(np.arange(3), (6000, 1)), 1)
    assert_fits((2 * rows[:, 0] + (rows[:, 1] > rows[:, 2])).tolist(), [1] * 6)


@pytest.mark.parametrize(("n", "k"), [(1, 1), (300, 300), (807, 100), (808, 100), (2000, 200)])
def test_samples_dense_and_sparse(n, k):
    for sampler in (
        lambda g: g.sample(range(n), k),
        lambda g: g.sample(np.arange(n), k),
        lambda g: g.choice(n, k, replace=False).tolist(),
    ):
        assert_follows(sampler, lambda take: model.sample(take, n, k), WORDS)


@pytest.mark.parametrize("n", [2**32, 2**63, 2**63 + 1, B - 1, B, 10**30])
def test_long_ranges(n):
    for members in (range(n), range(5, -3 * n + 5, -3), range(-n // 2, n // 2)):
        first = list(itertools.islice(default_rng(1).shuffled(members), 20))
        assert default_rng(1).sample(members, 20) == first
        assert default_rng(1).choice(members, 20, False).tolist() == first
        indices = default_rng(1).integers(n, size=20, dtype=object)
        assert default_rng(1).choice(members, 20).tolist() == [members[i] for i in indices]
        generator = default_rng(1)
        assert default_rng(1).choices(members, k=20) == [generator.choice(members) for _ in first]


@pytest.mark.parametrize("size", [None, (), 0, 2, (2, 1)])
@pytest.mark.parametrize("replace", [True, False])
def test_shapes_and_dtypes_are_numpys(size, replace):
    if size == () and np.__version__.startswith("1."):
        pytest.skip("this NumPy's own choice fails on an empty shape")
    cube = np.arange(24, dtype=np.int16).reshape(2, 3, 4)
    for seq, axis in ((5, 0), (cube[0, 0], 0), (cube, 0), (cube, 1), (cube.T, -1), ([1.5, 2], 0)):
        n = np.shape(seq)[axis] if np.ndim(seq) else seq
        for p in (None, np.full(n, 1 / n)):
            ours = default_rng(1).choice(seq, size, replace, p, axis)
            theirs = np.random.default_rng(1).choice(seq, size, replace, p, axis)
            indices = default_rng(1).choice(n, size, replace, p)
            assert np.shape(ours) == np.shape(theirs)
            assert np.asarray(ours).dtype == np.asarray(theirs).dtype
            assert np.array_equal(
                ours, indices if np.ndim(seq) == 0 else np.take(seq, indices, axis)
            )


@once
def test_other_populations():
    pandas = pytest.importorskip("pandas")
    series = pandas.Series([1, 2], index=[7, 8])
    assert default_rng(1).choice(series, p=pandas.Series([0, 1.0], index=[1, 0])) == 2
    assert default_rng(1).choice(series, 3, p=[0, 1]).tolist() == [2] * 3
    assert default_rng(1).choice("ab", 2, p=[1, 0]).tolist() == ["a", "a"]
    assert default_rng(1).choice([-1, 2**63 + 1], 1, p=[0, 1]).tolist() == [2**63 + 1]
    assert default_rng(1).choice(Integer(9)) == default_rng(1).below(9)
    masked = np.ma.array(np.arange(2), mask=[0, 1])
    assert default_rng(1).choice(masked, 10**5, p=[0, 1]).mask.all()
    array = default_rng(1).sample(np.arange(4.0), 2, weights=[0, 1, 0, 10**30])
    assert type(array) is np.ndarray and array.tolist() == [3, 1]
    wide = np.arange(2 * 50_000).reshape(2, -1)
    indices = default_rng(1).integers(50_000, size=40_000)
    assert np.array_equal(default_rng(1).choice(wide, 40_000, axis=1), wide[:, indices])


@pytest.mark.parametrize(("n", "k"), [(0, 0), (5, 0), (5, 5), (900, 1), (900, 70)])
def test_reservoirs_follow_the_rule(n, k):
    for sampler in (
        lambda g: g.reservoir(iter(range(n)), k),
        lambda g: g.reservoir(np.arange(n), k).tolist(),
    ):
        assert_follows(sampler, lambda take: model.reservoir(take, n, k), WORDS)


def test_a_reservoir_holds_only_its_sample():
    class Item:
        alive = most = 0

        def __init__(self):
            Item.alive += 1
            Item.most = max(Item.most, Item.alive)

        def __del__(self):
            Item.alive -= 1

    assert len(default_rng(1).reservoir((Item() for _ in range(5000)), 10)) == 10
    assert Item.most <= 12


@pytest.mark.parametrize("shape", [(), (0, 3), (1, 5), (40, 3), (3, 4, 35)])
@pytest.mark.parametrize("dtype", [np.uint16, "U3", object])
def test_permuted_follows_the_rule(shape, dtype):
    x = np.arange(np.prod(shape, dtype=int)).reshape(shape[::-1]).astype(dtype).T
    for axis in (None, *range(-1, x.ndim if x.ndim else -1)):
        lines = x.reshape(1, -1) if axis is None else np.moveaxis(x, axis, -1)
        count, n = np.prod(lines.shape[:-1], dtype=int), lines.shape[-1]

        def as_lines(y, axis=axis, count=count, n=n):
            return (y if axis is None else np.moveaxis(y, axis, -1)).reshape(count, n).tolist()

        def rule(take, count=count, n=n, as_lines=as_lines):
            orders = model.shuffled_lines(take, count, n)
            return [[line[i] for i in y] for line, y in zip(as_lines(x), orders, strict=True)]

        for source, out in ((x, None), (x, np.empty_like(x)), [x.copy("C")] * 2, [x.copy("F")] * 2):
            assert_follows(
                lambda g, a=(source, axis, out), as_lines=as_lines: as_lines(g.permuted(*a)),
                rule,
                WORDS[:400],
            )


def test_permuted_keeps_masks_and_returns_out():
    masked = default_rng(1).permuted(np.ma.masked_greater(np.arange(12).reshape(3, 4), 5), 0)
    assert np.array_equal(masked.mask, masked.data > 5)
    out = np.empty(3)
    assert default_rng(1).permuted(np.int8([1, 2, 3]), out=out) is out and out.sum() == 6


@pytest.mark.parametrize("p", [0, 1, 0.3, Fraction(1, 3), Decimal("7e-40")], ids=repr)
def test_coins_in_bulk_are_single_coins(p):
    words = [word for start in near_ties(Fraction(p)) for word in start] + WORDS[:99]
    for sampler in (
        lambda g: g.bernoulli(p, 60).tolist(),
        lambda g: g.bernoulli([p] * 60).tolist(),
    ):
        assert_follows(sampler, lambda t: [model.coin(t, Fraction(p)) for _ in range(60)], words)


def test_coins_broadcast():
    coins = default_rng(1).bernoulli(np.array([[0], [1.0]]), (3, 2, 4))
    assert coins.dtype == bool and not coins[:, 0].any() and coins[:, 1].all()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        ("choice(3, 4, False)", ValueError, "larger than the population"),
        ("choice(3, 3, False, [1, 0, 1])", ValueError, "positive weight"),
        ("choice(3, p=[1, 1])", ValueError, "does not match"),
        ("choice(2, 5, p=[1, np.nan])", ValueError, "finite"),
        ("choice(2, 5, p=np.array([1, -1]))", ValueError, "index 1 is negative"),
        ("choice(2, 5, p=np.zeros(2))", ValueError, "all zero"),
        ("choice(2, 5, p=np.ones((2, 1)))", ValueError, "one dimension"),
        ("choice([], 1)", ValueError, "empty"),
        ("choice(0)", IndexError, "empty"),
        ("choice(-1, 2)", ValueError, "negative"),
        ("choice(3, (-1, -1))", ValueError, "negative"),
        ("choice({1, 2}, 1)", TypeError, "sequence"),
        ("choice([1, 2], axis=1)", ValueError, "axis 1"),
        ("sample('ab', 2, weights=[1, 0])", ValueError, "positive weight"),
        ("sample('ab', -1, weights=[1, 1])", ValueError, "negative"),
        ("sample('ab', 1, weights=[1, 1], counts=[1, 1])", TypeError, "not both"),
        ("reservoir(iter('ab'), 3)", ValueError, "has 2 items"),
        ("reservoir(np.ones(2), 3)", ValueError, "larger"),
        ("reservoir('ab', -1)", ValueError, "negative"),
        ("permuted([1, 2], 1)", ValueError, "axis 1"),
        ("permuted([1, 2], out=[0, 0])", TypeError, "NumPy array"),
        ("permuted([1, 2], out=np.ones(3))", ValueError, "shape"),
        ("permuted([1.5, 2], out=np.ones(2, int))", TypeError, "cannot hold"),
        ("permuted([1, 2], out=np.broadcast_to(1, 2))", ValueError, "read-only"),
    ],
)
def test_bad_arguments_take_no_word(call, error, cause):
    generator = default_rng(1)
    with untouched(generator), pytest.raises(error, match=cause):
        eval(f"generator.{call}")


@pytest.mark.parametrize(
    "population", [range(10**30), "abcdefghijkl", range(0, 7**3000, 7**2998)], ids=type
)
@pytest.mark.parametrize(
    "clone", [lambda x: pickle.loads(pickle.dumps(x)), copy.deepcopy, copy.copy]
)
def test_shuffled_iterators_resume(population, clone):
    order = default_rng(1).shuffled(population)
    assert len(list(itertools.islice(order, 5))) == 5
    twin = clone(order)
    assert list(itertools.islice(twin, 9)) == list(itertools.islice(order, 9))


def test_an_iterator_pickled_with_its_generator_still_shares_it():
    generator = default_rng(1)
    order = generator.shuffled(range(99))
    twin, twin_order = pickle.loads(pickle.dumps((generator, order)))
    assert (next(twin_order), twin.uint64()) == (next(order), generator.uint64())


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, "M8[s]", "U3", object])
def test_many_rows_of_any_layout(dtype):
    table = np.arange(60).astype(dtype).reshape(20, 3)
    for array in (table, table[::-2], table[:, 0], table[::-1, ::2], table[:, :0]):
        indices = default_rng(1).integers(len(array), size=70_000)
        assert np.array_equal(default_rng(1).choice(array, 70_000), array[indices])
