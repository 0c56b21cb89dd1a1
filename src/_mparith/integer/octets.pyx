"""Limbs are little-endian in memory, so that order is a copy, and the other a reversed one."""
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy, memset

from _mparith.bits.word cimport limb
from _mparith.integer.layout cimport length, limbs_of
from _mparith.integer.settings cimport require_bits
from _mparith.integer.storage cimport allocate, finish
from _mparith.limbs.linear cimport bit_length, low_zero_bits, negate


cdef extern from *:
    limb swap_bytes "__builtin_bswap64"(limb x)


cdef void transfer(uint8_t *target, const uint8_t *source, Py_ssize_t count, bint reverse) noexcept:
    cdef limb word
    if not reverse:
        memcpy(target, source, count)
        return
    while count >= 8:
        count -= 8
        memcpy(&word, source + count, 8)
        word = swap_bytes(word)
        memcpy(target, &word, 8)
        target += 8
    while count:
        count -= 1
        target[0] = source[count]
        target += 1


cdef Py_ssize_t bytes_needed(View x, bint is_signed) noexcept:
    cdef int64_t bits = bit_length(x.limbs, length(x))
    if is_signed and bits and not (x.size < 0 and low_zero_bits(x.limbs) == bits - 1):
        bits += 1
    return (bits + 7) >> 3


cdef bytes to_bytes(View x, Py_ssize_t count, bint big_endian, bint is_signed):
    if count < 0:
        raise ValueError("length argument must be non-negative")
    if x.size < 0 and not is_signed:
        raise OverflowError("can't convert negative int to unsigned")
    if count < bytes_needed(x, is_signed):
        raise OverflowError("int too big to convert")
    cdef Py_ssize_t i, lowest, used = min(count, 8 * length(x))
    result = PyBytes_FromStringAndSize(NULL, count)
    cdef uint8_t *data = <uint8_t *>PyBytes_AS_STRING(result)
    transfer(data + count - used if big_endian else data, <uint8_t *>x.limbs, used, big_endian)
    memset(data if big_endian else data + used, 0, count - used)
    if x.size < 0:
        # Negation keeps the low zero bytes, negates the next, and complements the rest.
        lowest = low_zero_bits(x.limbs) >> 3
        data[count - 1 - lowest if big_endian else lowest] -= 1
        data += 0 if big_endian else lowest
        for i in range(count - lowest):
            data[i] = ~data[i]
    return result


cdef object from_bytes(Kind *kind, bytes data, bint big_endian, bint is_signed):
    cdef const uint8_t *start = <const uint8_t *>PyBytes_AS_STRING(data)
    cdef Py_ssize_t count = len(data)
    cdef bint negative = is_signed and count and start[0 if big_endian else count - 1] >> 7
    cdef uint8_t extension = 255 if negative else 0
    while count and start[0 if big_endian else count - 1] == extension:
        start, count = start + big_endian, count - 1
    require_bits(8 * count - 7)
    cdef Py_ssize_t n = count // 8 + 1
    z = allocate(kind, n)
    limbs_of(z)[n - 1] = -<limb>negative
    transfer(<uint8_t *>limbs_of(z), start, count, big_endian)
    if negative:
        negate(limbs_of(z), limbs_of(z), n)
    return finish(z, n, negative)
