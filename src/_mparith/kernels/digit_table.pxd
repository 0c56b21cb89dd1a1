"""Arithmetic on one number at a time, with its 52-bit digits side by side in the lanes.

The table is all zeros in a set that has only two lanes. A number in digits is a count of aligned
vectors, lowest digit first, in a form that only these kernels read. Scratch is aligned too.
A number in limbs needs two or more.
"""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


cdef enum:
    DIGIT_BITS = 52
    # The most limbs in a factor, modulus or divisor. A column then sums under 2**10 digits.
    LONGEST_IN_DIGITS = 260
    RECIPROCAL_LIMBS = 7

cdef struct DigitModulus:
    Py_ssize_t vectors  # R, which is 2**52 to the number of digits, is above 4m
    const limb *m  # in digits
    const limb *inverse  # -1 / m mod R, in digits

cdef struct DigitKernels:
    int lanes
    # z = x[:n], in `vectors` vectors, without what does not fit. Needs z disjoint from x.
    void (*to_digits)(limb *z, Py_ssize_t vectors, const limb *x, Py_ssize_t n) noexcept nogil
    # And back, returning bit 64n, which must be the highest. The vectors must reach the top limb.
    bint (*from_digits)(limb *z, Py_ssize_t n, const limb *x, Py_ssize_t vectors) noexcept nogil
    # As the limb kernels, and on limbs.
    void (*mul)(limb *z, const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn) noexcept nogil
    void (*sqr)(limb *z, const limb *x, Py_ssize_t n) noexcept nogil
    # z = x**(2**squarings) * y in Montgomery's form, in digits. All three are below 2m. z may be
    # x, and y may be NULL if there is a squaring. Needs scratch for three such numbers.
    void (*mulmod)(limb *z, const limb *x, int squarings, const limb *y,
                   const DigitModulus *modulus, limb *scratch) noexcept nogil
    # q[:qn] = u[:qn + dn] // d[:dn], or perhaps 1 less if it returns False. With `remainder`,
    # u[:dn + 1] becomes what that leaves. Needs qn >= 1, dn >= 2, d's top bit set, u[qn:] < d, and
    # `division_room`. v[:RECIPROCAL_LIMBS] is at most 2**reciprocal_bits(dn) * B**dn / d, and short
    # of that by a relative 2**-368 and 2 units at most.
    bint (*divide)(limb *q, Py_ssize_t qn, limb *u, const limb *d, Py_ssize_t dn, const limb *v,
                   bint remainder, limb *scratch) noexcept nogil


cdef inline Py_ssize_t vectors_for(int64_t bits, int lanes) noexcept nogil:
    return <size_t>(bits + lanes * DIGIT_BITS - 1) // (lanes * DIGIT_BITS)


cdef inline int divisor_shift(Py_ssize_t dn) noexcept nogil:
    # In bytes, so that from 8 to 48 bits of the divisor's top digit are free.
    return <size_t>(64 * dn + 4) % DIGIT_BITS < 8


cdef inline Py_ssize_t divisor_digits(Py_ssize_t dn) noexcept nogil:
    return <size_t>(64 * dn + 8 + DIGIT_BITS - 1) // DIGIT_BITS


cdef inline int reciprocal_bits(Py_ssize_t dn) noexcept nogil:
    return DIGIT_BITS * (7 + divisor_digits(dn)) - 64 * dn - 8 * divisor_shift(dn)


cdef inline Py_ssize_t division_room(Py_ssize_t qn, Py_ssize_t dn) noexcept nogil:
    return 3 * (qn + dn) + 128
