"""What the operators of mpz and mpq add to those of Integer and Rational, whose slots they call."""
from _mparith.bits.contract cimport likely
from _mparith.python.types cimport type_of

ctypedef object (*Slot)(object a, object b)
ctypedef object (*PowerSlot)(object a, object b, object modulus)
ctypedef object (*CompareSlot)(object a, object b, int relation)

# `name` is that of the operator's function in the module `operator`, or "divmod".
cdef object operate_slowly(Slot slot, str name, object a, object b)
cdef object divide_integers(Slot slot, object a, object b)
cdef object shift_left(Slot slot, object a, object b)
cdef object raise_to(PowerSlot slot, object a, object b, object modulus)
cdef object compare_slowly(CompareSlot slot, object a, object b, int relation)

# x rounded to `places` in the current context's mode, given its rounding to nearest.
cdef object rounded_in_context(object x, object nearest, object places)


cdef inline bint are_common(object a, object b) noexcept:
    return likely(type_of(a) == type_of(b) or is_common(b) and is_common(a))


cdef inline object operate(Slot slot, str name, object a, object b):
    return slot(a, b) if are_common(a, b) else operate_slowly(slot, name, a, b)


cdef inline object compare_by_slot(CompareSlot slot, object a, object b, int relation):
    return slot(a, b, relation) if are_common(a, b) else compare_slowly(slot, a, b, relation)
