"""The text that gmpy2 takes or gives and int does not: bases to 62, and loose spacing."""
from libc.stdint cimport int64_t

from _mparith.integer cimport View


# A base from 2 to 62, or, if it may be signed, from -36 to -2.
cdef int read_base(object base, bint may_be_signed) except 0

# x's digits in such a base, in upper case if it is negative. With `prefixed`, as gmpy2 writes an
# mpq or an xmpz.
cdef str digits_of(View x, int base, bint prefixed)

# How many digits x has. Unless the base is a power of 2, this may be 1 too many.
cdef int64_t count_digits(View x, object base) except -1

# These take str, bytes or bytearray, and a base that may be 0.
cdef object parse_integer(object text, object base)
cdef object parse_rational(object text, object base)
