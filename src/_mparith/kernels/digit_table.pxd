"""Arithmetic on one number at a time, with its 52-bit digits side by side in vectors of eight.

Only a set with IFMA has these kernels; elsewhere they are NULL. A number in digits is a count of
aligned vectors, lowest digit first, each digit below 2**52. Scratch is aligned too.
"""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


cdef enum:
    DIGIT_BITS = 52
    VECTOR_DIGITS = 8
    VECTOR_BITS = DIGIT_BITS * VECTOR_DIGITS
    # The most limbs in a factor, modulus or divisor. A column then sums under 2**10 digits.
    LONGEST_IN_DIGITS = 260
    RECIPROCAL_LIMBS = 7

cdef struct DigitModulus:
    Py_ssize_t vectors  # R = 2**(vectors * VECTOR_BITS) is above 4m
    const limb *m  # in digits
    const limb *inverse  # -1 / m mod R, in digits

cdef struct DigitKernels:
    # z = x[:n], in `vectors` vectors; and back. Both drop what does not fit, and need z
    # disjoint from x. The vectors must reach the top limb.
    void (*to_digits)(limb *z, Py_ssize_t vectors, const limb *x, Py_ssize_t n) noexcept nogil
    void (*from_digits)(limb *z, Py_ssize_t n, const limb *x, Py_ssize_t vectors) noexcept nogil
    # As the limb kernels, and on limbs.
    void (*mul)(limb *z, const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn) noexcept nogil
    void (*sqr)(limb *z, const limb *x, Py_ssize_t n) noexcept nogil
    # z = x * y / R modulo m, in digits, as a square if x is y. All three are below 2m, and z may be
    # either. Needs scratch for three such numbers.
    void (*mulmod)(limb *z, const limb *x, const limb *y, const DigitModulus *modulus,
                   limb *scratch) noexcept nogil
    # q[:qn] = u[:qn + dn] // d[:dn], or perhaps 1 less if it returns False. With `remainder`,
    # u[:dn + 1] becomes what that leaves. Needs qn >= 1, dn >= 2, d's top bit set, u[qn:] < d, and
    # `division_room`. v[:RECIPROCAL_LIMBS] is at most 2**reciprocal_bits(dn) * B**dn / d, and short
    # of that by a relative 2**-368 and 2 units at most.
    bint (*divide)(limb *q, Py_ssize_t qn, limb *u, const limb *d, Py_ssize_t dn, const limb *v,
                   bint remainder, limb *scratch) noexcept nogil


cdef inline Py_ssize_t vectors_for(int64_t bits) noexcept nogil:
    return <size_t>(bits + VECTOR_BITS - 1) // VECTOR_BITS


cdef inline int divisor_shift(Py_ssize_t dn) noexcept nogil:
    # In bytes, so that from 8 to 48 bits of the divisor's top digit are free.
    return <size_t>(64 * dn + 4) % DIGIT_BITS < 8


cdef inline Py_ssize_t divisor_digits(Py_ssize_t dn) noexcept nogil:
    return <size_t>(64 * dn + 8 + DIGIT_BITS - 1) // DIGIT_BITS


cdef inline int reciprocal_bits(Py_ssize_t dn) noexcept nogil:
    return DIGIT_BITS * (7 + divisor_digits(dn)) - 64 * dn - 8 * divisor_shift(dn)


cdef inline Py_ssize_t division_room(Py_ssize_t qn, Py_ssize_t dn) noexcept nogil:
    return 3 * (qn + dn) + 16 * VECTOR_DIGITS
