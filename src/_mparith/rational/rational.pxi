"""The Rational class: its constructor, its operands and its methods. `ratios` does the arithmetic.

The directive above makes each operator one function of both operands, as in C.
"""
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.long cimport PyLong_Check, PyLong_CheckExact
from cpython.number cimport PyNumber_Index
from cpython.object cimport Py_EQ, Py_GE, Py_GT, Py_LE, Py_NE, PyObject_RichCompare
from cpython.ref cimport Py_INCREF
from cpython.type cimport PyType_Modified
from libc.math cimport isfinite

import builtins
import numbers
import operator
import sys
from decimal import Decimal
from fractions import Fraction

cimport _mparith.integer as integers
from _mparith.bits.contract cimport likely
from _mparith.integer cimport (
    Operand, View, bytes_needed, compare, compare_with_decimal, compare_with_numpy, floor_divide,
    from_bytes, from_view, from_word, integer_kind, integer_operand, is_instance, is_number,
    kind_of, length, may_exceed_limit, negated, read, refuse_bits_of_floats, require_bits, to_bytes,
    to_int, to_text, unboxed, unlimited, view_of,
)
from _mparith.limbs cimport bit_length
from _mparith.python.types cimport (
    PyObject_Vectorcall, PyType_GenericAlloc, PyVectorcall_NARGS, TypeObject, publish, type_of,
)

from _mparith.integer import hooks
from _mparith.rational import formatting


ctypedef object (*Operation)(Family *family, Ratio *x, Ratio *y)

cdef struct Reading:
    Ratio ratio
    Operand top
    Operand bottom

cdef int PICKLE_FORMAT = 1
cdef Family families[2]  # Rational's, then the sibling's


cdef inline bint is_exact(object x) noexcept:
    return type_of(x).tp_dealloc == deallocate


cdef inline Family *family_for(Kind *cls) noexcept:
    while cls and cls.tp_dealloc != deallocate:
        cls = cls.tp_base
    return &families[cls != families[0].rational] if cls else NULL


cdef Family *family_of(object x) noexcept:
    return family_for(type_of(x))


cdef inline Kind *parts_of(object x) noexcept:
    return type_of(<object>fields_of(x).top)


cdef object read_parts(object top, object bottom, Reading *reading):
    keep = read(top, &reading.top), read(bottom, &reading.bottom)
    reading.ratio = Ratio(reading.top.view, reading.bottom.view)
    return keep


cdef object read_operand(object x, Reading *reading):
    # Point reading.ratio at the value of an integer, a Fraction or a Rational, for as long as x and
    # the result live. For anything else, return NotImplemented.
    if not PyLong_Check(x) and not kind_of(x):
        if family_of(x):
            reading.ratio = ratio_of(x)
            return None
        if type(x) is Fraction or Fraction in type(x).__mro__:  # isinstance would ask the ABCs
            keep = read_parts(PyNumber_Index(x.numerator), PyNumber_Index(x.denominator), reading)
            if reading.ratio.bottom.size <= 0:
                raise ValueError("this Fraction's denominator is not positive")
            return keep
        x = integer_operand(x)
        if x is None:
            return NotImplemented
    keep = read(x, &reading.top)
    reading.ratio = Ratio(reading.top.view, View(&ONE, 1))
    return keep


cdef object plain(object x):
    return Fraction(construct(&families[0], x, None)) if family_of(x) else x


cdef bint has_hook(object x) except -1:
    # Whether x's library reads a Rational exactly. Given a Fraction, it might round.
    return is_instance(x, "sympy", "Basic") or is_instance(x, "mpmath.ctx_mp_python", "mpnumeric")


cdef object apply_near_limit(Operation operation, Family *family, Ratio *x, Ratio *y):
    # Cross products may pass the limit on the way to a result that does not. Products and powers
    # have none.
    if operation == multiply_ratios or operation == divide_ratios or operation == power_ratios:
        return operation(family, x, y)
    if operation == floor_divide_ratios or operation == divmod_ratios:
        require_bits(64 * (length(x.top) + y.bottom.size - x.bottom.size - length(y.top) - 2)
                     * (x.top.size != 0 != y.top.size))
    with unlimited():
        result = operation(family, x, y)
    for part in result if type(result) is tuple else (result,):
        if family_of(part):
            within_limit(part)
        else:
            require_bits(bit_length(view_of(part).limbs, length(view_of(part))))
    return result


