from _mparith.integer.layout cimport View, type_of
from _mparith.integer.pyint cimport Operand, read_index
from _mparith.integer.storage cimport from_view, integer_kind


cdef bint is_prime_view(View x) except -1


cdef inline object as_number(object x):
    # Anything with __index__, as exactly an Integer.
    cdef Operand operand
    if type_of(x) == integer_kind:
        return x
    _keep_alive = read_index(x, &operand)
    return from_view(integer_kind, operand.view)
