"""Powers by left-to-right squaring, on the odd part of the base: its twos become one shift."""
from libc.math cimport log2

from _mparith.bits.contract cimport disjoint, is_positive, require
from _mparith.bits.word cimport word_bits


cdef double log2_of(const limb *x, Py_ssize_t n) noexcept nogil:
    require(is_positive(x, n))
    cdef int64_t dropped = max(bit_length(x, n) - 64, 0)
    return dropped + log2(<double>bits_at(x, n, dropped))


cdef Py_ssize_t power_room(const limb *x, Py_ssize_t n, int64_t exponent) noexcept nogil:
    # One limb for rounding down, one that a product leaves empty, one for the final shift.
    return <Py_ssize_t>(log2_of(x, n) * exponent * ((1 + 2.0 ** -46) / 64)) + 3


cdef Status power(Context *context, limb *z, Py_ssize_t zn, const limb *x, Py_ssize_t n,
                  int64_t exponent) noexcept nogil:
    require(is_positive(x, n) and exponent >= 1 and disjoint(z, zn, x, n))
    cdef int64_t twos = low_zero_bits(x, n), shift = twos * exponent
    cdef Mark mark = context.scratch
    cdef limb *odd
    x, n = x + (twos >> 6), n - (twos >> 6)
    if twos & 63:
        odd = take(context, n)
        if not odd or polled_shift_right(context, odd, x, n, twos & 63):
            return FAILED
        x, n = odd, trimmed(odd, n)
    if polled_clear(context, z, shift >> 6):
        return FAILED
    z, zn = z + (shift >> 6), zn - (shift >> 6)

    # Products alternate between two buffers. Count them, so that the last one lands in z.
    cdef int bit, products = 0
    for bit in range(word_bits(exponent) - 1):
        products += 1 + (exponent >> bit & 1)
    cdef limb *target = z
    cdef limb *other = take(context, zn if products > 1 else 0)
    if not other:
        return FAILED
    if products % 2 == 0:
        target, other = other, target

    cdef const limb *value = x
    cdef Py_ssize_t size = n
    for bit in range(word_bits(exponent) - 2, -1, -1):
        if multiply(context, target, value, size, value, size):
            return FAILED
        value, size, target, other = target, trimmed(target, 2 * size), other, target
        if exponent >> bit & 1:
            if multiply(context, target, value, size, x, n):
                return FAILED
            value, size, target, other = target, trimmed(target, size + n), other, target
    if polled_shift_left(context, z, value, size, shift & 63):
        return FAILED
    clear(z + size + 1, zn - size - 1)
    release(context, mark)
    return OK
