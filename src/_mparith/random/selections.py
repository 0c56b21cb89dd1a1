"""`choice` with NumPy's arguments, and `permuted`. Importing this imports NumPy."""

import operator
from math import prod
from typing import Any

import numpy as np
from numpy.exceptions import AxisError

from _mparith.arrays.parts import PART_OBJECTS, copy_into
from _mparith.random import (
    _EmptyPopulationError,
    fill_distinct,
    fill_weighted,
    require_elements,
    shape_of,
    shuffle_lines,
    take_rows,
)
from _mparith.random.reorders import exact_array, own_array

INT64_STOP = 2**63
FEW_INDICES = 500


def _axis_of(axis: Any, ndim: int) -> int:
    index = operator.index(axis)
    if not -ndim <= index < ndim:
        raise AxisError(index, ndim)
    return index % ndim


def taken(array: Any, indices: Any, axis: int) -> Any:
    """array.take(indices, axis) for a vector of indices, in parts."""
    before = (slice(None),) * axis
    step = 1 + PART_OBJECTS * array.shape[axis] // (array.size + 1)
    if len(indices) <= min(step, FEW_INDICES):
        return array[(*before, indices)]
    shape = (*array.shape[:axis], len(indices), *array.shape[axis + 1 :])
    result = np.empty_like(array, shape=shape, order="C")
    is_plain = type(array) is np.ndarray and not array.dtype.hasobject
    if is_plain and not axis and array[:1].flags.c_contiguous:
        take_rows(result, array, indices)
        return result
    for start in range(0, len(indices), step):
        part = slice(start, start + step)
        result[(*before, part)] = array[(*before, indices[part])]
    return result


def _members(members: range, indices: Any) -> Any:
    """Turn indices into members: int64 if all fit, and else objects."""
    first, step = members.start, members.step
    fits = not members or max(first, ~first, members[-1], ~members[-1]) < INT64_STOP
    if not fits or indices.dtype == object:
        return np.fromiter(
            (members[i] for i in indices), np.int64 if fits else object, len(indices)
        )
    for start in range(0, len(indices) if first or step != 1 else 0, PART_OBJECTS):
        words = indices[start : start + PART_OBJECTS].view(np.uint64)
        words *= np.uint64(step % 2**64)
        words += np.uint64(first % 2**64)
    return indices


def _indices(generator: Any, source: Any, n: int, count: int, replace: Any, p: Any) -> Any:
    if count and not n:
        raise _EmptyPopulationError("cannot choose from an empty sequence")
    if count > n and not replace:
        raise ValueError("the sample is larger than the population")
    if p is None and replace:
        return generator.integers(n, size=count, dtype=None if n <= INT64_STOP else object)
    if p is None and n > INT64_STOP:
        return np.fromiter(generator.sample(range(n), count), object, count)
    indices = np.empty(count, np.int64)
    if p is None:
        fill_distinct(source, indices, n)
    else:
        fill_weighted(source, indices, n, p, replace)
    return indices


def choice(
    generator: Any, source: Any, seq: Any, n: int, size: Any, replace: Any, p: Any, axis: Any
) -> Any:
    """`seq` is a sequence of n items."""
    axis = operator.index(axis)
    if type(seq) is not range and (size is not None or axis):
        seq = exact_array(list(seq) if isinstance(seq, str | bytes) else seq, require_elements)
        n = seq.shape[_axis_of(axis, seq.ndim)]
    axis = _axis_of(axis, getattr(seq, "ndim", 1))
    if size is None:
        if p is None and n:
            index = generator.below(n)
        else:
            index = _indices(generator, source, n, 1, True, p).item()
        return seq[(*[slice(None)] * axis, index)] if axis else getattr(seq, "iloc", seq)[index]
    if type(seq) is range:
        shape = shape_of(size, max(64, seq.start.bit_length(), seq.stop.bit_length()))
        return _members(seq, _indices(generator, source, n, prod(shape), replace, p)).reshape(shape)
    shape = shape_of(size, max(64, 8 * seq.nbytes // max(n, 1)))
    chosen = taken(seq, _indices(generator, source, n, prod(shape), replace, p), axis)
    return chosen.reshape((*seq.shape[:axis], *shape, *seq.shape[axis + 1 :]))


def permuted(source: Any, x: Any, axis: Any, out: Any) -> Any:
    if out is not None:
        if not isinstance(out, np.ndarray):
            raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
        if not out.flags.writeable:
            raise ValueError("out is read-only")
    in_place = out is x and type(x) is np.ndarray and x.flags.c_contiguous
    result = x if in_place else own_array(x, require_elements)
    if out is not None and out.shape != result.shape:
        raise ValueError(f"out has shape {out.shape}, but x has {result.shape}")
    if out is not None and not np.can_cast(result.dtype, out.dtype, "safe"):
        raise TypeError(f"out has dtype {out.dtype}, which cannot hold {result.dtype}")
    if axis is None:
        count, inner = result.size, 1
    else:
        axis = _axis_of(axis, result.ndim)
        count, inner = result.shape[axis], prod(result.shape[axis + 1 :])
    if type(result) is np.ndarray:
        shuffle_lines(source, result, count, inner)
    else:  # It may keep data of its own beside the elements, as a masked array does.
        order = np.arange(result.size)
        shuffle_lines(source, order, count, inner)
        result = result.take(order.reshape(result.shape))
    return result if out is None or in_place else copy_into(out, result)
