"""The Jacobi symbol, read off a run of Euclid's algorithm by way of a Dedekind sum s(a, b).

Let (a, b) = M (1, 1), and let the *twist* of M be the sum of the quotients taken from a, less those
taken from b. Then 12 s(a, b) = (a + m11) / b - twist - 2, and for an odd b,
12 b s(a, b) = b + 1 - 2 (a | b) modulo 8. So each quotient costs one addition more than in a gcd.

The half-gcd yields matrices without their twists. But M's steps are just those that reduce the far
shorter pair M (1, 1), so a second run finds them.

H. Rademacher and E. Grosswald, "Dedekind Sums", 1972, chapters 3 and 4.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport is_positive, require
from _mparith.bits.word cimport div64, funnel_right, leading_zeros, rem64, trailing_zeros, word_bits
from _mparith.kernels cimport kernels
from _mparith.kernels.table cimport WordMatrix


cdef struct Steps:
    # A matrix as in `cofactors`, and its twist, all modulo B.
    limb m00
    limb m01
    limb m10
    limb m11
    limb twist


cdef int jacobi_of_words(limb a, limb b) noexcept nogil:
    # The binary algorithm, after one division if the lengths are far apart.
    require(b & 1)
    if a >> 8 > b:
        a %= b
    if not a:
        return b == 1
    cdef limb twos = trailing_zeros(a)
    cdef limb flips = flip_for_twos(twos, b)
    a >>= twos
    if b >> 8 > a:
        return (1 - 2 * <int>(flips ^ flip_for_swap(a, b))) * jacobi_of_words(b % a, a)
    # To save shifts, only bit 1 of `swaps` counts from here on, and only bit 2 of `flips`.
    cdef limb swaps = 0
    flips <<= 2
    while a != b:
        twos = trailing_zeros(a - b)
        swaps ^= a & b & -<limb>(a < b)
        a, b = (max(a, b) - min(a, b)) >> twos, min(a, b)
        flips ^= (4 * twos) & (b + 2)
    return 1 - <int>((swaps ^ flips >> 1) & 2) if b == 1 else 0


cdef inline bint jacobi_of_pairs(int *symbol, const limb *a, const limb *b) noexcept nogil:
    # The binary algorithm again. Needs a[0] != 0. Returns False if it meets a low limb of zero.
    require(a[0] != 0)
    cdef int twos = trailing_zeros(a[0])
    cdef limb a1 = a[1] >> twos, a0 = funnel_right(a[1], a[0], twos), b1 = b[1], b0 = b[0]
    cdef limb flips = flip_for_twos(twos, b0), swap, both
    while a1 and b1:
        if a0 == b0:
            return False
        both = flip_for_swap(a0, b0)
        swap, twos = binary_step(&a1, &a0, &b1, &b0)
        flips ^= both & swap ^ flip_for_twos(twos, b0)
    if b1:
        a1, a0, b0, flips = b1, b0, a0, flips ^ flip_for_swap(a0, b0)
    symbol[0] = (1 - 2 * <int>flips) * jacobi_of_words(rem64(a1, a0, b0), b0)
    return True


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
        if run_euclid(context, &replay, &stride):
            return FAILED
        steps[0] = followed_by(steps[0], stride)
    release(context, mark)
    return OK


cdef Status run_euclid(Context *context, Pair *pair, Steps *steps) noexcept nogil:
    # To where both numbers are the gcd. Needs both positive. Leaves scratch taken.
    cdef limb *q = take(context, pair.n)
    cdef bint done = False
    if not q:
        return FAILED
    steps[0] = Steps(1, 0, 0, 1, 0)
    trim_pair(pair)
    while not done:
        if (pair.n >= 4 * thresholds.recursive_gcd and not needs_division(pair)
                and take_stride(context, pair, steps)):
            return FAILED
        if take_steps(context, pair, steps, q, &done):
            return FAILED
        trim_pair(pair)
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
    cdef limb rest
    an = trimmed(a, an)
    if an > 1 and not a[0]:
        return jacobi_of_odd_part(context, symbol, a, an, b, bn)
    if an == 0 or bn == 1:
        if word_remainder(context, &rest, a, an, b[0]):
            return FAILED
        symbol[0] = jacobi_of_words(rest, b[0]) if an else bn == 1 == b[0]
        return OK
    if an == 1:
        twos = trailing_zeros(a[0])
        if word_remainder(context, &rest, b, bn, a[0] >> twos):
            return FAILED
        symbol[0] = jacobi_of_words(rest, a[0] >> twos)
        symbol[0] *= 1 - 2 * <int>(flip_for_twos(twos, b[0]) ^ flip_for_swap(a[0] >> twos, b[0]))
        return OK
    symbol[0] = 0
    if an == bn and compare_n(a, b, bn) == 0 or an == bn == 2 and jacobi_of_pairs(symbol, a, b):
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
        if run_euclid(context, &pair, &steps):
            return FAILED
        if pair.n == 1 and x[0] == 1:
            symbol[0] = 1 if (b[0] * (steps.twist + 3) + 1 - low - steps.m11) & 7 == 2 else -1
    release(context, mark)
    return OK
