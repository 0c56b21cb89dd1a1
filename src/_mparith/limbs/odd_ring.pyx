from _mparith.bits.word cimport div64
from _mparith.limbs.context cimport take
from _mparith.limbs.divide cimport remainder
from _mparith.limbs.gcd cimport gcd
from _mparith.limbs.linear cimport copy, sub_n, trimmed
from _mparith.limbs.reciprocal cimport odd_inverse
from _mparith.limbs.ring cimport enter_ring, leave_ring, make_ring
from _mparith.limbs.short_ring cimport pair_inverse


cdef Status open_odd_ring(Context *context, OddRing *ring, const limb *m, Py_ssize_t n,
                          int64_t products) noexcept nogil:
    cdef limb one = 1
    ring.context, ring.m, ring.n, ring.status = context, m, n, OK
    ring.one = take(context, n)
    if not ring.one:
        return FAILED
    if n == 1:
        ring.inverse[0] = odd_inverse(m[0])
    elif n == 2:
        ring.inverse[1], ring.inverse[0] = pair_inverse(m[1], m[0])
    elif make_ring(context, &ring.general, m, n, products):
        return FAILED
    return enter(ring, ring.one, &one, 1)


cdef Status enter(OddRing *ring, limb *z, const limb *x, Py_ssize_t xn) noexcept nogil:
    cdef limb shifted[4]
    if ring.n > 2:
        return enter_ring(ring.context, &ring.general, z, x, xn)
    if ring.n == 1:
        z[0] = div64(x[0] % ring.m[0], 0, ring.m[0])[1]
        return OK
    shifted[0] = shifted[1] = 0
    copy(shifted + 2, x, xn)
    return remainder(ring.context, z, shifted, 2 + xn, ring.m, 2)


cdef Status leave(OddRing *ring, limb *z, const limb *x) noexcept nogil:
    cdef limb one[2]
    if ring.status:
        return FAILED
    if ring.n > 2:
        return leave_ring(ring.context, &ring.general, z, x)
    one[0], one[1] = 1, 0
    times(ring, z, x, one)
    return OK


cdef Status common_divisor(OddRing *ring, limb *divisor, const limb *x) noexcept nogil:
    if ring.status:
        return FAILED
    return gcd(ring.context, divisor, NULL, NULL, x, trimmed(x, ring.n), ring.m, ring.n)


cdef Status try_invert(OddRing *ring, limb *divisor, limb *x) noexcept nogil:
    cdef Py_ssize_t n = ring.n
    cdef bint negative
    if leave(ring, x, x) or gcd(ring.context, divisor, x, &negative, x, trimmed(x, n), ring.m, n):
        return FAILED
    if negative:
        sub_n(x, ring.m, x, n)
    return enter(ring, x, x, n)
