"""Both operations find the leading bits of the exact value, with the lowest one set if anything
was dropped. That is all that rounding needs, and it is done on integers, whatever the FPU's mode.
"""
from libc.math cimport INFINITY, fabs, frexp, isinf, ldexp
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb, word_bits
from _mparith.limbs cimport (
    FAILED, OK, Context, Status, bit_length, bits_at, divide, low_zero_bits, polled_clear,
    polled_shift_left, sub_n, take, trimmed,
)


cdef enum:
    PRECISION = 53
    OVERFLOW = 1024  # a double is below 2**OVERFLOW
    TINIEST = -1074  # and a multiple of 2**TINIEST
    QUOTIENT_BITS = PRECISION + 3
    LEADING_LIMBS = 6


cdef double rounded(limb leading, int64_t exponent) noexcept nogil:
    # leading * 2**exponent. Needs at least PRECISION + 2 bits in `leading`, or an exact value.
    cdef int64_t dropped = max(word_bits(leading) - PRECISION, TINIEST - exponent)
    cdef limb fraction
    if dropped >= 64:
        return 0
    if dropped > 0:
        fraction = leading << (64 - dropped)
        leading, exponent = leading >> dropped, exponent + dropped
        leading += (fraction | leading & 1) > <limb>1 << 63
    if word_bits(leading) + exponent > OVERFLOW:
        return INFINITY
    return ldexp(<double><int64_t>leading, exponent)


cdef inline bint fits_exactly(View x) noexcept nogil:
    return length(x) == 1 and x.limbs[0] >> PRECISION == 0


cdef double nearest_double(View x) noexcept nogil:
    if x.size == 0 or fits_exactly(x):
        return x.size * <int64_t>x.limbs[0] if x.size else 0
    cdef int64_t dropped = max(bit_length(x.limbs, length(x)) - 64, 0)
    cdef limb leading = (bits_at(x.limbs, length(x), dropped)
                         | (low_zero_bits(x.limbs, length(x)) < dropped))
    cdef double value = rounded(leading, dropped)
    return -value if x.size < 0 else value


cdef double to_double(View x) except? -1:
    cdef double value = nearest_double(x)
    if isinf(value):
        raise OverflowError("int too large to convert to float")
    return value


cdef int compare_with_double(View x, double y) noexcept nogil:
    cdef int exponent, sign = -1 if x.size < 0 else 1
    cdef double value
    if x.size == 0 or fits_exactly(x) or isinf(y):
        value = x.size * <int64_t>x.limbs[0] if fits_exactly(x) else 0
        return (value > y) - (value < y)
    cdef int64_t bits = bit_length(x.limbs, length(x)), dropped = bits - PRECISION
    if sign * y <= 0 or bits > OVERFLOW:
        return sign
    cdef limb theirs = <int64_t>ldexp(frexp(fabs(y), &exponent), PRECISION)
    if exponent != bits:
        return sign if bits > exponent else -sign
    cdef limb ours = bits_at(x.limbs, length(x), dropped)
    if ours != theirs:
        return sign if ours > theirs else -sign
    return sign if low_zero_bits(x.limbs, length(x)) < dropped else 0


cdef limb *scaled(Context *context, View x, int64_t shift, Py_ssize_t *n) noexcept nogil:
    cdef Py_ssize_t whole = shift >> 6
    cdef limb *z = take(context, whole + length(x) + 1)
    if (not z or polled_clear(context, z, whole)
            or polled_shift_left(context, z + whole, x.limbs, length(x), shift & 63)):
        return NULL
    n[0] = trimmed(z, whole + length(x) + 1)
    return z


cdef Status leading_quotient(Context *context, limb *leading, View x, View y, int64_t exponent,
                             Py_ssize_t cut) noexcept nogil:
    # Leaving `cut` limbs off both moves the quotient by less than 1 / B**3. That cannot matter
    # unless it is as near as that to a whole number, and then the work is done again in full.
    cdef Py_ssize_t un, dn
    cdef limb *u = scaled(context, View(x.limbs + cut, length(x) - cut), max(-exponent, 0), &un)
    if not u:
        return FAILED
    cdef limb *d = scaled(context, View(y.limbs + cut, length(y) - cut), max(exponent, 0), &dn)
    cdef limb q[2]
    if not d or divide(context, q, u, u, un, d, dn):
        return FAILED
    leading[0] = q[0] | (trimmed(u, dn) != 0)
    if cut:
        sub_n(d, d, u, dn)
        if min(trimmed(u, dn), trimmed(d, dn)) < dn - 1:
            return leading_quotient(context, leading, x, y, exponent, 0)
    return OK


cdef Status nearest_quotient(Context *context, double *z, View x, View y) noexcept nogil:
    if fits_exactly(x) and fits_exactly(y):
        z[0] = nearest_double(x) / nearest_double(y)
        return OK
    # The quotient, over 2**exponent, has QUOTIENT_BITS bits or one more.
    cdef int64_t exponent = (bit_length(x.limbs, length(x)) - bit_length(y.limbs, length(y))
                             - QUOTIENT_BITS)
    cdef limb leading = 1  # is enough where the result is sure to overflow or vanish
    cdef double value = 0
    if x.size:
        if TINIEST - 64 < exponent < OVERFLOW and leading_quotient(
                context, &leading, x, y, exponent,
                max(min(length(x), length(y)) - LEADING_LIMBS, 0)):
            return FAILED
        value = rounded(leading, exponent)
    z[0] = -value if (x.size < 0) != (y.size < 0) else value
    return OK


cdef object true_divide(Kind *kind, View x, View y):
    cdef double value = 0
    cdef Call call
    if y.size == 0:
        raise ZeroDivisionError("division by zero")
    end(&call, nearest_quotient(begin(&call), &value, x, y))
    if isinf(value):
        raise OverflowError("integer division result too large for a float")
    return value
