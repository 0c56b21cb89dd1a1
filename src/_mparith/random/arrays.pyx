"""Draws that fill NumPy arrays. Importing this imports NumPy."""
from cpython.long cimport PyLong_Check
from cpython.number cimport PyNumber_Index
from libc.stdint cimport int64_t

import numpy as np

from _mparith.random import require_elements
from _mparith.random.conversions import as_array, as_limbs
from _mparith.arrays.parts import PART_OBJECTS, copy_into, parts

from _mparith.bits.word cimport LIMB_MAX, add64, limb
from _mparith.integer cimport check_limit, kind_of, may_exceed_limit, require_bits, require_items
from _mparith.limbs cimport add_1, add_n, sub_1, sub_n, trimmed
from _mparith.python cimport STEPS_BETWEEN_PAUSES, pace_objects
from _mparith.python.ndarray cimport checked_out, data_of, is_dense
from _mparith.random cimport (
    BATCH, KEEP_GIL, Feed, Queue, Reader, Source, as_shape, below, close_feed, draw_alike,
    draw_each, exact_integer, open_feed, open_queue, open_reader, read_below_wide, take_words,
    unit_float,
)
from _mparith.random.targets cimport (
    Target, dtype_for, integer_dtype, is_ours, limits_of, packed, store,
)


cdef object ndarray = np.ndarray, empty = np.empty
cdef Py_ssize_t SMALL = PART_OBJECTS  # elements, which are always one part
cdef object OBJECT = np.dtype(object)
cdef object exact_integers = np.frompyfunc(lambda x: exact_integer(x), 1, 1)


def allow_any(count: int) -> None:
    pass


cdef object as_bound(object bound, str name, bint is_limited):
    # An exact integer, or a plain array with at least one dimension, not yet `settled`.
    if PyLong_Check(bound) or hasattr(bound, "__index__") and not isinstance(bound, ndarray):
        return exact_integer(bound)
    check = require_elements if is_limited else allow_any
    array = np.asarray(bound if isinstance(bound, ndarray) else as_array(bound, None, check))
    if array.dtype.kind not in "biuO" and isinstance(bound, (list, tuple)):
        # NumPy makes floats of ints that no one dtype holds.
        array = as_array(bound, OBJECT, check)
    if array.dtype.kind not in "biuO" and not (is_ours(array.dtype) and not array.dtype.modulus):
        raise TypeError(f"{name} must hold integers, not {array.dtype}")
    return array if array.ndim else exact_integer(array.item())


cdef object settled(object bound):
    # The bound as an array of our own, whose objects are exact integers.
    if not isinstance(bound, ndarray):
        return np.array(PyNumber_Index(bound))
    if bound.dtype != OBJECT:
        if bound.size <= SMALL:
            return bound.copy()
        return copy_into(empty(bound.shape, bound.dtype), bound)
    result = empty(bound.shape, OBJECT)
    for there, here in parts(result, bound):
        exact_integers(here, out=there)
    return result


cdef object pieces_of(tuple arrays, Py_ssize_t size):
    return (arrays,) if size <= SMALL else parts(*arrays)


cdef tuple extremes(object lows, object highs, Py_ssize_t size, bint endpoint):
    # The least and the greatest value that might be drawn, and whether any range is empty.
    least = greatest = None
    cdef bint is_empty = False
    for low, high in pieces_of((lows, highs), size):
        first, last = int(low.min()), int(high.max())
        least = first if least is None else min(least, first)
        greatest = last if greatest is None else max(greatest, last)
        is_empty |= <bint>(low > high if endpoint else low >= high).any()
    return least, greatest - (not endpoint), is_empty


