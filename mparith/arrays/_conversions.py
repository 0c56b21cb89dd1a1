"""Arrays from Python's numbers, from text and from bytes, and back."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from _mparith.arrays.parts import copy_into, parts
from _mparith.arrays.wide import pack as untyped_pack

from ._dtypes import DType, checked, is_ours, wide

Array = NDArray[Any]
pack: Callable[[list[Any], DType, tuple[int, ...]], Array] = untyped_pack


def asarray(values: object, dtype: np.dtype[Any] | None = None) -> Array:
    """Return an array of integers, whole Decimals, or decimal or 0x text. Floats are refused.

    With no dtype, an array of ours keeps its own. Anything else gets the narrowest signed one,
    unless the unsigned one of the width below holds all.

    >>> asarray([" +12 ", "0xFF", 2**255]).dtype
    uint256
    """
    if dtype is not None:
        checked(dtype)
    if np.ma.is_masked(values) or (hasattr(values, "isna") and np.asarray(values.isna()).any()):
        raise ValueError("some items are masked or missing, which an array cannot hold")
    if is_ours(plain := getattr(getattr(values, "dtype", None), "numpy_dtype", None)):
        values = np.asarray(values, plain)  # A column, which would give objects.
    if isinstance(values, Iterator | range):
        values = list(values)
    if isinstance(values, list | tuple) and not (values and _is_nested(values[0])):
        return pack(list(values), dtype, (len(values),))
    array = np.asarray(values, None if hasattr(values, "dtype") else object)
    if is_ours(array.dtype):
        return array if dtype is None else array.astype(dtype, copy=False)
    if array.dtype.kind in "biu":
        return array.astype(wide(128) if dtype is None else dtype)
    if array.dtype.kind not in "OSUT" and array.size:
        raise TypeError(f"items must be integers or text, not {array.dtype}")
    items = []
    for (part,) in parts(array):
        items += part.ravel().tolist()
    return pack(items, dtype, array.shape)


def _is_nested(item: object) -> bool:
    return isinstance(item, list | tuple | range | np.ndarray)


def words_of(array: Array) -> Array:
    """A view with one more axis, along which lie the words of each item."""
    return array[..., None].view(np.uint64)


def require_reduced(array: Array) -> None:
    dtype: DType = array.dtype
    if dtype.modulus is None or not array.size:
        return
    for (part,) in parts(array):
        words = words_of(part)
        values = words if dtype.bits == 64 else words.view(wide(dtype.bits, signed=False))
        if int(values.max()) >= dtype.modulus:
            raise OverflowError("a stored value is not below the modulus")


def _in_order(words: Array, byteorder: str) -> Array:
    if byteorder not in ("little", "big"):
        raise ValueError(f"byteorder must be 'little' or 'big', not {byteorder!r}")
    return words if byteorder == "little" else words.view(">u8")[..., ::-1]


def from_bytes(data: Any, dtype: np.dtype[Any], byteorder: Literal["little", "big"]) -> Array:
    """Return a new vector of the items that lie side by side in some bytes.

    >>> from_bytes(bytes(15) + b"\\x10" + b"\\xff" * 16, int128, "big")
    array([16, -1], dtype=int128)
    """
    size, raw = checked(dtype).itemsize, np.frombuffer(data, np.uint8)
    if raw.size % size:
        raise ValueError(f"{raw.size} bytes are not a whole number of items of {size} bytes")
    array = np.empty(raw.size // size, dtype)
    copy_into(words_of(array), _in_order(raw.view(np.uint64).reshape(-1, size // 8), byteorder))
    require_reduced(array)
    return array


def to_bytes(a: Array, byteorder: Literal["little", "big"]) -> bytes:
    """Return the items of an array side by side, in C order. Each takes `a.itemsize` bytes.

    >>> to_bytes(asarray([258]), "little").hex()
    '02010000000000000000000000000000'
    """
    source = words_of(asarray(a))
    target = np.empty(source.shape, np.uint64)
    copy_into(_in_order(target, byteorder), source)
    return target.tobytes()
