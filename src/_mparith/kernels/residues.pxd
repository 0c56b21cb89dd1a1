"""Vectors of residues modulo a prime p < 2**50, held as integers of either sign in doubles.

Bounds here are on magnitudes, in units of p; any integer below 8 is exact. A value is *reduced*
if it is at most 0.5 + 2**-36, as every twiddle and weight is. docs/transforms.md
derives the bounds of `mul_mod` and `split_dot`, and tests/limbs/fft/test_ntt_bound.py the others.
"""
from _mparith.kernels.lanes cimport LANES, load_words
from _mparith.kernels.reals cimport (
    FUSED, mul_add_real, mul_sub_real, real_of, small_difference, splat_real, sub_mul_real, vreal,
)


cdef struct Prime:
    vreal p
    vreal inverse  # 1 / p, rounded

cdef struct Weight:
    # A factor of many products. Its ratio to p lets each find its quotient a step sooner.
    vreal value
    vreal ratio
    bint has_ratio


cdef inline Prime prime_of(double p) noexcept nogil:
    return Prime(splat_real(p), splat_real(1 / p))


cdef inline vreal nearest_product(vreal x, vreal y) noexcept nogil:
    # An integer. Needs |x y| < 2**51.
    cdef vreal rounder = splat_real(1.5 * 2.0 ** 52)
    return mul_add_real(x, y, rounder) - rounder


cdef inline vreal reduce(vreal x, Prime m) noexcept nogil:
    # Needs x below 7.5.
    return sub_mul_real(nearest_product(x, m.inverse), m.p, x)


cdef inline vreal mul_mod(vreal a, vreal b, Prime m) noexcept nogil:
    # At most 0.5 + |a| |b| / 4. Needs |a| |b| < 2.0004.
    cdef vreal high = a * b, quotient = nearest_product(high, m.inverse)
    if FUSED:
        return sub_mul_real(quotient, m.p, high) + mul_sub_real(a, b, high)
    return reduce(small_difference(a, b, quotient, m.p), m)


cdef inline Weight weight_of(double value, bint reused, Prime m) noexcept nogil:
    # `reused` must be a constant.
    return Weight(splat_real(value), splat_real(value) * m.inverse, reused)


cdef inline vreal weigh(vreal a, Weight w, Prime m) noexcept nogil:
    # As `mul_mod`.
    if not (FUSED and w.has_ratio):
        return mul_mod(a, w.value, m)
    cdef vreal high = a * w.value
    return sub_mul_real(nearest_product(a, w.ratio), m.p, high) + mul_sub_real(a, w.value, high)


cdef inline (vreal, vreal) split_dot(const double *x, const double *y, Prime m) noexcept nogil:
    # Lane i gets the sum of x[i - j] * y[j] over j < LANES, in two parts for `join_dot`. Needs the
    # magnitudes of those products to add up to less than 2.0004.
    cdef vreal high[2]
    cdef vreal low[2]
    cdef vreal a, b, total
    cdef int j
    high[0], high[1] = splat_real(1.5 * 2.0 ** 102), splat_real(-1.5 * 2.0 ** 102)
    for j in range(LANES):
        a, b = real_of(load_words(x - j)), splat_real(y[j])
        if FUSED:  # the total is rounded to a multiple of 2**50, and `a` is what that lost
            total = mul_add_real(a, b, high[j & 1])
            a, high[j & 1] = mul_add_real(a, b, high[j & 1] - total), total
        else:
            a = mul_mod(a, b, m)
        low[j & 1] = a if j < 2 else low[j & 1] + a
    return high[0] + high[1], low[0] + low[1]


cdef inline vreal join_dot(vreal high, vreal low, Prime m) noexcept nogil:
    # At most 0.5 + the sum of those magnitudes / 4.
    return sub_mul_real(nearest_product(high + low, m.inverse), m.p, high) + low


# Forward butterflies keep values below 2.4, and inverse ones below 1.0001. w[0] splits a block,
# and w[1] and w[2] split its halves; the inverse is given their inverses. A butterfly of radix 4
# comes in two steps, so that a loop can begin the next while it waits for this one.

cdef inline void forward_2(vreal *a, vreal *b, Weight w, Prime m) noexcept nogil:
    cdef vreal low = reduce(a[0], m), high = weigh(b[0], w, m)
    a[0], b[0] = low + high, low - high


cdef inline void inverse_2(vreal *a, vreal *b, Weight w, Prime m) noexcept nogil:
    a[0], b[0] = reduce(a[0] + b[0], m), weigh(a[0] - b[0], w, m)


