"""Containers whose indices are labels, whose items are views, or which are empty."""

import collections
import ctypes
import pickle
import random

import numpy as np
import pytest

from mparith.random import Weights, default_rng
from tests.random.support import untouched

ORDER = default_rng(1).permutation(20).tolist()


class Store:
    def __init__(self, get, put):
        self.get, self.put = get, put

    def __len__(self):
        return 20

    def __getitem__(self, i):
        return self.get(i)

    def __setitem__(self, i, item):
        self.put(i, item)


def stores(table):
    flat, cached = memoryview(table).cast("B").cast("q"), list(table)

    def put_pair(i, pair):
        table[i, :2], table[i, 2] = pair

    return {
        "rows": Store(table.__getitem__, table.__setitem__),
        "cached rows": Store(cached.__getitem__, table.__setitem__),
        "records": Store(
            (records := table.view("i8,i8,i8")[:, 0]).__getitem__, records.__setitem__
        ),
        "pairs": Store(lambda i: (table[i, :2], table[i, 2]), put_pair),
        "dicts": Store(lambda i: {0: table[i]}, lambda i, row: table.__setitem__(i, row[0])),
        "memoryviews": Store(lambda i: flat[3 * i : 3 * i + 3], table.__setitem__),
        "ctypes": (ctypes.c_int64 * 3 * 20).from_buffer(table),
    }


@pytest.mark.parametrize("name", stores(np.zeros((20, 3), np.int64)))
def test_views_of_an_array_are_all_kept(name):
    table = np.arange(60).reshape(20, 3)
    expected = table[ORDER].tolist()
    default_rng(1).shuffle(stores(table)[name])
    assert table.tolist() == expected


@pytest.mark.parametrize("writes", range(4, 10))
def test_an_interrupted_swap_of_views_is_undone(writes):
    table, countdown = np.arange(60).reshape(20, 3), iter(range(writes, -99, -1))

    def put(i, row):
        table[i] = row
        if not next(countdown):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        default_rng(1).shuffle(Store(table.__getitem__, put))
    assert sorted(table.tolist()) == np.arange(60).reshape(20, 3).tolist()


@pytest.mark.parametrize("make", [list, collections.deque, collections.UserList])
@pytest.mark.parametrize("wrap", [lambda row: row, lambda row: (row, "label")])
def test_references_to_views_move_as_they_are(make, wrap):
    table = np.arange(60).reshape(20, 3)
    rows = list(map(wrap, table))
    default_rng(1).shuffle(items := make(rows))
    assert list(map(id, items)) == [id(rows[i]) for i in ORDER]
    assert table.ravel().tolist() == list(range(60))


class Proxy:
    def __init__(self, row):
        self.row = row


def test_what_cannot_be_kept_is_refused():
    table, generator = np.arange(60).reshape(20, 3), default_rng(1)
    proxies = Store(lambda i: Proxy(table[i]), lambda i, x: table.__setitem__(i, x.row))
    windows = np.lib.stride_tricks.sliding_window_view(table.ravel(), 3, writeable=True)
    with untouched(generator), pytest.raises(TypeError, match="views"):
        generator.shuffle(proxies)
    with untouched(generator), pytest.raises(ValueError, match="overlap"):
        generator.shuffle(windows)
    assert table.ravel().tolist() == list(range(60))


@pytest.mark.parametrize("labels", [[7, 8, 9], [2, 1, 0], [0, 0, 1], list("xyz")])
@pytest.mark.parametrize(
    "draw",
    [
        lambda g, make: [g.choice(make([4, 5, 6])) for _ in range(20)],
        lambda g, make: g.choices(make([4, 5, 6]), k=20),
        lambda g, make: g.choices(make([4, 5, 6]), make([1, 0, 3]), k=20),
        lambda g, make: g.choices(make([4, 5, 6]), cum_weights=make([1, 1, 3]), k=20),
        lambda g, make: g.sample(make([4, 5, 6]), 3),
        lambda g, make: g.sample(make([4, 5, 6]), 3, counts=make([1, 0, 3])),
        lambda g, make: list(g.shuffled(make([4, 5, 6]))),
        lambda g, make: g.permutation(make([4, 5, 6])).tolist(),
        lambda g, make: g.integers(make([4, 50, 600]), size=make([2, 1, 3])).tolist(),
    ],
)
def test_a_series_is_read_by_position(draw, labels):
    pd = pytest.importorskip("pandas")
    assert draw(default_rng(1), lambda x: pd.Series(x, labels)) == draw(default_rng(1), list)


def test_a_frame_is_its_rows():
    pd = pytest.importorskip("pandas")
    rows, generator = [[1, 2], [3, 4]], default_rng(1)
    frame = pd.DataFrame(rows, index=[1, 0])
    assert [list(x) for x in default_rng(1).sample(frame, 2)] == default_rng(1).sample(rows, 2)
    for call in (lambda: Weights(frame), lambda: generator.sample("ab", 1, counts=frame)):
        with pytest.raises(ValueError, match="one dimension"):
            call()
    for labelled in (frame, frame[0]):
        with untouched(generator), pytest.raises(TypeError, match="permutation"):
            generator.shuffle(labelled)


@pytest.mark.parametrize("name", ["weights", "cum_weights"])
@pytest.mark.parametrize("k", [0, 1])
def test_no_items_and_no_weights(name, k):
    for generator in (random, default_rng(1)):
        with pytest.raises(IndexError) as caught:
            generator.choices([], **{name: []}, k=k)
    assert isinstance(caught.value, ValueError) and "empty" in str(caught.value)
    stored = pickle.dumps(caught.type)
    assert b"_mparith" not in stored and pickle.loads(stored) is caught.type


def test_a_failed_fetch_loses_nothing_from_a_lazy_order():
    failures = [KeyboardInterrupt]

    def get(i):
        if failures:
            raise failures.pop()
        return i

    order = default_rng(1).shuffled(Store(get, None))
    with pytest.raises(KeyboardInterrupt):
        next(order)
    assert list(order) == default_rng(1).sample(range(20), 20)
