"""Steps of Euclid's algorithm that one or two limbs can predict, as a matrix like `cofactors`'.

Suppose that a matrix reduces the tops (a >> k, b >> k) to values of at least F, with entries of
at most F / 2. What the dropped bits add to either full number is smaller than 2**k times an
entry, so both stay above 2**k * F / 2. This is used twice: one-limb tops with F = 2**33 reduce
the two-limb tops, in two rounds, to no less than 2**65, and those reduce the full numbers. Any
such matrix keeps the gcd, so whether it holds the true quotients does not matter.

N. Möller, "On Schönhage's algorithm and subquadratic integer gcd computation", Math. Comp. 77,
2008.
"""
from _mparith.bits.contract cimport require
from _mparith.bits.pair cimport scale_pair, sub_pair
from _mparith.bits.word cimport div64, funnel_left, funnel_right, leading_zeros, limb, word_bits
from _mparith.kernels.table cimport WordMatrix


cdef inline WordMatrix reduce_words(limb a, limb b, limb floor) noexcept nogil:
    # Euclid's algorithm for as long as remainders stay at least `floor`.
    cdef WordMatrix w = WordMatrix(1, 0, 0, 1)
    cdef limb q
    if a < floor or b < floor:
        return w
    while True:
        q, a = div64(0, a, b)
        if a < floor:
            return w
        w.m01 += q * w.m00
        w.m11 += q * w.m10
        q, b = div64(0, b, a)
        if b < floor:
            return w
        w.m00 += q * w.m01
        w.m10 += q * w.m11


cdef inline (WordMatrix, limb) finish_words(limb a, limb b) noexcept nogil:
    # The steps to a = b = gcd, and that gcd. Needs both positive.
    require(a != 0 and b != 0)
    cdef WordMatrix w = WordMatrix(1, 0, 0, 1)
    cdef limb q
    while True:
        if a >= b:
            q, a = div64(0, a, b)
            q -= a == 0
            w.m01 += q * w.m00
            w.m11 += q * w.m10
            if a == 0:
                return w, b
        q, b = div64(0, b, a)
        q -= b == 0
        w.m00 += q * w.m01
        w.m10 += q * w.m11
        if b == 0:
            return w, a


cdef inline WordMatrix reduce_tops(limb a1, limb a0, limb b1, limb b0) noexcept nogil:
    cdef int shift = max(word_bits(a1 | b1), 33)
    if shift == 64:
        return reduce_words(a1, b1, <limb>1 << 33)
    return reduce_words(funnel_right(a1, a0, shift), funnel_right(b1, b0, shift), <limb>1 << 33)


cdef inline (limb, limb) cross(limb x1, limb x0, limb u, limb y1, limb y0, limb v) noexcept nogil:
    # x * u - y * v mod B**2.
    x1, x0 = scale_pair(x1, x0, u)
    y1, y0 = scale_pair(y1, y0, v)
    return sub_pair(x1, x0, y1, y0)


cdef inline (limb, limb) top_limbs(const limb *x, Py_ssize_t n, int shift) noexcept nogil:
    return (funnel_left(x[n - 1], x[n - 2], shift),
            funnel_left(x[n - 2], x[n - 3] if n > 2 else 0, shift))


cdef inline WordMatrix predict(const limb *a, const limb *b, Py_ssize_t n,
                               Py_ssize_t floor) noexcept nogil:
    # Steps that leave a[:n] and b[:n] at least B**floor, with entries below 2**63; perhaps none.
    # Needs n >= 2, n > floor, and a top limb in either that is not zero.
    require(n >= 2 and n > floor and a[n - 1] | b[n - 1] != 0)
    cdef int shift = leading_zeros(a[n - 1] | b[n - 1]) if n > floor + 1 else 0
    cdef limb a1, a0, b1, b0, c1, c0
    a1, a0 = top_limbs(a, n, shift)
    b1, b0 = top_limbs(b, n, shift)
    cdef WordMatrix v = reduce_tops(a1, a0, b1, b0)
    c1, c0 = cross(a1, a0, v.m11, b1, b0, v.m01)
    b1, b0 = cross(b1, b0, v.m00, a1, a0, v.m10)
    cdef WordMatrix w = reduce_tops(c1, c0, b1, b0)
    return WordMatrix(v.m00 * w.m00 + v.m01 * w.m10, v.m00 * w.m01 + v.m01 * w.m11,
                      v.m10 * w.m00 + v.m11 * w.m10, v.m10 * w.m01 + v.m11 * w.m11)
