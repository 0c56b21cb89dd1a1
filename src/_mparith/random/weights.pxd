"""Draws in exact proportion to integers, fractions, decimals and floats."""
from _mparith.bits.word cimport limb


cdef class Weights:
    cdef Shares shares
    cdef Py_ssize_t count
    # A column's alias is in the bits of `mask`. As a whole it is within `slack` of chance * B.
    cdef limb *columns
    cdef limb mask, slack
    cdef tuple cuts  # once needed: exact weights, each column's own share of their total, and that
    cdef Tree tree  # once needed, for `choice`

    cdef Py_ssize_t pick(self, Source source) except -1

# Fill z[:n] with draws. The reader's user is sure to make `later` more.
cdef int pick_many(Weights table, Reader *reader, limb *z, Py_ssize_t n, Py_ssize_t later) except -1
