"""Montgomery products for a batch of numbers, one in each lane, under one odd modulus m.

A batch is `digits` aligned vectors, lowest digit first, and R is 2**(digits * digit_bits).
"""
from _mparith.bits.word cimport limb


cdef enum:
    DIGITS_PER_STRIP = 4

cdef struct BatchModulus:
    Py_ssize_t digits  # a multiple of DIGITS_PER_STRIP, with R > 4m
    int digit_bits
    limb inverse  # -1 / m mod B
    const limb *m  # as a batch

cdef struct BatchKernels:
    int lanes
    # The widest digit of which this many can be multiplied without overflow; or 0.
    int (*digit_bits)(Py_ssize_t digits) noexcept nogil
    # z = x * y / R modulo m, as a square if x is y. All three are below 2m, and z may be either.
    # Needs four batches of scratch.
    void (*multiply)(limb *z, const limb *x, const limb *y, const BatchModulus *modulus,
                     limb *scratch) noexcept nogil
