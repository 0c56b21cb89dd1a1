"""Arithmetic modulo an odd m of a few limbs, inline and without branches.

Operands are below m, and z may be any of them. Products are Montgomery's: x * y / B**n, given
`inverse` = 1 / m mod B**n. With q = x * y * inverse mod B**n, the low halves of x * y and q * m
agree, so the result is the difference of their high halves, which lies between -m and m.
"""
from _mparith.bits.pair cimport add_pair, mul_add, scale_pair
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport add64, limb, mul64, sub64


cdef enum:
    SHORT_SUM = 4  # the most limbs for `short_addmod` and `short_submod`


cdef inline void short_submod(limb *z, const limb *x, const limb *y, const limb *m,
                              int n) noexcept nogil:
    cdef limb difference[SHORT_SUM]
    cdef limb borrow = 0, carry = 0
    cdef int i
    for i in range(n):
        difference[i], borrow = sub64(x[i], y[i], borrow)
    for i in range(n):
        z[i], carry = add64(difference[i], m[i] & -borrow, carry)


cdef inline void short_addmod(limb *z, const limb *x, const limb *y, const limb *m,
                              int n) noexcept nogil:
    # As x - (m - y), which cannot carry out of the top limb.
    cdef limb opposite[SHORT_SUM]
    cdef limb borrow = 0
    cdef int i
    for i in range(n):
        opposite[i], borrow = sub64(m[i], y[i], borrow)
    short_submod(z, x, opposite, m, n)


cdef inline limb word_mulmod(limb x, limb y, limb m, limb inverse) noexcept nogil:
    cdef limb hi, lo
    hi, lo = mul64(x, y)
    cdef limb taken = mul64(mul64(lo, inverse)[1], m)[0]
    return hi - taken + (m & -<limb>(hi < taken))


cdef inline (limb, limb) pair_inverse(limb m1, limb m0) noexcept nogil:
    cdef limb low = odd_inverse(m0)
    return -low * scale_pair(m1, m0, low)[0], low


cdef inline (limb, limb, limb, limb) full_product(limb x1, limb x0, limb y1,
                                                  limb y0) noexcept nogil:
    cdef limb p0, p1, p2, p3, carry
    p1, p0 = mul64(x0, y0)
    p2, p1 = mul_add(x1, y0, p1)
    carry, p1 = mul_add(x0, y1, p1)
    p3, p2 = mul_add(x1, y1, p2)
    p3, p2 = add_pair(p3, p2, 0, carry)
    return p3, p2, p1, p0


cdef inline void pair_mulmod(limb *z, const limb *x, const limb *y, const limb *m,
                             const limb *inverse) noexcept nogil:
    cdef limb p0, p1, p2, p3, q0, q1, _t0, _t1, t2, t3
    p3, p2, p1, p0 = full_product(x[1], x[0], y[1], y[0])
    q1, q0 = scale_pair(p1, p0, inverse[0])
    t3, t2, _t1, _t0 = full_product(q1 + mul64(p0, inverse[1])[1], q0, m[1], m[0])
    cdef limb high[2]
    cdef limb taken[2]
    high[0], high[1], taken[0], taken[1] = p2, p3, t2, t3
    short_submod(z, high, taken, m, 2)
