"""Arithmetic on numbers of at most two limbs, in registers: no loop, no call, no context."""
from _mparith.bits.pair cimport add_pair, mul_add, pair_below, scale_pair, sub_pair
from _mparith.bits.word cimport add64, div64, funnel_left, funnel_right, leading_zeros, limb, mul64


cdef inline object from_small(Kind *kind, Small x):
    return from_limbs(kind, 0, x.hi, x.lo, x.negative)


cdef inline object add_small(Kind *kind, Small x, Small y):
    cdef limb top = 0, hi, lo
    if x.negative == y.negative:
        lo, top = add64(x.lo, y.lo, 0)
        hi, top = add64(x.hi, y.hi, top)
    else:
        if pair_below(x.hi, x.lo, y.hi, y.lo):
            x, y = y, x
        hi, lo = sub_pair(x.hi, x.lo, y.hi, y.lo)
    return from_limbs(kind, top, hi, lo, x.negative)


cdef inline object multiply_small(Kind *kind, Small x, Small y):
    cdef limb z3, z2, z1, z0, carry
    z1, z0 = mul64(x.lo, y.lo)
    if not x.hi | y.hi:
        return from_limbs(kind, 0, z1, z0, x.negative != y.negative)
    z2, z1 = mul_add(x.hi, y.lo, z1)
    carry, z1 = mul_add(x.lo, y.hi, z1)
    z3, z2 = mul_add(x.hi, y.hi, z2)
    z3, z2 = add_pair(z3, z2, 0, carry)
    if not z3:
        return from_limbs(kind, z2, z1, z0, x.negative != y.negative)
    cdef Number *z = allocate_number(kind, 4)
    z.limbs[0], z.limbs[1], z.limbs[2], z.limbs[3] = z0, z1, z2, z3
    return finish_trimmed(z, 4, x.negative != y.negative)


cdef inline (Small, Small) divmod_small(Small x, Small y) noexcept:
    # Rounds toward minus infinity. Needs y != 0.
    cdef Small q = Small(0, 0, x.negative != y.negative), r = Small(0, x.hi, y.negative)
    cdef limb hi, lo
    cdef int shift
    if not y.hi:
        if x.hi >= y.lo:
            q.hi, r.lo = div64(0, x.hi, y.lo)
        q.lo, r.lo = div64(r.lo, x.lo, y.lo)
    else:
        # Dividing x / 2 by y's top 64 bits cannot overflow, and guesses at most 1 too high
        # (Warren, "Hacker's Delight", 9-5). One less is then right or 1 too low.
        shift = leading_zeros(y.hi)
        q.lo = div64(x.hi >> 1, funnel_right(x.hi, x.lo, 1), funnel_left(y.hi, y.lo, shift))[0]
        q.lo >>= 63 - shift
        q.lo -= q.lo != 0
        hi, lo = scale_pair(y.hi, y.lo, q.lo)
        r.hi, r.lo = sub_pair(x.hi, x.lo, hi, lo)
        if not pair_below(r.hi, r.lo, y.hi, y.lo):
            r.hi, r.lo = sub_pair(r.hi, r.lo, y.hi, y.lo)
            q.lo += 1
    if q.negative and r.hi | r.lo:
        q.hi, q.lo = add_pair(q.hi, q.lo, 0, 1)
        r.hi, r.lo = sub_pair(y.hi, y.lo, r.hi, r.lo)
    return q, r


cdef inline Small twos_complement(Small x) noexcept:
    # Sign and magnitude to two's complement, with `negative` as the sign bit. Needs x != -0.
    if x.negative:
        x.hi, x.lo = sub_pair(0, 0, x.hi, x.lo)
    return x


cdef inline object from_twos_complement(Kind *kind, limb hi, limb lo, bint negative):
    cdef Small x = twos_complement(Small(hi, lo, negative))
    return from_limbs(kind, negative and not hi | lo, x.hi, x.lo, negative)


cdef inline object shift_left_small(Kind *kind, Small x, int count):
    # Needs count < 64, as does shift_right_small.
    return from_limbs(kind, funnel_left(0, x.hi, count), funnel_left(x.hi, x.lo, count),
                      x.lo << count, x.negative)


cdef inline object shift_right_small(Kind *kind, Small x, int count):
    cdef limb hi = x.hi >> count, lo = funnel_right(x.hi, x.lo, count)
    if x.negative:
        hi, lo = add_pair(hi, lo, 0, funnel_right(x.lo, 0, count) != 0)
    return from_limbs(kind, 0, hi, lo, x.negative)


cdef inline int compare_small(Small x, Small y) noexcept:
    if x.negative != y.negative:
        return y.negative - x.negative
    cdef int order = pair_below(y.hi, y.lo, x.hi, x.lo) - pair_below(x.hi, x.lo, y.hi, y.lo)
    return -order if x.negative else order
