"""Checkpoints and executors."""

import math
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from _mparith.ntheory.factoring import search, sieving
from _mparith.ntheory.factoring.checkpoint import MARK, Checkpoint
from mparith import Integer, factor
from tests.limbs.factor.numbers import HARD, Stop, prime_after, stop_after, two_primes

pytestmark = pytest.mark.once

P, Q = two_primes(140)
FOUND = {P: 1, Q: 1}
# For 1000003 * 1000033 * P * Q: a divisor, 48 curves, and two relations of P * Q in one family.
SAMPLE = bytes.fromhex(
    "6d70617269746820666163746f72696e6720636865636b706f696e7420310a6e2700000000000000bb7ec2cf3744"
    "c3f1000000000000000017000000000000009b9aaaaea9e33632f28fb23c593f9d4e147d17f0ae6f076413000000"
    "00000000e1acc663350b024d0000000000000000030000000000000043420f632200000000000000ada338100b3b"
    "5026300000000000000012000000000000006983d1ac888f3a7902053a1824f4ef0b2d08721a01000000000000b5"
    "69df6f0ebe7a44010000000000000012000000000000006983d1ac888f3a7902053a1824f4ef0b2d081500000001"
    "00000001000000b10bd95e56050d6e2c00000000000000000000000000000003000000110000003b000000430000"
    "008b000000c5000000cd0100004b020000570700009719000003000000020000000200000002000000cf01000057"
    "020000690200003b03000005030000470300000000000017000000010000000100000013f692a0a448f3f33d0000"
    "0000000000000000000000000003000000530000004b020000d1050000fb0500008f090000110b00005f15000002"
    "0000000200000002000000020000000200000002000000020000000200000002000000cf01000057020000690200"
    "003b0300000503000047030000"
)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(sieving, "STEP_SECONDS", 1e-9)
    return tmp_path / "work"


def steps_of(n, **options):
    states = []
    factor(n, progress=lambda *state: states.append(state), **options)
    return len(states)


def test_a_stopped_sieve_goes_on_from_where_it_was(path):
    whole = steps_of(P * Q, method="qs")
    with pytest.raises(Stop):
        factor(P * Q, method="qs", checkpoint=path, progress=stop_after(whole - 6))
    assert steps_of(-P * Q, method="qs", checkpoint=str(path)) <= 8 < whole
    size = path.stat().st_size
    assert factor(P * Q, checkpoint=path, progress=stop_after(4)) == FOUND
    assert path.stat().st_size == size


def test_curves_and_divisors_are_not_found_twice(path, monkeypatch):
    n, curves, firsts = prime_after(10**9) * HARD, search._curves, []
    with pytest.raises(Stop):
        factor(n, method="ecm", checkpoint=path, progress=stop_after(9))
    monkeypatch.setattr(search, "_curves", lambda *step: firsts.append(step[3]) or curves(*step))
    with pytest.raises(Stop):
        factor(n, method="ecm", checkpoint=path, progress=stop_after(4))
    assert firsts and min(firsts) > 32


