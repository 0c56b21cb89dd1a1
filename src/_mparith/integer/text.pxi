"""Integers as text, in the grammar of int and without its limit on digits."""
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize, PyBytes_GET_SIZE
from cpython.unicode cimport Py_UNICODE_ISSPACE, Py_UNICODE_TODECIMAL, PyUnicode_GET_LENGTH
from libc.math cimport log2
from libc.stdint cimport int64_t, uint8_t

from _mparith.limbs cimport (
    SHORT_DECIMAL, bit_length, digit_values, digits_needed, limbs_needed, read_digits, write_digits,
    write_short_decimal,
)
from _mparith.python cimport LIMBS_BETWEEN_PAUSES, copy_bytes, next_piece, pace
from _mparith.python.builtins cimport (
    PyUnicode_1BYTE_DATA, PyUnicode_IS_ASCII, PyUnicode_New, PyUnicode_READ_CHAR,
)


cdef enum:
    SHORT_TEXT = 2048

cdef struct Literal:
    const uint8_t *start  # the digits, with any underscores between them
    const uint8_t *stop
    int base
    bint negative


cdef inline str signed_text(const uint8_t *digits, Py_ssize_t count, bint negative):
    text = PyUnicode_New(count + negative, 127)
    PyUnicode_1BYTE_DATA(text)[0] = c"-"
    copy_bytes(PyUnicode_1BYTE_DATA(text) + negative, digits, count)
    return text


cdef str to_text(View x, int base):
    cdef uint8_t short_text[SHORT_TEXT]
    cdef uint8_t *digits = short_text
    cdef Py_ssize_t count
    if base == 10 and length(x) <= SHORT_DECIMAL:
        digits = write_short_decimal(digits + SHORT_TEXT, x.limbs, length(x))
        return signed_text(digits, &short_text[0] + SHORT_TEXT - digits, x.size < 0)
    count = digits_needed(bit_length(x.limbs, length(x)), base)
    if count > SHORT_TEXT:
        long_text = PyBytes_FromStringAndSize(NULL, count)
        digits = <uint8_t *>PyBytes_AS_STRING(long_text)
    cdef Call call
    end(&call, write_digits(begin(&call), digits, count, x.limbs, length(x), base))
    while count > 1 and digits[0] == c"0":
        digits, count = digits + 1, count - 1
    return signed_text(digits, count, x.size < 0)


cdef bytes to_ascii(object text):
    cdef Py_ssize_t i, n = PyUnicode_GET_LENGTH(text)
    result = PyBytes_FromStringAndSize(NULL, n)
    cdef char *characters = PyBytes_AS_STRING(result)
    cdef Py_UCS4 character
    cdef int digit
    for i in range(n):
        character = PyUnicode_READ_CHAR(text, i)
        if character < 128:
            characters[i] = <char>character
        elif Py_UNICODE_ISSPACE(character):
            characters[i] = c" "
        else:
            digit = Py_UNICODE_TODECIMAL(character)
            characters[i] = c"?" if digit < 0 else c"0" + digit
        pace(i)
    return result


cdef object read_ascii(object text, const uint8_t **start, Py_ssize_t *count):
    count[0] = PyUnicode_GET_LENGTH(text)
    if PyUnicode_IS_ASCII(text):
        start[0] = PyUnicode_1BYTE_DATA(text)
        return text
    encoded = to_ascii(text)
    start[0] = <const uint8_t *>PyBytes_AS_STRING(encoded)
    return encoded


cdef bytes snapshot(object text):
    # A copy, since the buffer could change between the check of its digits and their use.
    cdef Py_buffer view
    PyObject_GetBuffer(text, &view, PyBUF_SIMPLE)
    try:
        result = PyBytes_FromStringAndSize(NULL, view.len)
        copy_bytes(PyBytes_AS_STRING(result), view.buf, view.len)
    finally:
        PyBuffer_Release(&view)
    return result


