"""A coin of bias p compares random words with the digits of p in base B until they differ. The
words are the digits of a uniform real number, which is below p with probability exactly p.
"""
from cpython.float cimport PyFloat_AS_DOUBLE, PyFloat_Check
from cpython.number cimport PyIndex_Check, PyNumber_Index
from libc.stdint cimport int64_t
from libc.stdlib cimport llabs

import sys

from _mparith.integer import Integer

from _mparith.bits.contract cimport likely
from _mparith.bits.word cimport LIMB_MAX, limb
from _mparith.integer cimport check_limit, is_exact, length, limbs_of, view_of
from _mparith.python cimport pace_objects
from _mparith.python.ints cimport int_length


cdef enum:
    LONG_INT = 256  # digits of 30 bits
    SHORT_DECIMAL = 600  # digits, which is under any limit that Python may put on int's text

cdef bytes DIGITS = b"0123456789".ljust(256)
estimates_allowed = True


def allow_estimates(bint allowed) -> None:
    global estimates_allowed
    estimates_allowed = allowed


cdef inline bint is_short_int(object x) noexcept:
    return type(x) is int and int_length(x) < LONG_INT


cdef inline object fitting(object x):
    # Long numbers become Integers, as int's division is quadratic and deaf to signals.
    return x if is_short_int(x) else Integer(x)


cdef bint is_finite_decimal(object x) except -1:
    return isinstance(x, getattr(sys.modules.get("decimal"), "Decimal", ())) and x.is_finite()


cdef tuple split_decimal(object x):
    # A finite Decimal's coefficient and exponent. The size limit applies to the power of ten.
    sign, digits, exponent = x.as_tuple()
    kind = int if len(digits) < SHORT_DECIMAL else Integer
    coefficient = kind("-" * sign + bytes(digits).translate(DIGITS).decode())
    if coefficient and abs(exponent) >= SHORT_DECIMAL:
        check_limit(abs(exponent) * 3321928 // 1000000)
    return coefficient, exponent if coefficient else 0


cdef object power_of_ten(object exponent):
    return (int if exponent < SHORT_DECIMAL else Integer)(10) ** exponent


cdef tuple as_ratio(object x, str name):
    if PyIndex_Check(x):
        return fitting(PyNumber_Index(x)), 1
    if not isinstance(x, float) and is_finite_decimal(x):
        coefficient, exponent = split_decimal(x)
        scale = power_of_ten(abs(exponent))
        return (coefficient, scale) if exponent < 0 else (coefficient * scale, 1)
    cdef bint has_method = hasattr(x, "as_integer_ratio")  # SymPy's and FLINT's rationals lack it.
    if not has_method and not hasattr(x, "denominator"):
        raise TypeError(
            f"{name} must be an integer, Fraction, Decimal or float, not {type(x).__name__}"
        )
    try:
        numerator, denominator = (x.as_integer_ratio() if has_method
                                  else (x.numerator, x.denominator))
    except (OverflowError, ValueError):
        raise ValueError(f"{name} must be finite, not {x!r}") from None
    numerator, denominator = PyNumber_Index(numerator), PyNumber_Index(denominator)
    if denominator <= 0:
        raise ValueError(f"{name} has a denominator that is not positive")
    return fitting(numerator), fitting(denominator)


def ratio_of(x: object, name: str) -> tuple[int, int]:
    return as_ratio(x, name)


cdef bint read_double(object x, double *value) noexcept:
    cdef int64_t whole
    if PyFloat_Check(x):
        value[0] = PyFloat_AS_DOUBLE(x)
        return True
    if is_exact(x) and length(view_of(x)) <= 1 and not limbs_of(x)[0] >> 53:
        value[0] = view_of(x).size * <int64_t>limbs_of(x)[0]
        return True
    if not read_int64(x, &whole) or llabs(whole) >> 53:
        return False
    value[0] = whole
    return True


cdef object zero_digits(object p):
    # How many digits in base B a probability surely starts with that are 0, and are not its last.
    # A short Decimal can have a vast number. As 10**20 > B, each 20 decimal zeros make one.
    if not is_finite_decimal(p) or not 0 < p < 1:
        return 0
    split_decimal(p)
    return (-p.adjusted() - 1) // 20


cdef limb first_digit(object p) except? MAYBE_RAISED:
    if type(p) is float and 0 <= <double>p < 1:
        return <limb>(<double>p * 18446744073709551616.0)  # exact
    cdef bint is_decimal = is_finite_decimal(p)
    if not is_decimal or 0 <= p <= 1:
        if is_decimal and zero_digits(p):
            return 0
        numerator, denominator = as_ratio(p, "p")
        if 0 <= numerator <= denominator:
            return min((numerator << 64) // denominator, LIMB_MAX)
    raise ValueError("p must be from 0 to 1")


cdef bint break_tie(Reader *reader, object p) except -1:
    cdef Py_ssize_t zeros = zero_digits(p), i
    for i in range(1, zeros):
        if extended(reader, 0):
            return False
        pace_objects(i)
    numerator, denominator = as_ratio(p, "p")
    if numerator == denominator:
        return True
    rest = (numerator << 64 * max(zeros, 1)) % denominator
    while rest:
        word = extended(reader, 0)
        digit, rest = divmod(rest << 64, denominator)
        if word != digit:
            return word < digit
    return False


cdef bint bernoulli(Source source, object p) except -1:
    cdef limb digit = first_digit(p), word = next_word(source)
    if likely(word != digit):
        return word < digit
    cdef Reader reader
    open_reader(&reader, source, KEEP_GIL)
    return break_tie(&reader, p)
