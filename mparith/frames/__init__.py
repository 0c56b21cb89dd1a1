"""Wide integers and residues in pandas and Arrow.

Importing this registers their types with whichever of the two is installed.
"""

from importlib import import_module as _import_module
from importlib.util import find_spec as _find_spec
from typing import Any

import numpy as np

import mparith.arrays

__all__ = ["from_arrow", "to_arrow"]

for _library, _part in ("pandas", "._columns"), ("pyarrow", "._arrow"):
    if _find_spec(_library):
        _import_module(_part, __name__)


def to_arrow(a: Any) -> Any:
    """Return an Arrow extension array of the items of a vector or a pandas column.

    Its storage is fixed-size binary, little-endian. It shares no memory with `a`.

    >>> to_arrow([2**200, 1]).storage.type
    FixedSizeBinaryType(fixed_size_binary[32])
    """
    from ._arrow import packed

    column = getattr(a, "array", a)
    if isinstance(getattr(getattr(column, "dtype", None), "numpy_dtype", None), np.dtype):
        filled = column.to_numpy(column.dtype.numpy_dtype, na_value=0)
        return packed(mparith.arrays.asarray(filled), np.asarray(column.isna()))
    return packed(mparith.arrays.asarray(a), None)


def from_arrow(array: Any, dtype: np.dtype[Any] | None = None) -> Any:
    """Return a NumPy vector of an Arrow array's items; or a pandas array, if some are missing.

    It takes what `to_arrow` gives, integers, decimals of scale 0, little-endian binary, and text.

    >>> import pyarrow
    >>> from_arrow(pyarrow.array(["0x10", "17"]))
    array([16, 17], dtype=int128)
    """
    from ._arrow import unpacked

    values, missing = unpacked(array, dtype)
    if not missing.any():
        return values
    from ._columns import WideArray

    return WideArray(values, missing)


def _load_column_dtype(version: int, dtype: np.dtype[Any]) -> Any:
    from ._columns import WideDtype

    _require_version(version)
    return WideDtype(dtype)


def _load_column(version: int, values: Any, missing: Any) -> Any:
    from ._columns import WideArray

    _require_version(version)
    return WideArray(values, missing)


def _require_version(version: int) -> None:
    if version != 1:
        raise ValueError(f"this column was pickled in format {version}: upgrade mparith")
