"""Large arrays in parts that NumPy handles in milliseconds, as it answers no signal within a call.

This is interpreted, so Python runs signal handlers between the parts. Importing it imports NumPy.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

PART_BYTES = 1 << 23
PART_OBJECTS = 1 << 15


def part_size(*arrays: Any) -> int:
    """The most elements that a part of these arrays may have."""
    most = PART_BYTES // 8
    for array in arrays:
        dtype = array.dtype
        if dtype.hasobject:
            most = min(most, PART_OBJECTS)
        elif dtype.itemsize > 8:
            most = min(most, PART_BYTES // dtype.itemsize + 1)
    return most


def places(shape: tuple[int, ...], most: int) -> Iterator[tuple[slice, ...]]:
    """Indices that cover a shape with no zero in it, in C order, up to `most` elements each."""
    axis, inner = len(shape) - 1, 1
    while axis > 0 and inner * shape[axis] <= most:
        axis, inner = axis - 1, inner * shape[axis]
    step, rest = most // inner, (slice(None),) * (len(shape) - axis - 1)
    for outer in np.ndindex(shape[:axis]):
        front = [slice(i, i + 1) for i in outer]
        for start in range(0, shape[axis], step):
            yield (*front, slice(start, start + step), *rest)


def parts(*arrays: Any) -> Iterator[tuple[Any, ...]]:
    """Matching parts of arrays that broadcast, in C order. Small ones come as they are."""
    whole = np.broadcast(*arrays)
    if whole.size <= PART_OBJECTS or whole.size <= (most := part_size(*arrays)):
        yield arrays
        return
    shape = whole.shape
    spread = [x if x.shape == shape else np.broadcast_to(x, shape) for x in arrays]
    for place in places(shape, most):
        yield tuple(x[place] for x in spread)


def copy_into(target: Any, source: Any) -> Any:
    """Assign to all of `target`, which does not overlap `source`, and return it."""
    if target.size <= PART_OBJECTS:
        target[...] = source
    else:
        for there, here in parts(target, source):
            there[...] = here
    return target
