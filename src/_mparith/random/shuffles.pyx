"""Fisher and Yates's shuffle: each place in turn swaps with itself or a later one.

Partners are drawn a batch ahead of the swaps, so that their memory can be fetched early.
"""
cimport cython
from cpython.list cimport PyList_CheckExact, PyList_GET_SIZE
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.object cimport PyObject, PyObject_GetItem, PyObject_SetItem
from libc.string cimport memcpy

from itertools import repeat

from _mparith.ndarray cimport data_of, is_array
from _mparith.bits.word cimport limb
from _mparith.pauses cimport STEPS_BETWEEN_PAUSES, pace, pace_objects, pause
from _mparith.random.pieces cimport BATCH, Queue, draw_each, open_queue
from _mparith.random.populations cimport is_sequence
from _mparith.random.source cimport as_count


cdef extern from "Python.h":
    PyObject **PySequence_Fast_ITEMS(object items)
    void prefetch "__builtin_prefetch"(const void *address)

cdef enum:
    LOOK_AHEAD = 32

cdef struct Rows:
    # `count` runs of `size` bytes.
    char *first
    Py_ssize_t count, size, stride


cdef inline void swap_bytes(char *x, char *y, Py_ssize_t size) noexcept:
    # Needs size <= 8.
    cdef limb left, right
    memcpy(&left, x, size)
    memcpy(&right, y, size)
    memcpy(x, &right, size)
    memcpy(y, &left, size)


cdef inline void swap_sized(char *row, Py_ssize_t stride, const limb *distances, Py_ssize_t n,
                            Py_ssize_t size) noexcept:
    cdef Py_ssize_t i, offset
    cdef char *partner
    for i in range(n):
        if i + LOOK_AHEAD < n:
            prefetch(row + (LOOK_AHEAD + <Py_ssize_t>distances[i + LOOK_AHEAD]) * stride)
        partner = row + <Py_ssize_t>distances[i] * stride
        for offset in range(size >> 3):
            swap_bytes(row + 8 * offset, partner + 8 * offset, 8)
        swap_bytes(row + (size & ~7), partner + (size & ~7), size & 7)
        row += stride


cdef void swap_rows(Rows rows, Py_ssize_t start, const limb *distances, Py_ssize_t n) noexcept:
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


cdef int shuffle_rows(Source source, Rows rows, object owner) except -1:
    # If the owner is a list, the rows are its items, which may move whenever other code runs.
    cdef limb distances[BATCH]
    cdef Queue queue
    cdef Py_ssize_t steps = rows.count - 1, done = 0, unpaused = 0, count, i
    cdef Py_ssize_t words = (rows.size >> 3) + 1
    cdef Py_ssize_t batch = min(<Py_ssize_t>BATCH, STEPS_BETWEEN_PAUSES // words + 1)
    open_queue(&queue)
    while done < steps:
        count = min(steps - done, batch)
        for i in range(count):
            distances[i] = steps - done - i
        draw_each(source, &queue, distances, count, steps - done - count)
        with cython.critical_section(owner):
            if isinstance(owner, list):
                if PyList_GET_SIZE(owner) != rows.count:
                    raise RuntimeError("the list changed size during shuffle")
                rows.first = <char *>PySequence_Fast_ITEMS(owner)
            swap_rows(rows, done, distances, count)
        done, unpaused = done + count, unpaused + count * words
        if unpaused >= STEPS_BETWEEN_PAUSES:
            unpaused = 0
            pause()
    return 0


cdef int shuffle_list(Source source, list items) except -1:
    return shuffle_rows(source, Rows(NULL, len(items), sizeof(void *), sizeof(void *)), items)


cdef int shuffle_array(Source source, object array, object axis) except -1:
    import numpy as np
    if array.ndim == 0:
        raise TypeError("an array of no dimensions cannot be shuffled")
    view = array.swapaxes(0, PyNumber_Index(axis))
    if not view.flags.writeable:
        raise ValueError("the array is read-only")
    if getattr(array, "hardmask", False):
        raise ValueError("the array has a hard mask, so its masked places cannot be written")
    cdef Py_ssize_t count = len(view)
    if count < 2:
        return 0
    # Other subclasses may keep data of their own beside the elements, as masked arrays do.
    if type(view) in (np.ndarray, np.memmap) and (row := view[0, ...]).flags.forc:
        return shuffle_rows(source, Rows(data_of(view), count, row.nbytes, view.strides[0]), view)
    array[...] = array.take(permutation(source, count, 0), axis)
    return 0


cdef int shuffle_sequence(Source source, object items) except -1:
    if not is_sequence(items) or not hasattr(items, "__setitem__"):
        raise TypeError(f"shuffle needs a mutable sequence, not {type(items).__name__}")
    if hasattr(items, "__array__"):
        # Its items may be views, and writing those back would overwrite some with others.
        raise TypeError(f"cannot shuffle a {type(items).__name__}; index it with permutation(n)")
    cdef Py_ssize_t n = len(items), i, j
    if n:
        PyObject_SetItem(items, 0, PyObject_GetItem(items, 0))  # If read-only, draw nothing.
    cdef limb distance
    cdef Queue queue
    open_queue(&queue)
    for i in range(n - 1):
        distance = n - 1 - i
        draw_each(source, &queue, &distance, 1, n - 2 - i)
        j = i + distance
        here, there = PyObject_GetItem(items, i), PyObject_GetItem(items, j)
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
    import numpy as np
    if PyIndex_Check(items) and not is_array(items):
        result = np.empty(as_count(items, "the length", 64), np.int64)
        count_up(<limb *>data_of(result), len(result))
    else:
        result = np.array(items, order="C", subok=True)
        if result.dtype.kind == "f" and not is_array(items):
            # NumPy makes floats of ints that no one dtype holds.
            exact = np.array(items, object)
            if exact.size and all(map(isinstance, exact.flat, repeat((int, np.integer)))):
                result = exact
    shuffle_array(source, result, axis)
    return result


cdef int count_up(limb *z, Py_ssize_t n) except -1:
    cdef Py_ssize_t i
    for i in range(n):
        z[i] = i
        pace(i)
    return 0
