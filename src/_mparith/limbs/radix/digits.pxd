"""Conversion between limbs and ASCII digits, most significant first, in bases 2 to 36."""
from libc.stdint cimport int64_t, uint8_t

from _mparith.bits.word cimport limb


cdef enum:
    NOT_A_DIGIT = 36

cdef uint8_t digit_values[256]  # of a character in either case, or NOT_A_DIGIT

# A count of digits that holds any number of this many bits, and is at least 1.
cdef Py_ssize_t digits_needed(int64_t bits, int base) noexcept nogil

# A count of limbs that holds any number of this many digits.
cdef Py_ssize_t limbs_needed(Py_ssize_t digits, int base) noexcept nogil

# Write x[:n] in decimal just before `stop`, and return where it starts. Needs x trimmed,
# n <= SHORT_DECIMAL, and 20 * n + 24 bytes of room.
cdef uint8_t *write_short_decimal(uint8_t *stop, const limb *x, Py_ssize_t n) noexcept nogil

# text[:count] = x[:n] in lower case, with leading zeros. Needs x < base**count.
cdef Status write_digits(Context *context, uint8_t *text, Py_ssize_t count,
                         const limb *x, Py_ssize_t n, int base) noexcept nogil

# z[:limbs_needed(count, base)] = text[:count]. Needs every character to be a digit of the base.
cdef Status read_digits(Context *context, limb *z, const uint8_t *text, Py_ssize_t count,
                        int base) noexcept nogil
