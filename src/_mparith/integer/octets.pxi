"""Limbs are little-endian in memory, so that order is a copy, and the other a reversed one."""
from cpython.buffer cimport (
    PyBUF_FULL_RO, PyBuffer_IsContiguous, PyBuffer_Release, PyObject_CheckBuffer,
    PyObject_GetBuffer,
)
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromObject, PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy, memset

from itertools import islice

from _mparith.bits.word cimport limb
from _mparith.limbs cimport add_1, bit_length, complement, is_power_of_two, low_zero_bits
from _mparith.python cimport (
    LIMBS_BETWEEN_PAUSES, STEPS_BETWEEN_PAUSES, copy_bytes, next_piece, pace, pause,
)
from _mparith.python.builtins cimport PyObject_Bytes


cdef extern from *:
    limb swap_bytes "__builtin_bswap64"(limb x)


cdef void reverse(uint8_t *target, const uint8_t *source, Py_ssize_t count) noexcept:
    cdef limb word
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


cdef int transfer(uint8_t *target, const uint8_t *source, Py_ssize_t count,
                  bint big_endian) except -1:
    cdef Py_ssize_t piece
    if not big_endian:
        return copy_bytes(target, source, count)
    while count:
        piece = next_piece(count, 8 * LIMBS_BETWEEN_PAUSES)
        reverse(target, source + count - piece, piece)
        target, count = target + piece, count - piece
    return 0


cdef int clear_bytes(uint8_t *data, Py_ssize_t count) except -1:
    cdef Py_ssize_t piece
    while count:
        piece = next_piece(count, 8 * LIMBS_BETWEEN_PAUSES)
        memset(data, 0, piece)
        data, count = data + piece, count - piece
    return 0


cdef int complement_bytes(uint8_t *data, Py_ssize_t count) except -1:
    cdef Py_ssize_t piece, i
    while count:
        piece = next_piece(count, 8 * LIMBS_BETWEEN_PAUSES)
        for i in range(piece):
            data[i] = ~data[i]
        data, count = data + piece, count - piece
    return 0


cdef Py_ssize_t bytes_needed(View x, bint is_signed) noexcept:
    cdef int64_t bits = bit_length(x.limbs, length(x))
    if is_signed and bits and not (x.size < 0 and is_power_of_two(x.limbs, length(x))):
        bits += 1
    return (bits + 7) >> 3


cdef bytes to_bytes(View x, Py_ssize_t count, bint big_endian, bint is_signed):
    if count < 0:
        raise ValueError("length argument must be non-negative")
    if x.size < 0 and not is_signed:
        raise OverflowError("can't convert negative int to unsigned")
    if count < bytes_needed(x, is_signed):
        raise OverflowError("int too big to convert")
    cdef Py_ssize_t lowest, used = min(count, 8 * length(x))
    if count > used:
        require_items(count - used, 8)
    result = PyBytes_FromStringAndSize(NULL, count)
    cdef uint8_t *data = <uint8_t *>PyBytes_AS_STRING(result)
    transfer(data + count - used if big_endian else data, <uint8_t *>x.limbs, used, big_endian)
    clear_bytes(data if big_endian else data + used, count - used)
    if x.size < 0:
        # Negation keeps the low zero bytes, negates the next, and complements the rest.
        lowest = low_zero_bits(x.limbs, length(x)) >> 3
        data[count - 1 - lowest if big_endian else lowest] -= 1
        complement_bytes(data if big_endian else data + lowest, count - lowest)
    return result


cdef int negate(limb *z, Py_ssize_t n) except -1:
    cdef limb carry = 1
    cdef Py_ssize_t piece
    while n:
        piece = next_piece(n, LIMBS_BETWEEN_PAUSES)
        complement(z, z, piece)
        carry = add_1(z, z, piece, carry)
        z, n = z + piece, n - piece
    return 0


cdef object from_memory(Kind *kind, const uint8_t *start, Py_ssize_t count, bint big_endian,
                        bint is_signed):
    cdef bint negative = is_signed and count and start[0 if big_endian else count - 1] >> 7
    cdef uint8_t extension = 255 if negative else 0
    while count and start[0 if big_endian else count - 1] == extension:
        start, count = start + big_endian, count - 1
        pace(count)
    require_bits(8 * count - 7)
    cdef Py_ssize_t n = count // 8 + 1
    z = allocate(kind, n)
    limbs_of(z)[n - 1] = -<limb>negative
    transfer(<uint8_t *>limbs_of(z), start, count, big_endian)
    if negative:
        negate(limbs_of(z), n)
    return finish(z, n, negative)


cdef object as_buffer(object data):
    if type(data) is bytes or hasattr(type(data), "__bytes__") or isinstance(data, str):
        return PyObject_Bytes(data)
    if PyObject_CheckBuffer(data):
        return data
    try:
        items = iter(data)
    except TypeError:
        raise TypeError(f"cannot convert {type(data).__name__!r} object to bytes") from None
    gathered = bytearray()
    while piece := PyBytes_FromObject(islice(items, STEPS_BETWEEN_PAUSES)):
        gathered += piece
        pause()
    return gathered


cdef object from_bytes(Kind *kind, object data, bint big_endian, bint is_signed):
    # A buffer is read where it is, and cannot be resized while we hold it.
    cdef Py_buffer view
    data = as_buffer(data)
    PyObject_GetBuffer(data, &view, PyBUF_FULL_RO)
    try:
        if not PyBuffer_IsContiguous(&view, c"C"):
            return from_bytes(kind, PyBytes_FromObject(data), big_endian, is_signed)
        return from_memory(kind, <const uint8_t *>view.buf, view.len, big_endian, is_signed)
    finally:
        PyBuffer_Release(&view)
