"""Newton's step y += (x - y**n) / (n * y**(n - 1)), in floating point of doubling precision.

If y has relative error e, with n * e below 1/4, the exact step leaves less than n * e**2. Cutting
a number to p limbs changes it by a relative d < B**(1 - p). The power then errs by less than
2n * d, but enters the step divided by n; with the four other cuts, a step adds less than 8d.

R. Brent and P. Zimmermann, "Modern Computer Arithmetic", 2010, section 4.2.
"""
from libc.math cimport exp2, log2

from _mparith.bits.contract cimport is_positive, require
from _mparith.bits.pair cimport add_pair, sub_pair
from _mparith.bits.word cimport funnel_left, funnel_right, leading_zeros, mul64, word_bits
from _mparith.kernels cimport kernels


cdef enum:
    ROUGH_BITS = 47  # of the first guess, with room for a C library that is 8 ulps off

cdef struct Float:
    # limbs[:n] * B**exponent, trimmed.
    const limb *limbs
    Py_ssize_t n
    Py_ssize_t exponent


cdef inline Float cut(Float x, Py_ssize_t precision) noexcept nogil:
    cdef Py_ssize_t n = trimmed(x.limbs, x.n), dropped = max(n - precision, 0)
    return Float(x.limbs + dropped, n - dropped, x.exponent + dropped)


cdef inline void to_fixed(limb *z, Py_ssize_t zn, Py_ssize_t exponent, Float x) noexcept nogil:
    # z[:zn] = x // B**exponent, which must fit.
    x = cut(x, trimmed(x.limbs, x.n) + x.exponent - exponent)
    require(<size_t>(x.exponent - exponent) <= <size_t>(zn - x.n))
    clear(z, zn)
    copy(z + x.exponent - exponent, x.limbs, x.n)


cdef inline Status scale(Context *context, Float *x, Float y, limb *room,
                         Py_ssize_t precision) noexcept nogil:
    # x *= y, moving x into `room`.
    if multiply(context, room, x.limbs, x.n, y.limbs, y.n):
        return FAILED
    x[0] = cut(Float(room, x.n + y.n, x.exponent + y.exponent), precision)
    return OK


cdef Status newton_step(Context *context, Float *y, limb *better, Py_ssize_t p, Float x,
                        int64_t n) noexcept nogil:
    # Moves y, of at most p + 1 limbs, into better[:p + 1].
    cdef Mark mark = context.scratch
    cdef limb *free = take(context, 6 * p + 10)
    cdef limb *used = free + 2 * p + 4
    cdef limb *gap = used + 2 * p + 4
    cdef limb *aligned = gap + p + 1
    cdef Float old = cut(y[0], p), slope = old
    cdef int bit
    if not free:
        return FAILED
    for bit in range(word_bits(n - 1) - 2, -1, -1):
        if scale(context, &slope, slope, free, p):
            return FAILED
        if not (n - 1) >> bit & 1:
            free, used = used, free
        elif scale(context, &slope, old, used, p):
            return FAILED
    cdef Float power = slope
    if scale(context, &power, old, free, p):
        return FAILED

    cdef Py_ssize_t gap_unit = power.exponent + power.n - p, unit = old.exponent + old.n - p
    to_fixed(gap, p + 1, gap_unit, x)
    to_fixed(aligned, p + 1, gap_unit, power)
    cdef bint too_large = distance(gap, gap, p + 1, aligned, p + 1)
    cdef Py_ssize_t gap_n = trimmed(gap, p + 1)
    to_fixed(better, p + 1, unit, old)
    y[0] = Float(better, p + 1, unit)

    slope = cut(slope, min(gap_n + 1, p))
    aligned[slope.n] = kernels.mul_1(aligned, slope.limbs, slope.n, n)
    cdef Py_ssize_t dn = trimmed(aligned, slope.n + 1), shift = gap_unit - unit - slope.exponent
    cdef Py_ssize_t qn = shift + gap_n - dn + 1
    if gap_n and qn > 0:
        clear(free, shift)
        copy(free + shift, gap, gap_n)
        if divide(context, used, NULL, free, shift + gap_n, aligned, dn):
            return FAILED
        if too_large:
            sub(better, better, p + 1, used, trimmed(used, qn))
        else:
            add(better, better, p + 1, used, trimmed(used, qn))
    release(context, mark)
    return OK


