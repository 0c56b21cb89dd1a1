"""Operands whose type is neither int nor a kind of ours."""
from _mparith.integer.layout cimport Kind


cdef Kind *rational_kind  # Rational, which reads our integers itself; NULL until it is loaded

# x as an int or an Integer if it is one, or a NumPy integer; otherwise None.
cdef object integer_operand(object x)

# Whether x is a number of a type that knows what to do with an int, such as float or Fraction.
cdef bint is_number(object x) except -1

# x, as an int if it is one of ours.
cdef object plain(object x)