cdef inline void begin_4(vreal *held, const vreal *v, Py_ssize_t gap, const Weight *w, Prime m,
                         bint inverse) noexcept nogil:
    if inverse:
        held[0], held[1] = weigh(v[0] - v[gap], w[1], m), weigh(v[2 * gap] - v[3 * gap], w[2], m)
    else:
        held[0], held[1] = weigh(v[2 * gap], w[0], m), weigh(v[3 * gap], w[0], m)


cdef inline void end_4(vreal *v, Py_ssize_t gap, const vreal *held, const Weight *w, Prime m,
                       bint inverse) noexcept nogil:
    cdef vreal left, right, first, even, odd
    if inverse:
        left, right = v[0] + v[gap], v[2 * gap] + v[3 * gap]
        v[gap], v[3 * gap] = reduce(held[0] + held[1], m), weigh(held[0] - held[1], w[0], m)
        v[0], v[2 * gap] = reduce(left + right, m), weigh(left - right, w[0], m)
    else:
        left, right = weigh(v[gap] + held[1], w[1], m), weigh(v[gap] - held[1], w[2], m)
        first = reduce(v[0], m)
        even, odd = first + held[0], first - held[0]
        v[0], v[gap], v[2 * gap], v[3 * gap] = even + left, even - left, odd + right, odd - right


# DFTs of odd order, after Rader and Winograd, from below 1.0001 to reduced. For their root g, write
# c(j) and s(j) for (g**j + g**-j) / 2 and (g**j - g**-j) / 2.

cdef inline void dft_3(vreal *v, const Weight *w, Prime m) noexcept nogil:
    # w[0] is g.
    cdef vreal turned = weigh(v[1] - v[2], w[0], m)
    v[0], v[1], v[2] = v[0] + v[1] + v[2], v[0] - v[2] + turned, v[0] - v[1] - turned


cdef inline void dft_5(vreal *v, const Weight *w, Prime m) noexcept nogil:
    # w is (c(1) + c(2)) / 2, (c(1) - c(2)) / 2, s(2), s(1) - s(2), s(1) + s(2).
    cdef vreal near = v[1] + v[4], far = v[2] + v[3], near_gap = v[1] - v[4], far_gap = v[2] - v[3]
    cdef vreal mean = v[0] + weigh(near + far, w[0], m), swing = weigh(near - far, w[1], m)
    cdef vreal shared = weigh(near_gap + far_gap, w[2], m)
    near_gap, far_gap = shared + weigh(near_gap, w[3], m), shared - weigh(far_gap, w[4], m)
    v[0] = v[0] + near + far
    v[1], v[4] = mean + swing + near_gap, mean + swing - near_gap
    v[2], v[3] = mean - swing + far_gap, mean - swing - far_gap


cdef inline vreal correlate_3(vreal *v, const Weight *w, Prime m) noexcept nogil:
    # v[k] = the sum of v[j] * (w[(j + k) % 3] + w[3]), where w[:3] add up to 0. Returns v's sum.
    cdef vreal total = reduce(v[0] + v[1] + v[2], m), mean = weigh(total, w[3], m)
    cdef vreal a = weigh(v[0] - v[1], w[1], m), b = weigh(v[0] - v[2], w[2], m)
    cdef vreal c = weigh(v[1] - v[2], w[0], m)
    v[0], v[1], v[2] = mean - a - b, mean + a - c, mean + b + c
    return total


cdef inline void dft_7(vreal *v, const Weight *w, Prime m) noexcept nogil:
    # w[:4] stand for c(1), c(2), c(4) as `correlate_3` wants them, and w[4:] likewise for s.
    cdef vreal sums[3]
    cdef vreal gaps[3]
    cdef int j
    for j in range(3):
        sums[j], gaps[j] = v[1 << j] + v[7 - (1 << j)], v[1 << j] - v[7 - (1 << j)]
    cdef vreal total = correlate_3(sums, w, m)
    correlate_3(gaps, w + 4, m)
    for j in range(3):
        v[1 << j], v[7 - (1 << j)] = v[0] + sums[j] + gaps[j], v[0] + sums[j] - gaps[j]
    v[0] = v[0] + total


cdef inline void dft_odd(vreal *v, int radix, const Weight *w, Prime m) noexcept nogil:
    cdef int j
    if radix == 3:
        dft_3(v, w, m)
    elif radix == 5:
        dft_5(v, w, m)
    else:
        dft_7(v, w, m)
    for j in range(radix):
        v[j] = reduce(v[j], m)
