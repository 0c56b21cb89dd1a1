import copy
import hashlib
import itertools
import pickle
import tracemalloc

import numpy as np
import pytest
from scipy import stats

from mparith import SizeLimitError
from mparith.random import ChaCha8, Generator, Permutation, default_rng
from tests.random.support import assert_fits, assert_spread
from tests.support import B

LONG = [1025, 2048, 2049, 10**9, 2**63, 2**63 + 1, B, B + 1, 10**50]


def by_rule(n, seed, x):
    """docs/streams.md."""
    payload = default_rng(seed).source.to_bytes()[16:] + b"+"
    payload += n.to_bytes((n.bit_length() + 7) // 8, "little")
    key = hashlib.sha256(b"mparith/1/order:" + payload).digest()
    generator = Generator(ChaCha8(key))
    if n <= 1024:
        return generator.permutation(n)[x]
    low_bits = (n - 1).bit_length() // 2
    high_bits = (n - 1).bit_length() - low_bits
    keys, size = [generator.uint64() for _ in range(8)], -(-high_bits // 8)

    def mix(r, v):
        if n > B:
            text = key + bytes([r]) + v.to_bytes(size, "little")
            return int.from_bytes(hashlib.shake_256(text).digest(size), "little")
        v = (v ^ keys[r]) * 0xDA942042E4DD58B5 % B
        for _ in range(2):
            v = (v ^ v >> 32) * 0xDA942042E4DD58B5 % B
        return v >> 32

    while True:
        high, low = divmod(x, 2**low_bits)
        for r in range(0, 8, 2):
            high = (high + mix(r, low)) % 2**high_bits
            low = (low + mix(r + 1, high)) % 2**low_bits
        if (x := high << low_bits | low) < n:
            return x


@pytest.mark.parametrize("n", [0, 1, 2, 1024, 1025, 4096, 20_001])
def test_each_value_comes_once(n):
    order = Permutation(n, 1)
    values = list(order)
    assert sorted(values) == list(range(n)) and len(order) == n and bool(order) == bool(n)
    assert order[:].tolist() == values == list(reversed(order))[::-1]
    assert [order.index(value) for value in values] == list(range(n))


@pytest.mark.parametrize("n", [9, 1024, *LONG])
def test_every_kind_of_index_follows_the_rule(n):
    order, places = Permutation(n, "seed"), [0, 1, 5, n // 2, n - 1]
    expected = [by_rule(n, "seed", x) for x in places]
    assert [order[x] for x in places] == expected == order[places].tolist()
    assert [order.index(value) for value in expected] == places
    assert order[np.array([[0, 1], [5, -1]], np.int8)].tolist() == [expected[:2], expected[2::2]]
    assert order[n - 1 :: 1 - n].tolist() == [order[-1], order[-n]] == expected[::-4]
    assert order[:0].dtype == order[[]].dtype == ("i8" if n <= 2**63 else "u8" if n <= B else "O")
    for index in (n, -n - 1, [0, n], [-n - 1]):
        with pytest.raises(IndexError):
            order[index]
    assert n - 1 in order and not any(x in order for x in (n, -1, 0.5, "1", None))


def test_bad_arguments():
    order = Permutation(10**20, 1)
    for call, error in (
        (lambda: Permutation(-1, 1), ValueError),
        (lambda: Permutation(5.0, 1), TypeError),
        (lambda: Permutation(5, 1.5), TypeError),
        (lambda: order[1.0], TypeError),
        (lambda: order[np.array([True])], TypeError),
        (lambda: order.index(-1), ValueError),
        (lambda: order[:], SizeLimitError),
    ):
        with pytest.raises(error):
            call()


@pytest.mark.parametrize("n", [5, 10**9, 7**6000], ids=lambda n: n.bit_length())
def test_pickles_and_equality(n):
    order = Permutation(n, None)
    for twin in (pickle.loads(pickle.dumps(order, 0)), copy.deepcopy(order)):
        assert twin == order and hash(twin) == hash(order) and twin[3] == order[3]
    assert Permutation(n, 1) == Permutation(n, 1) != order and "Permutation" in repr(order)


def test_the_stored_forms():
    stored = b"cmparith.random\n_load_permutation\n(K\x01C\x02\x88\x13C\x20" + bytes(32) + b"tR."
    assert pickle.loads(stored)[:3].tolist() == [2811, 1746, 68]
    with pytest.raises(ValueError, match="format 2"):
        pickle.loads(stored.replace(b"K\x01", b"K\x02"))


@pytest.mark.once
def test_memory_is_constant():
    tracemalloc.start()
    try:
        assert len(set(itertools.islice(Permutation(10**18, 1), 5))) == 5
        assert sum(1 for _ in itertools.islice(Permutation(10**18, 1), 20_000)) == 20_000
        assert tracemalloc.get_traced_memory()[1] < 20_000
    finally:
        tracemalloc.stop()


@pytest.mark.once
def test_orders_look_uniform():
    for n in (1025, 10**12):
        pairs = np.array([Permutation(n, seed)[:2] for seed in range(3000)])
        for values in (pairs[:, 0], (pairs[:, 0] - pairs[:, 1]) % n):
            assert_spread(values, n)
    values = Permutation(2**20 + 1, 1)[:]
    for gap in (1, 2, 1024, 2048):
        assert_fits(((values[gap:200_000] - values[: 200_000 - gap]) % 64).tolist(), [1] * 64)
    assert stats.pearsonr(values, np.arange(len(values)))[1] > 1e-5
