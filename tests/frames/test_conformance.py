"""pandas's own tests for an extension type, and the fixtures that they ask for."""

import operator

import numpy as np
import pytest

from tests.arrays.support import arrays  # noqa: F401 (skips on an old NumPy)

pd = pytest.importorskip("pandas")
base = pytest.importorskip("pandas.tests.extension.base")
pytest.importorskip("mparith.frames")

from pandas.tests.extension.conftest import *  # noqa: E402, F403

pytestmark = pytest.mark.once

NA, BIG = pd.NA, 2**200


@pytest.fixture
def dtype():
    return pd.api.types.pandas_dtype("int512")


@pytest.fixture
def data(dtype):
    return pd.array([1, 2, 3, 4, NA, 10, 11, NA, 17, 18], dtype)


@pytest.fixture
def data_for_twos(dtype):
    return pd.array([2] * 10, dtype)


@pytest.fixture
def data_missing(dtype):
    return pd.array([NA, BIG], dtype)


@pytest.fixture
def data_for_sorting(dtype):
    return pd.array([BIG, BIG + 1, -BIG], dtype)


@pytest.fixture
def data_missing_for_sorting(dtype):
    return pd.array([BIG, NA, -BIG], dtype)


@pytest.fixture
def data_for_grouping(dtype):
    return pd.array([BIG, BIG, NA, NA, 0, 0, BIG, 2 * BIG], dtype)


@pytest.fixture
def na_cmp():
    return operator.is_


@pytest.fixture(params=[None, lambda x: x])
def sort_by_key(request):
    return request.param


class TestWideColumns(base.ExtensionTests):
    _combine_le_expected_dtype = "boolean"
    series_scalar_exc = frame_scalar_exc = series_array_exc = divmod_exc = None

    def _supports_reduction(self, ser, op_name):
        return True

    def _supports_accumulation(self, ser, op_name):
        return True

    def _get_expected_reduction_dtype(self, arr, op_name, skipna):
        return arr.dtype if op_name in ("sum", "prod", "min", "max") else "Float64"

    def check_reduce(self, ser, op_name, skipna):
        options = {} if op_name == "count" else {"skipna": skipna}
        ours, theirs = (getattr(x, op_name)(**options) for x in (ser, ser.astype("Int64")))
        assert ours is theirs or np.isclose(float(ours), theirs)

    def check_accumulate(self, ser, op_name, skipna):
        ours, theirs = (getattr(x, op_name)(skipna=skipna) for x in (ser, ser.astype("Int64")))
        pd.testing.assert_series_equal(ours, theirs.astype(ser.dtype))

    def _cast_pointwise_result(self, op_name, obj, other, pointwise_result):
        name = op_name.strip("_")
        kind = "Float64" if "truediv" in name else "int512"
        return pointwise_result.astype(
            "boolean" if name in ["eq", "ne", "lt", "le", "gt", "ge"] else kind
        )