cdef int require_objects(object lows, object highs, object count, object most_bits) except -1:
    # Each of `count` draws is as long as its own bounds, and none is longer than `most_bits`.
    if not may_exceed_limit(min(count * most_bits >> 6, 1 << 60) + 1):
        return 0
    cdef Py_ssize_t i
    pairs, bits = np.broadcast(as_objects(lows), as_objects(highs)), 0
    for i, (low, high) in enumerate(pairs):
        bits += min(most_bits, max(low.bit_length(), high.bit_length()))
        pace_objects(i)
    return check_limit(bits * (count // pairs.size))


cdef int check_range(object least, object greatest, bint is_empty, object dtype,
                     bint endpoint) except -1:
    # `least` and `greatest` are the extremes of what might be drawn.
    if is_empty:
        raise ValueError(f"empty range: low {'>' if endpoint else '>='} high")
    if (limits := limits_of(dtype)) is None:
        return require_bits(max(abs(least), abs(greatest), greatest - least).bit_length())
    lowest, highest = limits
    if least < lowest or greatest > highest:
        wider = dtype_for(max(~least, greatest).bit_length())
        wider = "numpy.uint64" if least >= 0 and greatest <= LIMB_MAX else wider
        raise ValueError(
            f"{'low' if least < lowest else 'high'} is out of bounds for {dtype}; "
            f"use {'' if wider == 'object' else f'dtype={wider} or '}dtype=object"
        )
    return 0


cdef int fill_alike(Source source, object result, limb top, limb offset) except -1:
    cdef limb values[BATCH]
    cdef Queue queue
    cdef char *target = data_of(result)
    cdef int size = result.itemsize
    cdef Py_ssize_t n = result.size, done = 0, count
    open_queue(&queue, source, n)
    while done < n:
        if size == 8:
            count = min(n - done, <Py_ssize_t>STEPS_BETWEEN_PAUSES)
            draw_alike(&queue, <limb *>target + done, count, top, offset)
        else:
            count = min(n - done, <Py_ssize_t>BATCH)
            draw_alike(&queue, values, count, top, offset)
            store(target + done * size, size, values, count)
        done += count
    return close_feed(&queue.feed)


cdef object wrapped(object bound, tuple shape):
    # The bound modulo 2**64, as a new dense array of the given shape.
    words = empty(shape, np.uint64)
    if not bound.ndim:
        words.fill(bound.item() & LIMB_MAX)
    elif is_ours(bound.dtype):
        words[...] = as_limbs(bound, 1)[..., 0]
    else:
        np.copyto(words, bound & LIMB_MAX if bound.dtype == OBJECT else bound, casting="unsafe")
    return words


cdef int fill_each(Source source, object result, object lows, object highs,
                   bint endpoint) except -1:
    cdef Py_ssize_t left = result.size
    cdef Queue queue
    open_queue(&queue, source, left)
    for part, low, high in pieces_of((result, lows, highs), left):
        left -= part.size
        fill_part(&queue, part, wrapped(low, part.shape), wrapped(high, part.shape), endpoint, left)
    return 0


cdef int fill_part(Queue *queue, object part, object lows, object highs, bint endpoint,
                   Py_ssize_t later) except -1:
    cdef const limb *offsets = <limb *>data_of(lows)
    cdef limb *values = <limb *>data_of(highs)
    cdef char *target = data_of(part)
    cdef int size = part.itemsize
    cdef Py_ssize_t n = part.size, done = 0, count, i
    while done < n:
        count = min(n - done, <Py_ssize_t>BATCH)
        for i in range(done, done + count):
            values[i] -= offsets[i] + (not endpoint)
        draw_each(queue, values + done, count, n - done - count + later)
        for i in range(done, done + count):
            values[i] += offsets[i]
        store(target + done * size, size, values + done, count)
        done += count
    return close_feed(&queue.feed)


cdef object as_objects(object bound):
    if isinstance(bound, ndarray):
        return bound if bound.dtype == OBJECT else copy_into(empty(bound.shape, OBJECT), bound)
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
    open_queue(&queue, source, KEEP_GIL)
    for i in range(result.size):
        start, stop = next(lows), next(highs)
        top = stop - start if endpoint else stop - start - 1
        if top > LIMB_MAX:
            cells[i] = start + below(source, top + 1)
        else:
            value = PyNumber_Index(top)
            draw_each(&queue, &value, 1, 0)
            cells[i] = start + type(top)(value)
        pace_objects(i)
    return 0


cdef int fill_long_alike(Source source, Target target, Py_ssize_t count, object least,
                         object greatest) except -1:
    # For a dtype whose items are not words.
    top = greatest - least
    cdef Py_ssize_t n = max(~least, greatest).bit_length() // 64 + 1
    cdef Py_ssize_t done = 0, batch, span_limbs
    cdef limb values[BATCH]
    cdef limb word_top = min(top, LIMB_MAX), offset = least & LIMB_MAX
    cdef bint is_batched = top <= LIMB_MAX
    _keep_limbs = packed((least, 0, top + 1), n + 1)
    cdef limb *base = <limb *><char *>_keep_limbs
    cdef limb *span = base + 2 * (n + 1)
    cdef Queue queue
    cdef Reader reader
    if is_batched:
        open_queue(&queue, source, target.job(8 * count))
        while done < count:
            batch = min(count - done, <Py_ssize_t>BATCH)
            if n == 1:
                draw_alike(&queue, values, batch, word_top, offset)
                target.put_words(&queue.feed, done, <const int64_t *>values, batch)
            else:
                draw_alike(&queue, values, batch, word_top, 0)
                target.put_sums(&queue.feed, done, values, batch, base, n)
            done += batch
        return close_feed(&queue.feed)
    span_limbs = trimmed(span, n + 1)
    open_reader(&reader, source, target.job(8 * n * count))
    for done in range(count):
        reader.later = (count - done - 1) * span_limbs
        put_below(&reader, target, done, base, span, span_limbs, base + n, n)
    return close_feed(&reader.feed)


cdef inline int put_below(Reader *reader, Target target, Py_ssize_t index, const limb *low,
                          const limb *span, Py_ssize_t span_limbs, limb *room,
                          Py_ssize_t n) except -1 nogil:
    # Needs room for span_limbs + 1 limbs, and for n.
    cdef limb carry = 0
    cdef Py_ssize_t i
    read_below_wide(reader, room, span, span_limbs)
    for i in range(n):
        room[i], carry = add64(low[i], room[i] if i < span_limbs else 0, carry)
    return target.put(&reader.feed, index, room, n)


cdef int fill_long_each(Source source, object result, object lows, object highs, bint endpoint,
                        Py_ssize_t n) except -1:
    # For one of our dtypes. The bounds and their differences fit n limbs.
    cdef Target target = Target(result)
    cdef Py_ssize_t done = 0, count, i
    cdef const limb *low
    cdef limb *span
    _keep_room = bytearray(8 * n + 8)
    cdef limb *room = <limb *><char *>_keep_room
    # A reader that is promised nothing holds no word between draws, so the two can take turns.
    cdef Queue queue
    cdef Reader reader
    open_queue(&queue, source, KEEP_GIL)
    open_reader(&reader, source, KEEP_GIL)
    for part, low_part, high_part in pieces_of((result, lows, highs), result.size):
        count, shape = part.size, (*part.shape, n)
        low_limbs = np.array(np.broadcast_to(as_limbs(low_part, n), shape), order="C")
        high_limbs = np.array(np.broadcast_to(as_limbs(high_part, n), shape), order="C")
        low, span = <limb *>data_of(low_limbs), <limb *>data_of(high_limbs)
        for i in range(count):
            sub_n(span, span, low, n)
            sub_1(span, span, n, not endpoint)
            if trimmed(span, n) > 1:
                add_1(span, span, n, 1)
                put_below(&reader, target, done + i, low, span, trimmed(span, n), room, n)
            else:
                draw_each(&queue, span, 1, 0)
                add_n(span, span, low, n)
                target.put(&queue.feed, done + i, span, n)
            low, span = low + n, span + n
        done += count
    return 0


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
    cdef Target items
    resolved = None if dtype is None else np.dtype(dtype)
    target = None if out is None else checked_out(out, resolved)
    resolved = integer_dtype(resolved if out is None else target.dtype)
    if high is None:
        low, high = 0, low
    low, high = as_bound(low, "low", out is None), as_bound(high, "high", out is None)
    cdef bint varied = isinstance(low, ndarray) or isinstance(high, ndarray)
    if not varied:
        shape = ()
    elif not isinstance(low, ndarray):
        shape = high.shape
    else:
        shape = np.broadcast(low, high).shape if isinstance(high, ndarray) else low.shape
    result = make_result(size, resolved, target, shape)
    if varied:
        lows, highs = settled(low), settled(high)

    if result.size:  # As in NumPy, no values need no range.
        if varied:
            least, greatest, is_empty = extremes(lows, highs, result.size, endpoint)
        else:
            least, greatest = PyNumber_Index(low), PyNumber_Index(high) - (not endpoint)
            is_empty = least > greatest
        check_range(least, greatest, is_empty, resolved, endpoint)
        if resolved is OBJECT or is_ours(resolved):
            bits = max(least.bit_length(), greatest.bit_length())
            if not varied:
                require_items(result.size, bits)
                items = Target(result)
                items.kind = kind_of(high - low)
                fill_long_alike(source, items, result.size, least, greatest)
            elif resolved is OBJECT:
                require_objects(lows, highs, result.size, bits)
                low, high = lows if lows.ndim else low, highs if highs.ndim else high
                fill_objects(source, result, low, high, endpoint)
            else:
                require_items(result.size, bits)
                fill_long_each(source, result, lows, highs, endpoint, (bits + 1) // 64 + 1)
        elif varied:
            fill_each(source, result, lows, highs, endpoint)
        else:
            fill_alike(source, result, greatest - least, least & LIMB_MAX)

    if out is not None:
        if result is not target:
            copy_into(target, result)
        return out
    if size is None and not varied:
        return result.item() if dtype is int or dtype is bool else result[()]
    return result


def floats(Source source not None, size: object) -> object:
    result = empty(as_shape(size, 64), np.float64)
    cdef double *target = <double *>data_of(result)
    cdef limb words[BATCH]
    cdef Py_ssize_t n = result.size, done = 0, count, i
    cdef Feed feed
    open_feed(&feed, source, n)
    while done < n:
        count = min(n - done, <Py_ssize_t>BATCH)
        take_words(&feed, words, count)
        for i in range(count):
            target[done + i] = unit_float(words[i])
        done += count
    close_feed(&feed)
    return result
