import array
import collections
import itertools
import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer
from mparith.random import default_rng
from tests.random import model
from tests.random.support import (
    assert_fits,
    assert_follows,
    assert_spread,
    assert_uniform,
    exact_odds,
    hostile_words,
    untouched,
)

WORDS = hostile_words(400)


def shuffled_list(generator, n):
    items = list(range(n))
    generator.shuffle(items)
    return items


ORDERS = {
    "shuffle": shuffled_list,
    "permutation": lambda g, n: g.permutation(n).tolist(),
    "sample": lambda g, n: g.sample(range(n), n),
    "go_perm": lambda g, n: g.go_perm(n),
}


def test_each_order_comes_from_one_choice_of_distances():
    for n in range(1, 7):
        choices = itertools.product(*map(range, range(n, 1, -1)))
        orders = sorted(tuple(model.order(distances, n)) for distances in choices)
        assert orders == list(itertools.permutations(range(n)))


def test_the_sample_rule_is_exact_at_three_bits():
    odds = exact_odds(lambda take: tuple(model.sample(take, 6, 3, 3)), 3, 5)
    assert_uniform(odds, itertools.permutations(range(6), 3))


@pytest.mark.parametrize("n", [*range(12), 32, 33, 34, 300, 2049, 2050, 2**14 + 3000])
def test_shuffle_follows_its_rule(n):
    words = hostile_words(n + 10, n)
    assert_follows(lambda g: shuffled_list(g, n), lambda take: model.shuffle(take, n), words)


@given(st.integers(0, 60), st.integers(0, 60))
def test_sample_and_shuffled_follow_their_rule(k, spare):
    for sampler in (
        lambda g: g.sample(range(k + spare), k),
        lambda g: list(itertools.islice(g.shuffled(list(range(k + spare))), k)),
    ):
        assert_follows(sampler, lambda take: model.sample(take, k + spare, k), WORDS[spare:])


@pytest.mark.parametrize("name", ORDERS)
def test_all_orders_of_five_items(name):
    generator = default_rng(name)
    rank = {order: i for i, order in enumerate(itertools.permutations(range(5)))}
    drawn = (rank[tuple(ORDERS[name](generator, 5))] for _ in range(24_000))
    assert_fits(drawn, [1] * math.factorial(5))


@pytest.mark.parametrize(
    "make",
    [
        bytearray,
        collections.deque,
        collections.UserList,
        lambda items: array.array("i", items),
        lambda items: memoryview(bytearray(items)),
    ],
)
def test_every_mutable_sequence_gets_the_same_order(make):
    items, generator, twin = make(range(200)), default_rng(1), default_rng(1)
    generator.shuffle(items)
    assert list(items) == shuffled_list(twin, 200) and generator.uint64() == twin.uint64()


CUBE = np.arange(50 * 3 * 4).reshape(50, 3, 4)
ARRAYS = {
    **{code: lambda code=code: np.arange(99).astype(code) for code in ("u1", ">i2", "f4", "c16")},
    **{code: lambda code=code: np.arange(99).astype(code) for code in ("O", "S3", "M8[s]", "U5")},
    "records": lambda: np.array([(i, str(i)) for i in range(99)], "u1,O"),
    "reversed": lambda: np.arange(99)[::-3],
    "cube": CUBE.copy,
    "fortran": lambda: CUBE.copy("F"),
    "gaps": lambda: CUBE.copy()[:, ::2, 1:],
    "no columns": lambda: np.zeros((5, 0)),
    "masked": lambda: np.ma.masked_less(CUBE, 100),
}


@pytest.mark.parametrize("name", ARRAYS)
def test_arrays_along_each_axis(name):
    original = ARRAYS[name]()
    for axis in range(-1, original.ndim):
        order = np.array(shuffled_list(default_rng(1), original.shape[axis]), int)
        expected, items = original.take(order, axis).tolist(), ARRAYS[name]()
        assert default_rng(1).permutation(items, axis).tolist() == expected
        assert items.tolist() == original.tolist()
        default_rng(1).shuffle(items, axis=axis)
        assert items.tolist() == expected


def test_permutation_of_other_things():
    order = shuffled_list(default_rng(1), 9)
    for nine in (np.int8(9), Integer(9), range(9), list(range(9))):
        assert default_rng(1).permutation(nine).tolist() == order


def test_choice_is_below():
    for population in ("abcde", (1, 2, 3), np.arange(7), range(10**40, 0, -7)):
        size = 10**40 // 7 + 1 if isinstance(population, range) else len(population)
        twin = default_rng(1)
        expected = [population[twin.below(size)] for _ in range(5)]
        assert default_rng(1).choices(population, k=5) == expected
        assert default_rng(1).choice(population) == expected[0]
    assert default_rng(1).choices([], k=0) == default_rng(1).choices("a", k=-1) == []


