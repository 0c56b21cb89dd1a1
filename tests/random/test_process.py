"""Threads, signals, forks, imports and kernel sets."""

import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from _mparith import kernels as select
from mparith import random
from mparith.random import PCG, ChaCha8, Generator, SystemSource, Weights, default_rng
from tests.random.support import SEED
from tests.support import B, output_of


class Meddler:
    """A bit generator that runs `action` each time words are taken from it."""

    def __init__(self, action):
        self.real, self.action = np.random.PCG64(1), action
        self.capsule, self.lock = self.real.capsule, self

    def __enter__(self):
        self.action()

    def __exit__(self, *_):
        return False


@pytest.fixture
def frequent_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


@pytest.mark.parametrize("lend", [False, True])
@pytest.mark.parametrize("make", [lambda: PCG(1, 2), lambda: ChaCha8(SEED)], ids=["pcg", "chacha8"])
def test_threads_share_out_the_words(make, lend, frequent_switches):
    generator, start = Generator(make()), threading.Barrier(3)
    jobs = [
        lambda: np.array([generator.uint64() for _ in range(3000)], np.uint64),
        lambda: generator.integers(B, size=70_000, dtype=np.uint64),
        lambda: np.frombuffer(generator.randbytes(8 * 70_000), np.uint64),
    ]
    if lend:
        theirs = np.random.Generator(generator.source.as_numpy())
        jobs[2] = lambda: theirs.integers(B, size=70_000, dtype=np.uint64)

    def work(job):
        start.wait()
        return np.concatenate([job() for _ in range(6)])

    with ThreadPoolExecutor(3) as pool:
        drawn = np.concatenate(list(pool.map(work, jobs)))
    twin = Generator(make())
    assert (np.sort(drawn) == np.sort(twin.integers(B, size=len(drawn), dtype=np.uint64))).all()
    assert generator.getstate() == twin.getstate()


def test_threads_share_out_a_lazy_order(frequent_switches):
    order = Generator(SystemSource()).shuffled(range(5000))
    with ThreadPoolExecutor(3) as pool:
        parts = list(pool.map(list, [order] * 3))
    assert sorted(item for part in parts for item in part) == list(range(5000))


def test_a_list_that_changes_during_a_draw():
    items = list(range(10_000))
    with pytest.raises(RuntimeError, match="changed size"):
        Generator(Meddler(items.clear)).shuffle(items)
    for draw in (Generator.choice, lambda g, x: g.choices(x, [1, 1]), lambda g, x: g.sample(x, 1)):
        items[:] = "ab"
        with pytest.raises(IndexError):
            draw(Generator(Meddler(items.clear)), items)


def test_a_list_that_moves_during_shuffle():
    items = list(range(10_000))

    def move():
        contents = items.copy()
        items.clear()
        blockers.append(contents.copy())
        items.extend(contents)

    blockers = []
    Generator(Meddler(move)).shuffle(items)
    assert items == Generator(np.random.PCG64(1)).permutation(10_000).tolist()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize(
    "call",
    [
        lambda g: g.randbytes(10**8),
        lambda g: g.source.read(10**8),
        lambda g: g.getrandbits(10**9),
        lambda g: g.integers(10**9, size=3 * 10**7),
        lambda g: g.integers(10**30, size=10**6, dtype=object),
        lambda g: g.random(2 * 10**7),
        lambda g: g.shuffle(np.empty(3 * 10**7, np.uint8)),
        lambda g: g.choices("ab", k=3 * 10**6),
        lambda g: g.sample(range(10**9), 10**6),
        lambda g: Weights([1, 2]).draw(g, 10**7),
    ],
)
def test_long_draws_answer_signals(call):
    generator, states = default_rng(1), []

    def handler(*_):
        # Give up on the second look that finds the draw further on: it was then under way.
        if generator.getstate() not in states:
            states.append(generator.getstate())
            if len(states) == 3:
                raise TimeoutError

    states.append(generator.getstate())
    before = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.0005, 0.0005)
    try:
        with pytest.raises(TimeoutError):
            call(generator)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
def test_a_source_stuck_on_a_rejected_word_can_be_interrupted():
    code = """
        import signal, numpy
        from mparith.random import Generator
        stuck = numpy.random.MT19937()
        stuck.state = {"bit_generator": "MT19937", "state": {"key": [0] * 624, "pos": 0}}
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            Generator(stuck).below(3)
        except KeyboardInterrupt:
            print("interrupted")
    """
    assert output_of(code) == "interrupted"


def test_module_functions_share_one_generator():
    twin = default_rng("shared")
    random.seed("shared")
    state = random.getstate()
    assert random.randint(1, 10**30) == twin.randint(1, 10**30)
    assert random.sample(range(99), 5) == twin.sample(range(99), 5)
    random.setstate(state)
    assert random.random() == default_rng("shared").random()
    random.seed()
    assert random.getrandbits(128) != twin.getrandbits(128)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    ("setup", "distinct"),
    [
        ("", 3),
        ("random.seed(1)", 1),
        ("random.setstate(random.getstate())", 1),
        ("random.seed(1); random.seed()", 3),
        ("random = random.Generator(random.SystemSource()); random.uint64()", 3),
    ],
)
def test_forked_children(setup, distinct):
    code = f"""
        import os
        from mparith import random
        {setup}
        for _ in range(2):
            if not os.fork():
                print(random.getrandbits(128), flush=True)
                os._exit(0)
            os.wait()
        print(random.getrandbits(128))
    """
    draws = output_of(code).split()
    assert len(draws) == 3 and len(set(draws)) == distinct


def test_numpy_loads_only_for_arrays():
    code = """
        import sys
        from mparith import bits, random
        random.seed(1), random.shuffle([1, 2]), random.choices("ab", [1, 0.5])
        bits.add8(True, 1)
        print("numpy" in sys.modules, random.integers(1), "numpy" in sys.modules)
    """
    assert output_of(code) == "False 0 True"


def test_every_kernel_set_gives_the_same_streams():
    code = """
        import hashlib
        from mparith.random import default_rng
        generator, digest = default_rng(1), hashlib.sha256()
        for bits in range(1, 65):
            for n in (2**bits, 2**bits // 2 + 1, 2**bits // 3 * 2 + 1):
                digest.update(generator.integers(n, size=5000 + bits, dtype="<u8"))
        digest.update(generator.permutation(10**5))
        print(digest.hexdigest())
    """
    digests = {output_of(code, MPARITH_KERNELS=name) for name in select.available}
    assert digests == {"1f5a55e208e1e3da03f35730636b48127565c504db53588849ebacd23fed68c3"}
