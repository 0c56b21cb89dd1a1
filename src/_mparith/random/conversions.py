"""The arrays that NumPy makes of sequences, made in parts. Importing this imports NumPy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from _mparith.arrays.parts import PART_OBJECTS, copy_into, parts


def as_array(items: Any, dtype: Any, check_count: Callable[[int], object]) -> Any:
    """np.asanyarray(items, dtype). `check_count` may refuse a lower bound on its elements."""
    if type(items) not in (list, tuple, range) or not items:
        return np.asanyarray(items, dtype)
    count, inner = 1, items
    for _ in range(64):  # NumPy's most dimensions. A list may hold itself.
        if type(inner) not in (list, tuple, range) or not inner:
            break
        count *= (inner[-1] - inner[0]) // inner.step + 1 if type(inner) is range else len(inner)
        inner = inner[0]
    if isinstance(inner, np.ndarray):
        count *= inner.size
    if count <= PART_OBJECTS:
        return np.array(items, dtype)
    check_count(count)
    step = max(1, PART_OBJECTS * len(items) // count)
    starts = range(0, len(items), step)
    pieces = [np.array(items[start : start + step], dtype) for start in starts]
    dtypes = {piece.dtype for piece in pieces}
    kinds = {found.kind for found in dtypes}
    alike = len(dtypes) == 1 or kinds <= set("biufcO") or kinds in ({"U"}, {"S"})
    if not alike or len({piece.shape[1:] for piece in pieces}) > 1:
        return np.array(items, dtype)  # NumPy has its own rules for these, and its own errors.
    result = np.empty((sum(map(len, pieces)), *pieces[0].shape[1:]), np.result_type(*dtypes))
    for start in reversed(starts):
        piece = pieces.pop()
        if result.dtype.kind == "O" != piece.dtype.kind:
            piece = np.array(items[start : start + step], object)
        copy_into(result[start : start + step], piece)
    return result


def as_limbs(integers: Any, n: int) -> Any:
    """An array of integers modulo 2**(64 * n), with the limbs of each along one more axis."""
    shape, dtype = integers.shape, integers.dtype
    if dtype.kind == "O":
        data = b"".join((int(x) % (1 << 64 * n)).to_bytes(8 * n, "little") for x in integers.flat)
        return np.frombuffer(data, np.uint64).reshape(*shape, n)
    is_signed = dtype.signed if dtype.kind == "V" else dtype.kind == "i"
    if dtype.kind != "V":
        integers = integers.astype(np.int64 if is_signed else np.uint64)
    low = np.ascontiguousarray(integers).view(np.int64).reshape(*shape, -1)
    limbs = np.empty((*shape, n), np.int64)
    limbs[..., : low.shape[-1]] = low[..., :n]
    limbs[..., low.shape[-1] :] = low[..., -1:] >> 63 if is_signed else 0
    return limbs.view(np.uint64)


def refuse_masked(values: Any) -> None:
    if isinstance(values, np.ndarray) and hasattr(values, "mask") and values.mask.any():
        raise ValueError("some items are masked, and the results would lose the mask")


def as_parameters(values: Any, check_count: Callable[[int], object]) -> Any:
    """An array of float64 if that holds all of these numbers exactly, and else of objects."""
    refuse_masked(values)
    array = np.asarray(as_array(values, None, check_count))
    if array.dtype.kind in "mM":
        raise TypeError(f"a parameter must be a number, not {array.dtype}")
    if hasattr(values, "iloc") and array.ndim == 2 and values.dtypes.nunique() > 1:
        return values.to_numpy(object)  # pandas would make floats of a table's long integers.
    if array.dtype.kind in "biuf" and array.itemsize <= 8:
        # Floats are exact, unless NumPy has just made them of a list's long ints.
        are_floats = array.dtype.kind == "f" and hasattr(values, "__array__")
        if are_floats or not any(
            float(np.fmax.reduce(part, None, initial=0)) >= 2**53 for (part,) in parts(array)
        ):
            return array if array.dtype == float else copy_into(np.empty(array.shape), array)
    if not hasattr(values, "__array__"):
        return as_array(values, object, check_count)
    return copy_into(np.empty(array.shape, object), array)
