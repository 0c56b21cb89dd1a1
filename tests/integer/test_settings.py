import asyncio
import contextvars
import functools
import itertools
import operator
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from mparith import Integer, SizeLimitError, config, info, set_defaults
from tests.support import output_of, run_python

Z = Integer


@pytest.mark.parametrize(
    "expression",
    [
        "Z(1) << 2**54",
        "Z(1) << 2**63",
        "Z(-1) << 2**200",
        "1 << Z(2**35)",
        "Z(3) ** 2**60",
        "Z(2) ** 2**64",
        "Z(2**4000) ** (2**64 - 1)",
        "Z(-3) ** Z(10) ** 400",
    ],
)
def test_huge_results_are_refused(expression):
    with pytest.raises(SizeLimitError, match=r"max_bits = 34,359,738,368.*config"):
        eval(expression)


@pytest.mark.parametrize("limit", [10, 64, 100, 128, 1000, 6400, 100_001])
def test_the_limit_is_exact(limit):
    fits, over = 2**limit - 1, 2**limit
    root = Z(2) ** (limit // 2)
    ways = [
        Z,
        lambda value: Z(str(value)),
        lambda value: Z(hex(value), 0),
        lambda value: Z(fits - 1) + (value - fits + 1),
        lambda value: Z(-1) * -value,
        lambda value: root * (value // int(root)) + value % int(root),
        lambda value: Z(value >> 3) << 3 | value & 7,
        lambda value: Z.from_bytes(value.to_bytes(limit, "big")),
    ]
    stored = pickle.dumps(Z(over))
    with config(max_bits=limit):
        for way in ways:
            assert way(fits) == fits
            with pytest.raises(SizeLimitError):
                way(over)
        assert Z(2) ** (limit - 1) == over // 2
        for refused in (lambda: Z(2) ** limit, lambda: pickle.loads(stored)):
            with pytest.raises(SizeLimitError):
                refused()
        assert Z(1) < over**2 and over**2 % Z(7) == over**2 % 7


def test_size_limit_error_is_a_public_overflow_error():
    assert issubclass(SizeLimitError, OverflowError)
    assert b"_mparith" not in pickle.dumps(SizeLimitError("too large"))


def test_config_nests_and_restores():
    before = info()
    outer = config(max_bits=1000, threads=3)
    with outer:
        with pytest.raises(KeyError), config(max_bits=5000):
            assert (info()["max_bits"], info()["threads"]) == (5000, 3)
            with outer:
                assert info()["max_bits"] == 1000
            assert (Z(1) << 4000).bit_length() == 4001
            raise KeyError
        assert info()["max_bits"] == 1000
    assert info() == before


def test_config_is_local_to_a_thread():
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        with config(max_bits=100):
            assert pool.submit(lambda: (Z(1) << 500).bit_length()).result() == 501


def test_config_is_local_to_a_task():
    async def limit_seen(limit):
        with config(max_bits=limit):
            await asyncio.sleep(0)
            return info()["max_bits"]

    async def both():
        return await asyncio.gather(limit_seen(100), limit_seen(200))

    assert asyncio.run(both()) == [100, 200]


def test_defaults_reach_every_thread_and_yield_to_config():
    before = info()
    try:
        set_defaults(max_bits=100)
        with ThreadPoolExecutor(1) as pool, pytest.raises(SizeLimitError):
            pool.submit(lambda: Z(1) << 500).result()
        with config(max_bits=sys.maxsize**2):
            assert Z(1) << 500 == 1 << 500
    finally:
        set_defaults(max_bits=before["max_bits"])
    assert info() == before


@pytest.mark.parametrize("change", [config, set_defaults])
def test_bad_settings_change_nothing(change):
    before = info()
    with pytest.raises(ValueError, match="threads must be at least 1"):
        change(max_bits=100, threads=0)
    with pytest.raises(ValueError, match="max_bits"):
        change(max_bits=-1)
    with pytest.raises(TypeError):
        change(max_bits=1e9)
    assert info() == before


def test_threads_from_the_environment():
    code = "import runpy; runpy.run_module('mparith', run_name='__main__')"
    assert "threads: 7" in output_of(code, MPARITH_THREADS="7").splitlines()
    assert "MPARITH_THREADS is 'many'" in run_python(code, MPARITH_THREADS="many").stderr


def test_importing_does_not_load_numpy():
    assert output_of("import mparith, sys; print('numpy' in sys.modules)") == "False"


def test_submodules_load_on_first_use():
    code = "import mparith; print(mparith.bits.add8(255, 1), mparith.random.PCG.__name__)"
    assert output_of(code) == "(0, 1) PCG"


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_blocks_left_in_any_order_undo_only_themselves(order):
    def block(settings):
        with config(**settings):
            yield

    before = info()
    settings = dict(enumerate([{"max_bits": 100, "threads": 5}, {"threads": 7}, {"max_bits": 300}]))
    blocks = list(map(block, settings.values()))
    for generator in blocks:
        next(generator)
    for index in order:
        blocks[index].close()
        del settings[index]
        assert info() == functools.reduce(operator.or_, settings.values(), before)


def test_leaving_a_block_elsewhere_leaves_that_context_alone():
    foreign = config(threads=5)
    contextvars.copy_context().run(foreign.__enter__)
    with config(threads=7):
        foreign.__exit__(None, None, None)
        assert info()["threads"] == 7
