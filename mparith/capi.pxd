"""Integers and draws for Cython. See docs/cython.md.

These are calls into the installed mparith, so an extension depends on no layout of ours.
"""
from libc.stdint cimport uint64_t


cdef extern from *:
    "typedef struct mparith_stream mparith_stream;"
    ctypedef struct Stream "mparith_stream"

# The magnitude of an Integer, as count[0] words, lowest first, of which the last is not zero.
# They are valid for as long as x is, and must not be written to.
cdef const uint64_t *read_limbs(object x, Py_ssize_t *count, bint *negative) except NULL

# A new Integer, from a copy of `count` words, lowest first. High zeros are allowed.
cdef object from_limbs(const uint64_t *limbs, Py_ssize_t count, bint negative)

# A context manager. Inside it, stream[0] draws from the Generator, for one thread at a time.
cdef object borrow_stream(object generator, Stream **stream)

# What Generator.uint64n(n) gives: a uniform word below n. Here n = 0 stands for 2**64.
cdef uint64_t uint64n(Stream *stream, uint64_t n) noexcept nogil
