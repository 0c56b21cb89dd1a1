"""mparith.linalg on arrays, and `@` on the wide dtypes."""

import itertools
import sys
from fractions import Fraction

import numpy as np
import pytest

from mparith import Integer, Residue
from mparith.linalg import convolve, det, inv, matmul, matrix_power, nullspace, rank, solve
from tests.linalg.matrices import PRODUCTS, forced, identity, plain, times, uniform
from tests.support import SANITIZED, output_of

arrays = pytest.importorskip("mparith.arrays", exc_type=ImportError)
asarray, residues, wide = arrays.asarray, arrays.residues, arrays.wide


@pytest.mark.once
@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", ">i4", "u4", "i8", ">i8", "u8", "q"])
def test_numpys_integers_cannot_overflow(dtype):
    info = np.iinfo(dtype) if dtype != "?" else None
    a = np.array([[info.min, info.max], [info.max, 1]] if info else [[1, 0], [1, 1]], dtype)
    rows = plain(a)
    assert plain(matmul(a, a)) == times(rows, rows) == plain(matrix_power(a, 2))
    assert plain(convolve(a[0], a[:, 1])) == convolve(rows[0], [rows[0][1], 1])
    assert det(a) == det(rows) and plain(inv(a)) == inv(rows)


@pytest.mark.once
def test_the_known_convolution_that_wraps_in_numpy():
    x = np.full(3, 200, np.int16)
    assert plain(convolve(x, x)) == [40000, 80000, 120000, 80000, 40000]


@pytest.mark.once
def test_results_take_the_narrowest_dtype():
    one = np.ones((1, 1), np.int64)
    for value, dtype in [
        (0, wide(128)),
        (2**127 - 1, wide(128)),
        (-(2**127), wide(128)),
        (2**127, wide(128, False)),
        (2**128, wide(192)),
        (-(2**127) - 1, wide(192)),
        (2**16384 - 1, wide(16384, False)),
        (-(2**16383), wide(16384)),
        (-(2**16383) - 1, object),
        (2**16384, object),
    ]:
        for result in matmul(one, [[value]]), convolve(one[0], [value]):
            assert result.dtype == dtype and result.item() == value
    big = asarray([2**500, -(2**500)])
    assert matmul(big[None], abs(big)).dtype == wide(128)
    assert type(matmul(big, big)) is Integer
    a = np.array([[1, 2, 3], [4, 5, 6]])
    assert nullspace(a).dtype == wide(128) and nullspace(a.T).shape == (0, 2)
    assert solve(a, [1, 1]).dtype == inv(a[:, 1:]).dtype == object
    assert plain(solve(a, np.eye(2, dtype=int))) == solve(a.tolist(), identity(2))
    assert matmul(a, [Fraction(1, 2)] * 3).dtype == object and rank(a) == 2


@pytest.mark.once
def test_object_arrays_and_a_few_huge_entries():
    a = np.array(uniform(6, 6, 9), object)
    assert matmul(a, a).dtype == wide(128)
    for entry, dtype in (2**3000, wide(3008)), (2**20_000, object):
        a[1, 2] = entry
        product = matmul(a, np.eye(6, dtype=int))
        assert product.dtype == dtype and plain(product) == plain(a)


@pytest.mark.once
def test_a_dtype_that_is_asked_for():
    a = [[2**40, 1], [-1, 3]]
    for dtype in wide(512), object, residues(1009), residues(2**200):
        product = matmul(a, a, dtype=dtype)
        assert product.dtype == dtype and (product == np.array(times(a, a), object)).all()
    assert convolve([1, 2], [3], np.int8).dtype == np.int8
    assert type(matmul([1, 2], [3, 4], np.int64)) is np.int64
    for dtype in np.int64, wide(128, False):
        with pytest.raises(OverflowError):
            matmul(a, a, dtype=dtype)
    for rows, dtype in (a, float), ([[Fraction(1, 2)]], np.int64), ([[Fraction(1, 2)]], wide(128)):
        with pytest.raises(TypeError, match="cannot hold"):
            matmul(rows, rows, dtype=dtype)


@pytest.mark.once
def test_arrays_that_are_refused():
    for a in np.eye(2), np.array([["1"]]), np.array([[1.0]], object):
        with pytest.raises(TypeError, match="exact"):
            det(a)
    with pytest.raises(ValueError, match="masked"):
        det(np.ma.masked_equal([[1, 2], [3, 4]], 2))
    with pytest.raises(TypeError, match="5 and 7"):
        matmul(asarray([1], residues(5)), asarray([1], residues(7)))


