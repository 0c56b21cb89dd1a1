"""What can go wrong in a loop, and the exception for each."""
from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from _mparith.arrays.formats cimport NARROWEST, WIDEST, format_of
from _mparith.ntheory cimport not_a_unit


cdef enum Fault:
    NO_FAULT
    NO_ROOM
    TOO_LARGE
    TOO_LARGE_FOR_FLOAT
    BY_ZERO
    NOT_A_UNIT
    NOT_INVERTIBLE
    ZERO_MODULUS
    NEGATIVE_COUNT
    NEGATIVE_POWER
    NEGATIVE_ROOT
    NOT_A_NUMBER
    INFINITE

cdef dict ERRORS = {
    NO_ROOM: (MemoryError, "no memory for the working space of an array operation"),
    TOO_LARGE_FOR_FLOAT: (OverflowError, "an item is too large for a float"),
    BY_ZERO: (ZeroDivisionError, "division by zero"),
    NOT_INVERTIBLE: (ValueError, "an item is not invertible for the given modulus"),
    ZERO_MODULUS: (ValueError, "the modulus cannot be 0"),
    NEGATIVE_COUNT: (ValueError, "negative shift count"),
    NEGATIVE_POWER: (ValueError, "a negative power of an integer is no integer"),
    NEGATIVE_ROOT: (ValueError, "a negative number has no square root"),
    NOT_A_NUMBER: (ValueError, "cannot convert float NaN to integer"),
    INFINITE: (OverflowError, "cannot convert float infinity to integer"),
}

ctypedef int (*Reporter)(Fault, PyObject *, int64_t, bint) noexcept nogil


cdef object overflow(object dtype, int64_t bits, bint negative, str what):
    cdef const Format *format = format_of(<PyObject *>dtype)
    cdef bint is_signed = negative or (format.is_signed if format else dtype.kind == "i")
    cdef int64_t n = max((bits + is_signed + 63) // 64, <int64_t>NARROWEST)
    if format and is_signed and not format.is_signed:
        n = max(n, format.n + 1)  # so that what did fit still does
    n = 4 if n == 3 else 8 if 4 < n < 8 else n
    name = repr(dtype) if format and format.n >= NARROWEST else str(dtype)
    wider = spelling(n, is_signed) if n <= WIDEST else "dtype=object"
    return OverflowError(f"{'a negative' if negative else 'a'} {what} does not fit {name}; "
                         f"use {wider}")


cdef int raise_fault(Fault fault, PyObject *dtype, int64_t bits, bint negative) except -1 with gil:
    if fault == TOO_LARGE:
        raise overflow(<object>dtype, bits, negative, "value")
    if fault == NOT_A_UNIT:
        raise not_a_unit(layout_of(dtype).modulus.m)
    kind, message = ERRORS[fault]
    raise kind(message)


cdef int report(Fault fault, PyObject *dtype, int64_t bits, bint negative) noexcept nogil:
    # Return -1, with the exception left for NumPy to find.
    return (<Reporter><void *>raise_fault)(fault, dtype, bits, negative)


cdef int report_overflow(PyObject *dtype, int64_t bits, bint negative) noexcept nogil:
    return report(TOO_LARGE, dtype, bits, negative)
