from cpython.long cimport PyLong_Check
from cpython.number cimport PyNumber_Index
from libc.string cimport strncmp

import sys
from numbers import Number

from _mparith.integer.layout cimport Kind, type_of, view_of
from _mparith.integer.pyint cimport to_int
from _mparith.integer.storage cimport kind_of


cdef inline bint is_rational(object x) noexcept:
    cdef Kind *kind = type_of(x)
    while kind and kind != rational_kind:
        kind = kind.tp_base
    return kind != NULL


cdef object integer_operand(object x):
    if PyLong_Check(x) or kind_of(x):
        return x
    if is_rational(x) or isinstance(x, float):
        return None
    # Without NumPy loaded there are no NumPy integers. Its time spans are integers only in name.
    numpy = sys.modules.get("numpy")
    if isinstance(x, getattr(numpy, "integer", ())) and not isinstance(x, numpy.timedelta64):
        return PyNumber_Index(x)
    return None


cdef bint is_number(object x) except -1:
    if is_rational(x):
        return False
    # python-flint's types all work with an int, but do not register as numbers.
    return (isinstance(x, float) or strncmp(type_of(x).tp_name, "flint.", 6) == 0
            or isinstance(x, Number))


cdef object plain(object x):
    return to_int(view_of(x)) if kind_of(x) else x
