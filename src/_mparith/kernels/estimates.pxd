"""A quotient's next limb, from the top two limbs of the remainder, U, and of the divisor, D.

That limb is U * B / D to within 2 / B. One Newton step from the top limb's reciprocal gives
V = B**2 + (v1, v0), at most B**4 / D and less than 40 below it. Three products then give
U * V / B**3, to within 50 / B in all. Its integer part is right unless the fraction is near 0 or 1.
"""
from _mparith.bits.pair cimport add_pair, sub_pair
from _mparith.bits.word cimport LIMB_MAX, div64, limb, mul64


cdef inline (limb, limb) wide_reciprocal(limb d1, limb d0) noexcept nogil:
    # Needs the top bit of d1 set.
    cdef limb v, e1, e0, v1, v0, hi, lo
    v, e0 = div64(~d1, LIMB_MAX, d1)
    hi, lo = add_pair(0, d0, 0, mul64(v, d0)[0])
    e1, e0 = sub_pair(0, e0, hi, lo)  # (B**3 - (B + v) * D) / B, rounded down; e1 is 0, -1 or -2
    v1, v0 = add_pair(v + e1, e0, 0, mul64(e0, v)[0])
    hi, lo = mul64(-e1, v)
    v1, v0 = sub_pair(v1, v0, hi, lo)
    if v1 > v:  # V fell below B**2
        v1 = v0 = 0
    return v1, v0


cdef inline (limb, limb) estimate_limb(limb u1, limb u0, limb v1, limb v0) noexcept nogil:
    # The limb, and its fraction.
    cdef limb hi, lo
    hi, lo = mul64(u1, v1)
    hi, lo = add_pair(hi, lo, u1, u0)
    hi, lo = add_pair(hi, lo, 0, mul64(u0, v1)[0])
    return add_pair(hi, lo, 0, mul64(u1, v0)[0])
