"""Normalize a divisor, and choose a division algorithm by size."""
from _mparith.bits.contract cimport is_positive, require, unlikely
from _mparith.bits.word cimport leading_zeros, trailing_zeros


cdef enum:
    SHORT_PIECE = 1 << 14  # limbs of a long dividend that stay in the second-level cache


cdef inline bint is_short(Py_ssize_t xn, Py_ssize_t dn) noexcept nogil:
    return dn == 1 or dn == 2 and xn <= FEW_LIMBS


cdef inline bint is_narrow(Py_ssize_t xn, Py_ssize_t dn) noexcept nogil:
    # Whether shifting the operands would cost more than the quotient does.
    return xn <= dn + 1 and FEW_LIMBS < dn < LONG_PASS


cdef Status divide_1_in_pieces(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                               limb d) noexcept nogil:
    # Each piece has the remainder so far on top, so the top limb of its quotient is zero.
    cdef Mark mark = context.scratch
    cdef limb *piece = take(context, SHORT_PIECE + 1)
    cdef limb rest = 0
    cdef Py_ssize_t n
    while xn:
        n = min(xn, SHORT_PIECE)
        xn -= n
        if not piece or charge(context, 8 * n):
            return FAILED
        copy(piece, x + xn, n)
        piece[n] = rest
        rest = divide_1(piece, piece, n + 1, d) if q else remainder_1(piece, n + 1, d)
        if q:
            copy(q + xn, piece, n)
    if r:
        r[0] = rest
    release(context, mark)
    return OK


cdef inline Status divide_short(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                                const limb *d, Py_ssize_t dn) noexcept nogil:
    if dn == 2:
        divide_2(q, r, x, xn, d)
        return OK
    cdef limb rest = x[0] & (d[0] - 1)
    if unlikely(not d[0] & (d[0] - 1)):
        if q and polled_shift_right(context, q, x, xn, trailing_zeros(d[0])):
            return FAILED
    elif unlikely(xn >= 2 * LONG_PASS):
        return divide_1_in_pieces(context, q, r, x, xn, d[0])
    elif charge(context, 8 * xn):
        return FAILED
    else:
        rest = divide_1(q, x, xn, d[0]) if q else remainder_1(x, xn, d[0])
    if r:
        r[0] = rest
    return OK


cdef inline Status normalize(Context *context, Divisor *divisor, const limb *d, Py_ssize_t dn,
                             Py_ssize_t qn, Py_ssize_t uses) noexcept nogil:
    cdef limb *shifted
    divisor.d, divisor.dn, divisor.shift, divisor.normalized = d, dn, leading_zeros(d[dn - 1]), d
    if divisor.shift:
        divisor.normalized = shifted = take(context, dn + 1)
        if not shifted or polled_shift_left(context, shifted, d, dn, divisor.shift):
            return FAILED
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
    if not u or polled_shift_left(context, u, x, xn, divisor.shift):
        return FAILED
    if not q:
        q = u + xn + 1
    if u[xn] == 0 and u[xn - 1] < divisor.normalized[dn - 1]:
        qn -= 1
        q[qn] = 0
    if not r and not divisor.inverted and suits_digits(qn, dn):
        return divide_in_digits(context, q, qn, u, divisor.normalized, dn, False, True)
    if (divide_newton(context, q, qn, u, &divisor.inverse, r != NULL) if divisor.inverted
            else divide_long(context, q, qn, u, divisor.normalized, dn)):
        return FAILED
    return polled_shift_right(context, r, u, dn, divisor.shift) if r else OK


