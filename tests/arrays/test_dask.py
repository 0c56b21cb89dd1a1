"""Dask arrays of our dtypes give the same results for any chunking, on worker processes."""

import numpy as np
import pytest

from tests.arrays.support import arrays, ints, residues, samples
from tests.support import output_of

da, distributed = pytest.importorskip("dask.array"), pytest.importorskip("distributed")

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    cluster = distributed.LocalCluster(host="127.0.0.1", **options)
    with cluster, distributed.Client(cluster) as connected:
        yield connected


@pytest.mark.parametrize("chunks", [(12, 10), (5, 3), (1, 10)])
def test_any_chunking(client, chunks):
    objects = np.array(samples(arrays.int256, 120), object).reshape(12, 10)
    x = da.from_array(objects.astype(arrays.int256), chunks=chunks)
    p, roomy = 2**127 - 1, x.astype(arrays.int512)
    field = x.astype(residues(p))
    work = {
        "product": (roomy * x[::-1] - 1, objects * objects[::-1] - 1),
        "sum": (x.sum(axis=0), objects.sum(axis=0)),
        "greatest": (x.max(axis=1), objects.max(axis=1)),
        "running": (roomy.cumsum(axis=0, dtype=object), objects.cumsum(axis=0)),
        "moved": (x.T.rechunk(4)[2:], objects.T[2:]),
        "chosen": (x.ravel()[x.ravel() > 0], objects[objects > 0]),
        "field": ((field**3 + field).sum(axis=1), (objects**3 + objects).sum(axis=1) % p),
        "power": (x.map_blocks(arrays.powmod, 5, p), objects**5 % p),
    }
    for name, (lazy, wanted) in work.items():
        assert ints(lazy.compute()) == wanted.tolist(), name
    assert x.sum().compute() == objects.sum() and x.max().compute() == objects.max()
    assert (field * 2).compute().dtype == (field * 2).dtype == residues(p)
    assert client.scatter(field.compute()).result().dtype == residues(p)
    with pytest.raises(OverflowError, match="does not fit int256"):
        (x * x).compute()


def test_tokens_tell_dtypes_apart_and_are_alike_in_every_process():
    code = """
        import numpy as np
        from dask.base import tokenize
        from mparith.arrays import int128, residues, uint128
        dtypes = int128, uint128, residues(2**127 - 1), residues(2**127 + 1)
        print(*(tokenize(np.ones(3, dtype)) for dtype in dtypes))
    """
    first, second = (output_of(code, PYTHONHASHSEED=seed) for seed in "12")
    assert first == second and len(set(first.split())) == 4