@pytest.mark.once
@pytest.mark.parametrize("m", [1, 2, 65521, 2**61 - 1, 2**64, 2**127 - 1])
def test_residues_keep_their_dtype(m):
    rows = [[1, 5, -7], [0, 1, 2**70], [0, 0, -1]]
    a, unit = asarray(rows, residues(m)), asarray(identity(3), residues(m))
    results = [matmul(a, inv(a)), inv(a) @ a, matmul(rows, inv(a)), matrix_power(a, 2 * m)]
    results += [solve(a, a)] if m % 2**64 > 1 else []
    for result in results[:3] + results[4:]:
        assert result.dtype == a.dtype and (result == unit).all()
    assert plain(results[3]) == plain(matrix_power(a.tolist(), 2 * m))
    assert convolve(a[0], a[1]).dtype == a.dtype
    assert type(det(a)) is Residue and det(a) == -1


@pytest.mark.parametrize("method", PRODUCTS)
@pytest.mark.parametrize("dtype", [wide(192), wide(256, False), residues(2**61 - 1)], ids=str)
def test_the_operator_on_every_layout(method, dtype):
    numbers = np.array(uniform(20, 22, 70), object).reshape(2, 10, 22)
    numbers = numbers if dtype.signed else abs(numbers)
    views = [
        lambda x: x[0, :, :10],
        lambda x: x[:, ::-1, 2::2].swapaxes(1, 2),
        lambda x: x[1, 3, :10],
        lambda x: np.broadcast_to(x[0, :1, :10], (10, 10)),
    ]
    ours = asarray(numbers, dtype)
    with forced(method):
        for left, right in itertools.product(views, repeat=2):
            expected = left(numbers) @ right(numbers)
            expected = plain(expected % int(dtype.modulus) if dtype.modulus else expected)
            assert plain(left(ours) @ right(ours)) == expected
            assert plain(matmul(left(ours), right(ours))) == expected


@pytest.mark.once
def test_the_operator_raises_only_if_a_result_does_not_fit():
    a = asarray([[2**126, 2**126, -(2**126)]], arrays.int128)
    assert plain(a @ np.array([2**40, -(2**40), 2])) == [-(2**127)]
    assert (a @ a.T.astype(wide(320))).dtype == wide(320)
    out = asarray([7], arrays.int128)
    with pytest.raises(OverflowError, match="int128"):
        np.matmul(a, np.array([1, 1, 0]), out=out)
    assert plain(out) == [7]
    top = asarray([2**127, 2**127 - 1], arrays.uint128)
    assert top @ np.ones(2, np.uint8) == 2**128 - 1
    with pytest.raises(OverflowError):
        top @ np.array([2, 0], np.uint8)


@pytest.mark.once
def test_the_operator_in_place_and_on_empty_operands():
    rows = uniform(9, 9, 30)
    for dtype in arrays.int128, residues(2**200):
        a = asarray(rows, dtype)
        a @= a
        assert (a == asarray(times(rows, rows), dtype)).all()
        assert plain(a[:2, :0] @ a[:0, :1]) == [[0], [0]] == plain(matmul(a[:2, :0], a[:0, :1]))
        assert (a[:0] @ a).shape == (0, 9) == matmul(a[:0], a).shape


def test_a_view_that_is_not_reduced_does_no_harm():
    for m in 7, 2**40 + 15, 2**89 - 1:
        dtype = residues(m)
        a = np.full((9, 9 * dtype.itemsize // 8), 2**64 - 1, np.uint64).view(dtype)
        expected = 9 * (2 ** (8 * dtype.itemsize) - 1) ** 2 % m
        assert (a @ a)[0, 0].value == expected == convolve(a[0], a[0])[8].value
        assert rank(a) == 1


@pytest.mark.once
@pytest.mark.skipif(sys.platform != "linux" or SANITIZED, reason="measures resident memory")
@pytest.mark.parametrize("n, words", [(500, 2), (150, 16), (24, 250)])
def test_scratch_is_at_most_eight_times_the_operands_and_the_result(n, words):
    code = f"""
        import numpy as np
        from mparith import arrays, linalg
        def peak():
            return 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
        rng = np.random.default_rng(1)
        a, b = rng.integers(2**63, size=(2, {n}, {n * words})).view(arrays.wide({64 * words}))
        before = peak()
        linalg.matmul(a, b)
        print((peak() - before) / (4 * a.nbytes) - 0.5)
    """
    assert 1 < float(output_of(code)) <= 8
