from libc.stdint cimport int64_t

from _mparith.bits.contract cimport disjoint, require


cdef Status make(Context *context, Multiplier *m, const limb *y, Py_ssize_t yn, Py_ssize_t xn,
                 Py_ssize_t limbs, bint wraps, bint reused) noexcept nogil:
    # Reuse saves a third of a product, as squaring does, and wrapping up to half.
    cdef Py_ssize_t threshold = thresholds.fft_mul * (2 if reused else 3) // 3
    m.y, m.yn, m.spectrum = y, yn, NULL
    m.transformed = ((wraps or reused) and max(xn, yn) < LOPSIDED_PRODUCT * min(xn, yn)
                     and transform_pays(xn, yn, threshold))
    if m.transformed:
        plan_transform(&m.transform, limbs, min(xn, yn), wraps)
        if reused:
            m.spectrum = prepare(context, &m.transform, y, yn)
            return OK if m.spectrum else FAILED
    return OK


cdef Status make_multiplier(Context *context, Multiplier *m, const limb *y, Py_ssize_t yn,
                            Py_ssize_t xn, bint reused) noexcept nogil:
    require(xn >= 1 and yn >= 1)
    return make(context, m, y, yn, xn, xn + yn, False, reused)


cdef Status make_wrapping_multiplier(Context *context, Multiplier *m, const limb *y, Py_ssize_t yn,
                                     Py_ssize_t xn, Py_ssize_t rn, bint reused) noexcept nogil:
    return make(context, m, y, yn, xn, max(rn, xn + 1, yn + 1), True, reused)


cdef inline bint worth_transforming(const Multiplier *m, Py_ssize_t xn) noexcept nogil:
    return m.transformed and LOPSIDED_PRODUCT * xn > m.yn


cdef Status multiply_by(Context *context, limb *z, const limb *x, Py_ssize_t xn,
                        const Multiplier *m) noexcept nogil:
    # A product that wraps is shorter, but not than either factor.
    require(disjoint(z, max(xn, m.yn), x, xn) and disjoint(z, max(xn, m.yn), m.y, m.yn))
    if worth_transforming(m, xn):
        return transform_product(context, &m.transform, z, x, xn, m.y, m.yn, m.spectrum)
    return multiply(context, z, x, xn, m.y, m.yn)


cdef void unwrap(limb *t, Py_ssize_t k, int64_t top_weight, const limb *u,
                 Py_ssize_t un) noexcept nogil:
    # t[:k] = u - t[:k + 1] in two's complement, given a t that is only right modulo a number in
    # which B**k is top_weight, 1 or -1, and a difference below B**k / 4 in magnitude.
    cdef int64_t top = -<int64_t>(t[k] + negate(t, t, k)), weight = 1
    cdef Py_ssize_t n
    while un:
        n = min(un, k)
        if weight > 0:
            top += add(t, t, k, u, n)
        else:
            top -= sub(t, t, k, u, n)
        u, un, weight = u + n, un - n, weight * top_weight
    # A difference that looks negative has had one modulus added.
    top = (top + <int64_t>(t[k - 1] >> 63)) * top_weight
    if top < 0:
        sub_1(t, t, k, -top)
    else:
        add_1(t, t, k, top)


cdef Status residual(Context *context, limb *r, Py_ssize_t rn, const limb *u, Py_ssize_t un,
                     const limb *x, Py_ssize_t xn, const Multiplier *m) noexcept nogil:
    cdef bint wraps = worth_transforming(m, xn)
    cdef Py_ssize_t n = xn + m.yn, room = m.transform.limbs + 1 if wraps else n
    cdef Mark mark = context.scratch
    cdef limb *product = take(context, room)
    if not product or multiply_by(context, product, x, xn, m):
        return FAILED
    if wraps:
        clear(product + n, max(room - n, 0))
        unwrap(product, room - 1, -1 if m.transform.fft else 1, u, un)
        copy(r, product, rn)
    else:
        copy_padded(r, rn, u, min(un, rn))
        sub(r, r, rn, product, min(n, rn))
    release(context, mark)
    return OK
