"""Matrix products in integer lanes, with no conversion: within a word, and modulo a word.

Modulo m, an entry of a is cut into two or three digits of w bits, and one of b into one or two of
h bits, where h <= 32 and w + h <= 54. Each pair has a sum of its own, of WORD_TERMS terms and at
most one more, and so below 2**62.

The sums for a digit of b total less than 2**41 m. Doubles find that quotient to within 2**-8, and
the low words then give the remainder.
"""
from _mparith.kernels.gathers cimport load_once, multiply_narrow, reals_of
from _mparith.kernels.lanes cimport add_where, lanes_below, multiply_halves


cdef enum:
    WORD_TERMS = 128

cdef struct WordModulus:
    vword m
    int w
    int h
    vreal ratios[3]  # of the weight of each digit to m


cdef inline vword word_remainders(const vword *sums, int count,
                                  const WordModulus *modulus) noexcept nogil:
    cdef vreal rounder = splat_real(1.5 * 2.0 ** 52), estimate = splat_real(0)
    cdef vword rest = splat_word(0)
    cdef int i
    for i in range(count):
        estimate = mul_add_real(reals_of(sums[i]), modulus.ratios[i], estimate)
        rest += sums[i] << i * modulus.w
    cdef vreal quotient = estimate + rounder, fraction = estimate - (quotient - rounder)
    rest -= (bits_of(quotient) - bits_of(rounder)) * modulus.m
    # Near half of a 64-bit m, the top bit of the remainder is no guide to its sign.
    cdef vword sign = (bits_of(fraction + splat_real(0.25))
                       | bits_of(fraction - splat_real(0.25)) & rest)
    return rest + (shift_signed(sign, 63) & modulus.m)


cdef inline vword word_column(Merge merge, const limb *c, const limb *digits, const limb *b,
                              Py_ssize_t b_step, Py_ssize_t k, const WordModulus *modulus,
                              int a_count, int b_count) noexcept nogil:
    # What a vector of c becomes.
    cdef vword low[3]
    cdef vword high[3]
    cdef vword words, top, digit, mask = splat_word((<limb>1 << modulus.h) - 1)
    cdef int i
    for i in range(a_count):
        low[i] = high[i] = splat_word(0)
    for _ in range(k):
        words = load_once(b)
        top = words >> modulus.h
        if a_count == b_count:
            words &= mask
        for i in range(a_count):
            digit = splat_word(digits[i])
            low[i] += multiply_halves(digit, words)
            if b_count == 2:
                high[i] += multiply_halves(digit, top)
        digits, b = digits + a_count, b + b_step
    if b_count == 2:
        top = word_remainders(high, a_count, modulus)
        for i in range(a_count):
            low[i] += (top >> i * modulus.w & splat_word((<limb>1 << modulus.w) - 1)) << modulus.h
    words = word_remainders(low, a_count, modulus)
    if merge == REPLACE_REALS:
        return words
    if merge == ADD_REALS:
        words = modulus.m - words
    return add_where(load_words(c) - words, lanes_below(load_words(c), words), modulus.m)


cdef inline void word_rows(Merge first_merge, Grid c, Grid a, Grid b, limb m, int a_count, int w,
                           int b_count, int h) noexcept nogil:
    cdef limb digits[3 * WORD_TERMS]
    cdef WordModulus modulus
    cdef int i
    modulus.m, modulus.w, modulus.h = splat_word(m), w, h
    for i in range(a_count):
        modulus.ratios[i] = splat_real(1 / <double>m * (<int64_t>1 << i * w))
    cdef Py_ssize_t _row, t, done, k, column, last = c.columns - LANES
    cdef const limb *source
    cdef vword tail, result
    cdef Merge merge
    for _row in range(c.rows):
        done, merge = 0, first_merge
        while done < a.columns:
            k, source = min(a.columns - done, WORD_TERMS), b.items + done * b.row_step
            for t in range(k):
                for i in range(a_count):
                    digits[t * a_count + i] = (a.items[(done + t) * a.column_step] >> i * w
                                               & (<limb>1 << w) - 1)
            # The last vector may overlap the one before, so it is found first and stored last.
            tail = word_column(merge, c.items + last, digits, source + last, b.row_step, k,
                               &modulus,
                               a_count, b_count)
            column = 0
            while column < last:
                result = word_column(merge, c.items + column, digits, source + column, b.row_step,
                                     k,
                                     &modulus, a_count, b_count)
                store_words(c.items + column, result)
                column += LANES
            store_words(c.items + last, tail)
            done, merge = done + k, ADD_REALS if merge == REPLACE_REALS else merge
        c.items, a.items = c.items + c.row_step, a.items + a.row_step