def test_long_ranges():
    generator = default_rng(1)
    assert_spread(generator.choices(range(2**60), k=3000), 2**60)
    assert len(set(generator.sample(range(2**63), 2))) == 2
    assert_spread(generator.sample(range(10**40), 3000), 10**40)


def test_shuffled_is_lazy_and_complete():
    assert sorted(default_rng(1).shuffled(range(50, 0, -3))) == list(range(2, 51, 3))
    tracemalloc.start()
    taken = set(itertools.islice(default_rng(1).shuffled(range(10**40)), 1000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(taken) == 1000 and peak < 1000 * 500


def test_counts_stand_for_repeats():
    assert default_rng(1).sample("abcd", 6, counts=[3, 0, 1, 2]) == default_rng(1).sample(
        "aaacdd", 6
    )
    assert default_rng(1).sample("ab", 3, counts=[1, 10**40]) == ["b"] * 3
    assert default_rng(1).sample([], 0, counts=[]) == []


def test_fixed_outputs():
    generator = default_rng(1)
    assert generator.permutation(10).tolist() == [5, 6, 4, 7, 1, 9, 8, 3, 2, 0]
    assert generator.permutation(10**5)[-3:].tolist() == [73729, 11153, 33079]
    assert generator.sample(range(1000), 4) == [398, 132, 686, 843]
    assert generator.choices("abcdef", k=4) == ["d", "b", "d", "c"]
    assert generator.spawn(2)[1].uint64() == 18368864531705889161
    assert generator.uint64() == 7938978113807194986


class Tensor(collections.UserList):
    __array__ = None


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda g: g.shuffle((1, 2)), TypeError, "mutable sequence"),
        (lambda g: g.shuffle({0: 1, 1: 2}), TypeError, "mutable sequence"),
        (lambda g: g.shuffle(Tensor([1, 2])), TypeError, "permutation"),
        (lambda g: g.shuffle(memoryview(b"abc")), TypeError, "read-only"),
        (lambda g: g.shuffle(np.frombuffer(b"abc", "u1")), ValueError, "read-only"),
        (lambda g: g.shuffle(np.array(5)), TypeError, "no dimensions"),
        (lambda g: g.shuffle(np.arange(5), axis=1), ValueError, "axis.* out of bounds"),
        (lambda g: g.shuffle([1, 2], axis=1), ValueError, "axis"),
        (lambda g: g.permutation(-1), ValueError, "negative"),
        (lambda g: g.permutation(2.5), TypeError, "no dimensions"),
        (lambda g: g.choice([]), IndexError, "empty"),
        (lambda g: g.choice(range(5, 0)), IndexError, "empty"),
        (lambda g: g.choice({1, 2}), TypeError, "sequence"),
        (lambda g: g.choice(collections.UserDict({0: 1})), TypeError, "sequence"),
        (lambda g: g.choices([]), IndexError, "empty"),
        (lambda g: g.choices("ab", k=2**59), OverflowError, "max_bits"),
        (lambda g: g.sample("ab", 3), ValueError, "larger"),
        (lambda g: g.sample("ab", -1), ValueError, "negative"),
        (lambda g: g.sample(range(10**40), 10**30), OverflowError, "max_bits"),
        (lambda g: g.sample("ab", 1, counts=[1]), ValueError, "does not match"),
        (lambda g: g.sample("ab", 1, counts=[2, -1]), ValueError, "index 1 is negative"),
        (lambda g: g.sample("ab", 1, counts=[0, 0]), ValueError, "larger"),
        (lambda g: g.sample("ab", 1, counts=[1, 0.5]), TypeError, "float"),
        (lambda g: g.shuffled(5), TypeError, "sequence"),
    ],
)
def test_bad_arguments_take_no_word(call, error, cause):
    generator = default_rng(1)
    with untouched(generator), pytest.raises(error, match=cause):
        call(generator)


@pytest.mark.parametrize("items", [[2**63 + 1, 2**63 + 3, 1], range(2**63 - 2, 2**63 + 2)])
def test_a_permutation_keeps_integers_that_no_one_dtype_holds(items):
    assert sorted(default_rng(1).permutation(items).tolist()) == sorted(items)
    assert default_rng(1).permutation([1, 2.5]).dtype == np.float64


def test_a_hard_mask_is_refused():
    array = np.ma.array(np.arange(6), mask=[1, 0, 0, 1, 0, 0], hard_mask=True)
    with pytest.raises(ValueError, match="hard mask"):
        default_rng(1).shuffle(array)
