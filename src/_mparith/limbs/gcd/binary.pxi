"""Stein's binary algorithm, after one division if the lengths are far apart."""
from _mparith.bits.contract cimport disjoint, require, unlikely
from _mparith.bits.word cimport div64, funnel_left, trailing_zeros
from _mparith.kernels cimport kernels


cdef inline limb gcd_with_odd(limb a, limb b) noexcept nogil:
    require(b & 1)
    if not a:
        return b
    a >>= trailing_zeros(a)
    if b >> 8 > a:
        a, b = b, a
    if a >> 8 > b:
        a = div64(0, a, b)[1]
        a = a >> trailing_zeros(a) if a else b
    while a != b:
        word_step(&a, &b)
    return a


cdef limb word_gcd(limb a, limb b) noexcept nogil:
    require(b != 0)
    if a == 1 or b == 1:
        return 1
    return gcd_with_odd(a, b >> trailing_zeros(b)) << trailing_zeros(a | b)


cdef (limb, limb) gcd_of_pairs(limb a1, limb a0, limb b1, limb b0) noexcept nogil:
    require(a1 | a0 != 0 and b1 | b0 != 0)
    if not a1 | b1:
        return 0, word_gcd(a0, b0)
    cdef int a_twos, b_twos
    a1, a0, a_twos = odd_part_of_pair(a1, a0)
    b1, b0, b_twos = odd_part_of_pair(b1, b0)
    cdef int twos = min(a_twos, b_twos)
    while a1 and b1:
        if unlikely(a0 == b0):
            if a1 == b1:
                return funnel_left(b1, b0, twos), b0 << twos
            word_step(&a1, &b1)
            a1, a0 = 0, a1
        else:
            pair_step(&a1, &a0, &b1, &b0)
    if b1:
        a1, a0, b0 = b1, b0, a0
    b0 = gcd_with_odd(pair_remainder(a1, a0, b0), b0)
    if twos >= 64:
        return b0 << (twos - 64), 0
    return funnel_left(0, b0, twos), b0 << twos


cdef limb gcd_with_word(const limb *x, Py_ssize_t n, limb y) noexcept nogil:
    require(n >= 1 and y != 0)
    cdef int twos = trailing_zeros(x[0] | y)
    y >>= trailing_zeros(y)
    if y != 1:
        y = gcd_with_odd(x[0] if n == 1 else scaled_remainder(x, n, y), y)
    return y << twos


cdef limb cancel_with_word(limb *q, const limb *x, Py_ssize_t n, limb y) noexcept nogil:
    require(n >= 1 and y != 0 and disjoint(q, n, x, n))
    cdef limb g, odd = y >> trailing_zeros(y)
    cdef int twos = trailing_zeros(x[0] | y)
    if odd == 1 or not FEWEST_FROM_BELOW <= n <= HENSEL_LIMBS:
        g = gcd_with_word(x, n, y)
        if g != 1:
            divide_exactly_1(q, x, n, g)
        return g
    # One division serves both ends: x + c * B**n = q * odd, so x / g = q * (odd / g) mod B**n.
    g = gcd_with_odd(divide_from_below(q, x, n, odd), odd)
    if g != 1:
        x = q
        if g != odd:
            kernels.mul_1(q, q, n, div64(0, odd, g)[0])
    if twos:
        shift_down(q, x, n, twos)
    return g << twos
