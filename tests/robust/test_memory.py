"""Running out of memory at every point where that can happen, and giving memory back."""

import gc
import itertools
import pickle
import sys
from pathlib import Path

import pytest

from _mparith import limbs as context
from benchmarks.long_calls import SIZES, prepare
from tests.limbs.transforms import THOROUGH
from tests.support import FREE_THREADED, SANITIZED, output_of

on_linux = pytest.mark.skipif(
    sys.platform != "linux" or SANITIZED, reason="measures and limits the address space"
)


def failure_points():
    """All of the first ones and then ever fewer, since each costs a whole call."""
    point = 1
    while True:
        yield point
        point += 1 + (point // 300 if THOROUGH else point // 12 if point < 200 else point)


def fresh_result(expression):
    return pickle.dumps(prepare(expression, SIZES[expression][0])())


@pytest.mark.skipif(not context.checked, reason="needs the checked build")
@pytest.mark.parametrize("expression", SIZES)
def test_each_request_for_scratch_can_fail(expression, any_thresholds, record_property):
    expected, call = fresh_result(expression), prepare(expression, SIZES[expression][0])
    gc.collect(1)
    for failed, point in enumerate(failure_points()):
        before = context.blocks_in_use()
        context.fail_request(point)
        try:
            call()
            raised = False
        except MemoryError:
            raised = True
        finally:
            refused = context.fail_request(0) <= 0
        assert raised == refused
        assert context.blocks_in_use() <= before
        if not refused:
            record_property("failures", failed)
            break
    assert fresh_result(expression) == expected


# NumPy and pickle have their own ways with a failed allocation.
OWN_CALLS = [
    text
    for text in SIZES
    if not any(map(text.count, ("size", "array", "pickle", "random(", "permutation", "_items")))
]
# These run Python's own frames and generators, which CPython leaks when an allocation fails.
INTERPRETED = ("factor(", "factor_partial(", "totient(p", "discrete_log(")
if sys.version_info >= (3, 12):  # which may also crash there
    OWN_CALLS = [text for text in OWN_CALLS if not text.startswith(INTERPRETED)]


def fail_each_object(expression):
    import _testcapi as hooks

    expected, call = fresh_result(expression), prepare(expression, SIZES[expression][0])

    def fails_at(point):
        hooks.set_nomemory(point, point + 1)
        try:
            call()
        except MemoryError:
            return True
        finally:
            hooks.remove_mem_hooks()
        return False

    points = [point for point in itertools.islice(failure_points(), 30) if fails_at(point - 1)]
    blocks = []
    for _ in range(4):
        for point in points:
            fails_at(point - 1)
        gc.collect(1)
        blocks.append(sys.getallocatedblocks())
    leaked = min(b - a for a, b in itertools.pairwise(blocks)) - 1  # which is the count itself
    assert leaked <= 0 or expression.startswith(INTERPRETED), expression
    assert fresh_result(expression) == expected, expression
    return len(points)


@pytest.mark.once
@pytest.mark.skipif(FREE_THREADED, reason="that CPython crashes if it cannot allocate a list")
def test_each_object_can_fail(record_property):
    # The hook fails allocations on every thread, so it needs a process without pytest's threads.
    pytest.importorskip("_testcapi")
    code = f"""
        import sys
        sys.path.append({str(Path(__file__).parents[2])!r})
        from tests.robust.test_memory import OWN_CALLS, fail_each_object
        print(sum(map(fail_each_object, OWN_CALLS)))
    """
    failures = int(output_of(code))
    record_property("failures", failures)
    assert failures > len(OWN_CALLS)


@pytest.mark.once
@pytest.mark.skipif(FREE_THREADED, reason="that CPython crashes if it cannot allocate a list")
def test_a_list_that_cannot_grow_drops_its_new_item_once():
    pytest.importorskip("_testcapi")
    code = """
        import sys, _testcapi as hooks
        from mparith import Integer, lcm
        x, failures = Integer(2**70), 0
        many = [x] * 50
        before = sys.getrefcount(x)
        for point in range(30):
            hooks.set_nomemory(point, point + 1)
            try:
                lcm(*many)
            except MemoryError:
                failures += 1
            hooks.remove_mem_hooks()
        print(failures > 4, sys.getrefcount(x) - before)
    """
    assert output_of(code) == "True 0"


@on_linux
@pytest.mark.once
def test_under_a_real_limit():
    code = """
        import resource
        from mparith import *
        from mparith.random import default_rng
        large, half, rng = (Integer(1) << 2**30) - 1, (Integer(1) << 2**29) - 3, default_rng(1)
        lazily_loaded = isqrt, factorial, gcd
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 2**28 + 2**24, -1))
        for call in ["Integer(1) << 2**34", "large * large", "divmod(large, half)", "str(large)",
                     "isqrt(large)", "pow(half, half, large)", "rng.randbytes(2**31)",
                     "fib(2**33)"]:
            try:
                eval(call)
            except MemoryError:
                print(Integer(3) ** 50_000 == 3**50_000)
    """
    assert output_of(code).split() == ["True"] * 8


RESIDENT = """
        def resident():
            return int(open("/proc/self/statm").read().split()[1]) * 4096
"""


@on_linux
@pytest.mark.once
def test_memory_stays_flat_over_a_million_operations():
    code = f"""{RESIDENT}
        import pickle
        from mparith import *
        from mparith.random import default_rng
        rng = default_rng(1)
        def work(rounds):
            for k in range(rounds):
                a, b = rng.below(Integer(1) << k % 6000), Integer(rng.getrandbits(k % 300)) + 1
                -a * b + a, divmod(a, b), a & 7, int(a), Integer(str(b)), gcd(a, b), isqrt(a)
                pow(a, 3, b), Rational(a, b) + 1, Modulus(b).mul(a, a), pickle.dumps(a)
                try:
                    a // 0
                except ZeroDivisionError:
                    pass
        work(6000)
        before = resident()
        work(50_000)
        print(resident() - before)
    """
    assert int(output_of(code)) < 500_000  # one small object leaked each round is three times this


@on_linux
@pytest.mark.once
def test_a_huge_product_has_bounded_scratch_and_gives_it_back():
    code = f"""{RESIDENT}
        from mparith import Integer
        x = (Integer(1) << 2**27 + 6400) // 3
        y, before = x + 1, resident()
        product = x * y
        size = product.bit_length() // 8
        status = open("/proc/self/status").read()
        peak = 1024 * int(status.split("VmHWM:")[1].split()[0])
        print((peak - before - size) / size, (resident() - before - size) / size)
    """
    scratch, kept = map(float, output_of(code).split())
    assert 1 < scratch <= 6 and kept < 0.25


@pytest.mark.once
@pytest.mark.parametrize("kind", ["Integer", "Rational"])
def test_tracemalloc_sees_reused_objects(kind):
    code = f"""
        import tracemalloc
        from mparith import {kind}
        tracemalloc.start()
        dead = [{kind}(i) for i in range(1000)]
        del dead  # from the last, so those kept for reuse were traced
        x = {kind}(5)
        print(tracemalloc.get_object_traceback(x)[0].lineno)
    """
    assert output_of(code) == "7"
