"""Normalize a divisor, and choose a division algorithm by size."""
from _mparith.bits.contract cimport require
from _mparith.bits.word cimport leading_zeros
from _mparith.limbs.context cimport FAILED, OK, Mark, charge, release, take
from _mparith.limbs.divide_long cimport divide_long
from _mparith.limbs.divide_short cimport divide_1, divide_2, remainder_1
from _mparith.limbs.linear cimport copy_padded, shift_left, shift_right


cdef enum:
    FEW_LIMBS = 32  # up to here, copying the dividend costs more than a faster loop saves


cdef Status divide(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                   const limb *d, Py_ssize_t dn) noexcept nogil:
    require(xn >= dn >= 1 and d[dn - 1] != 0)
    cdef limb rest
    if dn == 1:
        if charge(context, 8 * xn):
            return FAILED
        rest = divide_1(q, x, xn, d[0]) if q else remainder_1(x, xn, d[0])
        if r:
            r[0] = rest
        return OK
    if dn == 2 and xn <= FEW_LIMBS:
        divide_2(q, r, x, xn, d)
        return OK

    cdef Py_ssize_t qn = xn - dn + 1
    cdef int shift = leading_zeros(d[dn - 1])
    cdef Mark mark = context.scratch
    cdef limb *u = take(context, xn + 1 + (dn if shift else 0) + (0 if q else qn))
    if not u:
        return FAILED
    cdef limb *spare = u + xn + 1
    if shift:
        shift_left(spare, d, dn, shift)
        d = spare
        spare += dn
    u[xn] = shift_left(u, x, xn, shift)
    if not q:
        q = spare
    if u[xn] == 0 and u[xn - 1] < d[dn - 1]:
        qn -= 1
        q[qn] = 0
    if divide_long(context, q, qn, u, d, dn):
        return FAILED
    if r:
        shift_right(r, u, dn, shift)
    release(context, mark)
    return OK


cdef Status remainder(Context *context, limb *r, const limb *x, Py_ssize_t xn,
                      const limb *d, Py_ssize_t dn) noexcept nogil:
    if xn >= dn:
        return divide(context, NULL, r, x, xn, d, dn)
    copy_padded(r, dn, x, xn)
    return OK
