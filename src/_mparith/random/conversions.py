"""The arrays that NumPy makes of sequences, made in parts. Importing this imports NumPy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from _mparith.arrays.parts import PART_OBJECTS, copy_into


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
