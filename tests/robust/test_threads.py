"""Python threads, the worker pool, fork and exit."""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import mparith
from mparith import Integer, primes
from tests.support import FREE_THREADED, output_of

pytestmark = pytest.mark.once

ROOT = str(Path(__file__).parents[2])
PRELUDE = f"""
        import os, sys, threading
        from concurrent.futures import ThreadPoolExecutor
        sys.path.append({ROOT!r})
        from mparith import *
        def square_is_right(bits):
            power = Integer(1) << bits
            return (power - 1) ** 2 == ((power - 2) << bits) + 1
"""


def test_a_long_call_releases_the_gil():
    x, ticks, done = (Integer(1) << 2**25) // 3, [], threading.Event()

    def tick():
        while not done.wait(0.001):
            ticks.append(None)

    interval, thread = sys.getswitchinterval(), threading.Thread(target=tick)
    sys.setswitchinterval(1000)  # so that it is never taken by force
    try:
        thread.start()
        before, deadline = len(ticks), time.monotonic() + 10
        while len(ticks) == before and time.monotonic() < deadline:
            x * x
        assert len(ticks) > before
    finally:
        sys.setswitchinterval(interval)
        done.set()
        thread.join()


def test_threads_race_to_fill_the_tables_and_share_objects():
    code = f"""{PRELUDE}
        sys.setswitchinterval(1e-5)
        m = 3**3000
        modulus, shared, start = Modulus(m), Integer(7**1500), threading.Barrier(4)
        def work(k):
            start.wait()
            squares = all(square_is_right(int(1.3**e)) for e in range(30, 63))
            with config(max_bits=10**6 + k):
                powers = modulus.pow_many([shared + j for j in range(8)], 1000 + k)
                return (squares and powers == [pow(7**1500 + j, 1000 + k, m) for j in range(8)]
                        and all(hash(shared + j) == hash(7**1500 + j) for j in range(300))
                        and len(list(primes(0, 10**6))) == 78498 and factorial(20) % 19 == 0
                        and all(sqrtmod(4, p) == 2 for p in primes(2**70, 2**70 + 9000))
                        and len(factor(2**128 + 1)) == 2 and info()["max_bits"] == 10**6 + k)
        with ThreadPoolExecutor(4) as pool:
            print(list(pool.map(work, range(4))))
    """
    assert output_of(code) == str([True] * 4)


def test_threads_share_out_the_primes():
    def take(iterator):
        taken = []
        while True:
            try:
                taken.append(next(iterator))
            except ValueError as error:  # as for a Python generator
                assert "already running" in str(error)
                time.sleep(0.001)
            except StopIteration:
                return taken

    with ThreadPoolExecutor(4) as pool:
        shares = list(pool.map(take, [primes(10**12, 10**12 + 3 * 10**6)] * 4))
    assert sorted(p for share in shares for p in share) == list(primes(10**12, 10**12 + 3 * 10**6))


def test_a_list_that_another_thread_changes():
    values, done = [Integer(3) ** 99] * 5000, threading.Event()

    def change():
        while not done.is_set():
            values[:] = [Integer(3) ** 99 for _ in range(5000)]

    with ThreadPoolExecutor(1) as pool:
        changing = pool.submit(change)
        try:
            assert {mparith.sum(values) for _ in range(300)} == {5000 * 3**99}
        finally:
            done.set()
        changing.result()


def test_fork_while_another_thread_has_borrowed_a_source():
    code = f"""{PRELUDE}
        import signal, warnings
        from mparith.random import default_rng
        warnings.simplefilter("ignore")
        rng = default_rng(1)
        held, lock = threading.Event(), rng.source.as_numpy().lock
        hold = lambda: (lock.acquire(), held.set(), threading.Event().wait())
        threading.Thread(target=hold, daemon=True).start()
        held.wait()
        if not (child := os.fork()):
            signal.alarm(20)
            os._exit(rng.uint64() != default_rng(1).uint64())
        print(os.waitpid(child, 0)[1])
    """
    assert output_of(code) == "0"


def test_fork_during_another_threads_product():
    code = f"""{PRELUDE}
        import time, warnings
        warnings.simplefilter("ignore")
        set_defaults(threads=3)
        def work():
            while True:
                square_is_right(2**24)
        (worker := threading.Thread(target=work, daemon=True)).start()
        for _ in range(6):
            time.sleep(0.013)
            if not (child := os.fork()):
                os._exit(0 if square_is_right(2**24) else 1)
            print(os.waitpid(child, 0)[1], flush=True)
        assert worker.is_alive()
    """
    assert output_of(code).split() == ["0"] * 6


@pytest.mark.parametrize(
    "call", ["square_is_right(2**26)", "pow(3, Integer(5)**10**6, 7**9999)", "factor(2**1277 - 1)"]
)
def test_exit_while_a_daemon_thread_computes(call):
    code = f"""{PRELUDE}
        import time
        def work():
            while True:
                {call}
        (worker := threading.Thread(target=work, daemon=True)).start()
        time.sleep(0.1)
        print("leaving" if worker.is_alive() else "the work failed")
    """
    assert output_of(code) == "leaving"


def test_a_small_stack_is_enough():
    code = f"""{PRELUDE}
        from _mparith import limbs as thresholds
        from benchmarks.long_calls import SIZES, prepare
        def work():
            for expression, (small, large) in SIZES.items():
                prepare(expression, max(small, large >> 9))()
            thresholds.override(**thresholds.SMALLEST)
            for expression, (small, _) in SIZES.items():
                prepare(expression, small)()
            return square_is_right(2**25)
        threading.stack_size(256 * 1024)
        with ThreadPoolExecutor(1) as pool:
            print(pool.submit(work).result())
    """
    assert output_of(code) == "True"


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="needs Linux")
@pytest.mark.parametrize(("stack", "started"), [(2**20, 2), (2**60, 0)])
def test_workers_start_on_first_use_if_they_can(stack, started):
    code = f"""{PRELUDE}
        import ctypes
        libc, attributes = ctypes.CDLL(None), ctypes.create_string_buffer(128)
        libc.pthread_attr_init(attributes)
        libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t({stack}))
        libc.pthread_setattr_default_np(attributes)
        before = len(os.listdir("/proc/self/task"))
        for threads in (1, 3):
            with config(threads=threads):
                print(square_is_right(2**25), len(os.listdir("/proc/self/task")) - before)
    """
    assert output_of(code).splitlines() == ["True 0", f"True {started}"]


@pytest.mark.skipif(not FREE_THREADED, reason="needs a free-threaded CPython")
def test_no_module_turns_the_gil_back_on():
    code = f"""{PRELUDE}
        import mparith.capi, mparith.compat.gmpy2, benchmarks.long_calls
        print(sys._is_gil_enabled())
    """
    assert output_of(code, PYTHON_GIL="") == "False"
