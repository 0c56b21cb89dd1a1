"""Square roots by Newton's step from the root of the top half, carrying the remainder along.

If the top half has root t and remainder r, the root's low half is r / 2t, with the next quarter
of the number brought down. That is right or 1 too large, and subtracting its square tells which.
The whole costs a little more than one division of the same size.

P. Zimmermann, "Karatsuba Square Root", INRIA research report 3805, 1999.
"""
from libc.math cimport sqrt
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport is_positive, require, stay_scalar
from _mparith.bits.pair cimport add_pair, pair_below, sub_pair
from _mparith.bits.word cimport (
    LIMB_MAX, add64, div64, funnel_left, funnel_right, leading_zeros, mul64, sub64,
)
from _mparith.kernels cimport kernels
from _mparith.kernels.table cimport LONGEST_ROOT


cdef enum:
    ROOT_DOUBT = 512  # bounds the error of a guess, in units of 1 / B


cdef inline limb root_of_pair(limb *x) noexcept nogil:
    # Replaces x[:2] >= B**2 / 4 by the remainder. The guess is above the root by a relative 2**-49
    # at most, in any rounding mode; one step of Heron's leaves it right or 1 too large.
    cdef double rough = sqrt(<double><int64_t>(x[1] >> 2))
    cdef limb guess = (<limb><int64_t>(rough * 2.0 ** 31) << 2) + (1 << 14), s, hi, lo
    if guess >> 63 == 0:
        guess = LIMB_MAX
    s = guess
    if x[1] < guess:
        s = min(div64(x[1], x[0], guess)[0], guess)
        s += (guess - s) >> 1
    hi, lo = mul64(s, s)
    if pair_below(x[1], x[0], hi, lo):
        s -= 1
        hi, lo = mul64(s, s)
    x[1], x[0] = sub_pair(x[1], x[0], hi, lo)
    return s


cdef inline void root_of_four(limb *s, limb *x) noexcept nogil:
    # `normalized_root` for n = 2, in registers.
    cdef limb t = root_of_pair(x + 2), q = LIMB_MAX, r2 = 0, r1, r0, hi, lo, carry, excess
    hi, lo = funnel_right(x[3], x[2], 1), funnel_right(x[2], x[1], 1)
    if hi < t:
        q, r1 = div64(hi, lo, t)
    else:
        r1, r2 = add64(lo, t, 0)
    hi, lo = mul64(q, q)
    r0, carry = sub64(x[0], lo, 0)
    r2, r1 = sub_pair(funnel_left(r2, r1, 1), r1 << 1 | x[1] & 1, 0, hi + carry)
    # No branch could predict this correction. It adds 2s + 1 for the new s.
    excess = r2 >> 63
    t, q = sub_pair(t, q, 0, excess)
    r0, carry = add64(r0, (q << 1 | 1) & -excess, 0)
    r2, r1 = add_pair(r2, r1, t >> 63 & excess, funnel_left(t, q, 1) & -excess)
    x[2], x[1] = add_pair(r2, r1, 0, carry)
    x[0], s[0], s[1] = r0, q, t


cdef inline limb halve(limb *z, const limb *x, Py_ssize_t n) noexcept nogil:
    # Returns the bit dropped. Vector loads would stall on limbs that were just stored one by one.
    cdef limb dropped = x[0] & 1
    cdef Py_ssize_t i
    if n > SHORT_HALVING:
        return shift_right(z, x, n, 1) >> 63
    for i in range(n - 1):
        z[i] = funnel_right(x[i + 1], x[i], 1)
        stay_scalar()
    z[n - 1] = x[n - 1] >> 1
    return dropped


cdef inline Status divide_by_root(Context *context, limb *q, Py_ssize_t qn, limb *u, const limb *t,
                                  Py_ssize_t tn, bint exact) noexcept nogil:
    # As `divide_long` if exact, and else as `estimate_quotient`.
    cdef Mark mark = context.scratch
    cdef Inverse inverse
    if qn < thresholds.newton_divide:
        return (divide_long if exact else estimate_quotient)(context, q, qn, u, t, tn)
    if (make_inverse(context, &inverse, t, tn, qn, 1)
            or divide_newton(context, q, qn, u, &inverse, exact)):
        return FAILED
    release(context, mark)
    return OK


cdef inline Status low_half(Context *context, limb *q, Py_ssize_t qn, limb *u, const limb *t,
                            Py_ssize_t tn) noexcept nogil:
    # q[:qn], u[:tn + 1] = divmod(u[:qn + tn + 1], 2t), but with q at most B**qn - 1.
    cdef limb low_bit = halve(u, u, qn + tn + 1), top = 0
    if compare_n(u + qn, t, tn) == 0:
        fill_with_ones(q, qn)
        clear(u + qn, tn - qn)
        top = add_n(u, u, t, tn)
    elif divide_by_root(context, q, qn, u, t, tn, True):
        return FAILED
    u[tn] = 2 * top + add_n(u, u, u, tn)
    u[0] |= low_bit
    return OK


