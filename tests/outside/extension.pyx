# cython: language_level=3
"""An extension as a user would write it: default directives, and only the public .pxd files."""
from libc.stdint cimport uint64_t

from mparith cimport bits
from mparith.bits cimport add64, mul64
from mparith.capi cimport Stream, borrow_stream, from_limbs, read_limbs, uint64n


def limbs(x):
    cdef Py_ssize_t count, i
    cdef bint negative
    cdef const uint64_t *words = read_limbs(x, &count, &negative)
    return [words[i] for i in range(count)], negative


def integer(list words, Py_ssize_t count, bint negative):
    cdef uint64_t buffer[8]
    for i, word in enumerate(words[:8]):
        buffer[i] = word
    return from_limbs(buffer, count, negative)


def multiply_add_divide(uint64_t x, uint64_t y, uint64_t z, uint64_t divisor):
    cdef uint64_t hi, lo, carry
    with nogil:
        hi, lo = mul64(x, y)
        lo, carry = add64(lo, z, 0)
        hi, lo = bits.div64(hi + carry, lo, divisor)
    return hi, lo


def draw(generator, uint64_t n):
    cdef Stream *stream
    cdef uint64_t values[100]
    cdef int i
    with borrow_stream(generator, &stream), nogil:
        for i in range(100):
            values[i] = uint64n(stream, n)
    return values
