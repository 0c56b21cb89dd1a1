from cpython.long cimport PyLong_Check
from cpython.number cimport PyNumber_Index
from cpython.object cimport PyObject_RichCompare
from libc.stdint cimport int64_t
from libc.string cimport strncmp

import numbers
import sys

from _mparith.limbs cimport SHORT_FOR_DECIMAL, bit_length
from _mparith.python.types cimport type_of


cdef bint is_instance(object x, str module, str name) except -1:
    # Not isinstance, which would ask the ABCs.
    return getattr(sys.modules.get(module), name, None) in type(x).__mro__


cdef inline bint is_rational(object x) noexcept:
    cdef Kind *kind = type_of(x)
    while kind and kind != rational_kind:
        kind = kind.tp_base
    return kind != NULL


cdef object integer_operand(object x):
    if PyLong_Check(x) or kind_of(x):
        return x
    if is_rational(x) or isinstance(x, float) or not is_instance(x, "numpy", "generic"):
        return None
    if is_instance(x, "numpy", "bool_"):
        return bool(x)
    # NumPy's time spans are integers only in name.
    if is_instance(x, "numpy", "integer") and not is_instance(x, "numpy", "timedelta64"):
        return PyNumber_Index(x)
    return None


cdef bint is_number(object x) except -1:
    if is_rational(x):
        return False
    # python-flint's types all work with an int, but do not register as numbers.
    return (isinstance(x, float) or strncmp(type_of(x).tp_name, "flint.", 6) == 0
            or isinstance(x, numbers.Number))


cdef object unboxed(object x):
    return x.item() if type(x) is not float and is_instance(x, "numpy", "inexact") else x


cdef object plain(object x, object other):
    if not kind_of(x):
        return x
    if length(view_of(x)) > SHORT_FOR_DECIMAL and is_instance(other, "decimal", "Decimal"):
        return sys.modules["decimal"].Decimal(to_text(view_of(x), 10))
    return to_int(view_of(x))


cdef object compare_with_decimal(View top, View bottom, object x, int relation):
    if length(top) + bottom.size <= SHORT_FOR_DECIMAL or not is_instance(x, "decimal", "Decimal"):
        return None
    # Our power of ten, to within 2. Where x's is far from that, any number near ours will do.
    cdef int64_t bits = bit_length(top.limbs, length(top)) - bit_length(bottom.limbs, bottom.size)
    cdef int64_t tens = <int64_t>(bits * 0.30102999566398120)
    Decimal = sys.modules["decimal"].Decimal
    if not x.is_finite() or x.is_zero() or abs(x.adjusted() - tens) > 4:
        return PyObject_RichCompare(Decimal((top.size < 0, (1,), tens)), x, relation)
    cdef Numeral numeral
    _keep_digits = read_decimal(&numeral, x)
    with unlimited():
        scale = from_word(integer_kind, 10, False) ** max(-numeral.exponent, 0)
        numeral.exponent = max(numeral.exponent, 0)
        whole = integer_part(integer_kind, numeral)
        return PyObject_RichCompare(multiply(integer_kind, top, view_of(scale)),
                                    multiply(integer_kind, bottom, view_of(whole)), relation)


cdef object compare_with_numpy(object x, object other, int relation):
    numpy = sys.modules["numpy"]
    if type(other.item()) is float or not numpy.isfinite(other):
        return numpy.bool_(PyObject_RichCompare(x, float(other), relation))
    top, bottom = other.as_integer_ratio()
    with unlimited():
        return numpy.bool_(PyObject_RichCompare(x * bottom, top, relation))


cdef int refuse_bits_of_floats(object a, object b) except -1:
    if is_instance(a, "numpy", "inexact") or is_instance(b, "numpy", "inexact"):
        raise TypeError(f"shifts and logic need integers, not {type(a).__name__!r} and "
                        f"{type(b).__name__!r}")
    return 0
