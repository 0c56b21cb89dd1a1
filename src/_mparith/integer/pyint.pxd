"""Conversion to and from Python's int, whose digits are read and written in place.

`read` and its like point a view at memory that the object they return may own. Callers hold that in
a variable named `_keep_...`, which they never use, so that it lives until they return.
"""
from cpython.long cimport PyLong_Check
from cpython.number cimport PyNumber_Index
from libc.stdint cimport uint32_t

from _mparith.bits.word cimport limb
from _mparith.python.ints cimport int_digits, int_length, int_negative
from _mparith.python.types cimport type_of


cdef enum:
    OPERAND_LIMBS = 36

cdef struct Operand:
    View view
    limb limbs[OPERAND_LIMBS]

cdef struct Small:
    # A number of at most two limbs.
    limb hi
    limb lo
    bint negative

cdef object to_int(View x)
cdef object from_int(Kind *kind, object x)
cdef object read_long_int(object x, Operand *operand)


cdef inline object read(object x, Operand *operand):
    # Point operand.view at the value of x, an int or an Integer. The view is valid for as long as
    # the operand and the returned object are. The size limit does not apply.
    cdef Small small
    if not PyLong_Check(x):
        operand.view = view_of(x)
        return x
    if not read_small_int(x, &small):
        return read_long_int(x, operand)
    cdef Py_ssize_t n = 2 if small.hi else small.lo != 0
    operand.limbs[0], operand.limbs[1] = small.lo, small.hi
    operand.view = View(&operand.limbs[0], -n if small.negative else n)
    return None


cdef inline object as_integer(object x):
    # x if it is an int or an Integer, else x.__index__().
    return x if PyLong_Check(x) or kind_of(x) else PyNumber_Index(x)


cdef inline object read_index(object x, Operand *operand):
    if is_exact(x):
        operand.view = view_of(x)
        return x
    return read(as_integer(x), operand)


cdef inline bint read_small_int(object x, Small *small) noexcept:
    cdef const uint32_t *digits = int_digits(x)
    cdef Py_ssize_t n = int_length(x)
    small.negative, small.hi = int_negative(x), 0
    if n <= 1:
        small.lo = digits[0] if n else 0
        return True
    small.lo = digits[0] | <limb>digits[1] << 30
    if n == 2:
        return True
    small.lo |= <limb>digits[2] << 60
    small.hi = digits[2] >> 4
    if n == 3:
        return True
    small.hi |= <limb>digits[3] << 26
    if n == 4:
        return True
    small.hi |= <limb>digits[4] << 56
    return n == 5 and digits[4] < 256


cdef inline object as_number(object x):
    # Anything with __index__, as exactly an Integer.
    cdef Operand operand
    if type_of(x) == integer_kind:
        return x
    _keep_alive = read_index(x, &operand)
    return from_view(integer_kind, operand.view)
