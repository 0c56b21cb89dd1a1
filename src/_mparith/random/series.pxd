"""Exponentials and logarithms with stated errors, which C does not promise for its own.

Here and in `plans`, a rounding is off by at most 2**-52 of its result, whatever its direction.
"""
from libc.stdint cimport int64_t
from libc.string cimport memcpy


cdef extern from *:
    const double LN_2 "0.693147180559945309417"


cdef inline double exp_of(double x) noexcept nogil:
    # For x <= 1. It is within 2**-42 of its value, but takes an x below -200 for -200.
    # The reduction is off by under 2**-43, and with |r| < 0.35 the series by under 2**-46.
    x = max(x, -200.0)
    cdef int64_t twos = <int64_t>(x * (1 / LN_2) + 1023.5)
    cdef double r = x - (twos - 1023) * LN_2, r2 = r * r, r4 = r2 * r2, power
    cdef double low = 1 + r + r2 * (1.0 / 2 + r * (1.0 / 6))
    cdef double middle = 1.0 / 24 + r * (1.0 / 120) + r2 * (1.0 / 720 + r * (1.0 / 5040))
    cdef double high = (1.0 / 40320 + r * (1.0 / 362880)
                        + r2 * (1.0 / 3628800 + r * (1.0 / 39916800)))
    twos <<= 52
    memcpy(&power, &twos, 8)
    return (low + r4 * (middle + r4 * high)) * power


cdef inline double atanh_tail(double s) noexcept nogil:
    # (atanh(v) - v) / v**3 for s = v**2 <= 0.36, within 2**-44. The terms are s**i / (2i + 3).
    cdef double s2 = s * s, s4 = s2 * s2, power = s4 * s4, odd = 19
    cdef double total = (1.0 / 3 + s * (1.0 / 5) + s2 * (1.0 / 7 + s * (1.0 / 9))
                         + s4 * (1.0 / 11 + s * (1.0 / 13) + s2 * (1.0 / 15 + s * (1.0 / 17))))
    while power > 2.0**-41:
        total += power / odd
        power, odd = power * s, odd + 2
    return total


cdef inline double scaled_log(double scaled, double x) noexcept nogil:
    # w * ln(1 + x), given scaled = w * x and -0.51 <= x <= 1, within 2**-46 of its value.
    cdef double half = 1 / (2 + x), v = x * half
    return 2 * scaled * half * (1 + v * v * atanh_tail(v * v))


cdef inline double rough_log(double x) noexcept nogil:
    # Within 0.006, for x >= 1: log2(1 + m) is m + 0.3466 m (1 - m) within 0.008, for m from 0 to 1.
    cdef int64_t bits
    memcpy(&bits, &x, 8)
    cdef double m = (bits & 0xFFFFFFFFFFFFFLL) * 2.0**-52
    return (bits * 2.0**-52 - 1023 + 0.3466 * m * (1 - m)) * LN_2
