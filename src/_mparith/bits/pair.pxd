"""Arithmetic modulo B**2 on pairs of limbs. Pairs are passed and returned high limb first."""
from _mparith.bits.word cimport add64, limb, mul64, sub64


cdef inline (limb, limb) add_pair(limb x1, limb x0, limb y1, limb y0) noexcept nogil:
    cdef limb lo, carry
    lo, carry = add64(x0, y0, 0)
    return add64(x1, y1, carry)[0], lo


cdef inline (limb, limb) sub_pair(limb x1, limb x0, limb y1, limb y0) noexcept nogil:
    cdef limb lo, borrow
    lo, borrow = sub64(x0, y0, 0)
    return sub64(x1, y1, borrow)[0], lo


cdef inline (limb, limb) mul_add(limb x, limb y, limb addend) noexcept nogil:
    # x * y + addend <= B**2 - B, so one more limb can still be added without wrapping.
    cdef limb hi, lo
    hi, lo = mul64(x, y)
    return add_pair(hi, lo, 0, addend)


cdef inline (limb, limb) scale_pair(limb x1, limb x0, limb y) noexcept nogil:
    cdef limb hi, lo
    hi, lo = mul64(x0, y)
    return hi + mul64(x1, y)[1], lo


cdef inline bint pair_below(limb x1, limb x0, limb y1, limb y0) noexcept nogil:
    return x1 < y1 or (x1 == y1 and x0 < y0)
