"""Numbers in decimal notation, as in "-1_000.5e3", read without arithmetic."""
from libc.stdint cimport int64_t, uint8_t


cdef struct Numeral:
    # digits[:count] * 10**exponent. There are no zeros at either end of the digits.
    const uint8_t *digits
    Py_ssize_t count
    int64_t exponent  # cut off far beyond every size limit
    bint negative

# Each moves `text` past what it reads, but never to beyond `stop`.

cdef int skip_spaces(const uint8_t **text, const uint8_t *stop) except -1

# Digits with single underscores between them, and perhaps a sign before. Unless `whole`, they may
# have a point and an exponent. Returns what keeps the digits alive, or None if there are none.
cdef bytes read_numeral(Numeral *numeral, const uint8_t **text, const uint8_t *stop, bint whole)

# The numeral of a finite Decimal, likewise.
cdef bytes read_decimal(Numeral *numeral, object x)

# The value of a numeral, rounded toward zero.
cdef object integer_part(Kind *kind, Numeral numeral)
