"""Complex vectors, and small DFTs of them in registers. Every `radix` must be a constant.

docs/transforms.md counts the roundings in this file: a change here needs a change there.
"""
from _mparith.kernels.reals cimport mul_add_real, mul_sub_real, splat_real, sub_mul_real, vreal


cdef struct Complex:
    vreal re
    vreal im


cdef inline Complex plus(Complex a, Complex b) noexcept nogil:
    return Complex(a.re + b.re, a.im + b.im)


cdef inline Complex minus(Complex a, Complex b) noexcept nogil:
    return Complex(a.re - b.re, a.im - b.im)


cdef inline Complex plus_i(Complex a, Complex b) noexcept nogil:
    return Complex(a.re - b.im, a.im + b.re)


cdef inline Complex minus_i(Complex a, Complex b) noexcept nogil:
    return Complex(a.re + b.im, a.im - b.re)


cdef inline Complex times(Complex a, Complex w) noexcept nogil:
    return Complex(mul_sub_real(a.re, w.re, a.im * w.im), mul_add_real(a.re, w.im, a.im * w.re))


cdef inline Complex times_conjugate(Complex a, Complex w) noexcept nogil:
    return Complex(mul_add_real(a.re, w.re, a.im * w.im), sub_mul_real(a.re, w.im, a.im * w.re))


cdef inline Complex times_eighth_turn(Complex a) noexcept nogil:
    cdef vreal root_half = splat_real(0.70710678118654752440)
    return Complex((a.re - a.im) * root_half, (a.re + a.im) * root_half)


cdef inline Complex add_scaled(Complex total, Complex a, double factor) noexcept nogil:
    cdef vreal scale = splat_real(factor)
    return Complex(mul_add_real(a.re, scale, total.re), mul_add_real(a.im, scale, total.im))


cdef inline void dft_4(Complex *z, Complex a, Complex b, Complex c, Complex d) noexcept nogil:
    cdef Complex even_sum = plus(a, c), even_gap = minus(a, c)
    cdef Complex odd_sum = plus(b, d), odd_gap = minus(b, d)
    z[0], z[2] = plus(even_sum, odd_sum), minus(even_sum, odd_sum)
    z[1], z[3] = plus_i(even_gap, odd_gap), minus_i(even_gap, odd_gap)


cdef inline void dft_8(Complex *v) noexcept nogil:
    cdef Complex even[4]
    cdef Complex odd[4]
    dft_4(even, v[0], v[2], v[4], v[6])
    dft_4(odd, v[1], v[3], v[5], v[7])
    odd[1], odd[3] = times_eighth_turn(odd[1]), times_eighth_turn(odd[3])
    v[0], v[4] = plus(even[0], odd[0]), minus(even[0], odd[0])
    v[1], v[5] = plus(even[1], odd[1]), minus(even[1], odd[1])
    v[2], v[6] = plus_i(even[2], odd[2]), minus_i(even[2], odd[2])
    v[3], v[7] = plus_i(even[3], odd[3]), minus_i(even[3], odd[3])


cdef inline void dft_odd(Complex *v, int radix, const double *roots) noexcept nogil:
    # Inputs j and radix - j share a cosine and have opposite sines, as do the outputs.
    cdef Complex sums[4]
    cdef Complex gaps[4]
    cdef Complex first = v[0], cosines, sines
    cdef int j, k
    for j in range(1, radix // 2 + 1):
        sums[j], gaps[j] = plus(v[j], v[radix - j]), minus(v[j], v[radix - j])
        v[0] = plus(v[0], sums[j])
    for k in range(1, radix // 2 + 1):
        cosines = add_scaled(first, sums[1], roots[2 * k - 2])
        sines = Complex(gaps[1].re * splat_real(roots[2 * k - 1]),
                        gaps[1].im * splat_real(roots[2 * k - 1]))
        for j in range(2, radix // 2 + 1):
            cosines = add_scaled(cosines, sums[j], roots[j * k % radix * 2 - 2])
            sines = add_scaled(sines, gaps[j], roots[j * k % radix * 2 - 1])
        v[k], v[radix - k] = plus_i(cosines, sines), minus_i(cosines, sines)


cdef inline void dft(Complex *v, int radix, const double *odd_roots) noexcept nogil:
    # v[k] = the sum of v[j] * exp(2 pi i j k / radix).
    if radix == 2:
        v[0], v[1] = plus(v[0], v[1]), minus(v[0], v[1])
    elif radix == 4:
        dft_4(v, v[0], v[1], v[2], v[3])
    elif radix == 8:
        dft_8(v)
    else:
        dft_odd(v, radix, odd_roots)


cdef inline void inverse_dft(Complex *v, int radix, const double *odd_roots) noexcept nogil:
    # Without the division by the radix.
    cdef int j
    dft(v, radix, odd_roots)
    for j in range(1, (radix + 1) // 2):
        v[j], v[radix - j] = v[radix - j], v[j]
