"""Division by one limb.

Long division waits for two dependent products at each limb. Here the running remainder is only
kept congruent, by folding its top limb down with a power of B modulo d, which takes one product
or less. The quotient is gathered on the side from the quotients of those same powers.
"""
from _mparith.bits.contract cimport unlikely
from _mparith.bits.pair cimport add_pair, mul_add
from _mparith.bits.word cimport WIDE_DIV, add64, div64, leading_zeros, mul64
from _mparith.limbs.linear cimport add_1, shift_left
from _mparith.limbs.reciprocal cimport divide_2_by_1, reciprocal_1


cdef enum:
    FOLDED_QUOTIENT = 6  # fewer limbs do not repay the reciprocal
    FOLDED_REMAINDER = 10


cdef limb divide_normalized(limb *q, const limb *x, Py_ssize_t n, limb top, limb d) noexcept nogil:
    # Divides (top, x[:n]), where top < d and n >= 2. B**2 = (B + v) * d + fold, with fold <= d.
    cdef limb v = reciprocal_1(d), fold = -mul64(v, d)[1]
    cdef limb r1 = top, r0 = x[n - 1], q1 = 0, q0, q2, hi, lo, carry, wrapped
    cdef Py_ssize_t i
    q[n - 1] = 0
    for i in range(n - 2, -1, -1):
        # (r1, r0, x[i]) = (B + v) * r1 * d + r1 * fold + (r0, x[i]).
        hi, lo = mul_add(r1, fold, x[i])
        q2, q0 = mul64(r1, v)
        q2, q1 = add_pair(0, q1, 0, q2)
        q2, q1 = add_pair(q2, q1, 0, r1)
        r1, wrapped = add64(hi, r0, 0)
        # What wrapped is below fold * B <= d * B: taking d * B off makes it fit.
        r1 -= -wrapped & d
        r0 = lo
        q2, q[i + 1] = add_pair(q2, q1, 0, wrapped)
        if i + 2 < n:
            q[i + 2], carry = add64(q[i + 2], q2, 0)
            if unlikely(carry):
                add_1(q + i + 3, q + i + 3, n - i - 3, 1)
        q1 = q0
    wrapped = r1 >= d
    q0, r0 = divide_2_by_1(r1 - (-wrapped & d), r0, d, v)
    q[0], carry = add64(q1, q0, 0)
    add_1(q + 1, q + 1, n - 1, carry + wrapped)
    return r0


cdef limb divide_1(limb *q, const limb *x, Py_ssize_t n, limb d) noexcept nogil:
    cdef limb r = 0
    cdef int shift = leading_zeros(d)
    cdef Py_ssize_t i
    if n >= (FOLDED_QUOTIENT if WIDE_DIV else 2):
        r = shift_left(q, x, n, shift)
        return divide_normalized(q, q, n, r, d << shift) >> shift
    for i in range(n - 1, -1, -1):
        q[i], r = div64(r, x[i], d)
    return r


cdef inline (limb, limb, limb) accumulate(limb s2, limb s1, limb s0, limb x, limb y) noexcept nogil:
    cdef limb hi, carry
    hi, s0 = mul_add(x, y, s0)
    s1, carry = add64(s1, hi, 0)
    return s2 + carry, s1, s0


cdef limb remainder_1(const limb *x, Py_ssize_t n, limb d) noexcept nogil:
    cdef limb r = 0, v, s2 = 0, s1 = 0, s0 = 0, t2, t1, t0
    cdef limb powers[7]  # congruent to B**i modulo the normalized d, hence modulo d
    cdef limb normalized = d << leading_zeros(d)
    cdef int i
    if n >= FOLDED_REMAINDER:
        v = reciprocal_1(normalized)
        powers[1] = -normalized if normalized << 1 else 0
        for i in range(2, 7):
            powers[i] = divide_2_by_1(powers[i - 1], 0, normalized, v)[1]
        while n >= 4:
            n -= 4
            t2, t1, t0 = accumulate(0, x[n + 1], x[n], x[n + 2], powers[2])
            t2, t1, t0 = accumulate(t2, t1, t0, x[n + 3], powers[3])
            t2, t1, t0 = accumulate(t2, t1, t0, s0, powers[4])
            t2, t1, t0 = accumulate(t2, t1, t0, s1, powers[5])
            s2, s1, s0 = accumulate(t2, t1, t0, s2, powers[6])
        r = divide_2_by_1(s2, s1, normalized, v)[1]
        r = divide_2_by_1(r, s0, normalized, v)[1]
        while n:
            n -= 1
            r = divide_2_by_1(r, x[n], normalized, v)[1]
        return div64(0, r, d)[1]
    while n:
        n -= 1
        r = div64(r, x[n], d)[1]
    return r
