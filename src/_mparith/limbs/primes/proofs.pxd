"""Tests that prove a number of special form prime or composite."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb, trailing_zeros
from _mparith.kernels cimport linear_kernels


# Whether 2**p - 1 = x[:n] is prime. Needs n >= 2.
cdef Status lucas_lehmer(Context *context, bint *prime, const limb *x, Py_ssize_t n) noexcept nogil

# Whether x[:n] is prime. Needs `is_proth`, and n >= 2.
cdef Status proth_test(Context *context, bint *prime, const limb *x, Py_ssize_t n) noexcept nogil


cdef inline bint is_mersenne(const limb *x, Py_ssize_t n) noexcept nogil:
    return (not ~x[0] and not x[n - 1] & (x[n - 1] + 1)
            and linear_kernels.low_run(x, n - 1, x[0]) == n - 1)


cdef inline bint is_proth(const limb *x, Py_ssize_t n) noexcept nogil:
    # Whether x is k * 2**s + 1, with k < 2**s. Needs x odd, and n >= 2.
    cdef int64_t s = trailing_zeros(x[0] - 1) if x[0] > 1 else 64 + low_zero_bits(x + 1, n - 1)
    return bit_length(x, n) <= 2 * s
