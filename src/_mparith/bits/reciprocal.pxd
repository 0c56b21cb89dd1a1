"""Division by an invariant divisor of one or two limbs, through a one-limb reciprocal.

A divisor is *normalized* when its top bit is set. Multiplying by the reciprocal gives a quotient
that is off by at most one, and the low half of that product tells in which direction.

N. Möller and T. Granlund, "Improved Division by Invariant Integers", IEEE Trans. Computers 60(2),
2011.
"""
from _mparith.bits.contract cimport require, unlikely
from _mparith.bits.pair cimport add_pair, pair_below, sub_pair
from _mparith.bits.word cimport LIMB_MAX, add64, div64, limb, mul64


cdef inline limb reciprocal_1(limb d) noexcept nogil:
    # (B**2 - 1) // d - B, for a normalized d.
    return div64(~d, LIMB_MAX, d)[0]


cdef inline limb reciprocal_2(limb d1, limb d0) noexcept nogil:
    # (B**3 - 1) // d - B, for a normalized d. Start from d1's reciprocal v, and lower it while
    # (B + v) * d reaches B**3: `excess` is that product's top limb, less B - 1.
    cdef limb v, rest, hi, lo, excess, carry
    v, rest = div64(~d1, LIMB_MAX, d1)
    hi, lo = mul64(v, d0)
    rest, excess = add64(~rest, d0, 0)
    hi, carry = add64(rest, hi, 0)
    excess += carry
    while excess:
        v -= 1
        excess -= pair_below(hi, lo, d1, d0)
        hi, lo = sub_pair(hi, lo, d1, d0)
    return v


cdef inline (limb, limb) divide_2_by_1(limb u1, limb u0, limb d, limb v) noexcept nogil:
    # (quotient, remainder). Needs u1 < d, d normalized and v = reciprocal_1(d).
    require(d >> 63 and u1 < d)
    cdef limb q, fraction
    q, fraction = mul64(u1, v)
    q, fraction = add_pair(q, fraction, u1 + 1, u0)
    cdef limb r = u0 - mul64(q, d)[1]
    cdef limb over = -<limb>(r > fraction)  # as likely as not, so no branch
    q += over
    r += over & d
    if unlikely(r >= d):
        return q + 1, r - d
    return q, r


cdef inline (limb, limb, limb) divide_3_by_2(limb u2, limb u1, limb u0, limb d1, limb d0,
                                             limb v) noexcept nogil:
    # (quotient, r1, r0). Needs (u2, u1) < d, d normalized and v = reciprocal_2(d1, d0).
    require(d1 >> 63 and (u2 < d1 or u2 == d1 and u1 < d0))
    cdef limb q, fraction, r1, r0, hi, lo
    q, fraction = mul64(u2, v)
    q, fraction = add_pair(q, fraction, u2, u1)
    r1, r0 = sub_pair(u1, u0, d1, d0)
    hi, lo = mul64(q, d0)
    r1, r0 = sub_pair(r1 - mul64(q, d1)[1], r0, hi, lo)
    cdef limb over = -<limb>(r1 >= fraction)
    q += 1 + over
    r1, r0 = add_pair(r1, r0, over & d1, over & d0)
    if unlikely(r1 >= d1) and not pair_below(r1, r0, d1, d0):
        r1, r0 = sub_pair(r1, r0, d1, d0)
        q += 1
    return q, r1, r0


cdef inline limb odd_inverse(limb x) noexcept nogil:
    # 1 / x mod B, for an odd x. The start is right to 5 bits, and each step doubles that. Squaring
    # the error, in place of finding it anew, halves the wait.
    cdef limb y = (3 * x) ^ 2, error = 1 - x * y
    for _ in range(4):
        y, error = y * (1 + error), error * error
    return y
