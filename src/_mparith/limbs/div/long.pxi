"""Long division, a limb or a block of limbs at a time.

Each step guesses a piece of the quotient from the top of the divisor alone, then subtracts the
guess times the rest. For a normalized divisor the guess is never too small, and at most 2 too
large (Knuth, TAOCP 4.3.1). With blocks of half the divisor, guessing is a division of half the
size, and the whole costs about two products of Karatsuba's.

C. Burnikel and J. Ziegler, "Fast Recursive Division", MPI-I-98-1-022, 1998.
"""
from _mparith.bits.contract cimport is_positive, require, stay_scalar, unlikely
from _mparith.bits.pair cimport sub_pair
from _mparith.bits.reciprocal cimport divide_3_by_2, reciprocal_2
from _mparith.bits.word cimport LIMB_MAX, funnel_right, leading_zeros
from _mparith.kernels cimport kernels
from _mparith.kernels.table cimport REGISTER_DIVISOR


cdef enum:
    ROWS_PER_POLL = 4096


cdef void schoolbook(limb *q, Py_ssize_t qn, limb *u, const limb *d, Py_ssize_t dn) noexcept nogil:
    # The top two limbs of the running remainder stay in r1 and r0.
    cdef Py_ssize_t i, rest = dn - 2
    cdef limb d1 = d[dn - 1], d0 = d[rest], r1 = u[qn + dn - 1], r0 = u[qn + rest]
    cdef limb v = reciprocal_2(d1, d0), digit, borrow, carry
    for i in range(qn - 1, -1, -1):
        if unlikely(r1 == d1 and r0 == d0):
            # The guess would be B. The digit is below that, and the guess at most 1 too large.
            digit = LIMB_MAX
            u[i + dn - 1] = r0
            kernels.submul_1(u + i, d, dn, digit)
            r1, r0 = u[i + dn - 1], u[i + rest]
        else:
            digit, r1, r0 = divide_3_by_2(r1, r0, u[i + rest], d1, d0, v)
            borrow = kernels.submul_1(u + i, d, rest, digit) if rest else 0
            if unlikely(r1 == 0 and r0 < borrow):
                digit -= 1
                carry = add_n(u + i, u + i, d, rest)
                r1, r0 = sub_pair(d1, d0, 0, borrow - r0 - carry)
            else:
                r1, r0 = sub_pair(r1, r0, 0, borrow)
        q[i] = digit
    u[dn - 1], u[rest] = r1, r0


cdef inline void by_rows(limb *q, Py_ssize_t qn, limb *u, const limb *d,
                         Py_ssize_t dn) noexcept nogil:
    cdef Py_ssize_t careful = 1
    if dn > kernels.row_divisor:
        schoolbook(q, qn, u, d, dn)
        return
    qn = kernels.quotient_rows(q, qn, u, d, dn)
    while qn:
        # Doubtful digits come in runs, so take more of them the careful way each time.
        careful = min(2 * careful, qn)
        qn -= careful
        schoolbook(q + qn, careful, u + qn, d, dn)
        if qn:
            qn = kernels.quotient_rows(q, qn, u, d, dn)


cdef void divide_few(limb *q, limb *r, const limb *x, Py_ssize_t xn,
                     const limb *d, Py_ssize_t dn) noexcept nogil:
    require(is_few(xn, dn) and is_positive(d, dn))
    cdef limb u[FEW_DIVIDEND_LIMBS + 1]
    cdef limb normalized[REGISTER_DIVISOR]
    cdef limb unwanted[FEW_DIVIDEND_LIMBS]
    cdef int shift = leading_zeros(d[dn - 1])
    cdef Py_ssize_t i, qn = xn - dn + 1
    scale_by_power(normalized, d, dn, <limb>1 << shift)
    u[xn] = scale_by_power(u, x, xn, <limb>1 << shift)
    q = q if q else unwanted
    if u[xn] == 0 and u[xn - 1] < normalized[dn - 1]:
        qn -= 1
        q[qn] = 0
    if qn:
        by_rows(q, qn, u, normalized, dn)
    if r:
        u[dn] = 0
        for i in range(dn):
            r[i] = funnel_right(u[i + 1], u[i], shift)
            stay_scalar()


cdef Status divide_block(Context *context, limb *q, Py_ssize_t qn, limb *u,
                         const limb *d, Py_ssize_t dn) noexcept nogil:
    # As divide_long, for 2 <= qn < dn.
    cdef Py_ssize_t rest = dn - qn
    cdef limb top = 0
    if unlikely(compare_n(u + dn, d + rest, qn) == 0):
        # The guess is capped at B**qn - 1, which leaves the low half plus the divisor's top.
        fill_with_ones(q, qn)
        top = add_n(u + rest, u + rest, d + rest, qn)
    elif divide_long(context, q, qn, u + rest, d + rest, qn):
        return FAILED
    cdef Mark mark = context.scratch
    cdef limb *product = take(context, dn)
    if not product or multiply(context, product, d, rest, q, qn):
        return FAILED
    top -= sub_n(u, u, product, dn)
    while top:
        sub_1(q, q, qn, 1)
        top += add_n(u, u, d, dn)
    release(context, mark)
    return OK


cdef Status divide_long(Context *context, limb *q, Py_ssize_t qn, limb *u,
                        const limb *d, Py_ssize_t dn) noexcept nogil:
    require(dn >= 2 and d[dn - 1] >> 63 and compare_n(u + qn, d, dn) < 0)
    cdef bint in_blocks = 0 < kernels.row_divisor < dn
    cdef Py_ssize_t n, widest = REGISTER_DIVISOR if in_blocks else ROWS_PER_POLL
    if dn >= thresholds.recursive_divide:
        in_blocks, widest = True, (dn + 1) // 2
    else:
        while suits_digits(min(qn, LONGEST_DIGIT_QUOTIENT), dn):
            n = min(qn, LONGEST_DIGIT_QUOTIENT)
            qn -= n
            if divide_in_digits(context, q + qn, n, u + qn, d, dn, True, True):
                return FAILED
    while qn:
        n = qn if qn <= widest else (qn + 1) // 2 if qn < widest + 2 * NARROW_BLOCK else widest
        qn -= n
        if in_blocks and n >= NARROW_BLOCK:
            if divide_block(context, q + qn, n, u + qn, d, dn):
                return FAILED
        elif charge(context, n * (dn + 10)):
            return FAILED
        else:
            by_rows(q + qn, n, u + qn, d, dn)
    return OK


cdef Status estimate_quotient(Context *context, limb *q, Py_ssize_t qn, limb *u,
                              const limb *d, Py_ssize_t dn) noexcept nogil:
    # With a divisor one limb longer than what is left of the quotient, a cut adds at most 1.
    require(dn >= 2 and d[dn - 1] >> 63)
    cdef Py_ssize_t n, cut
    while qn:
        cut = max(dn - qn - 1, 0)
        u, d, dn = u + cut, d + cut, dn - cut
        if unlikely(compare_n(u + qn, d, dn) == 0):
            fill_with_ones(q, qn)
            break
        if suits_digits(qn, dn):
            return divide_in_digits(context, q, qn, u, d, dn, False, False)
        n = qn if dn <= REGISTER_DIVISOR else max(qn // 4, min(qn - 4, REGISTER_DIVISOR))
        qn -= n
        if divide_long(context, q + qn, n, u + qn, d, dn):
            return FAILED
    return OK
