from cpython.unicode cimport PyUnicode_GET_LENGTH
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.unicode cimport Py_UNICODE_ISSPACE, Py_UNICODE_TODECIMAL
from libc.math cimport log2
from libc.stdint cimport uint8_t
from libc.string cimport memchr, memcmp

from _mparith.bits.word cimport limb, mul64, trailing_zeros
from _mparith.integer cimport (
    Call, allocate, begin, end, finish, length, limbs_of, require_bits, to_text,
)
from _mparith.limbs cimport (
    bit_length as count_bits, digit_values, from_chunks, limbs_needed, read_digits, to_chunks,
)
from _mparith.python cimport LIMBS_BETWEEN_PAUSES, next_piece, pace
from _mparith.python.builtins cimport (
    PyNumber_AsSsize_t, PyUnicode_1BYTE_DATA, PyUnicode_IS_ASCII, PyUnicode_New,
    PyUnicode_READ_CHAR,
)
from _mparith.rational cimport construct

import string

from _mparith.compat.conventions import ArgumentRangeError


cdef struct Chunk:
    int digits  # as many as fit a limb
    limb power  # base**digits

cdef bytes ALPHABET = (string.digits + string.ascii_uppercase + string.ascii_lowercase).encode()
cdef bytes WIDE_VALUES = bytes([ALPHABET.find(i) & 255 for i in range(256)])
cdef bytes KEPT = bytes([not (chr(i).isspace() or i == c"_") for i in range(256)])
cdef dict PREFIXES = {2: "0b", 8: "0o", 16: "0x", -16: "0X"}


cdef int read_base(object base, bint may_be_signed) except 0:
    base = integer_of(base)
    cdef Py_ssize_t value = PyNumber_AsSsize_t(base, NULL)
    if 2 <= value <= 62 or may_be_signed and -36 <= value <= -2:
        return value
    error = ValueError if base.bit_length() < 64 else ArgumentRangeError
    raise error("base must be from 2 to 62")


cdef int64_t count_digits(View x, object base) except -1:
    cdef int radix = read_base(base, False)
    cdef int64_t bits = count_bits(x.limbs, length(x))
    if radix & (radix - 1) == 0:
        return (max(bits, 1) - 1) // trailing_zeros(radix) + 1
    return <int64_t>(bits / log2(radix) * (1 + 2.0 ** -50)) + 1


cdef Chunk chunk_of(int base) noexcept:
    cdef Chunk chunk = Chunk(0, 1)
    while not mul64(chunk.power, base)[0]:
        chunk = Chunk(chunk.digits + 1, chunk.power * base)
    return chunk


cdef inline void write_chunk(uint8_t *stop, int count, limb value, limb base,
                             limb reciprocal) noexcept:
    # The reciprocal is rounded down, so a quotient by it is right or 1 too low.
    cdef const uint8_t *alphabet = <const uint8_t *>PyBytes_AS_STRING(ALPHABET)
    cdef limb quotient, digit
    for _ in range(count):
        quotient = mul64(value, reciprocal)[0]
        digit = value - quotient * base
        value = quotient + (digit >= base)
        stop -= 1
        stop[0] = alphabet[digit - base if digit >= base else digit]


cdef str wide_digits(View x, int base):
    if not x.size:
        return "0"
    cdef Chunk chunk = chunk_of(base)
    cdef Py_ssize_t i, n = <Py_ssize_t>(count_bits(x.limbs, length(x)) / log2(chunk.power)) + 2
    cdef Call call
    keeper = widened(x, n, n)
    cdef limb *chunks = limbs_of(keeper)
    end(&call, to_chunks(begin(&call), chunks, n, chunk.power))
    while not chunks[n - 1]:
        n -= 1
    cdef int leading = 0
    cdef limb top = chunks[n - 1], reciprocal = <limb>-1 // base
    while top:
        top, leading = top // base, leading + 1
    cdef Py_ssize_t count = (x.size < 0) + leading + (n - 1) * chunk.digits
    text = PyUnicode_New(count, 127)
    PyUnicode_1BYTE_DATA(text)[0] = c"-"
    for i in range(n):
        write_chunk(PyUnicode_1BYTE_DATA(text) + count - i * chunk.digits,
                    chunk.digits if i < n - 1 else leading, chunks[i], base, reciprocal)
        pace(i)
    return text


cdef str restyled(str digits, str prefix, bint upper):
    # With the prefix after any sign, and perhaps in upper case.
    cdef const uint8_t *source = PyUnicode_1BYTE_DATA(digits)
    cdef Py_ssize_t i, piece, signs = source[0] == c"-", left = len(digits) - signs
    cdef uint8_t fold = 32 * upper
    text = PyUnicode_New(len(digits) + len(prefix), 127)
    cdef uint8_t *target = PyUnicode_1BYTE_DATA(text)
    target[0] = c"-"
    for i in range(len(prefix)):
        target[signs + i] = PyUnicode_1BYTE_DATA(prefix)[i]
    source, target = source + signs, target + signs + len(prefix)
    while left:
        piece = next_piece(left, LIMBS_BETWEEN_PAUSES)
        for i in range(piece):
            target[i] = source[i] & ~(source[i] >> 1 & fold)  # Only letters have the bit 64.
        source, target, left = source + piece, target + piece, left - piece
    return text


