"""Planes of doubles. `kernels/matrix_table.pxd` defines them, and says why their sums are exact."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport word_bits
from _mparith.kernels.matrix_table cimport DEPTH


cdef inline int ceiling_log(int64_t n) noexcept nogil:
    return word_bits(n - 1)


cdef inline int digit_bits_for(Py_ssize_t terms) noexcept nogil:
    # The widest digit such that this many products with reduced numbers, DEPTH at a time, add up
    # to at most 2**30 * (PRIME_CAP / 2 + 4). That is below 2**52.5.
    return 31 - ceiling_log(min(max(terms, 2), DEPTH))


cdef inline Py_ssize_t digits_in(int64_t bits, int digit_bits) noexcept nogil:
    # The digits must cover a sign as well.
    return bits // digit_bits + 1
