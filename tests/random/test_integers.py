import collections

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mparith
from mparith import Integer, SizeLimitError
from mparith.random import Generator, Replay, default_rng
from tests.random import model
from tests.random.support import (
    assert_fits,
    assert_follows,
    assert_spread,
    assert_uniform,
    exact_odds,
    hostile_words,
    untouched,
    word_with_low_product,
)
from tests.support import B

WORDS = hostile_words(1500)
DTYPES = [np.dtype(kind + size) for kind in "iu" for size in "1248"]
EDGE_SPANS = [
    2**bits + d for bits in (1, 5, 8, 14, 16, 21, 24, 31, 32, 63, 64) for d in (-1, 0, 1)
][:-1]
spans = st.sampled_from(EDGE_SPANS) | st.integers(0, 64).flatmap(lambda k: st.integers(1, 2**k))


def replay(pieces, size):
    data = b"".join(piece.to_bytes(size, "little") for piece in pieces)
    return Generator(Replay(np.frombuffer(data + bytes(-len(data) % 8), "<u8").tolist()))


def both_forms(n, count):
    """The vector kernel, and the scalar code for array bounds."""
    yield lambda g: g.integers(n - 1, size=count, dtype=np.uint64, endpoint=True).tolist()
    yield lambda g: g.integers(np.full(count, n - 1, np.uint64), dtype="u8", endpoint=True).tolist()


def test_the_rule_is_exact_at_six_bits():
    for n in range(1, 65):
        assert_uniform(exact_odds(lambda take, n=n: model.scaled(take, n, 6), 6, 2), range(n))


@pytest.mark.parametrize("n", [*range(1, 34), 100, 1000, 2**13 + 1, 3 * 2**12, 2**14 - 1, 2**14])
def test_all_short_pieces_give_each_value_equally_often(n):
    size = model.piece_size(n)
    each = 256**size // n
    for sampler in both_forms(n, each * n):
        values = sampler(replay(range(256**size), size))
        assert collections.Counter(values) == dict.fromkeys(range(n), each)


