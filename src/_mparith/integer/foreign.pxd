"""Operands whose type is neither int nor a kind of ours."""


cdef Kind *rational_kind  # Rational, which reads our integers itself; NULL until it is loaded

# Whether x is an instance of a class of some module. If that is not loaded, it has no instances.
cdef bint is_instance(object x, str module, str name) except -1

# x as an int or an Integer if it is one, or a NumPy integer; otherwise None.
cdef object integer_operand(object x)

# Whether x is a number of a type that knows what to do with an int, such as float or Fraction.
cdef bint is_number(object x) except -1

# A NumPy float or bool as Python's own, where that holds it; anything else as it is.
cdef object unboxed(object x)

# x, in a type that `other` works with if it is one of ours: an int, as a rule.
cdef object plain(object x, object other)

# Whether `relation` holds between top / bottom and a Decimal, or None if Decimal can soon say.
# Its own conversion of integers takes quadratic time. Needs bottom > 0.
cdef object compare_with_decimal(View top, View bottom, object x, int relation)

# Whether `relation` holds between x, one of ours, and a NumPy float, exactly and as NumPy's bool.
cdef object compare_with_numpy(object x, object other, int relation)

# Raise TypeError for a NumPy float or complex number, on which NumPy itself may recurse and crash.
cdef int refuse_bits_of_floats(object a, object b) except -1
