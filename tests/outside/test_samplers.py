"""Dask and Numba on our sources. The manual's other recipes run as its examples."""

import re
from pathlib import Path

import numpy as np
import pytest

from mparith.random import PCG, default_rng

pytestmark = pytest.mark.once


@pytest.mark.parametrize("make", [lambda: PCG(1, 2), lambda: default_rng(1).source])
def test_dask_arrays(make):
    da = pytest.importorskip("dask.array")

    def arrays():
        rng = da.random.default_rng(make().as_numpy())
        drawn = [rng.random(12, chunks=4), rng.random(12, chunks=4)]
        drawn += [rng.integers(2**62, size=12, chunks=4), rng.normal(np.arange(12), chunks=4)]
        drawn += [rng.choice(10**6, 12, chunks=4)]
        return da.stack(drawn)

    drawn = arrays().compute(scheduler="synchronous")
    assert np.array_equal(drawn, arrays().compute(scheduler="threads"))
    assert len(set(drawn.flat)) == drawn.size


def test_the_manuals_recipe_for_numba():
    pytest.importorskip("numba")
    page = (Path(__file__).parents[2] / "docs" / "sampling.md").read_text("utf-8")
    names, twin = {"np": np, "rng": default_rng(1)}, default_rng(1)
    exec(re.search(r"```py\n(import numba.*?)```", page, re.DOTALL)[1], names)
    assert names["end"] == np.cumsum(twin.random(1000) - 0.5)[-1]
    assert names["rng"].uint64() == twin.uint64()
