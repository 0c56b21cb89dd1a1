"""Shifts and logic, as if on two's complement numbers of unlimited width."""
from libc.stdint cimport int64_t


cdef object shift_left(Kind *kind, View x, View count)
cdef object shift_right(Kind *kind, View x, View count)

# The same for a count that is known to be from 0 to 2**61.
cdef object shift_left_by(Kind *kind, View x, int64_t bits)
cdef object shift_right_by(Kind *kind, View x, int64_t bits)

cdef object bit_and(Kind *kind, View x, View y)
cdef object bit_or(Kind *kind, View x, View y)
cdef object bit_xor(Kind *kind, View x, View y)
