"""Vectors of residues modulo a prime p < 2**50, held as integers of either sign in doubles.

Bounds here are on magnitudes, in units of p; any integer below 8 is exact. A twiddle is below 0.6,
which products of twiddles are too. docs/transforms.md derives the bound of `mul_mod`.
"""
from _mparith.kernels.reals cimport (
    FUSED, mul_add_real, mul_sub_real, small_difference, splat_real, sub_mul_real, vreal,
)


cdef struct Prime:
    vreal p
    vreal inverse  # 1 / p, rounded


cdef inline vreal nearest_quotient(vreal x, Prime m) noexcept nogil:
    # Needs |x / p| < 2**51.
    cdef vreal rounder = splat_real(1.5 * 2.0 ** 52)
    return mul_add_real(x, m.inverse, rounder) - rounder


cdef inline vreal reduce(vreal x, Prime m) noexcept nogil:
    # From below 7.5 to at most 0.5, and a few units more.
    return sub_mul_real(nearest_quotient(x, m), m.p, x)


cdef inline vreal mul_mod(vreal a, vreal b, Prime m) noexcept nogil:
    # At most 0.5 + |a| |b| / 4. Needs |a| |b| < 2.
    cdef vreal high = a * b, quotient = nearest_quotient(high, m)
    if FUSED:
        return sub_mul_real(quotient, m.p, high) + mul_sub_real(a, b, high)
    return reduce(small_difference(a, b, quotient, m.p), m)


# Forward butterflies keep values below 2.4, and inverse ones below 1.03. w[1] splits a block, and
# w[2] and w[3] split its halves; the inverse is given their inverses.

cdef inline void forward_2(vreal *a, vreal *b, vreal w, Prime m) noexcept nogil:
    cdef vreal low = reduce(a[0], m), high = mul_mod(b[0], w, m)
    a[0], b[0] = low + high, low - high


cdef inline void forward_4(vreal *v, vreal w1, vreal w2, vreal w3, Prime m) noexcept nogil:
    forward_2(v, v + 2, w1, m)  # 1.36
    cdef vreal high = mul_mod(v[3], w1, m)  # 0.86, so the next two factors are below 3.26
    cdef vreal left = mul_mod(v[1] + high, w2, m), right = mul_mod(v[1] - high, w3, m)  # 0.99
    v[0], v[1], v[2], v[3] = v[0] + left, v[0] - left, v[2] + right, v[2] - right


cdef inline void inverse_2(vreal *a, vreal *b, vreal w, Prime m) noexcept nogil:
    a[0], b[0] = reduce(a[0] + b[0], m), mul_mod(a[0] - b[0], w, m)  # 0.5 and 0.81


cdef inline void inverse_4(vreal *v, vreal w1, vreal w2, vreal w3, Prime m) noexcept nogil:
    inverse_2(v, v + 1, w2, m)
    inverse_2(v + 2, v + 3, w3, m)
    v[0], v[2] = v[0] + v[2], mul_mod(v[0] - v[2], w1, m)
    inverse_2(v + 1, v + 3, w1, m)


cdef inline void dft_odd(vreal *v, int radix, const double *halves, Prime m) noexcept nogil:
    # For a root g of order `radix`, halves[2j - 2] and halves[2j - 1] are (g**j + g**-j) / 2 and
    # (g**j - g**-j) / 2. From below 1.03, through sums below 7.3, to 0.5.
    cdef vreal sums[4]
    cdef vreal gaps[4]
    cdef vreal first = v[0], even, odd
    cdef int j, k
    for j in range(1, radix // 2 + 1):
        sums[j], gaps[j] = v[j] + v[radix - j], v[j] - v[radix - j]
        v[0] = v[0] + sums[j]
    v[0] = reduce(v[0], m)
    for k in range(1, radix // 2 + 1):
        even = first + mul_mod(sums[1], splat_real(halves[2 * k - 2]), m)
        odd = mul_mod(gaps[1], splat_real(halves[2 * k - 1]), m)
        for j in range(2, radix // 2 + 1):
            even = even + mul_mod(sums[j], splat_real(halves[j * k % radix * 2 - 2]), m)
            odd = odd + mul_mod(gaps[j], splat_real(halves[j * k % radix * 2 - 1]), m)
        v[k], v[radix - k] = reduce(even + odd, m), reduce(even - odd, m)
