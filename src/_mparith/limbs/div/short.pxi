"""Division by one or two limbs.

Long division by one limb waits for two dependent products at each limb. Here the running remainder
is only kept congruent, by folding its top limb down with a power of B modulo d, which takes one
product or less. The quotient is gathered on the side from the quotients of those same powers.
"""
from _mparith.bits.contract cimport require, unlikely
from _mparith.bits.pair cimport mul_add
from _mparith.bits.reciprocal cimport divide_2_by_1, divide_3_by_2, reciprocal_1, reciprocal_2
from _mparith.bits.word cimport (
    LIMB_MAX, add64, div64, funnel_left, funnel_right, leading_zeros, mul64, trailing_zeros,
)
from _mparith.kernels cimport kernels
from _mparith.kernels.table cimport Folding


cdef limb divide_folding(limb *q, const limb *x, Py_ssize_t n, limb d) noexcept nogil:
    cdef int shift = leading_zeros(d)
    d <<= shift
    cdef limb v = reciprocal_1(d), last, r
    cdef Folding state = Folding(d, v, -mul64(v, d)[1], shift_left(q, x, n, shift), 0)
    kernels.fold_quotient(q, n, &state)
    cdef limb over = state.r1 >= d
    last, r = divide_2_by_1(state.r1 - (-over & d), state.r0, d, v)
    q[0], last = add64(q[0], last, 0)
    q[1], last = add64(q[1], over, last)
    if unlikely(last):
        add_1(q + 2, q + 2, n - 2, 1)
    return r >> shift


cdef limb divide_1(limb *q, const limb *x, Py_ssize_t n, limb d) noexcept nogil:
    require(d != 0)
    cdef limb r = 0
    cdef Py_ssize_t i
    if n >= thresholds.folded_divide:
        if unlikely(not d & (d - 1)):
            r = x[0] & (d - 1)
            shift_right(q, x, n, trailing_zeros(d))
            return r
        return divide_folding(q, x, n, d)
    if n and x[n - 1] < d:
        n -= 1
        r, q[n] = x[n], 0
    for i in range(n - 1, -1, -1):
        q[i], r = div64(r, x[i], d)
    return r


cdef inline (limb, limb, limb) accumulate(limb s2, limb s1, limb s0, limb x, limb y) noexcept nogil:
    cdef limb hi, carry
    hi, s0 = mul_add(x, y, s0)
    s1, carry = add64(s1, hi, 0)
    return s2 + carry, s1, s0


cdef limb remainder_1(const limb *x, Py_ssize_t n, limb d) noexcept nogil:
    require(d != 0)
    cdef limb r = 0, s2 = 0, s1, s0, t2, t1, t0
    if n < FEWEST_TO_FOLD:
        if n and x[n - 1] < d:
            r, n = x[n - 1], n - 1
        while n:
            n -= 1
            r = div64(r, x[n], d)[1]
        return r
    if unlikely(not d & (d - 1)):
        return x[0] & (d - 1)

    cdef limb powers[7]  # congruent to B**i modulo the normalized d, hence modulo d
    cdef limb normalized = d << leading_zeros(d), v
    cdef int i
    v, powers[2] = div64(~normalized, LIMB_MAX, normalized)
    powers[2] += 1
    s1, s0, n = x[n - 1], x[n - 2], n - 2
    if n >= thresholds.folded_remainder:
        powers[2] -= normalized if powers[2] == normalized else 0
        for i in range(3, 7):
            powers[i] = divide_2_by_1(powers[i - 1], 0, normalized, v)[1]
        while n >= 4:
            n -= 4
            t2, t1, t0 = accumulate(0, x[n + 1], x[n], x[n + 2], powers[2])
            t2, t1, t0 = accumulate(t2, t1, t0, x[n + 3], powers[3])
            t2, t1, t0 = accumulate(t2, t1, t0, s0, powers[4])
            t2, t1, t0 = accumulate(t2, t1, t0, s1, powers[5])
            s2, s1, s0 = accumulate(t2, t1, t0, s2, powers[6])
        s1 = divide_2_by_1(s2, s1, normalized, v)[1]
    while n:
        # A carry is worth B**2. Taking `normalized` off the middle limb cancels it, and cannot
        # leave it standing, as the product is below B * normalized.
        n -= 1
        t1, t0 = mul64(s1, powers[2])
        t0, t2 = add64(t0, x[n], 0)
        t1, t2 = add64(t1, s0, t2)
        s1, s0 = t1 - (normalized & -t2), t0
    s1 -= normalized if s1 >= normalized else 0
    return div64(0, divide_2_by_1(s1, s0, normalized, v)[1], d)[1]


cdef void divide_2(limb *q, limb *r, const limb *x, Py_ssize_t n, const limb *d) noexcept nogil:
    # The operands are normalized as they are read.
    require(n >= 2 and d[1] != 0)
    cdef int shift = leading_zeros(d[1])
    cdef limb d1 = funnel_left(d[1], d[0], shift), d0 = d[0] << shift, v = reciprocal_2(d1, d0)
    cdef limb r1 = funnel_left(0, x[n - 1], shift), r0 = funnel_left(x[n - 1], x[n - 2], shift)
    cdef limb digit, lowest
    cdef Py_ssize_t i
    for i in range(n - 2, -1, -1):
        lowest = funnel_left(x[i], x[i - 1] if i else 0, shift)
        if r1 == 0 and r0 < d1:
            digit, r1, r0 = 0, r0, lowest
        else:
            digit, r1, r0 = divide_3_by_2(r1, r0, lowest, d1, d0, v)
        if q:
            q[i] = digit
    if r:
        r[0], r[1] = funnel_right(r1, r0, shift), r1 >> shift
