"""The record of a run of Euclid's algorithm: a matrix M with (a0, b0) = M (a, b).

Entries are never negative and the determinant is 1, so a = m11 * a0 - m01 * b0 and
b = m00 * b0 - m10 * a0. A caller keeps only the rows that it needs, counted from the last.
"""
from _mparith.bits.contract cimport require
from _mparith.bits.word cimport limb
from _mparith.kernels.table cimport WordMatrix


cdef struct Quotients:
    # Each is its length and then its limbs, and the next follows it. Only the last can still grow.
    limb *last
    int reduced  # the number that the last was taken from
    Py_ssize_t count

cdef struct Matrix:
    int first_row  # 0 to keep both rows, 1 for the last, 2 for none
    Py_ssize_t n  # every entry is padded to this length
    limb *entry[2][2]
    Quotients *quotients  # where each step is also noted, unless this is NULL, as it is at first

# Start from the identity, in scratch, with room for entries below B**limit.
cdef Status open_matrix(Context *context, Matrix *m, int rows, Py_ssize_t limit) noexcept nogil

# M = M W.
cdef void append_words(Matrix *m, const WordMatrix *w) noexcept nogil

# Record that q[:qn] times the other number was taken from a (`reduced` = 0) or from b (1).
cdef Status append_quotient(Context *context, Matrix *m, int reduced,
                            const limb *q, Py_ssize_t qn) noexcept nogil

# M = M N. Needs both rows of N.
cdef Status append_matrix(Context *context, Matrix *m, const Matrix *other) noexcept nogil


cdef inline bint is_identity(const Matrix *m) noexcept nogil:
    # Needs both rows.
    require(m.first_row == 0)
    return m.n == 1 and not m.entry[0][1][0] | m.entry[1][0][0]
