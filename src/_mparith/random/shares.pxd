"""Weights that have been read and checked."""


cdef enum:
    FAN = 8  # weights to a node of a tree, which is a cache line

cdef class Shares:
    cdef Py_ssize_t count, positives
    # The weights themselves, if floats hold them all, padded with zeros to a multiple of FAN.
    cdef double *floats
    cdef double greatest  # of `floats`
    cdef bint cumulative  # whether what was given, and `floats`, are running totals
    cdef list given  # kept only while `whole` stands in for Decimals that are far apart
    cdef tuple whole  # the last result of `exact` and the depth that it serves, or None

    # Integers in lowest terms that give the same draw as the weights do, if it reads no more than
    # `depth` words of one real number. Without `given`, they are in proportion to the weights.
    cdef list exact(self, object depth)
    cdef bint read_array(self, object array) except -1
    cdef bint read_items(self, object items) except -1
    cdef bint check_floats(self) except -1

# Iterating over a table of more dimensions gives its rows, or for pandas the labels of its columns.
cdef int require_one_dimension(object values, str name) except -1

# Room for n items of `size` bytes, which PyMem_Free gives back.
cdef void *room_for(Py_ssize_t n, Py_ssize_t size, bint cleared) except NULL
