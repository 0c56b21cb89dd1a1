"""The Jacobi symbol, read off a run of Euclid's algorithm by way of a Dedekind sum s(a, b).

Let (a, b) = M (1, 1), and let the *twist* of M be the sum of the quotients taken from a, less those
taken from b. Then 12 s(a, b) = (a + m11) / b - twist - 2, and for an odd b,
12 b s(a, b) = b + 1 - 2 (a | b) modulo 8. So each quotient costs one addition more than in a gcd.

The half-gcd yields matrices without their twists. But M's steps are just those that reduce the far
shorter pair M (1, 1), so a second run finds them.

The run stops at two limbs, at (a, b) = M (a', b'). For an odd b', the same congruence for (a', b')
stands in for the steps left, and gives 2 (a | b) = b (twist + b' (2 (a' | b') - 1 + a')) + 1 - a
+ m10 b' modulo 8. The binary algorithm finds (a' | b').

H. Rademacher and E. Grosswald, "Dedekind Sums", 1972, chapters 3 and 4.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport is_positive, require, unlikely
from _mparith.bits.word cimport div64, funnel_right, leading_zeros, trailing_zeros, word_bits
from _mparith.kernels cimport kernels
from _mparith.kernels.table cimport WordMatrix


cdef enum:
    TABLED_MODULI = 64

cdef signed char short_symbols[TABLED_MODULI >> 1][TABLED_MODULI]  # (a | b) at [b // 2][a]

cdef struct Steps:
    # A matrix as in `cofactors`, and its twist, all modulo B.
    limb m00
    limb m01
    limb m10
    limb m11
    limb twist


cdef inline int tabled_symbol(limb a, limb b) noexcept nogil:
    return 1 if b == 1 else short_symbols[b >> 1][a if a < b else div64(0, a, b)[1]]


cdef int jacobi_of_words(limb a, limb b) noexcept nogil:
    # The binary algorithm, after one division if the lengths are far apart. It ends by the table,
    # as it would be slow to wear a long number down by a short one.
    require(b & 1)
    if b < TABLED_MODULI:
        return tabled_symbol(a, b)
    if a >> 8 > b:
        a %= b
    if not a:
        return 0
    cdef int twos = trailing_zeros(a)
    cdef limb flips = flip_for_twos(twos, b)
    a >>= twos
    if b >> 8 > a:
        return (1 - 2 * <int>(flips ^ flip_for_swap(a, b))) * jacobi_of_words(b % a, a)
    # To save shifts, only bit 1 of `swaps` counts from here on, and only bit 2 of `flips`.
    cdef limb swaps = 0, swap, both
    flips <<= 2
    while b >= TABLED_MODULI:
        if unlikely(a == b):
            return 0
        both = a & b
        swap, twos = word_step(&a, &b)
        swaps ^= both & swap
        flips ^= 4 * <unsigned>twos & <unsigned>b + 2
    return (1 - <int>((swaps ^ flips >> 1) & 2)) * tabled_symbol(a, b)


cdef int jacobi_of_pairs(limb a1, limb a0, limb b1, limb b0) noexcept nogil:
    require(b0 & 1)
    cdef limb swaps = 0, swap, both
    cdef int twos
    if not a1 | a0:
        return not b1 and b0 == 1
    a1, a0, twos = odd_part_of_pair(a1, a0)
    cdef limb flips = (4 * twos) & (b0 + 2)  # as in `jacobi_of_words`
    while a1 and b1:
        both = a0 & b0
        if unlikely(a0 == b0):
            if a1 == b1:
                return 0
            swap, twos = word_step(&a1, &b1)
            a1, a0 = 0, a1
        else:
            swap, twos = pair_step(&a1, &a0, &b1, &b0)
        swaps ^= both & swap
        flips ^= 4 * <unsigned>twos & <unsigned>b0 + 2
    if b1:
        a1, a0, b0, swaps = b1, b0, a0, swaps ^ a0 & b0
    cdef int sign = 1 - <int>((swaps ^ flips >> 1) & 2)
    return sign if b0 == 1 else sign * jacobi_of_words(pair_remainder(a1, a0, b0), b0)


cdef inline Steps followed_by(Steps v, Steps w) noexcept nogil:
    return Steps(v.m00 * w.m00 + v.m01 * w.m10, v.m00 * w.m01 + v.m01 * w.m11,
                 v.m10 * w.m00 + v.m11 * w.m10, v.m10 * w.m01 + v.m11 * w.m11, v.twist + w.twist)


cdef inline void record(Steps *steps, int reduced, limb q) noexcept nogil:
    # q times the other number was taken from a (`reduced` = 0) or from b (1).
    steps[0] = followed_by(steps[0], Steps(1, 0, q, 1, -q) if reduced else Steps(1, q, 0, 1, q))


cdef inline Steps steps_of_words(limb a, limb b, limb floor) noexcept nogil:
    # As in `word_euclid`, which also has the reasons for the two functions below.
    cdef Steps steps = Steps(1, 0, 0, 1, 0)
    cdef limb q
    while a >= floor and b >= floor:
        q, a = div64(0, a, b)
        if a < floor:
            break
        record(&steps, 0, q)
        q, b = div64(0, b, a)
        if b < floor:
            break
        record(&steps, 1, q)
    return steps


cdef inline Steps steps_of_tops(limb a1, limb a0, limb b1, limb b0) noexcept nogil:
    cdef int shift = max(word_bits(a1 | b1), 33)
    if shift < 64:
        a1, b1 = funnel_right(a1, a0, shift), funnel_right(b1, b0, shift)
    return steps_of_words(a1, b1, <limb>1 << 33)


cdef inline Steps predict_steps(const limb *a, const limb *b, Py_ssize_t n) noexcept nogil:
    if n == 1:
        return steps_of_words(a[0], b[0], 2)
    cdef int shift = leading_zeros(a[n - 1] | b[n - 1])
    cdef limb a1, a0, b1, b0, c1, c0
    a1, a0 = top_limbs(a, n, shift)
    b1, b0 = top_limbs(b, n, shift)
    cdef Steps first = steps_of_tops(a1, a0, b1, b0)
    c1, c0 = cross(a1, a0, first.m11, b1, b0, first.m01)
    b1, b0 = cross(b1, b0, first.m00, a1, a0, first.m10)
    return followed_by(first, steps_of_tops(c1, c0, b1, b0))


cdef Status take_steps(Context *context, Pair *pair, Steps *steps, limb *q,
                       bint *done) noexcept nogil:
    # About a limb's worth, or one long division. When `done`, both numbers are the gcd.
    cdef Py_ssize_t n = pair.n
    cdef limb *a = pair.value[0]
    cdef limb *b = pair.value[1]
    cdef Steps w = predict_steps(a, b, n)
    cdef WordMatrix matrix
    if w.m01 | w.m10:
        matrix = WordMatrix(w.m00, w.m01, w.m10, w.m11)
        kernels.undo_matrix(a, b, n, &matrix)
        steps[0] = followed_by(steps[0], w)
        return charge(context, 400 + 5 * n)
    cdef int reduced = compare_n(a, b, n) < 0
    a, b = pair.value[reduced], pair.value[1 - reduced]
    cdef Py_ssize_t bn = trimmed(b, n)
    if divide(context, q, a, a, n, b, bn):
        return FAILED
    clear(a + bn, n - bn)
    done[0] = not trimmed(a, bn)
    if done[0]:
        copy(a, b, bn)
    record(steps, reduced, q[0] - done[0])
    return OK


cdef Status take_stride(Context *context, Pair *pair, Steps *steps) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Matrix m
    cdef Pair replay
    cdef Steps stride
    cdef int row
    if open_matrix(context, &m, 2, pair.n) or reduce_by_top(context, pair, &m, pair.n * 2 // 3):
        return FAILED
    if not is_identity(&m):
        for row in range(2):
            replay.value[row] = m.entry[row][0]
            m.entry[row][0][m.n] = add_n(m.entry[row][0], m.entry[row][0], m.entry[row][1], m.n)
        replay.n = m.n + 1
        if run_euclid(context, &replay, &stride, 0):
            return FAILED
        steps[0] = followed_by(steps[0], stride)
    release(context, mark)
    return OK


cdef Status run_euclid(Context *context, Pair *pair, Steps *steps,
                       Py_ssize_t target) noexcept nogil:
    # Until both numbers have at most `target` limbs, or are the gcd. Needs both positive. Leaves
    # scratch taken.
    cdef limb *q = take(context, pair.n)
    cdef bint done = False
    if not q:
        return FAILED
    steps[0] = Steps(1, 0, 0, 1, 0)
    trim_pair(pair)
    while pair.n > target and not done:
        if (pair.n >= thresholds.recursive_jacobi and not needs_division(pair)
                and take_stride(context, pair, steps)):
            return FAILED
        if take_steps(context, pair, steps, q, &done):
            return FAILED
        trim_pair(pair)
    return OK


cdef inline int finish_symbol(limb a, limb b, const Steps *steps, const limb *x,
                              const limb *y) noexcept nogil:
    # (a | b), from their low limbs, and the steps that took them to x[:2] and y[:2].
    cdef limb odd = y[0], twist = steps.twist, m10 = steps.m10
    cdef int symbol
    if odd & 1:
        symbol = jacobi_of_pairs(x[1], x[0], y[1], y[0])
    else:
        # Then x is odd, and a step backward makes y + x the second number.
        odd, twist, m10 = odd + x[0], twist + 1, m10 - steps.m11
        symbol = jacobi_of_pairs(y[1], y[0], x[1], x[0]) * (1 - 2 * <int>flip_for_swap(x[0], odd))
    if not symbol:
        return 0
    return 1 if (b * (twist + odd * (2 * symbol - 1 + x[0])) + 1 - a + m10 * odd) & 7 == 2 else -1


cdef inline Status symbol_by_word(Context *context, int *symbol, const limb *x, Py_ssize_t n,
                                  limb odd) noexcept nogil:
    cdef limb rest
    if 1 < n <= HENSEL_LIMBS:
        rest = scaled_remainder(x, n, odd)
    elif word_remainder(context, &rest, x, n, odd):
        return FAILED
    symbol[0] = jacobi_of_words(rest, odd)
    return OK


cdef Status jacobi_of_odd_part(Context *context, int *symbol, const limb *a, Py_ssize_t an,
                               const limb *b, Py_ssize_t bn) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef int64_t twos
    cdef limb *odd = odd_part_of(context, a, &an, &twos)
    if not odd or jacobi(context, symbol, odd, an, b, bn):
        return FAILED
    symbol[0] *= 1 - 2 * <int>flip_for_twos(twos, b[0])
    release(context, mark)
    return OK


cdef Status jacobi(Context *context, int *symbol, const limb *a, Py_ssize_t an,
                   const limb *b, Py_ssize_t bn) noexcept nogil:
    require(is_positive(b, bn) and b[0] & 1)
    cdef int twos
    an = trimmed(a, an)
    if an > 1 and not a[0]:
        return jacobi_of_odd_part(context, symbol, a, an, b, bn)
    if bn == 1:
        return symbol_by_word(context, symbol, a, an, b[0])
    if an == 1:
        twos = trailing_zeros(a[0])
        if symbol_by_word(context, symbol, b, bn, a[0] >> twos):
            return FAILED
        symbol[0] *= 1 - 2 * <int>(flip_for_twos(twos, b[0]) ^ flip_for_swap(a[0] >> twos, b[0]))
        return OK
    symbol[0] = 0
    if an == 0 or an == bn and compare_n(a, b, bn) == 0:
        return OK
    if an == bn == 2:
        symbol[0] = jacobi_of_pairs(a[1], a[0], b[1], b[0])
        return OK

    cdef Mark mark = context.scratch
    cdef limb *x = take(context, 2 * bn)
    cdef Pair pair
    cdef Steps steps
    if not x:
        return FAILED
    if an <= bn:
        copy_padded(x, bn, a, an)
    elif remainder(context, x, a, an, b, bn):
        return FAILED
    copy(x + bn, b, bn)
    pair.value[0], pair.value[1], pair.n = x, x + bn, bn
    cdef limb low = x[0]
    if trimmed(x, bn):
        if run_euclid(context, &pair, &steps, 2):
            return FAILED
        if pair.n <= 2:
            symbol[0] = finish_symbol(low, b[0], &steps, x, x + bn)
    release(context, mark)
    return OK


cdef void fill_symbols() noexcept:
    cdef limb a, b
    for b in range(3, TABLED_MODULI, 2):
        for a in range(1, b):
            short_symbols[b >> 1][a] = (
                (1 - 2 * <int>flip_for_swap(a, b)) * tabled_symbol(b, a) if a & 1
                else (1 - 2 * <int>flip_for_twos(1, b)) * tabled_symbol(a >> 1, b))


fill_symbols()