cdef inline object apply(Operation operation, Family *family, Ratio *x, Ratio *y):
    if may_exceed_limit(length(x.top) + x.bottom.size + length(y.top) + y.bottom.size):
        return apply_near_limit(operation, family, x, y)
    return operation(family, x, y)


cdef object mixed(object a, object b, Operation operation, object fallback):
    cdef Reading x, y
    keep_a, keep_b = read_operand(a, &x), read_operand(b, &y)
    if keep_a is not NotImplemented and keep_b is not NotImplemented:
        return apply(operation, family_of(a) or family_of(b), &x.ratio, &y.ratio)
    # Numbers of other types get what a Fraction would give them.
    other = a if keep_a is NotImplemented else b
    if type(other) is float and fallback is not POW:
        return fallback(float(a), float(b))
    if not is_number(other) or has_hook(other):
        return NotImplemented
    if is_instance(other, "numpy", "longdouble") or is_instance(other, "numpy", "clongdouble"):
        convert_as = sys.modules["numpy"].longdouble
        return fallback(a, convert_as(b)) if other is a else fallback(convert_as(a), b)
    return fallback(plain(unboxed(a)), plain(b))


cdef object no_bits(object a, object b):
    refuse_bits_of_floats(a, b)
    return NotImplemented


cdef inline object operate(object a, object b, Operation operation, object fallback):
    cdef Ratio x, y
    if likely(type_of(a) == type_of(b) and is_exact(a)):
        x, y = ratio_of(a), ratio_of(b)
        return apply(operation, family_of(a), &x, &y)
    return mixed(a, b, operation, fallback)


cdef object ADD = operator.add, SUB = operator.sub, MUL = operator.mul, DIV = operator.truediv
cdef object FLOORDIV = operator.floordiv, MOD = operator.mod, DIVMOD = builtins.divmod
cdef object POW = operator.pow


cdef inline bint holds(Ratio *x, Ratio *y, int relation) except -1:
    if relation == Py_EQ or relation == Py_NE:
        return (relation == Py_EQ) == (compare(x.top, y.top) == 0
                                       and compare(x.bottom, y.bottom) == 0)
    cdef int order = compare_ratios(x, y)
    if order == 0:
        return relation == Py_LE or relation == Py_GE
    return (order > 0) == (relation == Py_GT or relation == Py_GE)


cdef object compare_mixed(object a, object b, int relation):
    cdef Ratio x = ratio_of(a)
    cdef Reading y
    if isinstance(b, float):
        if not isfinite(PyFloat_AS_DOUBLE(b)):
            return PyObject_RichCompare(0.0, PyFloat_AS_DOUBLE(b), relation)
        y.ratio = read_double(y.top.limbs, y.bottom.limbs, PyFloat_AS_DOUBLE(b))
    else:
        _keep_b = read_operand(b, &y)
        if _keep_b is NotImplemented:
            if not is_number(b) or has_hook(b):
                return NotImplemented
            if is_instance(b, "numpy", "floating"):
                return compare_with_numpy(a, b, relation)
            verdict = compare_with_decimal(x.top, x.bottom, b, relation)
            return PyObject_RichCompare(plain(a), b, relation) if verdict is None else verdict
    return holds(&x, &y.ratio, relation)


cdef object from_ratio(Family *family, Ratio *x):
    return assemble(family, from_view(family.integer, x.top), from_view(family.integer, x.bottom))


cdef object from_parts(Family *family, object top, object bottom):
    cdef Reading x
    _keep_alive = read_parts(top if kind_of(top) else PyNumber_Index(top),
                             bottom if kind_of(bottom) else PyNumber_Index(bottom), &x)
    return reduced(family, x.ratio.top, x.ratio.bottom)


