"""Arrays that draws are written to, of any dtype that holds integers.

Long values are given in two's complement. Whatever raises has closed the feed.
"""
cimport cython
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb
from _mparith.integer cimport Kind, View
from _mparith.random cimport Feed


cdef enum Form:
    NATIVE
    WIDE
    RESIDUES
    OBJECTS


@cython.final
cdef class Target:
    # Target(array) needs a dense array, or else a list, that nobody else can resize.
    cdef object array, dtype
    cdef object modulus  # an Integer, for residues
    cdef View divisor
    cdef Form form
    cdef char *data
    cdef Py_ssize_t size  # of an item, in bytes
    cdef bint is_signed
    cdef int bits  # of a native item's magnitude
    cdef Kind *kind  # of objects, or NULL for int

    # Each raises OverflowError for a value that does not fit. Residues are reduced.
    cdef int put_words(self, Feed *feed, Py_ssize_t index, const int64_t *values,
                       Py_ssize_t count) except -1 nogil
    # value[:n] is destroyed.
    cdef int put(self, Feed *feed, Py_ssize_t index, limb *value, Py_ssize_t n) except -1 nogil
    # base[:n] plus each of the unsigned values. base[n:2 * n] is room to work in.
    cdef int put_sums(self, Feed *feed, Py_ssize_t index, const limb *values, Py_ssize_t count,
                      limb *base, Py_ssize_t n) except -1 nogil
    cdef int put_object(self, Feed *feed, Py_ssize_t index, object value) except -1

    # What to open a feed with, for a job of this many steps.
    cdef Py_ssize_t job(self, Py_ssize_t steps) noexcept

# The dtype for `dtype`, which is int64 for None, after checking that it holds integers.
cdef object integer_dtype(object dtype)

# The least and the greatest value of such a dtype, or None if it takes every integer.
cdef tuple limits_of(object dtype)

# Whether it is one of those in mparith.arrays.
cdef bint is_ours(object dtype) except -1

# A dtype that holds so many bits and a sign, as a user would write it.
cdef str dtype_for(object bits)

# The numbers modulo B**n, side by side.
cdef bytearray packed(tuple numbers, Py_ssize_t n)

# Write the low `size` bytes of each value.
cdef void store(char *target, int size, const limb *values, Py_ssize_t n) noexcept nogil
