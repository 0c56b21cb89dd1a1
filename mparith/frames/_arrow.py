"""An Arrow extension type over fixed-size binary. Its metadata is the label that `save` writes."""

from typing import Any

import numpy as np
import pyarrow as pa

from mparith.arrays import asarray, from_bytes, to_bytes, wide
from mparith.arrays._conversions import Array
from mparith.arrays._dtypes import DType, checked
from mparith.arrays._files import label_of, labelled


class WideType(pa.ExtensionType):  # type: ignore[misc]
    def __init__(self, dtype: DType) -> None:
        self.dtype = dtype
        super().__init__(pa.binary(dtype.itemsize), "mparith.integer")

    def __arrow_ext_serialize__(self) -> bytes:
        return label_of(self.dtype).encode()

    @classmethod
    def __arrow_ext_deserialize__(cls, storage: Any, serialized: bytes) -> "WideType":
        dtype = labelled(serialized.decode())
        if pa.types.is_dictionary(storage):
            # Its Parquet writer drops the rows of a dictionary over any such type, its uuid too.
            raise ValueError(
                f"PyArrow cannot store a categorical column of {dtype!r} in Parquet; "
                "write the file again, after astype"
            )
        if storage != pa.binary(dtype.itemsize):
            raise ValueError(f"{dtype!r} cannot be stored as {storage}")
        return cls(dtype)

    def __arrow_ext_scalar_class__(self) -> type:
        return WideScalar

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WideType) and self.dtype == other.dtype

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.dtype)

    def to_pandas_dtype(self) -> Any:
        from ._columns import WideDtype

        return WideDtype(self.dtype)


class WideScalar(pa.ExtensionScalar):  # type: ignore[misc]
    def as_py(self, **options: object) -> Any:
        stored = self.value
        return None if stored is None else from_bytes(stored.as_py(), self.type.dtype, "little")[0]


pa.register_extension_type(WideType(wide(128)))


def packed(values: Array, missing: Array | None) -> Any:
    if values.ndim != 1:
        raise ValueError(f"an Arrow array has one dimension, and this has {values.ndim}")
    kind = WideType(values.dtype)
    present = None if missing is None or not missing.any() else pa.array(~missing).buffers()[1]
    buffers = [present, pa.py_buffer(to_bytes(values, "little"))]
    return kind.wrap_array(pa.Array.from_buffers(kind.storage_type, len(values), buffers))


def unpacked(array: Any, dtype: DType) -> tuple[Array, Array]:
    """The items, with 0 for those that are missing, and which those are."""
    if not isinstance(array, pa.Array | pa.ChunkedArray):
        raise TypeError(f"expected an Arrow array, not {type(array).__name__}")
    dtype = None if dtype is None else checked(dtype)
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks() if array.num_chunks else pa.nulls(0, array.type)
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    kind, missing = array.type, array.is_null().to_numpy(zero_copy_only=False)
    values: Any
    if isinstance(kind, WideType):
        values = from_bytes(_rows(array.storage, missing), kind.dtype, "little")
    elif pa.types.is_null(kind):
        values = np.zeros(len(array), np.int64)
    elif pa.types.is_integer(kind):
        values = array.fill_null(0).to_numpy()
    elif pa.types.is_decimal(kind):
        if kind.scale:
            raise ValueError(
                f"{kind} has digits after the point, or is scaled; the scale must be 0"
            )
        values = _integers(_rows(array, missing), signed=True)
    elif "string" in str(kind).split("<")[0]:
        values = ["0" if text is None else text for text in array.to_pylist()]
    elif "binary" in str(kind).split("<")[0]:
        values = _from_binary(array, missing, dtype)
    else:
        raise TypeError(f"an Arrow array of {kind} does not hold integers")
    return asarray(values, dtype), missing


def _rows(array: Any, missing: Array) -> Array:
    """The bytes of each item of a type of fixed size."""
    size = array.type.byte_width
    data = np.frombuffer(array.buffers()[1] or b"", np.uint8)
    rows = data[array.offset * size :][: len(array) * size].reshape(len(array), size)
    return np.where(missing[:, None], np.uint8(0), rows) if missing.any() else rows


def _integers(rows: Array, signed: bool) -> Array:
    dtype = wide(max(-(-rows.shape[1] // 8) * 64, 128), signed)
    padded = np.zeros((len(rows), dtype.itemsize), np.uint8)
    if signed and rows.size:
        padded[rows[:, -1] >= 128] = 255
    padded[:, : rows.shape[1]] = rows
    return padded.view(dtype)[:, 0]


def _from_binary(array: Any, missing: Array, dtype: DType) -> Array:
    if not pa.types.is_fixed_size_binary(array.type):
        sizes = {len(item) for item in array.drop_null().to_pylist()} or {16}
        if len(sizes) > 1:
            raise ValueError(f"binary items must have one size, not {min(sizes)} to {max(sizes)}")
        array = array.cast(pa.large_binary()).cast(pa.binary(sizes.pop()))
    rows = _rows(array, missing)
    if dtype is None and (rows[:, -1:] >= 128).any():
        raise ValueError("binary items do not say whether they are signed; give a dtype")
    return _integers(rows, dtype is None or dtype.signed)
