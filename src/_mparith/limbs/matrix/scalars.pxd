"""Matrices of least residues modulo any m. An entry has the fewest limbs that hold m - 1."""
from _mparith.limbs cimport Divisor


cdef struct Scalars:
    # It borrows m, and lives in scratch.
    const limb *m
    Py_ssize_t n  # the length of m
    Py_ssize_t width  # of an entry
    int64_t bits  # in m - 1
    Divisor divisor  # if n > 1
    # If n is 1: m << shift has its top bit set, and this reciprocal.
    int shift
    limb reciprocal
    # Whether the entries of an echelon are reduced doubles instead. Needs a prime below PRIME_CAP.
    bint in_doubles
    Modulo modulo

# Needs m trimmed and not zero.
cdef Status open_scalars(Context *context, Scalars *scalars, const limb *m,
                         Py_ssize_t n) noexcept nogil

# z = x modulo m, or z - x if asked. z may be x.
cdef Status reduce_grid(Context *context, const Scalars *scalars, const Grid *z, const Grid *x,
                        bint subtract) noexcept nogil

# c = a * b modulo m, or c - a * b if asked. Needs c apart from both.
cdef Status multiply_residues(Context *context, const Scalars *scalars, const Grid *c,
                              const Grid *a, const Grid *b, bint subtract) noexcept nogil