cdef inline bint is_space(uint8_t character) noexcept:
    return character == c" " or c"\t" <= character <= c"\r"


cdef inline int prefix_base(const uint8_t *start, const uint8_t *stop) noexcept:
    if stop - start < 2 or start[0] != c"0":
        return 0
    cdef uint8_t letter = start[1] | 32
    return 16 if letter == c"x" else 8 if letter == c"o" else 2 if letter == c"b" else 0


cdef bint frame(Literal *literal, const uint8_t *start, const uint8_t *stop, int base) except -1:
    # Strip spaces, sign and prefix, and settle the base. Returns whether anything is left.
    while start < stop and is_space(start[0]):
        start += 1
        pace(stop - start)
    while start < stop and is_space((stop - 1)[0]):
        stop -= 1
        pace(stop - start)
    literal.negative = start < stop and start[0] == c"-"
    if literal.negative or start < stop and start[0] == c"+":
        start += 1
    cdef int prefix = prefix_base(start, stop)
    if prefix and (base == 0 or base == prefix):
        base = prefix
        start += 3 if stop - start > 2 and start[2] == c"_" else 2
    elif base == 0:
        # Only zero may start with 0 here, and base 1 has no other digit.
        base = 1 if start < stop and start[0] == c"0" else 10
    literal.start, literal.stop, literal.base = start, stop, base
    return start < stop


cdef bytes without_underscores(Literal *literal):
    # Points the literal into the result. An underscore that is not between digits stays in.
    cdef const uint8_t *source = literal.start
    cdef Py_ssize_t i, count = 0, n = literal.stop - source
    result = PyBytes_FromStringAndSize(NULL, n)
    cdef uint8_t *digits = <uint8_t *>PyBytes_AS_STRING(result)
    for i in range(n):
        if source[i] != c"_" or i == 0 or i == n - 1 or source[i - 1] == c"_":
            digits[count] = source[i]
            count += 1
        pace(i)
    literal.start, literal.stop = digits, digits + count
    return result


cdef bint all_digits(const Literal *literal) except -1:
    cdef const uint8_t *text = literal.start
    cdef uint8_t largest = 0
    cdef Py_ssize_t i, count
    while text < literal.stop and largest < literal.base:
        count = next_piece(literal.stop - text, LIMBS_BETWEEN_PAUSES)
        if literal.base <= 10:  # without a table, so that it vectorizes
            for i in range(count):
                largest = max(largest, <uint8_t>(text[i] - c"0"))
        else:
            for i in range(count):
                largest = max(largest, digit_values[text[i]])
        text += count
    return largest < literal.base


cdef object from_text(Kind *kind, object text, int base):
    cdef const uint8_t *start
    cdef Py_ssize_t count
    if isinstance(text, str):
        _keep_text = read_ascii(text, &start, &count)
    else:
        text = text if type(text) is bytes else snapshot(text)
        start, count = <const uint8_t *>PyBytes_AS_STRING(text), PyBytes_GET_SIZE(text)

    cdef Literal literal
    cdef bint valid = frame(&literal, start, start + count, base)
    if valid and not all_digits(&literal):
        _keep_alive = without_underscores(&literal)
        valid = all_digits(&literal)
    if not valid:
        raise ValueError(f"invalid literal for Integer() with base {base}: {text[:200]!r}")
    return from_digits(kind, literal.start, literal.stop - literal.start, max(literal.base, 2),
                       literal.negative)


cdef object from_digits(Kind *kind, const uint8_t *start, Py_ssize_t count, int base,
                        bint negative):
    while count and start[0] == c"0":
        start, count = start + 1, count - 1
        pace(count)
    cdef Py_ssize_t n = limbs_needed(count, base)
    cdef Call call
    if may_exceed_limit(n):
        require_bits(<int64_t>((count - 1) * log2(base) * (1 - 2.0 ** -46)) + 1)
    z = allocate(kind, n)
    end(&call, read_digits(begin(&call), limbs_of(z), start, count, base))
    return finish(z, n, negative)
