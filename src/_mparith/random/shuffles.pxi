"""Fisher and Yates's shuffle: each place in turn swaps with itself or a later one.

Partners are drawn a batch ahead of the swaps, so that their memory can be fetched early.
"""
cimport cython
from cpython.list cimport PyList_CheckExact, PyList_GET_SIZE
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.sequence cimport PySequence_Fast_ITEMS
from cpython.object cimport PyObject_GetItem, PyObject_SetItem
from libc.string cimport memcpy

from collections import deque

from _mparith.bits.contract cimport prefetch
from _mparith.bits.word cimport LIMB_MAX, limb
from _mparith.integer cimport require_items
from _mparith.python cimport pace_objects
from _mparith.python.ndarray cimport data_of, is_array, vector_data


cdef enum:
    LOOK_AHEAD = 32
    SHORT_COPY = 1 << 18  # bytes
    LONG_ROW = 1 << 19  # bytes, which are swapped between polls

cdef struct Rows:
    # `count` runs of `size` bytes.
    char *first
    Py_ssize_t count, size, stride

cdef object reorders = None


cdef object array_helpers():
    global reorders
    if reorders is None:
        from _mparith.random import reorders
    return reorders


cdef inline void swap_bytes(char *x, char *y, Py_ssize_t size) noexcept nogil:
    # Needs size <= 8.
    cdef limb left, right
    memcpy(&left, x, size)
    memcpy(&right, y, size)
    memcpy(x, &right, size)
    memcpy(y, &left, size)


