from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.unicode cimport Py_UNICODE_ISSPACE

import sys

from _mparith.bits.word cimport limb
from _mparith.python cimport pace


cdef int64_t FARTHEST = <int64_t>1 << 62


cdef inline bint is_digit(const uint8_t *text, const uint8_t *stop) noexcept:
    return text < stop and c"0" <= text[0] <= c"9"


cdef inline bint accept(const uint8_t **text, const uint8_t *stop, uint8_t character) noexcept:
    cdef bint found = text[0] < stop and text[0][0] == character
    text[0] += found
    return found


cdef int skip_spaces(const uint8_t **text, const uint8_t *stop) except -1:
    while text[0] < stop and Py_UNICODE_ISSPACE(text[0][0]):
        text[0] += 1
        pace(stop - text[0])
    return 0


cdef inline bint read_sign(const uint8_t **text, const uint8_t *stop) noexcept:
    return not accept(text, stop, c"+") and accept(text, stop, c"-")


cdef Py_ssize_t copy_digits(uint8_t *digits, const uint8_t **text, const uint8_t *stop) except -1:
    cdef const uint8_t *at = text[0]
    cdef Py_ssize_t count = 0
    while is_digit(at, stop):
        digits[count] = at[0]
        at += 2 if is_digit(at + 2, stop) and at[1] == c"_" else 1
        count += 1
        pace(count)
    text[0] = at
    return count


cdef int64_t read_exponent(uint8_t *scratch, const uint8_t **text,
                           const uint8_t *stop) except? -1:
    # Reads nothing if there is none.
    cdef const uint8_t *at = text[0]
    if not (accept(&at, stop, c"e") or accept(&at, stop, c"E")):
        return 0
    cdef bint negative = read_sign(&at, stop)
    cdef Py_ssize_t i, count = copy_digits(scratch, &at, stop)
    cdef int64_t exponent = 0
    for i in range(count):
        exponent = min(10 * min(exponent, FARTHEST // 10 + 1) + scratch[i] - c"0", FARTHEST)
        pace(i)
    if count:
        text[0] = at
    return -exponent if negative else exponent


cdef bytes read_numeral(Numeral *numeral, const uint8_t **text, const uint8_t *stop, bint whole):
    storage = PyBytes_FromStringAndSize(NULL, stop - text[0])
    cdef uint8_t *digits = <uint8_t *>PyBytes_AS_STRING(storage)
    cdef bint negative = read_sign(text, stop)
    cdef Py_ssize_t places = 0, count = copy_digits(digits, text, stop)
    if not whole and accept(text, stop, c"."):
        places = copy_digits(digits + count, text, stop)
    count += places
    if not count:
        return None
    cdef int64_t exponent = 0 if whole else read_exponent(digits + count, text, stop) - places
    while count and digits[count - 1] == c"0":
        count, exponent = count - 1, exponent + 1
        pace(count)
    while count and digits[0] == c"0":
        digits, count = digits + 1, count - 1
        pace(count)
    numeral[0] = Numeral(digits, count, exponent if count else 0, negative)
    return storage


cdef bytes read_decimal(Numeral *numeral, object x):
    cdef const uint8_t *text
    cdef Py_ssize_t count
    _keep_text = read_ascii(sys.modules["decimal"].Decimal.__str__(x), &text, &count)
    return read_numeral(numeral, &text, text + count, False)


cdef object integer_part(Kind *kind, Numeral numeral):
    cdef int64_t places = numeral.count + numeral.exponent
    if places <= 0:
        return from_word(kind, 0, False)
    if may_exceed_limit(places // 19 + 1):
        check_limit(<object>(places - 1) * 33219 // 10000 + 1)  # log2(10), rounded down
    z = from_digits(kind, numeral.digits, min(numeral.count, places), 10, numeral.negative)
    if numeral.exponent <= 0:
        return z
    cdef limb ten = 10, exponent = numeral.exponent
    scale = power(kind, View(&ten, 1), View(&exponent, 1))
    return multiply(kind, view_of(z), view_of(scale))
