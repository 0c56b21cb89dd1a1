"""The greatest common divisor, and a cofactor.

Euclid's algorithm is stopped one step early, at a = b = g. Then b0 = (m10 + m11) * g, and the two
cofactors of a0 that lie nearest to zero are m11 and -m10. If a or b comes to 1 sooner, its
own cofactor is the nearest.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport is_positive, require, unlikely
from _mparith.kernels.table cimport WordMatrix


cdef enum:
    GCD_STRIDE = 27  # top limbs that give a matrix of 13, which is a whole number of digit vectors


cdef inline void gcd_of_words(limb *g, limb *s, bint *negative, limb a, limb b) noexcept nogil:
    cdef WordMatrix w
    if not s:
        g[0] = word_gcd(a, b)
        return
    w, g[0] = finish_words(a or b, b)
    negative[0] = w.m11 > w.m10
    s[0] = min(w.m11, w.m10)


cdef Status reduce_pair(Context *context, Pair *pair, Matrix *m, Py_ssize_t target) noexcept nogil:
    # Until the pair has at most `target` limbs, or Euclid's algorithm is over.
    cdef bint extended = m.first_row < 2
    cdef Py_ssize_t before = pair.n + 1
    while before > pair.n >= (thresholds.recursive_gcdext if extended
                              else thresholds.recursive_gcd):
        before = pair.n
        # A cofactor makes each round dearer, so take longer strides then.
        if (not needs_division(pair)
                and reduce_by_top(context, pair, m, before // 3 if extended else before // 2)
                or lehmer(context, pair, m, 0, before - 1)):
            return FAILED
    # Steps gathered on a few top limbs reach the rest by products, not a word at a time.
    while before > pair.n >= thresholds.strided_gcd:
        before = pair.n
        if (not needs_division(pair)
                and reduce_by_top(context, pair, m, max(before - GCD_STRIDE, 1))
                or lehmer(context, pair, m, 0, before - 1)):
            return FAILED
    return lehmer(context, pair, m, 0, target)


cdef Status gcd_of_odd_parts(Context *context, limb *g, const limb *a, Py_ssize_t an,
                             const limb *b, Py_ssize_t bn) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Py_ssize_t room = bn
    cdef int64_t a_twos, b_twos
    cdef limb *x = odd_part_of(context, a, &an, &a_twos)
    cdef limb *y = odd_part_of(context, b, &bn, &b_twos) if x else NULL
    if an < bn:
        x, an, y, bn = y, bn, x, an
    cdef int64_t twos = min(a_twos, b_twos)
    if (not x or not y or gcd(context, x, NULL, NULL, x, an, y, bn)
            or polled_shift_left(context, x, x, bn, twos & 63) or polled_clear(context, g, room)
            or polled_copy(context, g + (twos >> 6), x, trimmed(x, bn + 1))):
        return FAILED
    release(context, mark)
    return OK


cdef Status gcd_of_equals(Context *context, limb *g, limb *s, bint *negative, const limb *b,
                          Py_ssize_t bn) noexcept nogil:
    if s:
        negative[0] = True
    return FAILED if s and polled_clear(context, s, bn) else polled_copy(context, g, b, bn)


cdef Status invert_modulo_twos(Context *context, limb *g, limb *s, bint *negative, const limb *a,
                               Py_ssize_t an, const limb *b, Py_ssize_t bn) noexcept nogil:
    # For an odd a, and b a power of two.
    cdef Mark mark = context.scratch
    cdef limb *inverse = take(context, bn)
    if not inverse or binvert(context, inverse, bn, a, an):
        return FAILED
    negative[0] = bits_at(inverse, bn, bit_length(b, bn) - 2) & 1
    if negative[0]:
        negate(inverse, inverse, bn)
    inverse[bn - 1] &= b[bn - 1] - 1
    if polled_copy(context, s, inverse, bn) or polled_clear(context, g, bn):
        return FAILED
    g[0] = 1
    release(context, mark)
    return OK


cdef Status gcd(Context *context, limb *g, limb *s, bint *negative, const limb *a, Py_ssize_t an,
                const limb *b, Py_ssize_t bn) noexcept nogil:
    require((an == 0 or is_positive(a, an)) and is_positive(b, bn))
    cdef limb rest
    if bn == 1:
        if word_remainder(context, &rest, a, an, b[0]):
            return FAILED
        gcd_of_words(g, s, negative, rest, b[0])
        return OK
    if unlikely(an and not s and not (a[0] and b[0])):
        return gcd_of_odd_parts(context, g, a, an, b, bn)
    if unlikely(an == bn and compare_n(a, b, bn) == 0):
        return gcd_of_equals(context, g, s, negative, b, bn)
    cdef Mark mark = context.scratch
    cdef Matrix m
    cdef Pair pair
    cdef limb *x = take(context, 2 * bn)
    cdef limb *y = x + bn
    if not x or open_matrix(context, &m, s != NULL, bn):
        return FAILED
    pair.value[0], pair.value[1], pair.n = x, y, bn
    copy(y, b, bn)
    if an <= bn:
        copy_padded(x, bn, a, an)
    elif remainder(context, x, a, an, b, bn):
        return FAILED
    if unlikely(not b[0]) and s != NULL and an and a[0] & 1 and is_power_of_two(b, bn):
        # Newton's inverse is quicker, unless Euclid's algorithm is over in a few steps.
        if lehmer(context, &pair, &m, 0, bn - 2):
            return FAILED
        if pair.n > max(bn // 2, 1) and not needs_division(&pair):
            release(context, mark)
            return invert_modulo_twos(context, g, s, negative, a, an, b, bn)
    if reduce_pair(context, &pair, &m, 0 if s else 2):
        return FAILED
    if not s and pair.n <= 2:
        if x[0] | x[1]:
            y[1], y[0] = gcd_of_pairs(x[1], x[0], y[1], y[0])
        copy_padded(g, bn, y, 2)
        release(context, mark)
        return OK
    cdef bint reached_one = pair.n > 1 and trimmed(x, pair.n) * trimmed(y, pair.n) == pair.n
    if s:
        negative[0] = (x[pair.n - 1] != 0 if reached_one
                       else compare_n(m.entry[1][1], m.entry[1][0], m.n) > 0)
        copy_padded(s, bn, m.entry[1][not negative[0]], m.n)
    if reached_one:
        y[0], pair.n = 1, 1
    copy_padded(g, bn, y, pair.n)
    release(context, mark)
    return OK