cdef void multiply_words(Merge merge, const Grid *c, const Grid *a, const Grid *b,
                         limb m) noexcept nogil:
    cdef FloatMode mode = enter_standard_mode()
    if m <= <limb>1 << 32:
        word_rows(merge, c[0], a[0], b[0], m, 2, 16, 1, 32)
    elif m <= <limb>1 << 54:
        word_rows(merge, c[0], a[0], b[0], m, 2, 27, 2, 27)
    else:
        word_rows(merge, c[0], a[0], b[0], m, 3, 22, 2, 32)
    leave_standard_mode(mode)


cdef inline void store_long_sums(limb *z, Grid c, vword low, vword tops) noexcept nogil:
    # Given sums modulo B, and the sums of their terms' high halves.
    cdef vword high = shift_signed(tops + (low - (tops << 32) >> 32), 32)
    if c.width == 2 == c.column_step:
        store_pairs(z, low, high)
        return
    scatter_words(z, c.column_step, LANES, low)
    c.width -= 1
    store_signed_words(z + 1, c, LANES, high)


cdef inline void short_tile(Grid c, Grid a, Grid b, Py_ssize_t row, Py_ssize_t column, int rows,
                            bint long_sums, bint narrow) noexcept nogil:
    cdef const limb *x = a.items + row * a.row_step
    cdef const limb *y = b.items + column * b.column_step
    cdef limb *z = c.items + row * c.row_step + column * c.column_step
    cdef vword sums[5]
    cdef vword tops[5]
    cdef vword words, term
    cdef int i
    for i in range(rows):
        sums[i] = tops[i] = splat_word(0)
    for _ in range(a.columns):
        words = gather_words(y, b.column_step, LANES)
        for i in range(rows):
            term = splat_word(x[i * a.row_step])
            term = multiply_narrow(term, words) if narrow else term * words
            sums[i] += term
            if long_sums:
                tops[i] += shift_signed(term, 32)
        x, y = x + a.column_step, y + b.row_step
    for i in range(rows):
        if long_sums:
            store_long_sums(z, c, sums[i], tops[i])
        else:
            store_signed_words(z, c, LANES, sums[i])
        z += c.row_step


cdef inline void short_tiles(const Grid *c, const Grid *a, const Grid *b, bint long_sums,
                             bint narrow) noexcept nogil:
    cdef Py_ssize_t row, first, column = 0
    while column < c.columns:
        row, first = 0, min(column, c.columns - LANES)
        while row + 5 <= c.rows:
            short_tile(c[0], a[0], b[0], row, first, 5, long_sums, narrow)
            row += 5
        for row in range(row, c.rows):
            short_tile(c[0], a[0], b[0], row, first, 1, long_sums, narrow)
        column += LANES


cdef void multiply_short(const Grid *c, const Grid *a, const Grid *b,
                         bint long_sums) noexcept nogil:
    if LANES != 4 or max(a.bits, b.bits) > 31:
        if long_sums:
            short_tiles(c, a, b, True, False)
        else:
            short_tiles(c, a, b, False, False)
    elif long_sums:
        short_tiles(c, a, b, True, True)
    else:
        short_tiles(c, a, b, False, True)