cdef str digits_of(View x, int base, bint prefixed):
    digits = wide_digits(x, base) if base > 36 else to_text(x, abs(base))
    prefix = PREFIXES.get(base, "") if prefixed else ""
    return restyled(digits, prefix, base < 0) if prefix or base < 0 else digits


cdef bytes squeezed(object text, Py_ssize_t *count):
    # The text without spaces and underscores, in the first `count` bytes.
    cdef const uint8_t *source = NULL
    cdef const char *kept = PyBytes_AS_STRING(KEPT)
    cdef Py_ssize_t i, n, used = 0
    cdef Py_UCS4 character
    if isinstance(text, str):
        n = PyUnicode_GET_LENGTH(text)
        source = PyUnicode_1BYTE_DATA(text) if PyUnicode_IS_ASCII(text) else NULL
    else:
        text = text if type(text) is bytes else bytes(memoryview(text))
        source, n = <const uint8_t *>PyBytes_AS_STRING(text), len(text)
    result = PyBytes_FromStringAndSize(NULL, n + 1)
    cdef uint8_t *target = <uint8_t *>PyBytes_AS_STRING(result)
    for i in range(n):
        if source:
            character = source[i]
        else:
            character = PyUnicode_READ_CHAR(text, i)
            if character >= 128:
                character = (c" " if Py_UNICODE_ISSPACE(character)
                             else c"0" + Py_UNICODE_TODECIMAL(character)
                             if Py_UNICODE_TODECIMAL(character) >= 0 else c"?")
        target[used] = <uint8_t>character
        used += kept[<uint8_t>character]
        pace(i)
    count[0] = used
    return result


cdef object wide_value(const uint8_t *digits, Py_ssize_t count, int base, bint negative):
    cdef const uint8_t *values = <const uint8_t *>PyBytes_AS_STRING(WIDE_VALUES)
    cdef Chunk chunk = chunk_of(base)
    cdef Py_ssize_t i, j, n = (count + chunk.digits - 1) // chunk.digits
    cdef limb value
    cdef Call call
    z = allocate(mpz_kind, n)
    for i in range(n):
        value = 0
        for j in range(max(count - chunk.digits, 0), count):
            value = value * base + values[digits[j]]
        limbs_of(z)[i], count = value, count - chunk.digits
        pace(i)
    end(&call, from_chunks(begin(&call), limbs_of(z), n, chunk.power))
    return finish(z, n, negative)


cdef object read_number(const uint8_t *start, const uint8_t *stop, int base, object text):
    cdef bint negative = start < stop and start[0] == c"-"
    start += negative or start < stop and start[0] == c"+"
    cdef int letter = start[1] | 32 if stop - start >= 2 and start[0] == c"0" else 0
    cdef int radix = 16 if letter == c"x" else 8 if letter == c"o" else 2 if letter == c"b" else 0
    if radix and base in (0, radix):
        base, start = radix, start + 2
    base = base or 10
    cdef const uint8_t *values = (<const uint8_t *>PyBytes_AS_STRING(WIDE_VALUES) if base > 36
                                  else <const uint8_t *>digit_values)
    cdef Py_ssize_t i, count = stop - start
    cdef uint8_t largest = 0
    while count > 1 and start[0] == c"0":
        i = 8 if count > 8 and memcmp(start, b"00000000", 8) == 0 else 1
        start, count = start + i, count - i
        pace(count >> 3)
    for i in range(count):
        largest = max(largest, values[start[i]])
        pace(i)
    if not count or largest >= base:
        raise ValueError(f"invalid digits for base {base}: {text[:200]!r}")
    require_bits(<int64_t>((count - 1) * log2(base) * (1 - 2.0 ** -46)) + 1)
    if base > 36:
        return wide_value(start, count, base, negative)
    cdef Call call
    z = allocate(mpz_kind, limbs_needed(count, base))
    end(&call, read_digits(begin(&call), limbs_of(z), start, count, base))
    return finish(z, limbs_needed(count, base), negative)


cdef object parse_integer(object text, object base):
    cdef int radix = read_base(base, False) if base else 0
    cdef Py_ssize_t count
    keeper = squeezed(text, &count)
    cdef const uint8_t *start = <const uint8_t *>PyBytes_AS_STRING(keeper)
    return read_number(start, start + count, radix, text)


cdef object parse_rational(object text, object base):
    cdef int radix = read_base(base, False) if base else 0
    cdef Py_ssize_t count
    keeper = squeezed(text, &count)
    cdef const uint8_t *start = <const uint8_t *>PyBytes_AS_STRING(keeper)
    cdef const uint8_t *slash = <const uint8_t *>memchr(start, c"/", count)
    if slash:
        return construct(mpq_family, read_number(start, slash, radix, text),
                         read_number(slash + 1, start + count, radix, text))
    if radix == 10:
        return construct(mpq_family, (<const char *>start)[:count].decode("latin-1"), None)
    return construct(mpq_family, read_number(start, start + count, radix, text), None)