cdef inline void swap_runs(char *x, char *y, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t offset
    for offset in range(size >> 3):
        swap_bytes(x + 8 * offset, y + 8 * offset, 8)
    swap_bytes(x + (size & ~7), y + (size & ~7), size & 7)


cdef inline void swap_sized(char *row, Py_ssize_t stride, const limb *distances, Py_ssize_t n,
                            Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        if i + LOOK_AHEAD < n:
            prefetch(row + (LOOK_AHEAD + <Py_ssize_t>distances[i + LOOK_AHEAD]) * stride)
        swap_runs(row, row + <Py_ssize_t>distances[i] * stride, size)
        row += stride


cdef void swap_rows(Rows rows, Py_ssize_t start, const limb *distances,
                    Py_ssize_t n) noexcept nogil:
    cdef char *row = rows.first + start * rows.stride
    if rows.size == 8:
        swap_sized(row, rows.stride, distances, n, 8)
    elif rows.size == 4:
        swap_sized(row, rows.stride, distances, n, 4)
    elif rows.size == 2:
        swap_sized(row, rows.stride, distances, n, 2)
    elif rows.size == 1:
        swap_sized(row, rows.stride, distances, n, 1)
    else:
        swap_sized(row, rows.stride, distances, n, rows.size)


cdef inline int draw_distances(Queue *queue, limb *distances, Py_ssize_t n,
                               Py_ssize_t left, Py_ssize_t later=0) except -1 nogil:
    # For the next n steps of the `left` that remain. Other shuffles will make `later` steps.
    cdef Py_ssize_t i
    for i in range(n):
        distances[i] = left - i
    return draw_each(queue, distances, n, left - n + later)


cdef int swap_long_rows(Feed *feed, char *x, Py_ssize_t gap, Py_ssize_t size) except -1 nogil:
    # If a pause raises, undo the swap or finish it, whichever is less work.
    cdef char *y = x + gap
    cdef Py_ssize_t done = 0, count
    while done < size:
        count = min(size - done, <Py_ssize_t>LONG_ROW)
        try:
            charge(feed, count >> 3)
            swap_runs(x + done, y + done, count)
            done, count = done + count, 0
        finally:
            if count and done < size - done:
                swap_runs(x, y, done)
            elif count:
                swap_runs(x + done, y + done, size - done)
    return 0


cdef int shuffle_rows(Queue *queue, Rows rows, Py_ssize_t later) except -1 nogil:
    cdef limb distances[BATCH]
    cdef Py_ssize_t steps = rows.count - 1, done = 0, count, words = (rows.size >> 3) + 1
    cdef Py_ssize_t batch = BATCH
    cdef char *row
    if rows.size >= LONG_ROW // BATCH:
        batch = LONG_ROW // (rows.size + 1) + 1
    while done < steps:
        count = min(steps - done, batch)
        draw_distances(queue, distances, count, steps - done, later)
        if rows.size < LONG_ROW:
            charge(&queue.feed, count * words)
            swap_rows(rows, done, distances, count)
        elif distances[0]:
            row = rows.first + done * rows.stride
            swap_long_rows(&queue.feed, row, <Py_ssize_t>distances[0] * rows.stride, rows.size)
        done += count
    return 0


def shuffle_lines(Source source not None, array: object, Py_ssize_t count,
                  Py_ssize_t inner) -> None:
    """Shuffle each line along an axis of a dense array, with `inner` elements at each place."""
    cdef Py_ssize_t size = array.itemsize, total = array.size, outer, line
    if count < 2 or not total:
        return
    cdef Py_ssize_t later = total - total // count
    cdef char *first = vector_data(array)
    cdef Queue queue
    open_queue(&queue, source, KEEP_GIL if array.dtype.hasobject else total)
    for outer in range(total // (count * inner)):
        for line in range(inner):
            later -= count - 1
            shuffle_rows(&queue, Rows(first + line * size, count, size, inner * size), later)
        first += count * inner * size
    close_feed(&queue.feed)


cdef int shuffle_list(Source source, list items) except -1:
    # The items may move whenever other code runs, which is whenever words are taken.
    cdef limb distances[BATCH]
    cdef Queue queue
    cdef Py_ssize_t n = len(items), done = 0, count
    open_queue(&queue, source, KEEP_GIL)
    while done < n - 1:
        count = min(n - 1 - done, <Py_ssize_t>BATCH)
        draw_distances(&queue, distances, count, n - 1 - done)
        with cython.critical_section(items):
            if PyList_GET_SIZE(items) != n:
                raise RuntimeError("the list changed size during shuffle")
            swap_sized(<char *>(PySequence_Fast_ITEMS(items) + done), 8, distances, count, 8)
        done += count
    return 0


cdef int shuffle_array(Source source, object array, object axis) except -1:
    import numpy as np
    if array.ndim == 0:
        raise TypeError("an array of no dimensions cannot be shuffled")
    axis = PyNumber_Index(axis)
    view = array.swapaxes(0, axis)
    flags = view.flags
    if not flags.writeable:
        raise ValueError("the array is read-only")
    # Other subclasses may keep data of their own beside the elements, as masked arrays do.
    cdef bint is_plain = type(view) is np.ndarray or type(view) is np.memmap
    if not is_plain and getattr(array, "hardmask", False):
        raise ValueError("the array has a hard mask, so its masked places cannot be written")
    cdef Py_ssize_t count = len(view), stride = view.strides[0]
    if count < 2:
        return 0
    if not flags.forc and stride and np.shares_memory(view[:1], view[1:]):
        raise ValueError("the array's slices overlap, so moving one would overwrite another")
    if not (is_plain and (row := view[0, ...]).flags.forc):
        array_helpers().reorder(array, counted(source, count, 0, 1), axis)
        return 0
    cdef Rows rows = Rows(data_of(view), count, row.nbytes, stride)
    cdef Py_ssize_t steps = count * ((rows.size >> 3) + 1)
    if steps >= LONG_JOB and view.dtype.hasobject:
        steps = KEEP_GIL
    cdef Queue queue
    open_queue(&queue, source, steps)
    shuffle_rows(&queue, rows, 0)
    return close_feed(&queue.feed)


cdef int shuffle_sequence(Source source, object items) except -1:
    if not is_sequence(items) or not hasattr(items, "__setitem__"):
        raise TypeError(f"shuffle needs a mutable sequence, not {type(items).__name__}")
    if hasattr(items, "__array__"):
        # Its items may be views, and its indices may be labels.
        raise TypeError(f"cannot shuffle a {type(items).__name__}; index it with permutation(n)")
    cdef Py_ssize_t n = len(items), i, j
    detached = None
    if n:
        first = PyObject_GetItem(items, 0)
        PyObject_SetItem(items, 0, first)  # If read-only, draw nothing.
        if n > 1 and type(items) is not deque and not isinstance(first, (int, float, str, bytes)):
            from _mparith.random import views
            detached = views.detached if views.writes_through(items) else None
    cdef limb distance
    cdef Queue queue
    open_queue(&queue, source, KEEP_GIL)
    for i in range(n - 1):
        draw_distances(&queue, &distance, 1, n - 1 - i)
        j = i + distance
        here, there = PyObject_GetItem(items, i), PyObject_GetItem(items, j)
        if detached is not None:
            here, there = detached(here), detached(there)
        try:
            PyObject_SetItem(items, i, there)
            PyObject_SetItem(items, j, here)
        except BaseException:  # Ctrl-C, inside a __setitem__ that is written in Python
            PyObject_SetItem(items, i, here)
            PyObject_SetItem(items, j, there)
            raise
        pace_objects(i)
    return 0


cdef int shuffle(Source source, object items, object axis) except -1:
    if is_array(items):
        return shuffle_array(source, items, axis)
    if PyNumber_Index(axis) != 0:
        raise ValueError("only a NumPy array has an axis other than 0")
    if PyList_CheckExact(items):
        return shuffle_list(source, items)
    return shuffle_sequence(source, items)


cdef object permutation(Source source, object items, object axis):
    if PyIndex_Check(items) and not is_array(items):
        return counted(source, as_count(items, "the length", 64), 0, 1, axis)
    import numpy as np
    cdef Py_ssize_t count
    if type(items) is range and items:
        count = count_of(items, size_of(items), "the length")
        if items.start.bit_length() < 64 and items[count - 1].bit_length() < 64:
            return counted(source, count, items.start & LIMB_MAX, items.step & LIMB_MAX, axis)
    result = np.array(items, order="C", subok=True) if is_short(items) else None
    if result is None or type(items) is list and result.dtype.kind == "f":
        result = array_helpers().own_array(items, require_elements)
    else:
        require_items(result.size, 8 * result.itemsize)
    shuffle_array(source, result, axis)
    return result


cdef bint is_short(object items) except -1:
    # The common cases that NumPy converts at once. A list that starts so cannot be nested.
    if type(items) is list and 0 < len(items) <= SHORT_COPY // 8:
        return isinstance(PyObject_GetItem(items, 0), (int, str))
    return is_array(items) and items.nbytes <= SHORT_COPY


def require_elements(count: int, bits_each: int = 8) -> None:
    require_items(count, bits_each)


cdef object counted(Source source, Py_ssize_t n, limb start, limb step, object axis=0):
    # A shuffled int64 array of n values in arithmetic progression, modulo B.
    import numpy as np
    result = np.empty(n, np.int64)
    cdef limb *z = <limb *>data_of(result)
    cdef Py_ssize_t done = 0, count, i
    cdef Feed feed
    open_feed(&feed, source, n)
    while done < n:
        count = min(n - done, <Py_ssize_t>LONG_JOB)
        charge(&feed, count)
        for i in range(done, done + count):
            z[i], start = start, start + step
        done += count
    close_feed(&feed)
    shuffle_array(source, result, axis)
    return result
