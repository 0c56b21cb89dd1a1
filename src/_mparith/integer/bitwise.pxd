"""Shifts and logic, as if on two's complement numbers of unlimited width."""
from _mparith.integer.layout cimport Kind, View


cdef object shift_left(Kind *kind, View x, View count)
cdef object shift_right(Kind *kind, View x, View count)
cdef object bit_and(Kind *kind, View x, View y)
cdef object bit_or(Kind *kind, View x, View y)
cdef object bit_xor(Kind *kind, View x, View y)
