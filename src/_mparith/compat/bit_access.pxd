"""Single bits of a number, as if in two's complement of unlimited width."""
from cpython.long cimport PyLong_CheckExact

from _mparith.bits.word cimport limb, trailing_zeros
from _mparith.integer.arithmetic cimport add
from _mparith.integer.bitwise cimport shift_left_by
from _mparith.integer.layout cimport (
    Kind, View, int_digits, int_length, int_negative, length, view_of,
)
from _mparith.integer.pyint cimport Operand, read_index
from _mparith.integer.storage cimport from_view
from _mparith.limbs.linear cimport low_zero_bits


cdef inline limb as_count(object n) except? 12345:
    # gmpy2 takes counts as C's unsigned long, and so raises OverflowError for a negative one.
    cdef Operand operand
    if PyLong_CheckExact(n) and int_length(n) == 1 and not int_negative(n):
        return int_digits(n)[0]
    _keep_alive = read_index(n, &operand)
    if not 0 <= operand.view.size <= 1:
        raise OverflowError("a count or a bit's position must be from 0 to 2**64 - 1")
    return operand.view.limbs[0] if operand.view.size else 0


cdef inline object power_of_two(Kind *kind, limb n, bint negative):
    cdef limb one = 1
    return shift_left_by(kind, View(&one, -1 if negative else 1), min(n, <limb>1 << 61))


cdef inline Py_ssize_t lowest_limb(View x) noexcept:
    return low_zero_bits(x.limbs, -x.size) >> 6 if x.size < 0 else 0


cdef inline limb limb_at(View x, Py_ssize_t i, Py_ssize_t lowest) noexcept:
    cdef limb word = x.limbs[i] if i < length(x) else 0
    return word if x.size >= 0 else -word if i <= lowest else ~word


cdef inline bint bit_at(View x, limb position) noexcept:
    return limb_at(x, position >> 6, lowest_limb(x)) >> (position & 63) & 1


cdef inline bint find_bit(View x, limb *position, bint wanted) noexcept:
    # Move the position up to the first such bit, and return whether there is one.
    cdef Py_ssize_t i = position[0] >> 6, lowest = lowest_limb(x)
    cdef limb flip = <limb>wanted - 1
    cdef limb word = (limb_at(x, i, lowest) ^ flip) >> (position[0] & 63) << (position[0] & 63)
    while not word and i < length(x):
        i += 1
        word = limb_at(x, i, lowest) ^ flip
    if word:
        position[0] = 64 * <limb>i + trailing_zeros(word)
    return word != 0


cdef inline object scan(View x, object start, bint wanted):
    cdef limb position = as_count(start)
    return position if find_bit(x, &position, wanted) else None


cdef enum Change:
    CLEAR = 0
    SET = 1
    FLIP = 2


cdef inline object change_bit(Kind *kind, View x, object n, Change change):
    cdef limb position = as_count(n)
    cdef int bit = bit_at(x, position)
    if bit == change:
        return from_view(kind, x)
    step = power_of_two(kind, position, bit)
    return add(kind, x, view_of(step))
