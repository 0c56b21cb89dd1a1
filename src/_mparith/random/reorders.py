"""Copying and reordering arrays of any layout, in parts. Importing this imports NumPy."""

from collections.abc import Callable
from itertools import repeat
from typing import Any

import numpy as np

from _mparith.arrays.parts import part_size, parts, places
from _mparith.random.conversions import as_array


def _holds_integers(objects: Any) -> bool:
    integers = repeat((int, np.integer))
    return all(all(map(isinstance, part.flat, integers)) for (part,) in parts(objects))


def _copied(array: Any) -> Any:
    """A copy in C order, of the same class."""
    if array.size <= (most := part_size(array)):
        return np.array(array, order="C", subok=True)
    result = np.empty_like(array, order="C")
    for place in places(array.shape, most):
        result[place] = array[place]
    return result


def exact_array(items: Any, check_size: Callable[..., object]) -> Any:
    """The items as an array. `check_size` may refuse a count of elements, and their bits."""
    dtype = getattr(getattr(items, "dtype", None), "numpy_dtype", None)
    if dtype is not None and dtype.kind in "iuV":
        # A column of pandas, which would give floats where some are missing.
        return np.asarray(items, object if items.isna().any() else dtype)
    array = as_array(items, None, check_size)
    if array.dtype.kind == "f" and array.size and not hasattr(items, "__array__"):
        # NumPy makes floats of ints that no one dtype holds.
        exact = as_array(items, object, check_size)
        if _holds_integers(exact):
            return exact
    return array


def own_array(items: Any, check_size: Callable[..., object]) -> Any:
    """The same, as a new array in C order."""
    array = exact_array(items, check_size)
    check_size(array.size, 8 * array.itemsize)
    is_new = type(items) in (list, tuple, range)
    return array if is_new and array.flags.c_contiguous else _copied(array)


def reorder(array: Any, order: Any, axis: int) -> None:
    """Put the slices along `axis` in this order. If this raises, all have moved or none has."""
    if array.size <= (most := part_size(array)):
        array[...] = array.take(order, axis)
        return
    moved, axis = np.empty_like(array, order="C"), axis % array.ndim
    left = list(places(array.shape, most))
    for place in left:
        lines, indices = array[(*place[:axis], slice(None), *place[axis + 1 :])], order[place[axis]]
        if lines.flags.c_contiguous and lines.flags.aligned:  # `take` would first copy any other.
            moved[place] = lines.take(indices, axis)
        else:
            moved[place] = lines[(*[slice(None)] * axis, indices)]
    try:
        while left:
            array[left[-1]] = moved[left[-1]]
            left.pop()
    except BaseException:
        # Some items are now in `moved` alone. One call, so that a second signal cannot stop it.
        array[...] = moved
        raise
