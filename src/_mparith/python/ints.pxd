"""The digits of an int, in place, where the public API would copy them.

Checked on CPython 3.10 to 3.14.
"""
from libc.stdint cimport uint32_t


cdef extern from "ints.h":
    # An int's magnitude, in digits of 30 bits, lowest first.
    uint32_t *int_digits(object x)
    Py_ssize_t int_length(object x)
    bint int_negative(object x)

    # A new int: start it, write every digit, and then finish or discard it.
    # Needs length >= 2, and a top digit that is not 0.
    ctypedef struct IntDraft
    IntDraft *start_int(Py_ssize_t length, bint negative, uint32_t **digits) except NULL
    object finish_int(IntDraft *draft)
    void discard_int(IntDraft *draft)