cdef Status refine(Context *context, Float *y, Float x, int64_t n, int64_t bits) noexcept nogil:
    # From the first step's relative error to one below 2**-bits.
    if bits <= 2 * ROUGH_BITS - 1 - word_bits(n):
        return OK
    cdef Py_ssize_t p = (bits + 4 + 63) // 64 + 1
    cdef limb *better = take(context, p + 1)
    if not better or refine(context, y, x, n, (bits + word_bits(n)) // 2 + 1):
        return FAILED
    return newton_step(context, y, better, p, x, n)


cdef inline (limb, limb) leading_product(limb x1, limb x0, limb y1, limb y0) noexcept nogil:
    # The top 128 bits, to a relative 2**-124, of the product of two pairs with their top bits set.
    cdef limb hi, lo
    hi, lo = mul64(x1, y1)
    hi, lo = add_pair(hi, lo, 0, mul64(x1, y0)[0])
    hi, lo = add_pair(hi, lo, 0, mul64(x0, y1)[0])
    cdef int shift = 1 - (hi >> 63)
    return funnel_left(hi, lo, shift), lo << shift


cdef inline (limb, limb) first_step(limb y, limb x1, limb x0, int64_t n) noexcept nogil:
    # Newton's step in registers, adding under 2**-96 of error: y * B, improved. (x1, x0) are x's
    # top bits. Exponents need no tracking, as y**n is within an eighth of x if n < 2**44; and a
    # greater n, with a root long enough to get here, needs an x beyond any address space.
    cdef limb base = y << leading_zeros(y), p1 = base, p0 = 0
    cdef int bit
    for bit in range(word_bits(n) - 2, -1, -1):
        p1, p0 = leading_product(p1, p0, p1, p0)
        if n >> bit & 1:
            p1, p0 = leading_product(p1, p0, base, 0)
    cdef int p_shift = 2 - (x1 // 3 > p1 // 2), x_shift = 2 - (p1 // 3 > x1 // 2)
    x1, x0 = sub_pair(x1 >> x_shift, funnel_right(x1, x0, x_shift),
                      p1 >> p_shift, funnel_right(p1, p0, p_shift))
    cdef double gap = <int64_t>x1 + <int64_t>(x0 >> 1) * 2.0 ** -63
    cdef int64_t change = <int64_t>(gap * <int64_t>y * 2.0 ** 40
                                    / (<double>n * <int64_t>(p1 >> p_shift)))
    return y + (change >> 40), <limb>change << 24


cdef Status approximate_root(Context *context, limb *y, const limb *x, Py_ssize_t xn,
                             int64_t n) noexcept nogil:
    require(is_positive(x, xn) and 2 <= n < bit_length(x, xn))
    cdef int64_t bits = bit_length(x, xn), top = (bits - 1) // n, unit = top - 61
    cdef int shift = leading_zeros(x[xn - 1])
    cdef limb x1 = x[0] << shift, x0 = 0, y1, y0 = 0
    if xn > 1:
        x1, x0 = top_limbs(x, xn, shift)
    # Whole powers of two are set aside, so the doubles stay below 2 and lose nothing to their size.
    cdef double fraction = log2(<double><int64_t>(x1 >> 1) * 2.0 ** -62)
    y1 = <int64_t>(exp2(((bits - 1) % n + fraction) / n) * 2.0 ** 61)
    cdef bint rough_will_do = top + 1 + GUARD_BITS <= ROUGH_BITS
    if not rough_will_do:
        y1, y0 = first_step(y1, x1, x0, n)
    cdef limb start[3]
    shift = unit & 63
    start[0], start[1] = y0 << shift, funnel_left(y1, y0, shift)
    start[2] = funnel_left(0, y1, shift)
    cdef Float root = Float(&start[0], 3, (unit >> 6) - 1)
    cdef Mark mark = context.scratch
    if not rough_will_do and refine(context, &root, Float(x, xn, 0), n, top + 1 + GUARD_BITS):
        return FAILED
    to_fixed(y, top // 64 + 3, -1, root)
    release(context, mark)
    return OK
