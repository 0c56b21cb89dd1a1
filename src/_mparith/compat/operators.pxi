"""A float stands for an mpfr of 53 bits, but has a narrower range and one way to round. Where that
would change a result, these raise.
"""
from cpython.contextvars cimport get_value
from cpython.object cimport PyObject_RichCompare
from libc.float cimport DBL_MIN
from libc.math cimport fabs, isfinite

from _mparith.integer cimport integer_operand, is_instance, view_of
from _mparith.python.types cimport type_of
from _mparith.rational cimport construct, family_of

import builtins
import operator

from _mparith.compat.conventions import (
    ArgumentRangeError, ExponentError, RoundAwayZero, RoundToZero, RoundUp, current_context,
)
from _mparith.integer import SizeLimitError


cdef object CURRENT = current_context
cdef dict FUNCTIONS = vars(operator) | {"divmod": builtins.divmod}
cdef str NO_MPFR = "a float cannot hold this, and mparith's stand-in for gmpy2 has no mpfr"


cdef inline object exactly(object x):
    return construct(mpq_family, x, None)


cdef bint underflows(object x) except -1:
    # Whether x is a fraction that loses bits by being too small for a float.
    return family_of(x) != NULL and fabs(float(x)) < DBL_MIN and x != float(x)


cdef bint is_infinite_or_nan(object x) except -1:
    return (isinstance(x, float) or is_instance(x, "numpy", "floating")) and not isfinite(x)


cdef bint left_the_range(str name, object a, object b, double result) except -1:
    if isfinite(result) and fabs(result) >= DBL_MIN and not family_of(a) and not family_of(b):
        return False
    if not a or not b:
        return underflows(a or b) and name in ("add", "sub")
    if is_infinite_or_nan(a) or is_infinite_or_nan(b):
        return result != result and (underflows(a) or underflows(b))
    if not isfinite(result):
        return True
    cdef bint tiny = fabs(result) < DBL_MIN
    if name in ("add", "sub"):
        return tiny and (underflows(a) or underflows(b))
    if underflows(a) or name != "pow" and underflows(b):
        return True
    if not tiny or name not in ("mul", "truediv", "pow"):
        return False
    # An exact result loses nothing. A power beyond these bounds is not worth computing.
    if not result or name == "pow" and (b != int(b) or abs(b) > 1074):
        return True
    return FUNCTIONS[name](exactly(a), exactly(b)) != result


cdef object checked(str name, object a, object b, object result):
    value = (<tuple>result)[0] if type(result) is tuple else result
    if isinstance(value, float):
        if left_the_range(name, a, b, value):
            raise (ArithmeticError if isfinite(value) else OverflowError)(NO_MPFR)
        context = get_value(CURRENT)
        if context is not None and context.round:
            raise ArithmeticError("floats round only to nearest, and there is no mpfr")
    return result


cdef object inexact(Slot slot, str name, object a, object b):
    try:
        result = slot(a, b)
    except SizeLimitError:
        raise
    except OverflowError:
        raise OverflowError(NO_MPFR) from None
    return checked(name, a, b, result)


cdef object operate_slowly(Slot slot, str name, object a, object b):
    if isinstance(a, float) or isinstance(b, float):
        return inexact(slot, name, a, b)
    x, y = unwrapped(a), unwrapped(b)
    return slot(a, b) if x is a and y is b else FUNCTIONS[name](x, y)


cdef object divide_integers(Slot slot, object a, object b):
    if integer_operand(a) is None or integer_operand(b) is None:
        return operate_slowly(slot, "truediv", a, b)
    context = get_value(CURRENT)
    if context is not None and context.rational_division:
        return construct(mpq_family, a, b)
    return inexact(slot, "truediv", a, b)


cdef object shift_left(Slot slot, object a, object b):
    try:
        return operate(slot, "lshift", a, b)
    except ValueError:
        if integer_operand(b) is None or b >= 0:
            raise
    raise ArgumentRangeError("negative shift count")


cdef object raise_to(PowerSlot slot, object a, object b, object modulus):
    x, y, m = unwrapped(a), unwrapped(b), modulus if modulus is None else unwrapped(modulus)
    if x is not a or y is not b or m is not modulus:
        return builtins.pow(x, y, m)
    if modulus is not None:
        return slot(a, b, modulus)
    if type_of(b) == mpz_kind and 0 <= view_of(b).size <= 1 and is_common(a):
        return slot(a, b, None)
    if integer_operand(a) is not None and integer_operand(b) is not None and b < 0 and a in (1, -1):
        return float(a) if b & 1 else 1.0  # As a float, a long exponent would lose its parity.
    try:
        result = slot(a, b, None)
    except SizeLimitError as error:
        if abs(b) < 2**64:
            raise
        raise ExponentError(*error.args) from None
    except OverflowError:
        raise OverflowError(NO_MPFR) from None
    return checked("pow", a, b, result)


cdef object compare_slowly(CompareSlot slot, object a, object b, int relation):
    y = unwrapped(b)
    return slot(a, b, relation) if y is b else PyObject_RichCompare(a, y, relation)


cdef object rounded_in_context(object x, object nearest, object places):
    context = get_value(CURRENT)
    mode = 0 if context is None else context.round
    if not mode or nearest == x:
        return nearest
    cdef bint up = mode == RoundUp or mode == (RoundToZero if x < 0 else RoundAwayZero)
    if up == (nearest > x):
        return nearest
    unit = as_mpz(10) ** abs(places or 0)
    if places is not None and places > 0:
        unit = construct(mpq_family, 1, unit)
    return nearest + unit if up else nearest - unit
