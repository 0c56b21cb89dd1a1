"""Vectors of 52-bit digits, multiplied by IFMA or else exactly in doubles.

N. Emmart, F. Zheng and C. Weems, "Faster Modular Exponentiation Using Double Precision Floating
Point Arithmetic on the GPU", ARITH 25, 2018.
"""
from libc.stdint cimport int64_t, uint64_t

from _mparith.kernels.lanes cimport vword
from _mparith.kernels.reals cimport FloatMode


cdef extern from "digits.h" nogil:
    const bint WIDE_DIGITS  # if not, `add_product` is `add_low`, and there are no moves
    const uint64_t DIGIT_MASK

    # A digit is multiplied as a *factor*. Zero is its own factor.
    vword factor_of(vword digits)
    vword digits_of(vword factor)

    # Adds each digit of a product of factors to its sum, and with it a bias, modulo 2**64.
    # Needs the mode, which the compiler keeps in order with loads and stores.
    void add_product(vword *low, vword *high, vword x, vword y)
    const uint64_t LOW_BIAS
    const uint64_t HIGH_BIAS
    FloatMode enter_digit_mode()
    void leave_digit_mode(FloatMode saved)

    # `high` moved up by count < LANES lanes, with the top lanes of `low` below it.
    vword slide_in(vword high, vword low, int count)
    bint overflows(vword x)  # whether a lane has more than a digit

    # The digits from byte `start` of a number of `size` bytes. Needs size >= 16 and start >= -1.
    vword unpack_digits(const void *source, int64_t size, int64_t start)
    # Writes as much as `room` bytes hold, and may write zeros in the rest of them. Needs it even.
    void pack_digits(void *target, int64_t room, vword digits)