cdef object convert(Family *family, object x, bint any_number):
    # Without `any_number`, x must be of a rational type.
    cdef Reading reading
    if type_of(x) == family.rational:
        return x
    if any_number and isinstance(x, float):
        return from_double(family, PyFloat_AS_DOUBLE(x))
    if any_number and isinstance(x, str):
        return from_text(family, str.__str__(x))
    keep = read_operand(x, &reading)
    if keep is not NotImplemented:
        return from_ratio(family, &reading.ratio)
    if isinstance(x, numbers.Rational):
        return from_parts(family, x.numerator, x.denominator)
    if any_number and isinstance(x, Decimal) and x.is_finite():
        return from_decimal(family, x)
    if any_number and hasattr(type(x), "as_integer_ratio"):
        top, bottom = x.as_integer_ratio()
        return from_parts(family, top, bottom)
    if hasattr(type(x), "__index__"):
        return from_parts(family, x, 1)
    if hasattr(type(x), "numerator") and hasattr(type(x), "denominator"):
        return from_parts(family, x.numerator, x.denominator)
    wanted = "text or a real number" if any_number else "two integers or rational numbers"
    raise TypeError(f"a rational number is made from {wanted}, not {type(x).__name__}")


cdef object construct(Family *family, object numerator, object denominator):
    cdef Operand top, bottom
    if denominator is None:
        return convert(family, numerator, True)
    if likely((PyLong_CheckExact(numerator) or kind_of(numerator))
              and (PyLong_CheckExact(denominator) or kind_of(denominator))):
        _keep_top, _keep_bottom = read(numerator, &top), read(denominator, &bottom)
        return reduced(family, top.view, bottom.view)
    return convert(family, numerator, False) / convert(family, denominator, False)


def _arguments(numerator: object = 0, denominator: object = None) -> tuple[object, object]:
    return numerator, denominator


cdef object call_slot(object cls, PyObject *const *arguments, size_t count_and_flags,
                      PyObject *names):
    # Python calls this for a family's own type, and new_slot for a subclass.
    cdef Py_ssize_t count = PyVectorcall_NARGS(count_and_flags)
    if likely(1 <= count <= 2 and not names):
        numerator, denominator = <object>arguments[0], <object>arguments[1] if count == 2 else None
    else:
        numerator, denominator = PyObject_Vectorcall(_arguments, arguments, count, names)
    return construct(family_for(<Kind *>cls), numerator, denominator)


cdef object new_slot(TypeObject *cls, object arguments, PyObject *keywords):
    numerator, denominator = _arguments(*arguments, **(<dict>keywords if keywords else {}))
    value = construct(family_for(<Kind *>cls), numerator, denominator)
    if type_of(value) == <Kind *>cls:
        return value
    instance = PyType_GenericAlloc(cls, 0)
    cdef Fields *fields = fields_of(instance)
    fields.top, fields.bottom, fields.hash = fields_of(value).top, fields_of(value).bottom, -1
    Py_INCREF(top_of(value))
    Py_INCREF(bottom_of(value))
    return instance


cdef Family *make_family(type cls, const char *name, Kind *parts) except NULL:
    cdef Family *family = &families[families[0].rational != NULL]
    family[0] = Family(<Kind *>cls, parts)
    publish(cls, name)
    family.rational.tp_basicsize, family.rational.tp_dealloc = sizeof(Fields), deallocate
    (<TypeObject *>cls).tp_new, (<TypeObject *>cls).tp_vectorcall = new_slot, call_slot
    PyType_Modified(cls)
    return family


cdef object exact(object x):
    return x if is_exact(x) else assemble(family_of(x), top_of(x), bottom_of(x))


cdef inline object opposite(object x):
    return assemble(family_of(x), from_view(parts_of(x), negated(ratio_of(x).top)), bottom_of(x))


cdef object ceiling(object x):
    cdef Ratio value = ratio_of(x)
    return -floor_divide(parts_of(x), negated(value.top), value.bottom)


cdef object truncated(object x):
    cdef Ratio value = ratio_of(x)
    return ceiling(x) if value.top.size < 0 else floor_divide(parts_of(x), value.top, value.bottom)


cdef bytes pickled(View x):
    return to_bytes(x, bytes_needed(x, True), False, True)