cdef Status divide_by_tops(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                           const limb *d, Py_ssize_t dn) noexcept nogil:
    # Cutting the same limbs off both leaves the quotient right or 1 too large. It is right if the
    # remainder of the tops is at least the quotient, as that covers its product with what was cut.
    cdef Py_ssize_t qn = xn - dn + 1, cut = dn - qn - 2
    cdef Mark mark = context.scratch
    cdef limb *guess = take(context, 2 * qn + 2)
    cdef limb *rest = guess + qn
    cdef limb *product
    cdef const limb *multiple
    cdef Py_ssize_t used, n
    cdef bint over
    if not guess or divide(context, guess, rest, x + cut, xn - cut, d + cut, qn + 2):
        return FAILED
    if not trimmed(guess, qn):
        if r and polled_copy(context, r, x, dn):
            return FAILED
    elif r or not rest[qn] | rest[qn + 1]:
        used, multiple, n = trimmed(guess, qn), d, dn
        if used != 1 or guess[0] != 1:
            multiple = product = take(context, xn + 1)
            n += used
            if not product or multiply(context, product, d, dn, guess, used):
                return FAILED
        over = compare(multiple, n, x, xn) > 0
        sub_1(guess, guess, qn, over)
        if r:
            sub_n(r, x, multiple, dn)
        if r and over:
            add_n(r, r, d, dn)
    copy(q, guess, qn if q else 0)
    release(context, mark)
    return OK


cdef Status divide_above_zeros(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                               const limb *d, Py_ssize_t dn) noexcept nogil:
    # The limbs of x that face d's low zeros pass straight to the remainder.
    cdef Py_ssize_t zeros = low_zero_limbs(d, dn)
    cdef const limb *high = x + zeros
    if r and r != x and polled_copy(context, r, x, zeros):
        return FAILED
    if q == x:
        if polled_copy(context, q, high, xn - zeros):
            return FAILED
        high = q
    return divide(context, q, r + zeros if r else NULL, high, xn - zeros, d + zeros, dn - zeros)


cdef Status divide(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                   const limb *d, Py_ssize_t dn) noexcept nogil:
    require(xn >= dn >= 1 and d[dn - 1] != 0)
    if is_short(xn, dn):
        return divide_short(context, q, r, x, xn, d, dn)
    if is_few(xn, dn):
        divide_few(q, r, x, xn, d, dn)
        return charge(context, 20 * xn)
    if not r and dn >= LOPSIDED_QUOTIENT * (xn - dn + 1) + 2:
        return divide_by_tops(context, q, r, x, xn, d, dn)
    if unlikely(not d[0]):
        return divide_above_zeros(context, q, r, x, xn, d, dn)
    if is_narrow(xn, dn):
        return divide_by_tops(context, q, r, x, xn, d, dn)
    cdef Mark mark = context.scratch
    cdef Divisor divisor
    if (normalize(context, &divisor, d, dn, xn - dn + 1, 1)
            or divide_normalized(context, q, r, x, xn, &divisor)):
        return FAILED
    release(context, mark)
    return OK


cdef Status remainder(Context *context, limb *r, const limb *x, Py_ssize_t xn,
                      const limb *d, Py_ssize_t dn) noexcept nogil:
    require(is_positive(d, dn))
    if xn >= dn:
        return divide(context, NULL, r, x, xn, d, dn)
    return FAILED if polled_copy(context, r, x, xn) else polled_clear(context, r + xn, dn - xn)


cdef Status make_divisor(Context *context, Divisor *divisor, const limb *d, Py_ssize_t dn,
                         Py_ssize_t qn, Py_ssize_t uses) noexcept nogil:
    require(is_positive(d, dn) and qn >= 1)
    if low_zero_limbs(d, dn) >= dn - dn // 2:
        divisor.d, divisor.dn, divisor.normalized = d, dn, NULL
        return OK
    return normalize(context, divisor, d, dn, qn, uses)


cdef Status divide_by(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                      const Divisor *divisor) noexcept nogil:
    require(xn >= divisor.dn)
    if is_short(xn, divisor.dn) or is_narrow(xn, divisor.dn) or not divisor.normalized:
        return divide(context, q, r, x, xn, divisor.d, divisor.dn)
    cdef Mark mark = context.scratch
    if divide_normalized(context, q, r, x, xn, divisor):
        return FAILED
    release(context, mark)
    return OK