@pytest.mark.parametrize(
    "n",
    [
        2**14 + 1,
        10**6,
        2**21 - 1,
        2**21 + 1,
        10**9,
        2**31 + 1,
        3 * 2**30,
        2**32 - 1,
        2**32 + 1,
        10**15 + 1,
        10**18,
        2**63 + 1,
        3 * 2**62,
        B - 1,
    ],
)
def test_long_pieces_on_both_sides_of_the_threshold(n):
    size = model.piece_size(n)
    modulus = 256**size
    rejected = word_with_low_product(n, modulus % n - (n & -n), modulus)
    accepted = word_with_low_product(n, modulus % n, modulus)
    # Every pattern of eight lanes, then a lone rejection in each place of a block.
    pieces, expected = [], []
    for place in range(2048 + 33 * 32):
        value = place * 7 % n
        if place // 8 >> place % 8 & 1 if place < 2048 else place % 33 == 0:
            pieces.append(rejected)
        else:
            pieces.append(accepted if place % 5 == 0 else ((value + 1) * modulus - 1) // n)
            expected.append(pieces[-1] * n // modulus)
    for sampler in both_forms(n, len(expected)):
        assert sampler(replay(pieces, size)) == expected


@given(spans, st.integers(0, 200), st.integers(0, 100))
def test_one_range_follows_the_rule(n, count, skip):
    for sampler in both_forms(n, count):
        assert_follows(sampler, lambda take: model.batch(take, [n] * count), WORDS[skip:])


@pytest.mark.parametrize("n", [17, 2**13 + 1, 10**6, 2**31 + 1, 2**63 + 1])
def test_long_draws_follow_the_rule(n):
    words = hostile_words(24000)
    for sampler in both_forms(n, 9001):
        assert_follows(sampler, lambda take: model.batch(take, [n] * 9001), words)


@given(st.lists(spans, max_size=60), st.integers(0, 100))
def test_mixed_ranges_follow_the_rule(ns, skip):
    lows = [-(n // 2) for n in ns]
    highs = [low + n for low, n in zip(lows, ns, strict=True)]
    for dtype in (np.int64, object):
        assert_follows(
            lambda g, dtype=dtype: (
                g.integers(lows, highs, dtype=dtype).astype(object) - lows
            ).tolist(),
            lambda take: model.batch(take, ns),
            WORDS[skip:],
        )


@given(st.lists(spans | st.integers(B, B**3), min_size=1, max_size=20))
def test_objects_of_any_size_follow_the_rule(ns):
    assert_follows(
        lambda g: g.integers(ns, dtype=object).tolist(), lambda t: model.batch(t, ns), WORDS
    )


@pytest.mark.parametrize("dtype", [*DTYPES, np.dtype(bool), np.dtype(np.longlong)], ids=str)
def test_values_depend_on_neither_dtype_nor_layout_nor_length(dtype):
    least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    for low, high in ((least, most), (least, least), (most // 3, most)):
        expected = default_rng(1).integers(low, high + 1, (70, 60), object)
        unaligned = np.zeros(4200 * dtype.itemsize + 1, np.uint8)[1:].view(dtype).reshape(70, 60)
        strided = np.zeros((70, 120), dtype)[::-1, ::2]
        for out in (
            None,
            np.zeros((70, 60), dtype),
            np.zeros((60, 70), dtype).T,
            unaligned,
            strided,
        ):
            drawn = default_rng(1).integers(low, high, (70, 60), dtype, endpoint=True, out=out)
            assert drawn.dtype == dtype and drawn.tolist() == expected.tolist()
            assert out is None or drawn is out
        short = default_rng(1).integers([low], high + 1, 37, dtype)
        assert short.tolist() == expected[0, :37].tolist()
        assert default_rng(1).integers(low, high + 1, dtype=dtype) == expected[0, 0]


def test_pauses_do_not_change_the_stream():
    drawn = [default_rng(1).integers(n, size=140_000, dtype=t) for n in (99, [99]) for t in "qb"]
    assert all((values == drawn[0]).all() for values in drawn)


def test_bounds_broadcast():
    low, high = np.array([[0], [-50]], np.int8), np.array([10, 100, 200], np.uint64)
    expected = default_rng(1).integers([0, 0, 0, -50, -50, -50] * 4, [10, 100, 200] * 8).tolist()
    assert default_rng(1).integers(low, high, (4, 2, 3)).ravel().tolist() == expected
    assert default_rng(1).integers(low, high).tolist() == [expected[:3], expected[3:6]]
    out = np.array([10, 100, 200])
    assert default_rng(1).integers(out, out=out).tolist() == expected[:3]


def test_result_types():
    generator = default_rng(1)
    assert type(generator.integers(5)) is type(generator.integers(np.array(5))) is np.int64
    assert type(generator.integers(5, dtype=np.uint8)) is np.uint8
    assert (
        type(generator.integers(5, dtype=int)) is type(generator.integers(B**2, dtype="O")) is int
    )
    assert generator.integers(5, size=()).shape == () and generator.integers(0, size=0).size == 0
    assert generator.integers(Integer(5), size=2).dtype == np.int64
    mixed = generator.integers([5, Integer(5), B**2, Integer(B**2)], dtype=object)
    assert list(map(type, mixed)) == [int, Integer, int, Integer]
    assert type(generator.integers(Integer(1), [5], dtype=object)[0]) is Integer


@pytest.mark.parametrize(
    "n", [6, 33, 3 * 2**19, 10**9, 3 * 2**30, 2**63 + 1, 3 * 2**62, B, 2**128 + 1]
)
def test_chi_square(n):
    for bound in (n, [n]):
        values = default_rng(n).integers(bound, size=20_000, dtype="u8" if n <= B else object)
        assert_spread(values, n)


@pytest.mark.parametrize("n", [6, 31, 1002, 3 * 2**19, 3 * 2**30, 3 * 2**62])
def test_neighbours_are_independent(n):
    values = default_rng(n).integers(n, size=60_000, dtype=np.uint64).astype(object)
    starts = np.array([-(-n * i // 6) for i in range(7)], object)
    by_position = values * 6 // n, np.diff(starts)
    by_residue = values % 6, [(n - i + 5) // 6 for i in range(6)]
    for cells, shares in (by_position, by_residue):
        for first in (0, 1):
            pairs = cells[first:-2:2] * 6 + cells[first + 1 : -1 : 2]
            assert_fits(pairs, [a * b for a in shares for b in shares])


def test_fixed_outputs():
    generator = default_rng(1)
    assert generator.integers(6, size=9).tolist() == [3, 3, 1, 3, 2, 5, 3, 1, 0]
    assert generator.integers(1000, size=5).tolist() == [965, 494, 231, 603, 209]
    assert generator.integers(10**6, size=5).tolist() == [620941, 925356, 124930, 7675, 805830]
    assert generator.integers(10**9, size=3).tolist() == [644517965, 854388932, 725447829]
    assert generator.integers(10**18, size=2).tolist() == [505539442365660616, 311225052788145909]
    assert generator.integers([6, 10**30, 1000], dtype=object).tolist() == [
        4,
        232876850276415374997775187115,
        400,
    ]
    assert generator.uint64() == 15321002112056474294


def test_floats_in_bulk_are_single_floats():
    bulk, single = default_rng(1), default_rng(1)
    assert bulk.random((3, 999)).tolist() == [[single.random() for _ in range(999)] for _ in "abc"]
    assert bulk.uint64() == single.uint64()


def read_only():
    array = np.full(3, 7)
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"low": 0}, ValueError, "empty range"),
        ({"low": 5, "high": 4, "endpoint": True}, ValueError, "empty range"),
        ({"low": [0, 5], "high": 5}, ValueError, "empty range"),
        (
            {"low": np.array([2**63], "u8"), "high": np.array([-1]), "dtype": "u8"},
            ValueError,
            "empty",
        ),
        ({"low": [0, B**2], "high": B**2, "dtype": object}, ValueError, "empty range"),
        ({"low": 2**63 + 1}, ValueError, "high is out of bounds for int64.*uint64.*object"),
        ({"low": -1, "high": 5, "dtype": "u8"}, ValueError, "low is out of bounds for uint64"),
        ({"low": [5, 257], "dtype": "u1"}, ValueError, "high is out of bounds for uint8"),
        ({"low": 256, "dtype": "u1", "endpoint": True}, ValueError, "out of bounds"),
        ({"low": 3, "dtype": bool}, ValueError, "out of bounds for bool"),
        ({"low": 5.0}, TypeError, "float"),
        ({"low": [1, 2.5]}, TypeError, "float"),
        ({"low": None}, TypeError, "NoneType"),
        ({"low": 5, "dtype": float}, TypeError, "not float64"),
        ({"low": 5, "dtype": ">i4"}, TypeError, "native"),
        ({"low": 5, "size": -1}, ValueError, "negative"),
        ({"low": 5, "size": 2**57}, OverflowError, "max_bits"),
        ({"low": [[5], [6]], "size": 2}, ValueError, "broadcast"),
        ({"low": 5, "out": [0]}, TypeError, "NumPy array"),
        ({"low": 5, "out": read_only()}, ValueError, "read-only"),
        ({"low": 5, "out": np.full(3, 7.0)}, TypeError, "float64"),
        ({"low": 5, "out": np.full(3, 7), "dtype": "i4"}, TypeError, "out has dtype"),
        ({"low": 5, "out": np.full(3, 7), "size": 4}, ValueError, "out has shape"),
        ({"low": [5, 5, 0], "out": np.full(3, 7)}, ValueError, "empty range"),
    ],
)
def test_bad_arguments_change_nothing(arguments, error, cause):
    generator = default_rng(1)
    with untouched(generator), pytest.raises(error, match=cause):
        generator.integers(**arguments)
    assert not isinstance(arguments.get("out"), np.ndarray) or (arguments["out"] == 7).all()


def test_objects_respect_the_size_limit():
    generator = default_rng(1)
    with mparith.config(max_bits=100), untouched(generator), pytest.raises(SizeLimitError):
        generator.integers([5, 2**200], dtype=object)
