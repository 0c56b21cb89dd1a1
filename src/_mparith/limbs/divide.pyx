"""Normalize a divisor, and choose a division algorithm by size."""
from _mparith.bits.contract cimport require
from _mparith.bits.word cimport leading_zeros
from _mparith.limbs.context cimport FAILED, OK, Mark, charge, release, take
from _mparith.limbs.divide_long cimport divide_long
from _mparith.limbs.divide_newton cimport divide_newton, make_inverse
from _mparith.limbs.divide_short cimport divide_1, divide_2, remainder_1
from _mparith.limbs.linear cimport copy_padded, shift_left, shift_right
from _mparith.limbs.thresholds cimport thresholds


cdef enum:
    FEW_LIMBS = 32  # up to here, copying the dividend costs more than a faster loop saves
    MANY_USES = 4  # of an inverse, in quotients as long as the divisor


cdef inline bint is_short(Py_ssize_t xn, Py_ssize_t dn) noexcept nogil:
    return dn == 1 or dn == 2 and xn <= FEW_LIMBS


cdef inline Status divide_short(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                                const limb *d, Py_ssize_t dn) noexcept nogil:
    if dn == 2:
        divide_2(q, r, x, xn, d)
        return OK
    if charge(context, 8 * xn):
        return FAILED
    cdef limb rest = divide_1(q, x, xn, d[0]) if q else remainder_1(x, xn, d[0])
    if r:
        r[0] = rest
    return OK


cdef inline Status normalize(Context *context, Divisor *divisor, const limb *d, Py_ssize_t dn,
                             Py_ssize_t qn, Py_ssize_t uses) noexcept nogil:
    cdef limb *shifted
    divisor.d, divisor.dn, divisor.shift, divisor.normalized = d, dn, leading_zeros(d[dn - 1]), d
    if divisor.shift:
        divisor.normalized = shifted = take(context, dn)
        if not shifted:
            return FAILED
        shift_left(shifted, d, dn, divisor.shift)
    divisor.inverted = min(qn, dn) >= (thresholds.reused_divide if uses * qn >= MANY_USES * dn
                                       else thresholds.newton_divide)
    if divisor.inverted:
        return make_inverse(context, &divisor.inverse, divisor.normalized, dn, qn, uses)
    return OK


cdef inline Status divide_normalized(Context *context, limb *q, limb *r, const limb *x,
                                     Py_ssize_t xn, const Divisor *divisor) noexcept nogil:
    # Leaves its scratch for the caller to release.
    cdef Py_ssize_t dn = divisor.dn, qn = xn - dn + 1
    cdef limb *u = take(context, xn + 1 + (0 if q else qn))
    if not u:
        return FAILED
    if not q:
        q = u + xn + 1
    u[xn] = shift_left(u, x, xn, divisor.shift)
    if u[xn] == 0 and u[xn - 1] < divisor.normalized[dn - 1]:
        qn -= 1
        q[qn] = 0
    if (divide_newton(context, q, qn, u, &divisor.inverse, r != NULL) if divisor.inverted
            else divide_long(context, q, qn, u, divisor.normalized, dn)):
        return FAILED
    if r:
        shift_right(r, u, dn, divisor.shift)
    return OK


cdef Status divide(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                   const limb *d, Py_ssize_t dn) noexcept nogil:
    require(xn >= dn >= 1 and d[dn - 1] != 0)
    if is_short(xn, dn):
        return divide_short(context, q, r, x, xn, d, dn)
    cdef Mark mark = context.scratch
    cdef Divisor divisor
    if (normalize(context, &divisor, d, dn, xn - dn + 1, 1)
            or divide_normalized(context, q, r, x, xn, &divisor)):
        return FAILED
    release(context, mark)
    return OK


cdef Status remainder(Context *context, limb *r, const limb *x, Py_ssize_t xn,
                      const limb *d, Py_ssize_t dn) noexcept nogil:
    if xn >= dn:
        return divide(context, NULL, r, x, xn, d, dn)
    copy_padded(r, dn, x, xn)
    return OK


cdef Status make_divisor(Context *context, Divisor *divisor, const limb *d, Py_ssize_t dn,
                         Py_ssize_t qn, Py_ssize_t uses) noexcept nogil:
    return normalize(context, divisor, d, dn, qn, uses)


cdef Status divide_by(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                      const Divisor *divisor) noexcept nogil:
    require(xn >= divisor.dn)
    if is_short(xn, divisor.dn):
        return divide_short(context, q, r, x, xn, divisor.d, divisor.dn)
    cdef Mark mark = context.scratch
    if divide_normalized(context, q, r, x, xn, divisor):
        return FAILED
    release(context, mark)
    return OK
