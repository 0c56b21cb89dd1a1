"""Draws that fill NumPy arrays. Importing this imports NumPy."""
from cpython.long cimport PyLong_Check
from cpython.number cimport PyNumber_Index
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

import numpy as np

from _mparith.ndarray cimport checked_out, data_of, is_dense
from _mparith.bits.word cimport LIMB_MAX, limb
from _mparith.integer.extents cimport require_items
from _mparith.integer.settings cimport require_bits
from _mparith.pauses cimport STEPS_BETWEEN_PAUSES, pace, pace_objects
from _mparith.random.bounded cimport unit_float
from _mparith.random.pieces cimport BATCH, Queue, draw_alike, draw_each, open_queue
from _mparith.random.ranges cimport below, exact_integer
from _mparith.random.source cimport Source, as_shape


ctypedef fused Narrow:
    uint8_t
    uint16_t
    uint32_t

cdef object ndarray = np.ndarray, empty = np.empty
cdef object INT64 = np.dtype(np.int64), OBJECT = np.dtype(object)

# The least and the greatest value of each dtype. Native byte order only.
cdef dict LIMITS = {
    np.dtype(code): (int(np.iinfo(code).min), int(np.iinfo(code).max))
    for code in np.typecodes["AllInteger"]
} | {np.dtype(bool): (0, 1), OBJECT: None}

cdef object exact_integers = np.frompyfunc(lambda x: exact_integer(x), 1, 1)


cdef object as_bound(object bound, str name):
    # An exact integer, or an array of our own of integers, with at least one dimension.
    if PyLong_Check(bound) or hasattr(bound, "__index__") and not isinstance(bound, ndarray):
        return exact_integer(bound)
    array = np.array(bound)
    if array.dtype.kind not in "biuO" and isinstance(bound, (list, tuple)):
        array = np.array(bound, OBJECT)  # NumPy makes floats of ints that no one dtype holds.
    if array.dtype.kind not in "biuO":
        raise TypeError(f"{name} must hold integers, not {array.dtype}")
    if array.ndim == 0:
        return exact_integer(array.item())
    return exact_integers(array) if array.dtype == OBJECT else array


cdef int check_range(object least, object greatest, bint is_empty, object dtype,
                     bint endpoint) except -1:
    # `least` and `greatest` are the extremes of what might be drawn.
    if is_empty:
        raise ValueError(f"empty range: low {'>' if endpoint else '>='} high")
    if dtype is OBJECT:
        return require_bits(max(abs(least), abs(greatest), greatest - least).bit_length())
    lowest, highest = LIMITS[dtype]
    if least < lowest or greatest > highest:
        wider = "dtype=numpy.uint64 or " if least >= 0 and greatest <= LIMB_MAX else ""
        raise ValueError(
            f"{'low' if least < lowest else 'high'} is out of bounds for {dtype}; "
            f"use {wider}dtype=object"
        )
    return 0


cdef inline void narrow(Narrow *target, const limb *values, Py_ssize_t n) noexcept:
    cdef Py_ssize_t i
    for i in range(n):
        target[i] = <Narrow>values[i]


cdef void store(char *target, int size, const limb *values, Py_ssize_t n) noexcept:
    if size == 1:
        narrow(<uint8_t *>target, values, n)
    elif size == 2:
        narrow(<uint16_t *>target, values, n)
    elif size == 4:
        narrow(<uint32_t *>target, values, n)
    else:
        memcpy(target, values, 8 * n)


cdef int fill_alike(Source source, object result, limb top, limb offset) except -1:
    cdef limb values[BATCH]
    cdef Queue queue
    cdef char *target = data_of(result)
    cdef int size = result.itemsize
    cdef Py_ssize_t n = result.size, done = 0, count
    open_queue(&queue)
    while done < n:
        if size == 8:
            count = min(n - done, <Py_ssize_t>STEPS_BETWEEN_PAUSES)
            draw_alike(source, &queue, <limb *>target + done, count, top, offset)
        else:
            count = min(n - done, <Py_ssize_t>BATCH)
            draw_alike(source, &queue, values, count, top, offset)
            store(target + done * size, size, values, count)
        done += count
        pace(done - 1)
    return 0


cdef object wrapped(object bound, tuple shape):
    # The bound modulo 2**64, as a new dense array of the given shape.
    words = empty(shape, np.uint64)
    if not isinstance(bound, ndarray):
        words.fill(PyNumber_Index(bound) & LIMB_MAX)
    else:
        np.copyto(words, bound & LIMB_MAX if bound.dtype == OBJECT else bound, casting="unsafe")
    return words


