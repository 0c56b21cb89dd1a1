"""Long division in digits, seven at a step.

Write b for 2**52, and let the divisor be D = d * b**n, with 2**-49 <= d < 2**-8. At position p, the
*window* W is the eight digits of the remainder from p + n - 1 up. With V just under b**7 / d, the top
half of W * V is never above the step's quotient. It is short of it by less than 20 + 2**11 / (d * b),
as W lacks the carries of the columns below it. The next step makes that up, in an eighth digit.

The remainder gains the quotient times b**n - D, modulo b**(p + n), and its carries wait to the end.
The last step is worth only six digits: dropping the seventh leaves the quotient at most 1 short.
"""
from libc.string cimport memcpy

from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport limb
from _mparith.kernels.digit_moves cimport lanes_sharing_bits, slide_in, splat_lane
from _mparith.kernels.digit_products cimport add_high, add_low
from _mparith.kernels.digit_table cimport (
    DIGIT_BITS, RECIPROCAL_LIMBS, VECTOR_DIGITS, divisor_digits, divisor_shift, vectors_for,
)
from _mparith.kernels.lanes cimport load_words, splat_word, store_words, vword


cdef enum:
    STEP = VECTOR_DIGITS - 1
    SHORTFALL = 512  # above that of any estimate


cdef inline vword add_strip_of(vword total, const vword *factors, const limb *x) noexcept nogil:
    # Adds columns 0 to 7 of x times the digits that fill the factors. Reads x[-8:8].
    cdef vword sums[4]
    cdef int r
    sums[0], sums[1], sums[2], sums[3] = splat_word(0), splat_word(0), splat_word(0), total
    for r in range(VECTOR_DIGITS):
        sums[r & 1] = add_low(sums[r & 1], factors[r], load_words(x - r))
        sums[2 + (r & 1)] = add_high(sums[2 + (r & 1)], factors[r], load_words(x - r - 1))
    return (sums[0] + sums[1]) + (sums[2] + sums[3])


cdef inline vword spread_digits(vword *factors, vword columns) noexcept nogil:
    cdef vword spill = splat_word(0), digits = carried(columns, &spill)
    cdef int r
    for r in range(VECTOR_DIGITS):
        factors[r] = splat_lane(digits, r)
    return digits


cdef inline vword only_lane(int lane, limb value) noexcept nogil:
    return slide_in(slide_in(splat_word(0), splat_word(value), 1), splat_word(0), lane)


cdef inline vword estimate(vword window, const limb *reciprocal) noexcept nogil:
    # A window that is nearly zero looks negative, for want of its carries.
    cdef vword factors[VECTOR_DIGITS]
    if unlikely(lanes_sharing_bits(spread_digits(factors, window),
                                   only_lane(STEP, <limb>1 << (DIGIT_BITS - 1)))):
        return splat_word(0)
    return add_strip_of(splat_word(0), factors, reciprocal + <int>VECTOR_DIGITS)


cdef inline void pack_columns(limb *z, Py_ssize_t n, const limb *columns) noexcept nogil:
    cdef vword spill = splat_word(0)
    cdef Py_ssize_t k
    for k in range(vectors_for(64 * n)):
        pack_vector(z, n, k, carried(load_words(columns + k * VECTOR_DIGITS), &spill))


cdef inline void negate_digits(vword *z, Py_ssize_t vectors, const limb *x, Py_ssize_t n,
                               int shift) noexcept nogil:
    cdef vword spill = splat_word(1)
    cdef Py_ssize_t k
    (z - 2)[0] = (z - 1)[0] = splat_word(0)
    unpack(z, vectors, x, n, shift)
    for k in range(vectors):
        z[k] = carried(z[k] ^ digit_mask(), &spill)


cdef inline vword add_multiple(limb *rest_end, const vword *factors, const limb *x_end,
                               Py_ssize_t vectors) noexcept nogil:
    # To the top `vectors` of the columns. Returns the very top one, which the next step waits for.
    cdef vword top = add_strip_of(load_words(rest_end - 8), factors, x_end - 8)
    cdef Py_ssize_t k
    store_words(rest_end - 8, top)
    for k in range(2, vectors + 1):
        store_words(rest_end - 8 * k,
                    add_strip_of(load_words(rest_end - 8 * k), factors, x_end - 8 * k))
    return top


cdef bint divide(limb *q, Py_ssize_t qn, limb *u, const limb *d, Py_ssize_t dn, const limb *v,
                 bint remainder, limb *scratch) noexcept nogil:
    cdef int shift = divisor_shift(dn)
    cdef Py_ssize_t n = divisor_digits(dn), vectors = (n + 7) >> 3
    cdef Py_ssize_t p = <size_t>(64 * qn + DIGIT_BITS - 1) // DIGIT_BITS // STEP * STEP - 1
    cdef Py_ssize_t rest_vectors = (p + n + 23) >> 3
    cdef limb *reciprocal = scratch  # whose zeros above are also those below the next
    cdef limb *negated = reciprocal + 3 * VECTOR_DIGITS
    cdef limb *rest = negated + (vectors + 1) * VECTOR_DIGITS
    cdef limb *quotient = rest + (rest_vectors + 1) * VECTOR_DIGITS
    cdef vword factors[VECTOR_DIGITS]
    cdef vword digits, above = splat_word(0)
    store_words(rest - 8, splat_word(0))
    unpack(<vword *>rest, rest_vectors, u, qn + dn, shift)
    negate_digits(<vword *>negated, vectors, d, dn, shift)
    unpack(<vword *>reciprocal, 1, v, RECIPROCAL_LIMBS, 0)

    cdef vword window = load_words(rest + p + n - 1)
    while True:
        digits = spread_digits(factors, estimate(window, reciprocal))
        store_words(quotient + p, digits + slide_in(above, splat_word(0), STEP))
        if p < 0:
            break
        window = add_multiple(rest + p + n, factors, negated + n,
                              vectors if remainder else min(vectors, (p + 9) >> 3))
        above, p = digits, p - STEP

    if remainder:
        spread_digits(factors, slide_in(splat_word(0), digits, STEP))
        add_multiple(rest + n, factors, negated + n, vectors)
    pack_columns(q, qn, quotient)
    if remainder:
        pack_columns(scratch if shift else u, dn + 1, rest)
        if shift:
            memcpy(u, <char *>scratch + 1, (dn + 1) * sizeof(limb))
        u[dn] &= 1
    return (quotient - 1)[0] < (<limb>1 << DIGIT_BITS) - SHORTFALL
