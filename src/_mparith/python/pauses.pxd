"""Keeping a long loop that holds the GIL responsive.

A pause runs signal handlers and other threads, so hold no pointer into a list or the like across
one. It raises what a handler raises. Without a GIL, other threads run between
pauses too.
"""
from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memcpy

from _mparith.bits.contract cimport likely, unlikely


cdef enum:
    STEPS_BETWEEN_PAUSES = 1 << 16
    OBJECTS_BETWEEN_PAUSES = 1 << 10
    LIMBS_BETWEEN_PAUSES = 1 << 20

cdef int pause() except -1
cdef int copy_many_bytes(char *target, const char *source, Py_ssize_t count) except -1


cdef inline int pace(Py_ssize_t step) except -1:
    # For loops that count up or down by one, at a few nanoseconds a step.
    if unlikely((step + 1) & (STEPS_BETWEEN_PAUSES - 1) == 0):
        pause()
    return 0


cdef inline int pace_objects(Py_ssize_t step) except -1:
    # The same where a step works on Python objects, and so may take any time.
    if unlikely((step + 1) & (OBJECTS_BETWEEN_PAUSES - 1) == 0):
        return pause()
    return PyErr_CheckSignals()


cdef inline Py_ssize_t next_piece(Py_ssize_t left, Py_ssize_t most) except -1:
    # How many of the items left to take now. Pauses unless that is all of them.
    if likely(left <= most):
        return left
    pause()
    return most


cdef inline int copy_bytes(void *target, const void *source, Py_ssize_t count) except -1:
    if unlikely(count > 8 * LIMBS_BETWEEN_PAUSES):
        return copy_many_bytes(<char *>target, <const char *>source, count)
    memcpy(target, source, count)
    return 0
