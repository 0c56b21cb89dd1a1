"""Requests that are large: the size limit, work in parts, and signals."""

import contextlib
import itertools
import signal
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from _mparith.arrays.parts import places
from mparith import Integer, SizeLimitError, config
from mparith.random import Generator, Replay, Weights, default_rng
from tests.random.support import hostile_words, untouched
from tests.support import B, integers

H, OVER = 2**50_000, 2**200_000
SPARSE = range(0, OVER, OVER // 4)


@pytest.mark.parametrize(
    "call",
    [
        lambda g: g.integers(np.array([H] * 1000, object), dtype=object),
        lambda g: g.integers([-H] * 3, 0, dtype=object),
        lambda g: g.integers([0] * 3, H, dtype=object),
        lambda g: g.integers([H, 2], size=(3, 2), dtype=object),
        lambda g: g.integers([H] * 3, out=np.empty(3, object)),
        lambda g: g.integers(np.broadcast_to(5, 10**12)),
        lambda g: g.integers(range(1, 10**30)),
        lambda g: g.permutation(range(10**4)),
        lambda g: g.permutation(range(10**30)),
        lambda g: g.permutation(range(H, H + 3)),
        lambda g: g.permutation([range(10**12)]),
        lambda g: g.permutation([0] * 10**4),
        lambda g: g.permutation(np.broadcast_to(5, 10**12)),
        lambda g: g.randint(OVER, OVER + 5),
        lambda g: g.randrange(-OVER, 5 - OVER),
        lambda g: g.randrange(SPARSE.start, SPARSE.stop, SPARSE.step),
        lambda g: g.choice(SPARSE),
        lambda g: g.choices(SPARSE),
        lambda g: g.sample(SPARSE, 1),
        lambda g: g.shuffled(SPARSE),
    ],
)
def test_refused_before_a_word_is_taken(call):
    generator = default_rng(1)
    with untouched(generator), config(max_bits=10**5), pytest.raises(SizeLimitError):
        call(generator)


@pytest.mark.parametrize(
    "call",
    [
        lambda g: g.integers([2**900, *[2] * 10], dtype=object).tolist(),
        lambda g: g.integers([2**490] * 2, dtype=object).tolist(),
        lambda g: g.permutation(range(15)).tolist(),
        lambda g: g.randrange(5, OVER, OVER),
        lambda g: g.choices(range(5, OVER, OVER), k=3),
        lambda g: g.choices("ab", [1e-300, 1e300]),
        lambda g: g.choices("ab", [1, Decimal("1e-400")]),
        lambda g: g.bernoulli(Decimal("1e-400")),
    ],
)
def test_a_small_result_is_not_refused(call):
    expected = call(default_rng(1))
    with config(max_bits=1000):
        assert call(default_rng(1)) == expected


@given(integers, integers.filter(bool), integers.filter(bool), st.sampled_from([0, 61, 4000]))
def test_long_steps(start, step, count, shift):
    step, count = step << shift | 1, abs(count)
    stop, expected = start + step * count, start + step * default_rng(1).below(count)
    for drawn in (
        default_rng(1).randrange(start, stop, step),
        default_rng(1).choice(range(start, stop, step)),
        default_rng(1).sample(range(start, stop, step), 1)[0],
    ):
        assert type(drawn) is int and drawn == expected
    drawn = default_rng(1).randrange(start, stop, Integer(step))
    assert type(drawn) is Integer and drawn == expected


@given(st.lists(st.integers(1, 5), min_size=1, max_size=4), st.integers(1, 30))
def test_places_cover_an_array_in_order(shape, most):
    array = np.arange(np.prod(shape)).reshape(shape)
    found = [array[place].ravel().tolist() for place in places(array.shape, most)]
    assert max(map(len, found)) <= most and [*itertools.chain(*found)] == list(range(array.size))


N = 40_000  # more objects than one part holds


@pytest.mark.parametrize(
    ("items", "dtype"),
    [
        (range(5, -3 * N, -3), "i8"),
        (range(-(2**63) + 1, 2**63, 2**63 - 1), "i8"),
        (range(2**63, 2**63 + N), "u8"),
        (range(2**63 - N, 2**63 + N), "O"),
        ([*range(N), 0.5], "f8"),
        ([0.5] * N + [B], "O"),
        ([*range(N), B - 1], "O"),
        ([True] * N + [2], "i8"),
        (["a"] * N + ["bc"], "U2"),
        ([*range(N), "a"], "U21"),
        ([(i, -i) for i in range(N)], "i8"),
    ],
    ids=lambda x: x if isinstance(x, str) else type(x).__name__,
)
def test_long_sequences_become_numpys_arrays(items, dtype):
    result = default_rng(1).permutation(items)
    expected = np.array(items, dtype)[default_rng(1).permutation(len(items))]
    assert result.dtype == dtype and (result == expected).all()


@pytest.mark.parametrize(
    "make",
    [
        lambda x: x.reshape(1100, -1),
        lambda x: x.reshape(-1, 4).copy("F"),
        lambda x: x.reshape(4, -1),
        lambda x: x.reshape(110, 100, -1)[::-1, :, 1:],
        lambda x: x[:N].astype(object).reshape(200, -1),
        lambda x: np.ma.masked_less(x % 1001, 300).reshape(1100, -1),
    ],
)
def test_large_arrays_along_each_axis(make):
    original = make(np.arange(1_100_000))
    for axis in range(original.ndim):
        expected = original.take(default_rng(1).permutation(original.shape[axis]), axis)
        items = make(np.arange(1_100_000))
        copy = default_rng(1).permutation(items, axis)
        default_rng(1).shuffle(items, axis)
        for result in (copy, items):
            assert np.array_equal(np.ma.filled(result, -1), np.ma.filled(expected, -1))


@pytest.mark.parametrize(("dtype", "n"), [(np.int64, 1_100_000), (object, N)])
def test_bounds_in_parts_give_one_stream(dtype, n):
    generator, twin = default_rng(1), default_rng(1)
    highs = np.full(n, 10**6, dtype)
    assert (generator.integers(-5, highs) == twin.integers(-5, 10**6, n)).all()
    assert generator.getstate() == twin.getstate()
    highs[-1] = -5
    with untouched(generator), pytest.raises(ValueError, match="empty range"):
        generator.integers(-5, highs)


@pytest.mark.parametrize("weights", [[1], [1, 3], [1, 1, 4], [0, 5, 1, 2, 7]])
def test_many_weighted_draws_are_single_ones(weights):
    table, words = Weights(weights), hostile_words(9000)
    generator, twin = Generator(Replay(words)), Generator(Replay(words))
    assert table.draw(generator, 2500).tolist() == [table.draw(twin) for _ in range(2500)]
    assert generator.getstate() == twin.getstate()
    assert table.draw(default_rng(1), N).tolist() == default_rng(1).choices(
        range(len(weights)), table, k=N
    )


@contextlib.contextmanager
def alarms(handler):
    before = signal.signal(signal.SIGALRM, lambda *_: handler())
    signal.setitimer(signal.ITIMER_REAL, 0.0005, 0.0005)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


@pytest.mark.parametrize(
    ("draw", "make"),
    [
        (Generator.permutation, lambda: range(B, B + 10**6)),
        (Generator.permutation, lambda: [0] * 10**6),
        (
            Generator.permutation,
            lambda: np.broadcast_to(np.arange(2, dtype="u1")[:, None], (2, 10**8)),
        ),
        (Generator.integers, lambda: np.full(10**6, 5, object)),
    ],
)
def test_signals_are_answered_while_arguments_are_read(draw, make):
    generator, argument, looks = default_rng(1), make(), []
    draw(default_rng(1), [1])
    start = generator.getstate()
    with alarms(lambda: looks.append(generator.getstate())):
        draw(generator, argument)
    assert looks.count(start) >= 10


def test_signals_are_answered_while_a_list_takes_a_lazy_order():
    order, taken, lengths = default_rng(1).shuffled(range(200_000)), [], set()
    with alarms(lambda: lengths.add(len(taken))):
        taken.extend(order)
    assert len(lengths) >= 10


@pytest.mark.parametrize(("shape", "axis"), [((3000, 3000), 1), ((4, 10**7), 0)])
def test_an_interrupted_shuffle_keeps_every_slice_whole(shape, axis):
    labels = np.arange(shape[axis], dtype=np.int32)
    array = np.ascontiguousarray(np.broadcast_to(np.expand_dims(labels, 1 - axis), shape))
    generator, interruptions = default_rng(1), 0
    for delay in [0.003 * 1.5**i for i in range(10)]:
        before = signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, delay)
            generator.shuffle(array, axis)
            signal.setitimer(signal.ITIMER_REAL, 0)
        except KeyboardInterrupt:
            interruptions += 1
        finally:
            signal.signal(signal.SIGALRM, before)
        least, greatest = array.min(1 - axis), array.max(1 - axis)
        assert (least == greatest).all() and (np.sort(least) == labels).all()
    assert interruptions