cdef int fill_each(Source source, object result, object low, object high, bint endpoint) except -1:
    lows, highs = wrapped(low, result.shape), wrapped(high, result.shape)
    cdef const limb *offsets = <limb *>data_of(lows)
    cdef limb *values = <limb *>data_of(highs)
    cdef char *target = data_of(result)
    cdef int size = result.itemsize
    cdef Py_ssize_t n = result.size, done = 0, count, i
    cdef Queue queue
    open_queue(&queue)
    while done < n:
        count = min(n - done, <Py_ssize_t>BATCH)
        for i in range(done, done + count):
            values[i] -= offsets[i] + (not endpoint)
        draw_each(source, &queue, values + done, count, n - done - count)
        for i in range(done, done + count):
            values[i] += offsets[i]
        store(target + done * size, size, values + done, count)
        done += count
        pace(done - 1)
    return 0


cdef object as_objects(object bound):
    if isinstance(bound, ndarray):
        return bound.astype(OBJECT)
    holder = empty((), OBJECT)
    holder[()] = bound
    return holder


cdef int fill_objects(Source source, object result, object low, object high,
                      bint endpoint) except -1:
    lows = np.broadcast_to(as_objects(low), result.shape).flat
    highs = np.broadcast_to(as_objects(high), result.shape).flat
    cells = np.asarray(result).reshape(-1)
    cdef Queue queue
    cdef limb value
    cdef Py_ssize_t i
    open_queue(&queue)
    for i in range(result.size):
        start, stop = next(lows), next(highs)
        top = stop - start if endpoint else stop - start - 1
        if top > LIMB_MAX:
            cells[i] = start + below(source, top + 1)
        else:
            value = PyNumber_Index(top)
            draw_each(source, &queue, &value, 1, 0)
            cells[i] = start + type(top)(value)
        pace_objects(i)
    return 0


cdef object resolve_dtype(object dtype, object out):
    resolved = dtype if out is None else out.dtype
    if resolved is None:
        return INT64
    if resolved not in LIMITS:
        raise TypeError(f"integers needs a native integer, bool or object dtype, not {resolved}")
    return OBJECT if resolved == OBJECT else resolved


cdef object make_result(object size, object dtype, object out, tuple bounds_shape):
    # A dense array to draw into, which is `out` if it can be.
    if out is None:
        result = empty(as_shape(bounds_shape if size is None else size, 8 * dtype.itemsize), dtype)
    else:
        if size is not None and np.broadcast_shapes(size) != out.shape:
            raise ValueError(f"size is {size}, but out has shape {out.shape}")
        result = out if is_dense(out) else empty(out.shape, dtype)
    if bounds_shape and np.broadcast_shapes(bounds_shape, result.shape) != result.shape:
        raise ValueError(f"bounds of shape {bounds_shape} do not broadcast to {result.shape}")
    return result


def integers(Source source not None, low: object, high: object, size: object, dtype: object,
             bint endpoint, out: object) -> object:
    resolved = None if dtype is None else np.dtype(dtype)
    target = None if out is None else checked_out(out, resolved)
    resolved = resolve_dtype(resolved, target)
    if high is None:
        low, high = 0, low
    low, high = as_bound(low, "low"), as_bound(high, "high")
    cdef bint varied = isinstance(low, ndarray) or isinstance(high, ndarray)
    if varied:
        lows, highs = [x if isinstance(x, ndarray) else np.array(int(x)) for x in (low, high)]
    result = make_result(size, resolved, target, np.broadcast(lows, highs).shape if varied else ())

    if result.size:  # As in NumPy, no values need no range.
        if varied:
            least, greatest = int(lows.min()), int(highs.max()) - (not endpoint)
            is_empty = (lows > highs if endpoint else lows >= highs).any()
        else:
            least, greatest = PyNumber_Index(low), PyNumber_Index(high) - (not endpoint)
            is_empty = least > greatest
        check_range(least, greatest, is_empty, resolved, endpoint)
        if resolved is OBJECT:
            if not varied:
                require_items(result.size, max(least.bit_length(), greatest.bit_length()))
            fill_objects(source, result, low, high, endpoint)
        elif varied:
            fill_each(source, result, low, high, endpoint)
        else:
            fill_alike(source, result, greatest - least, least & LIMB_MAX)

    if out is not None:
        if result is not target:
            np.copyto(target, result)
        return out
    if size is None and not varied:
        return result.item() if dtype is int or dtype is bool else result[()]
    return result


def floats(Source source not None, size: object) -> object:
    result = empty(as_shape(size, 64), np.float64)
    cdef double *target = <double *>data_of(result)
    cdef limb words[BATCH]
    cdef Py_ssize_t n = result.size, done = 0, count, i
    while done < n:
        count = min(n - done, <Py_ssize_t>BATCH)
        source.fill(words, count)
        for i in range(count):
            target[done + i] = unit_float(words[i])
        done += count
        pace(done - 1)
    return result
