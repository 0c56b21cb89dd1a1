"""Threads on one source, by every route at once. `make races` runs this under ThreadSanitizer."""

import copy
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from mparith import bits, random
from mparith.random import PCG, ChaCha8, Generator, Weights, default_rng
from tests.support import B, output_of

LONG = 40_000  # words, which is enough for a draw to release the GIL


@pytest.fixture
def switch_interval():
    before = sys.getswitchinterval()
    yield sys.setswitchinterval
    sys.setswitchinterval(before)


@pytest.fixture(params=["pcg", "chacha8", "module", "numpy"])
def generator(request):
    if request.param == "module":
        random.seed(1)
        yield random.below.__self__
        random.seed()
    else:
        sources = {"pcg": PCG(1, 2), "chacha8": ChaCha8(bytes(32)), "numpy": np.random.PCG64(1)}
        yield Generator(sources[request.param])


def view_of(generator):
    source = generator.source
    return source.as_numpy() if hasattr(source, "as_numpy") else source


def words(data):
    return np.frombuffer(data, np.uint64)


def routes(generator):
    """Calls that return the words that they took, and calls that use the state in other ways."""
    source, view, table = generator.source, view_of(generator), Weights([1, 2, 3])
    theirs, legacy = np.random.Generator(view), np.random.RandomState(view)
    wrapped, whole = Generator(view), {"size": LONG, "dtype": np.uint64}
    showing = [
        lambda: [generator.uint64() for _ in range(300)],
        lambda: [generator.below(B << 300) % B for _ in range(300)],
        lambda: words(generator.getrandbits(64 * LONG).to_bytes(8 * LONG, "little")),
        lambda: words(generator.randbytes(8 * LONG)),
        lambda: generator.integers(B, **whole),
        lambda: generator.integers([0], B, **whole),
        lambda: wrapped.integers(B, **whole),
        lambda: [wrapped.uint64() for _ in range(300)],
        lambda: theirs.integers(B, **whole),
        lambda: legacy.randint(B, **whole),
        lambda: view.random_raw(LONG),
        lambda: np.random.BitGenerator.random_raw(view_of(generator), LONG),
    ]
    others = [
        lambda: (generator.random(LONG), generator.permutation(LONG)),
        lambda: (table.draw(generator, LONG), generator.choices("abc", table, k=99)),
        lambda: (generator.shuffle([0] * 999), generator.sample(range(B), 99), generator.spawn(2)),
        lambda: (generator.getstate(), generator.prime(80), view.random_raw(LONG, output=False)),
    ]
    if source is not view:
        others.append(lambda: (pickle.dumps((generator, theirs)), copy.copy(view), view.spawn(1)))
        others.append(lambda: restore_in_place(generator, view))
    if isinstance(source, PCG):
        others.append(lambda: source.advance(5))
    if isinstance(source, ChaCha8):
        showing.append(lambda: words(source.read(8 * LONG)))
    return showing, others


def restore_in_place(generator, view):
    with view.lock:
        generator.setstate(generator.getstate())
        view.state = view.state


def run_together(calls, rounds):
    start = threading.Barrier(len(calls))

    def work(call):
        start.wait()
        return [call() for _ in range(rounds)]

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(work, calls))


def drawn_together(showing, others, rounds):
    results = run_together(showing + others, rounds)[: len(showing)]
    return np.sort(np.concatenate([np.array(x, np.uint64) for result in results for x in result]))


def assert_from_stream(drawn, twin, count):
    stream = np.sort(words(twin.randbytes(8 * count)))
    assert (stream[np.searchsorted(stream, drawn) % count] == drawn).all()


def test_every_route_gets_distinct_words(generator, switch_interval):
    switch_interval(1e-5)
    twin, (showing, others) = Generator(copy.copy(generator.source)), routes(generator)
    drawn = drawn_together(showing, others, 6)
    assert len(drawn) > 6 * 9 * LONG and (drawn[1:] != drawn[:-1]).all()
    assert_from_stream(drawn, twin, 6 * 16 * LONG)


def test_rewinding_under_other_threads_keeps_to_the_stream(generator, switch_interval):
    switch_interval(1e-5)
    twin, start = Generator(copy.copy(generator.source)), generator.getstate()
    rewinds = [lambda: generator.setstate(start), lambda: generator.setstate(generator.getstate())]
    assert_from_stream(drawn_together(routes(generator)[0], rewinds, 4), twin, 4 * 11 * LONG)


def test_words_on_arrays_in_several_threads():
    x = default_rng(1).integers(B, size=LONG, dtype=np.uint64)
    for results in run_together([lambda: bits.mul64(x, x)[1], lambda: bits.mul64(x, 1)[1] * x], 5):
        assert all((low == x * x).all() for low in results)


ARRAY = np.ones(10**6, np.uint64)


@pytest.mark.parametrize("source", [PCG(1, 2), ChaCha8(bytes(32)), np.random.PCG64(1)], ids=type)
@pytest.mark.parametrize(
    "call",
    [
        lambda g: g.integers(10**9, size=10**6),
        lambda g: g.integers(6, size=10**6, dtype=np.uint8),
        lambda g: g.random(10**6),
        lambda g: g.randbytes(10**7),
        lambda g: g.getrandbits(10**7),
        lambda g: g.shuffle(ARRAY),
        lambda g: g.permutation(10**6),
        lambda g: Weights([1, 2]).draw(g, 10**6),
        lambda g: bits.mul64(ARRAY, ARRAY),
        lambda g: bits.add64(ARRAY, 1),
    ],
)
def test_long_calls_release_the_gil(call, source, switch_interval):
    # With this interval, the other thread runs only if we give up the GIL of our own accord.
    generator, go, ran = Generator(source), threading.Event(), []
    call(generator)  # Imports release it too.
    switch_interval(1000)
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    go.set()
    seen = any(call(generator) is go or ran for _ in range(300))
    other.join()
    assert seen


def test_the_lock_is_reentrant_and_shared_by_views():
    source = PCG(1, 2)
    lock, other = source.as_numpy().lock, source.as_numpy().lock
    with ThreadPoolExecutor(1) as pool:
        with lock, other:
            assert lock.locked() and Generator(source).uint64() == Generator(PCG(1, 2)).uint64()
            assert not pool.submit(other.acquire, False).result()
            assert not pool.submit(other.acquire, timeout=0.03).result()
            assert isinstance(pool.submit(other.release).exception(), RuntimeError)
        assert not lock.locked() and pool.submit(other.acquire, False).result()
        pool.submit(other.release).result()
    with pytest.raises(ValueError, match="timeout"):
        lock.acquire(False, 1)


def test_a_lock_that_is_never_released_stops_neither_signals_nor_exit():
    code = """
        import os, signal, threading
        from mparith.random import default_rng
        rng, held = default_rng(1), threading.Event()
        lock = rng.source.as_numpy().lock
        threading.Thread(target=lambda: (lock.acquire(), held.set())).start()
        held.wait()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            rng.uint64()
        except KeyboardInterrupt:
            print("interrupted", flush=True)
        class Last:
            def __del__(self, write=os.write, rng=rng):
                write(1, b"%d" % rng.below(1000))
        last = Last()
    """
    assert output_of(code).split() == ["interrupted", "189"]