cdef Status guess_low_half(Context *context, limb *q, Py_ssize_t qn, const limb *u, const limb *t,
                           Py_ssize_t tn, bint *certain) noexcept nogil:
    # With tn > qn, the square that is left out moves the root by less than 1 / B. So one more limb
    # of a rough quotient nearly always settles the root, with no remainder and no square.
    cdef Py_ssize_t n = qn + tn + 2
    cdef Mark mark = context.scratch
    cdef limb *halved = take(context, n + qn + 1)
    cdef limb *longer = halved + n
    if not halved:
        return FAILED
    halve(halved, u - 1, n)
    if compare_n(halved + qn + 1, t, tn) < 0:
        if divide_by_root(context, longer, qn + 1, halved, t, tn, False):
            return FAILED
        certain[0] = ROOT_DOUBT <= longer[0] <= LIMB_MAX - ROOT_DOUBT
        copy(q, longer + 1, qn)
    release(context, mark)
    return OK


cdef inline void step_down(limb *s, limb *r, Py_ssize_t n) noexcept nogil:
    # From a root that is 1 too large, and its negative remainder r[:n + 1].
    sub_1(s, s, n, 1)
    r[n] += kernels.addmul_1(r, s, n, 2)
    add_1(r, r, n + 1, 1)


cdef inline Status root_by_rows(Context *context, limb *s, limb *x, Py_ssize_t n, bint remainder,
                                bint *done) noexcept nogil:
    # As `normalized_root`, or else x is unchanged.
    cdef Mark mark = context.scratch
    cdef limb *square = take(context, 2 * n + 2)
    cdef limb top[4]
    if not square or charge(context, n * n):
        return FAILED
    top[0], top[1], top[2], top[3] = x[2 * n - 4], x[2 * n - 3], x[2 * n - 2], x[2 * n - 1]
    root_of_four(s + n - 2, top)
    cdef Py_ssize_t doubtful = long_root(s, x, n, top, square)
    done[0] = doubtful <= 1
    if done[0] and (doubtful or remainder):
        if multiply(context, square, s, n, s, n):
            return FAILED
        sub_n(x, x, square, n + 1)
        if x[n] >> 63:
            step_down(s, x, n)
    release(context, mark)
    return OK


cdef Status normalized_root(Context *context, limb *s, limb *x, Py_ssize_t n,
                            bint remainder) noexcept nogil:
    # s[:n] = isqrt(x[:2n]), for x >= B**2n / 4. The remainder, if wanted, replaces x[:n + 1].
    if n == 1:
        s[0] = root_of_pair(x)
        return OK
    if n == 2:
        root_of_four(s, x)
        return OK
    cdef bint guessing = not remainder and n >= FEWEST_TO_GUESS, certain = False
    if 4 <= n < min(thresholds.recursive_root, <Py_ssize_t>LONGEST_ROOT):
        if root_by_rows(context, s, x, n, remainder, &certain):
            return FAILED
        if certain:
            return OK
    cdef Py_ssize_t low = (n - guessing) // 2, high = n - low
    if normalized_root(context, s + low, x + 2 * low, high, True):
        return FAILED
    if guessing and guess_low_half(context, s, low, x + low, s + low, high, &certain):
        return FAILED
    if certain:
        return OK
    if low_half(context, s, low, x + low, s + low, high):
        return FAILED
    cdef Mark mark = context.scratch
    cdef limb *square = take(context, 2 * low)
    if not square or multiply(context, square, s, low, s, low):
        return FAILED
    if sub(x, x, n + 1, square, 2 * low):
        step_down(s, x, n)
    release(context, mark)
    return OK


cdef Status square_root(Context *context, limb *s, limb *r, const limb *x,
                        Py_ssize_t xn) noexcept nogil:
    require(is_positive(x, xn))
    cdef Py_ssize_t n = (xn + 1) // 2, odd = xn & 1
    cdef int bits = leading_zeros(x[xn - 1]) & ~1, root_bits = bits // 2 + 32 * odd
    cdef Mark mark = context.scratch
    cdef limb *scaled = take(context, 2 * n + 1)
    if not scaled:
        return FAILED
    scaled[0] = 0
    if (polled_shift_left(context, scaled + odd, x, xn, bits)
            or normalized_root(context, s, scaled, n, r != NULL)):
        return FAILED
    cdef limb dropped = s[0] & ((<limb>1 << root_bits) - 1)
    if r:
        # Dropping d from the root adds 2sd - d**2 to the remainder; the shift removes the d**2.
        scaled[n + 1] = add_1(scaled + n, scaled + n, 1,
                              kernels.addmul_1(scaled, s, n, 2 * dropped))
        shift_right(scaled, scaled + odd, n + 2 - odd, bits)
        copy(r, scaled, n + 1)
    shift_right(s, s, n, root_bits)
    release(context, mark)
    return OK
