"""Long division in digits, seven at a step.

Write b for 2**52, and let the divisor be D = d * b**n, with 2**-49 <= d < 2**-8. At position p, the
*window* W is the eight digits of the remainder from p + n - 1 up. With V just under b**7 / d, the
top half of W * V is never above the step's quotient. It is short by less than 20 + 2**11 / (d * b),
as W lacks the carries of the columns below it. The next step makes that up, in an eighth digit.

The remainder gains the quotient times b**n - D, modulo b**(p + n), and its carries wait to the end.
The last step is worth only six digits: dropping the seventh leaves the quotient at most 1 short.
"""
from libc.string cimport memcpy

from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport limb
from _mparith.kernels.digit_table cimport (
    DIGIT_BITS, RECIPROCAL_LIMBS, divisor_digits, divisor_shift, vectors_for,
)
from _mparith.kernels.digits cimport (
    DIGIT_MASK, HIGH_BIAS, LOW_BIAS, add_product, enter_digit_mode, factor_of, leave_digit_mode,
    overflows, slide_in,
)
from _mparith.kernels.lanes cimport LANES, load_words, splat_word, store_words, vword
from _mparith.kernels.reals cimport FloatMode


cdef enum:
    WINDOW = 8
    STEP = WINDOW - 1
    PARTS = WINDOW // LANES  # vectors in a window
    SHORTFALL = 512  # above that of any estimate

cdef struct Halves:
    vword low
    vword high  # which belongs one column up


cdef inline Halves strip_of(const limb *factors, int first, const limb *x) noexcept nogil:
    # The lowest columns of x times factors[first:WINDOW]. Reads x from 1 - WINDOW on.
    cdef Halves sums[2]
    cdef int r
    sums[0] = Halves(splat_word((first - WINDOW) * LOW_BIAS),
                     splat_word((first - WINDOW) * HIGH_BIAS))
    sums[1] = Halves(splat_word(0), splat_word(0))
    for r in range(first, WINDOW):
        add_product(&sums[r & 1].low, &sums[r & 1].high, splat_word(factors[r]), load_words(x - r))
    return Halves(sums[0].low + sums[1].low, sums[0].high + sums[1].high)


cdef inline void make_factors(limb *factors, vword *columns) noexcept nogil:
    # Also leaves the digits in place of the columns.
    cdef vword spill = splat_word(0)
    cdef int i
    for i in range(PARTS):
        columns[i] = carried(columns[i], &spill)
        store_words(factors + i * LANES, factor_of(columns[i]))


cdef inline void estimate(vword *window, limb *factors, const limb *reciprocal) noexcept nogil:
    # The step's quotient replaces the window, and its factors are made.
    cdef Halves sums[PARTS + 1]
    cdef int i
    make_factors(factors, window)
    # A window that is nearly zero looks negative, for want of its carries.
    cdef bint negative = overflows(slide_in(splat_word(0), window[PARTS - 1], 1) << 1)
    sums[<int>PARTS].low = splat_word(0)
    for i in range(PARTS):
        sums[i] = strip_of(factors, i * LANES, reciprocal + <int>STEP + i * LANES)
    for i in range(PARTS):
        window[i] = sums[i].high + slide_in(sums[i + 1].low, sums[i].low, LANES - 1)
    if unlikely(negative):
        for i in range(PARTS):
            window[i] = splat_word(0)
    make_factors(factors, window)


cdef inline vword update(limb *rest, Halves above, vword high) noexcept nogil:
    cdef vword total = load_words(rest) + above.low + slide_in(above.high, high, 1)
    store_words(rest, total)
    return total


cdef inline void add_multiple(vword *window, limb *rest, const limb *factors, const limb *x,
                              Py_ssize_t columns) noexcept nogil:
    # To at least this many columns below `rest`, from as far below x. The top ones come first, as
    # they are the next window.
    cdef Halves above = strip_of(factors, 0, x - <int>LANES), sums
    cdef Py_ssize_t done = LANES
    cdef int i
    for i in range(PARTS - 1, -1, -1):
        sums = strip_of(factors, 0, x - done - <int>LANES)
        window[i], above, done = update(rest - done, above, sums.high), sums, done + LANES
    while done < columns:
        sums = strip_of(factors, 0, x - done - <int>LANES)
        update(rest - done, above, sums.high)
        above, done = sums, done + LANES
    update(rest - done, above, splat_word(0))


cdef void pack_columns(limb *z, Py_ssize_t n, const limb *columns) noexcept nogil:
    cdef vword spill = splat_word(0)
    cdef Py_ssize_t k
    for k in range(vectors_for(64 * n, LANES)):
        pack_vector(z, n, k, carried(load_words(columns + k * LANES), &spill))


cdef inline void negate_digits(vword *z, Py_ssize_t vectors, const limb *x, Py_ssize_t n,
                               int shift) noexcept nogil:
    cdef vword spill = splat_word(1)
    cdef Py_ssize_t k
    for k in range(vectors):
        z[k] = factor_of(carried(unpack_vector(x, n, k, shift) ^ splat_word(DIGIT_MASK), &spill))


cdef bint divide(limb *q, Py_ssize_t qn, limb *u, const limb *d, Py_ssize_t dn, const limb *v,
                 bint remainder, limb *scratch) noexcept nogil:
    cdef int i, shift = divisor_shift(dn)
    cdef Py_ssize_t k, n = divisor_digits(dn), room = (n + STEP) & -WINDOW
    cdef Py_ssize_t p = <size_t>(64 * qn + DIGIT_BITS - 1) // DIGIT_BITS // STEP * STEP - 1
    cdef Py_ssize_t rest_room = (p + n + 2 * WINDOW) & -WINDOW
    cdef limb *reciprocal = scratch  # the zeros above it are also those below the next
    cdef limb *negated = reciprocal + 4 * WINDOW
    cdef limb *rest = negated + room + 2 * WINDOW
    cdef limb *quotient = rest + rest_room + <int>WINDOW
    cdef limb factors[WINDOW + 1]
    cdef limb overlap = 0
    cdef vword window[PARTS]
    cdef FloatMode mode = enter_digit_mode()
    for k in range(PARTS, 4 * PARTS):
        (<vword *>reciprocal)[k] = splat_word(0)
    for k in range(rest_room // LANES):
        (<vword *>rest)[k] = unpack_vector(u, qn + dn, k, shift)
    negate_digits(<vword *>negated, room // LANES, d, dn, shift)
    to_digits(reciprocal, PARTS, v, RECIPROCAL_LIMBS)

    for i in range(PARTS):
        window[i] = load_words(rest + p + n - 1 + i * LANES)
    while True:
        estimate(window, factors, reciprocal)
        for i in range(PARTS):
            store_words(quotient + p + i * LANES, window[i])
        quotient[p + STEP], overlap = quotient[p + STEP] + overlap, quotient[p]
        if p < 0:
            break
        # No window reaches below column n - 2.
        add_multiple(window, rest + p + n, factors, negated + n, n if remainder else min(n, p + 3))
        p -= STEP
    if remainder:
        factors[<int>WINDOW] = 0
        add_multiple(window, rest + n, factors + 1, negated + n, n)
    leave_digit_mode(mode)

    pack_columns(q, qn, quotient)
    if remainder:
        pack_columns(scratch if shift else u, dn + 1, rest)
        if shift:
            memcpy(u, <char *>scratch + 1, (dn + 1) * sizeof(limb))
        u[dn] &= 1
    return overlap <= DIGIT_MASK - SHORTFALL
