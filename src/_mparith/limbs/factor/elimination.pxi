"""Sets of columns that sum to zero over GF(2), for a small matrix: Gaussian elimination."""
from libc.stdint cimport uint32_t

from _mparith.bits.word cimport word_bits


cdef struct SparseColumns:
    Py_ssize_t height
    Py_ssize_t width
    Py_ssize_t *starts  # column j has ones in rows[starts[j]:starts[j + 1]]
    uint32_t *rows


cdef Status eliminate(Context *context, limb *sets, const SparseColumns *matrix) noexcept nogil:
    # Bit k of sets[j] = whether column j is in set k. Each column carries, in its low limbs, which
    # others have been added to it. The last rows are the sparsest, so they are cleared first.
    cdef Mark mark = context.scratch
    cdef Py_ssize_t history = (matrix.width + 63) // 64, size = history + (matrix.height + 63) // 64
    cdef limb *columns = take(context, size * matrix.width + 64 * (size - history))
    if not columns or polled_clear(context, columns, size * matrix.width + 64 * (size - history)):
        return FAILED
    cdef limb **pivots = <limb **>(columns + size * matrix.width)
    cdef limb **pivot
    cdef limb *column
    cdef Py_ssize_t i, j, top
    cdef int found = 0
    clear(sets, matrix.width)
    for j in range(matrix.width):
        column, top = columns + j * size, size - 1
        if charge(context, size * matrix.height):
            return FAILED
        column[j >> 6] = <limb>1 << (j & 63)
        for i in range(matrix.starts[j], matrix.starts[j + 1]):
            column[history + (matrix.rows[i] >> 6)] |= <limb>1 << (matrix.rows[i] & 63)
        while top >= history:
            if not column[top]:
                top -= 1
                continue
            pivot = pivots + 64 * (top - history) + word_bits(column[top]) - 1
            if not pivot[0]:
                pivot[0] = column
                break
            for i in range(top + 1):
                column[i] ^= pivot[0][i]
        if top < history and found < 64:
            for i in range(j + 1):
                sets[i] |= (column[i >> 6] >> (i & 63) & 1) << found
            found += 1
    release(context, mark)
    return OK