def test_a_file_cut_anywhere_resumes_from_its_last_whole_record(path):
    p, q = two_primes(100)
    factor(p * q, method="qs", checkpoint=path)
    whole = path.read_bytes()
    for length in [*range(130), *range(130, len(whole), 1999), *range(len(whole) - 45, len(whole))]:
        path.write_bytes(whole[:length])
        assert factor(p * q, method="qs", checkpoint=path) == {p: 1, q: 1}
        assert factor(p * q, checkpoint=path, progress=stop_after(4)) == {p: 1, q: 1}
        assert path.read_bytes()[: length // 2] == whole[: length // 2]


def test_a_killed_run_resumes(path):
    code = f"""if True:
        import itertools, os, signal, sys
        from _mparith.ntheory.factoring import sieving
        from mparith import factor
        sieving.STEP_SECONDS, steps = 1e-9, itertools.count()
        kill = lambda *_: next(steps) == 3 and os.kill(os.getpid(), signal.SIGKILL)
        factor({P * Q}, method="qs", checkpoint=sys.argv[1], progress=kill)
    """
    sizes = [0]
    for _ in range(3):
        assert subprocess.run([sys.executable, "-c", code, path]).returncode == -9
        sizes.append(path.stat().st_size)
    assert sizes == sorted(set(sizes)) and factor(P * Q, checkpoint=path) == FOUND


def test_the_stored_format(path):
    path.write_bytes(SAMPLE)
    saved = Checkpoint(path, Integer(1_000_003 * 1_000_033 * P * Q))
    [(families, records)] = saved.relations(Integer(P * Q))
    assert (saved.divisors, saved.curves(Integer(P)), families) == ([1_000_003], 48, 1)
    saved.close()
    sieve = sieving.Sieving(None, Integer(P * Q), 180, 0).sieve
    sieve.add_records(records)
    assert path.read_bytes() == SAMPLE and SAMPLE.startswith(MARK) and sieve.count == 2


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"my notes\n", "not a checkpoint"),
        (bytes(100), "not a checkpoint"),
        (SAMPLE.replace(b" 1\n", b" 2\n", 1), "another version"),
        (SAMPLE[:70] + b"\1" + SAMPLE[71:], "another number"),
        (SAMPLE[:-9] + b"\xff" + SAMPLE[-8:], "damaged"),
        (SAMPLE + bytes(40), f"damaged; cut it to {len(SAMPLE)} bytes"),
    ],
    ids=lambda value: value[:15] if isinstance(value, str) else "",
)
def test_a_wrong_file_is_refused_and_left_alone(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        factor(1_000_003 * 1_000_033 * P * Q, checkpoint=path)
    assert path.read_bytes() == content


def test_paths_that_cannot_be_checkpoints(path):
    with pytest.raises(IsADirectoryError):
        factor(6, checkpoint=path.parent)
    with pytest.raises(FileNotFoundError):
        factor(6, checkpoint=path / "inside")
    os.mkfifo(path)
    with pytest.raises(ValueError, match="regular file"):
        factor(6, checkpoint=path)


def test_two_runs_cannot_share_a_file(path):
    code = "import sys, mparith; mparith.factor(6, checkpoint=sys.argv[1])"
    errors = []

    def rival(*_):
        errors.append(
            subprocess.run([sys.executable, "-c", code, path], capture_output=True).stderr
        )

    assert factor(6, checkpoint=path, progress=rival) == {2: 1, 3: 1}
    assert b"in use by another run" in errors[0]


class Inline(Executor):
    """Runs each task at once, and fails after so many."""

    def __init__(self, good=math.inf):
        self.good, self.tasks = good, []

    def submit(self, function, *arguments):
        self.tasks.append(arguments)
        future = Future()
        if len(self.tasks) > self.good:
            future.set_exception(OSError("the worker is gone"))
        else:
            future.set_result(function(*arguments))
        return future


def test_a_failed_worker_raises_its_error_and_loses_no_saved_work(path):
    with pytest.raises(OSError, match="worker is gone"):
        factor(P * Q, method="qs", executor=Inline(good=6), checkpoint=path)
    fresh, resumed = Inline(), Inline()
    assert factor(P * Q, method="qs", executor=fresh) == FOUND
    assert factor(P * Q, method="qs", executor=resumed, checkpoint=path) == FOUND
    assert resumed.tasks[0] == fresh.tasks[6]


def test_waiting_tasks_are_cancelled():
    futures = []

    class Stalled(Inline):
        def submit(self, *task):
            futures.append(Future() if futures else super().submit(*task))
            return futures[-1]

    with pytest.raises(Stop):
        factor(P * Q, method="qs", executor=Stalled(), progress=stop_after(1))
    assert len(futures) > 1 and all(future.cancelled() for future in futures[1:])


def assert_shares_the_work(executor):
    assert factor(P * Q, method="qs", executor=executor) == FOUND
    p, q = prime_after(3**38), 2**127 - 1
    assert factor(p * q, method="ecm", executor=executor) == {p: 1, q: 1}


def test_curves_go_to_the_executor():
    assert_shares_the_work(executor := Inline())
    assert {task for task, _ in executor.tasks} == {search._curves, sieving.sieve_families}


def test_a_thread_pool():
    with ThreadPoolExecutor(3) as executor:
        assert_shares_the_work(executor)


def test_a_process_pool():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        assert_shares_the_work(executor)


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    options = {
        "n_workers": 1,
        "threads_per_worker": 2,
        "processes": False,
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        assert_shares_the_work(client.get_executor())
        with pytest.raises(TypeError, match="get_executor"):
            factor(P * Q, executor=client)
