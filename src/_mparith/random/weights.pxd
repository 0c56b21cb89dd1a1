"""Draws in exact proportion to integers, fractions, decimals and floats."""
from _mparith.bits.word cimport limb


cdef struct Column:
    limb digit  # the first word of cut / total
    Py_ssize_t alias

cdef class Weights:
    cdef Py_ssize_t count
    cdef Column *columns
    cdef list whole, cuts  # the weights in lowest terms; each column's own share of `total`
    cdef object total

    cdef Py_ssize_t pick(self, Source source) except -1

# Iterating over a table of more dimensions gives its rows, or for pandas the labels of its columns.
cdef int require_one_dimension(object values, str name) except -1

cdef Weights from_cumulative(object running_totals)
cdef bint bernoulli(Source source, object p) except -1