cdef class Rational:
    """Rational(numerator=0, denominator=1)
--

An immutable fraction of any size, with the operators, methods, hash and text of Fraction.

It is made from two integers or rational numbers, or from one number or text, at its exact value.

>>> Rational(1, 6) + Rational("0.5")
Rational(2, 3)
"""

    def __add__(a, b):
        return operate(a, b, add_ratios, ADD)

    def __sub__(a, b):
        return operate(a, b, subtract_ratios, SUB)

    def __mul__(a, b):
        return operate(a, b, multiply_ratios, MUL)

    def __truediv__(a, b):
        return operate(a, b, divide_ratios, DIV)

    def __floordiv__(a, b):
        return operate(a, b, floor_divide_ratios, FLOORDIV)

    def __mod__(a, b):
        return operate(a, b, modulo_ratios, MOD)

    def __divmod__(a, b):
        return operate(a, b, divmod_ratios, DIVMOD)

    def __pow__(a, b, modulus):
        if modulus is not None:
            return NotImplemented
        result = operate(a, b, power_ratios, POW)
        # As with Fraction, an integer to a natural power stays an integer.
        if family_of(result) and (PyLong_Check(a) or kind_of(a)) and ratio_of(b).top.size >= 0:
            return top_of(result)
        return result

    def __lshift__(a, b):
        return no_bits(a, b)

    def __rshift__(a, b):
        return no_bits(a, b)

    def __and__(a, b):
        return no_bits(a, b)

    def __or__(a, b):
        return no_bits(a, b)

    def __xor__(a, b):
        return no_bits(a, b)

    def __neg__(self):
        return opposite(self)

    def __pos__(self):
        return exact(self)

    def __abs__(self):
        return opposite(self) if ratio_of(self).top.size < 0 else exact(self)

    def __bool__(self):
        return ratio_of(self).top.size != 0

    def __int__(self):
        return int(truncated(self))

    def __float__(self):
        cdef Ratio x = ratio_of(self)
        return to_float(&x)

    def __richcmp__(self, other, int relation):
        cdef Ratio x, y
        if likely(type_of(self) == type_of(other)):
            x, y = ratio_of(self), ratio_of(other)
            return holds(&x, &y, relation)
        return compare_mixed(self, other, relation)

    def __hash__(self):
        cdef Ratio x
        if fields_of(self).hash == -1:
            x = ratio_of(self)
            fields_of(self).hash = hash_ratio(&x)
        return fields_of(self).hash

    def __repr__(self) -> str:
        return f"{type(self).__name__}({top_of(self)}, {bottom_of(self)})"

    def __str__(self) -> str:
        cdef Ratio x = ratio_of(self)
        if is_one(x.bottom):
            return to_text(x.top, 10)
        return f"{to_text(x.top, 10)}/{to_text(x.bottom, 10)}"

    def __format__(self, spec: str, /) -> str:
        if not isinstance(spec, str):
            raise TypeError(f"__format__() argument must be str, not {type(spec).__name__}")
        if not spec:
            return str(self)
        return formatting.format_ratio(top_of(self), bottom_of(self), spec)

    def __complex__(self) -> complex:
        return complex(float(self))

    def __trunc__(self) -> Integer:
        return truncated(self)

    def __floor__(self) -> Integer:
        return floor_divide(parts_of(self), ratio_of(self).top, ratio_of(self).bottom)

    def __ceil__(self) -> Integer:
        return ceiling(self)

    def __round__(self, ndigits: SupportsIndex | None = None, /) -> Integer | Rational:
        if ndigits is None:
            return nearest_integer(top_of(self), bottom_of(self))
        return nearest_decimal(family_of(self), exact(self), PyNumber_Index(ndigits))

    @classmethod
    def from_number(cls, number: object, /) -> Rational:
        """Return the exact value of a number. Unlike the constructor, this takes no text.

        >>> Rational.from_number(0.75)
        Rational(3, 4)
        """
        if isinstance(number, str):
            raise TypeError("from_number() takes a number, not str")
        return cls(convert(&families[0], number, True))

    @classmethod
    def from_float(cls, f: float, /) -> Rational:
        """Return the exact value of a float or an integer.

        >>> Rational.from_float(0.1)
        Rational(3602879701896397, 36028797018963968)
        """
        if not (isinstance(f, float) or isinstance(f, numbers.Integral)):
            raise TypeError(f"from_float() takes a float, not {type(f).__name__}")
        return cls(f)

    @classmethod
    def from_decimal(cls, dec: Decimal, /) -> Rational:
        """Return the exact value of a Decimal or an integer.

        >>> from decimal import Decimal
        >>> Rational.from_decimal(Decimal("0.1"))
        Rational(1, 10)
        """
        if not (isinstance(dec, Decimal) or isinstance(dec, numbers.Integral)):
            raise TypeError(f"from_decimal() takes a Decimal, not {type(dec).__name__}")
        return cls(dec)

    def limit_denominator(self, max_denominator: SupportsIndex = 1000000) -> Rational:
        """Return the nearest fraction whose denominator is at most `max_denominator`.

        >>> Rational("3.14159265").limit_denominator(1000)
        Rational(355, 113)
        """
        most = PyNumber_Index(max_denominator)
        if most < 1:
            raise ValueError("max_denominator must be at least 1")
        return nearest_fraction(family_of(self), exact(self), most)

    def as_integer_ratio(self) -> tuple[int, int]:
        """Return (numerator, denominator).

        >>> Rational(6, -4).as_integer_ratio()
        (-3, 2)
        """
        return to_int(ratio_of(self).top), to_int(ratio_of(self).bottom)

    def is_integer(self) -> bool:
        """Return whether the denominator is 1.

        >>> Rational(6, 3).is_integer()
        True
        """
        return is_one(ratio_of(self).bottom)

    def conjugate(self) -> Rational:
        """Return the value itself.

        >>> Rational(1, 3).conjugate()
        Rational(1, 3)
        """
        return exact(self)

    @property
    def numerator(self) -> int:
        """The numerator in lowest terms, as a plain int, which Decimal and Fraction rely on.

        >>> Rational(6, -4).numerator
        -3
        """
        return to_int(ratio_of(self).top)

    @property
    def denominator(self) -> int:
        """The denominator in lowest terms, as a positive int.

        >>> Rational(6, -4).denominator
        2
        """
        return to_int(ratio_of(self).bottom)

    @property
    def real(self) -> Rational:
        """The value itself.

        >>> Rational(1, 3).real
        Rational(1, 3)
        """
        return exact(self)

    @property
    def imag(self) -> Integer:
        """Zero.

        >>> Rational(1, 3).imag
        Integer(0)
        """
        return from_word(parts_of(self), 0, False)

    def __mpq__(self) -> object:
        # With this, gmpy2's functions take a Rational.
        from gmpy2 import mpq
        return mpq(to_int(ratio_of(self).top), to_int(ratio_of(self).bottom))

    __array_priority__ = hooks.ARRAY_PRIORITY

    def __array__(self, dtype: object = None, copy: bool | None = None) -> object:
        return hooks.to_array(self, dtype, copy)

    def _sympy_(self) -> object:
        return hooks.to_sympy(self)

    def _mpmath_(self, precision: int, rounding: str, /) -> object:
        return hooks.to_mpmath(self, precision, rounding)

    def __getnewargs__(self) -> tuple[Rational]:
        cdef Ratio x = ratio_of(self)
        return (from_ratio(&families[0], &x),)

    def __reduce_ex__(self, protocol: int, /) -> tuple[object, ...]:
        if type(self) is not Rational:
            # Through __getnewargs__, with any attributes. That form loads under every protocol.
            return object.__reduce_ex__(self, max(protocol, 2))
        cdef Ratio x = ratio_of(self)
        return _load_rational, (PICKLE_FORMAT, pickled(x.top), pickled(x.bottom))


def _load_rational(version: int, numerator: bytes, denominator: bytes, /) -> Rational:
    """Rebuild a pickled Rational. Format 1 is each part in two's complement, lowest byte first."""
    if version != PICKLE_FORMAT:
        raise ValueError(f"this mparith cannot read a Rational pickled in format {version!r}")
    if type(numerator) is not bytes or type(denominator) is not bytes:
        raise TypeError("a pickled Rational holds its parts as bytes")
    top = from_bytes(integer_kind, numerator, False, True)
    bottom = from_bytes(integer_kind, denominator, False, True)
    if bottom <= 0:
        raise ValueError("damaged pickle: a Rational's denominator is positive")
    return from_parts(&families[0], top, bottom)


_load_rational.__module__ = "mparith"
integers.rational_kind = make_family(Rational, "mparith.Rational", integer_kind).rational
numbers.Rational.register(Rational)
