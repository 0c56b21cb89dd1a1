import multiprocessing
import operator
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest

from mparith import Integer, Modulus, Rational, SizeLimitError, factorial
from mparith.random import Weights, default_rng, getrandbits

pytestmark = pytest.mark.once


def test_values_travel_through_multiprocessing():
    x, modulus, generator = Integer(3) ** 20_000, Modulus(2**127 - 1), default_rng(1)
    weights = Weights([1, 2**70, 2**71])
    generator.uint32()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(operator.mul, x, Rational(1, 2)).result() == Fraction(3**20_000, 2)
        assert pool.submit(modulus.pow, x, 5).result() == pow(3, 100_000, 2**127 - 1)
        assert pool.submit(generator.below, x).result() == generator.below(x)
        assert pool.submit(weights.draw, generator).result() == weights.draw(generator)
        assert len(set(pool.map(getrandbits, [128] * 3))) == 3
        with pytest.raises(SizeLimitError):
            pool.submit(factorial, 10**15).result()


def test_a_dask_cluster_of_any_size_gives_the_same_results():
    pytest.importorskip("distributed")
    example = Path(__file__).parents[2] / "examples" / "cluster.py"
    one, three = (
        subprocess.check_output(
            [sys.executable, example, "--workers", count], text=True, timeout=200
        )
        for count in "13"
    )
    assert one == three and "moduli [3, 250] share a prime" in one
    assert float(one.split()[-1]) == pytest.approx(3.1416, abs=0.02)


def test_short_integers_pickle_as_a_call_of_the_class():
    assert (
        pickle.dumps(Integer(-5), 2)
        == b"\x80\x02cmparith\nInteger\nq\0J\xfb\xff\xff\xff\x85q\1Rq\2."
    )
    released = b"\x80\x03cmparith\n_load_integer\nq\0K\1C\1\xfbq\1\x86q\2Rq\3."
    assert repr(pickle.loads(released)) == "Integer(-5)"
