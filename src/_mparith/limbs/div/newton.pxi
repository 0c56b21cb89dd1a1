"""Newton's iteration for the inverse, and Barrett's step for each block of the quotient.

The inverse needs only the precision of a block, so a quotient of two blocks is Karp and
Markstein's division. Every product whose top is known in advance wraps around. In all, dividing
2n limbs by n costs about 2.5 products of n limbs.

A. Karp and P. Markstein, "High-Precision Division and Square Root", ACM TOMS 23(4), 1997.
"""
from libc.math cimport sqrt

from _mparith.bits.contract cimport require
from _mparith.bits.word cimport LIMB_MAX


cdef enum:
    DOUBT = 16  # bounds the error of a block's estimate, in units of 1 / B


cdef Status invert(Context *context, limb *v, const limb *d, Py_ssize_t n) noexcept nogil:
    # v[:n + 1] is within 2 of B**2n / d[:n]. Needs n >= 2 and d's top bit set.
    cdef Mark mark = context.scratch
    cdef limb *u = take(context, 2 * n + 4)
    if not u:
        return FAILED
    clear(u, 2 * n + 1)
    if n < thresholds.newton_inverse:
        fill_with_ones(u, 2 * n)
        if divide_long(context, v, n + 1, u, d, n):
            return FAILED
        release(context, mark)
        return OK

    # The half-size inverse w has a relative error below 4 / B**h, from its own error and from the
    # cut in d. A step squares that, and 2h > n; rounding its correction down costs under 1.1.
    cdef Py_ssize_t h = n // 2 + 1, low = n - h
    cdef limb *w = v + low
    cdef Multiplier by_w
    u[n + h] = 1
    if (invert(context, w, d + low, h)
            or make_wrapping_multiplier(context, &by_w, w, h + 1, n, n + 3, True)
            or residual(context, u, n + 1, u, n + h + 1, d, n, &by_w)):
        return FAILED
    cdef bint too_large = u[n] >> 63
    if too_large:
        negate(u, u, n + 1)
    cdef limb *correction = u + n + 1
    if multiply_by(context, correction, u + h - 1, low + 2, &by_w):
        return FAILED
    clear(v, low)
    if too_large:
        sub(v, v, n + 1, correction + h + 1, low + 1)
    else:
        add(v, v, n + 1, correction + h + 1, low + 1)
    release(context, mark)
    return OK


cdef Py_ssize_t block_size(Py_ssize_t dn, Py_ssize_t qn, Py_ssize_t uses) noexcept nogil:
    # In limbs transformed, a block of m costs 12m once, and 2 dn + 4m each time it is used.
    cdef double best = min(sqrt(<double>uses * qn * dn / 6), 1.5 * dn)
    cdef Py_ssize_t blocks = max(<Py_ssize_t>(qn / best + 0.5), 1)
    return (qn + blocks - 1) // blocks


cdef Status make_inverse(Context *context, Inverse *inverse, const limb *d, Py_ssize_t dn,
                         Py_ssize_t qn, Py_ssize_t uses) noexcept nogil:
    require(dn >= 2 and d[dn - 1] >> 63)
    cdef Py_ssize_t block = block_size(dn, qn, uses), precision = block + 1
    cdef bint reused = uses > 1 or block < qn
    cdef limb *v = take(context, precision + 1)
    cdef Mark mark = context.scratch
    cdef limb *top = take(context, precision)
    if not v or not top:
        return FAILED
    cdef Py_ssize_t kept = min(precision, dn)
    clear(top, precision - kept)
    copy(top + precision - kept, d + dn - kept, kept)
    if invert(context, v, top, precision):
        return FAILED
    release(context, mark)
    inverse.block = block
    if make_multiplier(context, &inverse.inverse, v, precision + 1, block + 1, reused):
        return FAILED
    return make_wrapping_multiplier(context, &inverse.divisor, d, dn, block, dn + 1, reused)


cdef Status newton_block(Context *context, limb *q, Py_ssize_t qn, limb *u, const Inverse *inverse,
                         bint remainder) noexcept nogil:
    # Cutting u costs the estimate 2 / B, and the inverse's relative error 4 / B.
    cdef const limb *d = inverse.divisor.y
    cdef Py_ssize_t dn = inverse.divisor.yn, vn = inverse.inverse.yn
    cdef Mark mark = context.scratch
    cdef limb *estimate = take(context, qn + 1 + vn)
    if not estimate or multiply_by(context, estimate, u + dn - 1, qn + 1, &inverse.inverse):
        return FAILED
    cdef bint certain = DOUBT <= estimate[vn - 1] <= LIMB_MAX - DOUBT
    sub_1(q, estimate + vn, qn, estimate[vn + qn])  # B**qn itself becomes one less
    release(context, mark)
    if certain and not remainder:
        return OK
    if residual(context, u, dn + 1, u, dn + qn, q, qn, &inverse.divisor):
        return FAILED
    if u[dn] >> 63:
        add_n(u, u, d, dn)
        sub_1(q, q, qn, 1)
    elif u[dn] or compare_n(u, d, dn) >= 0:
        sub_n(u, u, d, dn)
        add_1(q, q, qn, 1)
    return OK


cdef Status divide_newton(Context *context, limb *q, Py_ssize_t qn, limb *u,
                          const Inverse *inverse, bint remainder) noexcept nogil:
    cdef Py_ssize_t n
    while qn:
        n = min(qn, inverse.block)
        qn -= n
        if newton_block(context, q + qn, n, u + qn, inverse, remainder or qn > 0):
            return FAILED
    return OK
