"""The gcd where a number has one or two limbs. Pairs are passed and returned high limb first."""
from _mparith.bits.order cimport order_pairs, order_words
from _mparith.bits.word cimport div64, funnel_right, limb, trailing_zeros


# Needs b != 0.
cdef limb word_gcd(limb a, limb b) noexcept nogil

# Needs both not zero.
cdef (limb, limb) gcd_of_pairs(limb a1, limb a0, limb b1, limb b0) noexcept nogil

# Needs n >= 1 and y != 0. It does not poll.
cdef limb gcd_with_word(const limb *x, Py_ssize_t n, limb y) noexcept nogil

# The same, and unless that gcd is 1, q[:n] = x[:n] over it. Needs q disjoint from x.
cdef limb cancel_with_word(limb *q, const limb *x, Py_ssize_t n, limb y) noexcept nogil


# Stein's step on odd numbers that differ: a, b = the odd part of |a - b|, min(a, b). Both return a
# mask of whether a was the less, and the twos removed.

cdef inline (limb, int) word_step(limb *a, limb *b) noexcept nogil:
    cdef int twos = trailing_zeros(b[0] - a[0])  # either sign will do, so this need not wait
    cdef limb swap = order_words(a, b)
    a[0] >>= twos
    return swap, twos


cdef inline (limb, int) pair_step(limb *a1, limb *a0, limb *b1, limb *b0) noexcept nogil:
    # Needs low limbs that differ.
    cdef int twos = trailing_zeros(b0[0] - a0[0])
    cdef limb swap = order_pairs(a1, a0, b1, b0)
    a1[0], a0[0] = a1[0] >> twos, a0[0] >> twos | a1[0] << (-twos & 63)
    return swap, twos


cdef inline (limb, limb, int) odd_part_of_pair(limb hi, limb lo) noexcept nogil:
    cdef int twos = trailing_zeros(lo or hi)
    if not lo:
        return 0, hi >> twos, 64 + twos
    return hi >> twos, funnel_right(hi, lo, twos), twos


cdef inline limb pair_remainder(limb hi, limb lo, limb d) noexcept nogil:
    # As `rem64`, where one division is nearly always enough.
    return div64(hi if hi < d else div64(0, hi, d)[1], lo, d)[1]
