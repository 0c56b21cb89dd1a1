from cpython.number cimport PyIndex_Check
from libc cimport math as libm
from libc.stdint cimport INT64_MAX, int64_t

cimport _mparith.limbs as natural
from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Call, Operand, View, allocate, as_number, begin, end, finish, from_limbs, from_word,
    integer_kind, is_exact, is_instance, length, limbs_of, read_index, unlimited, view_of,
)
from _mparith.limbs cimport (
    FAILED, OK, Context, Status, bit_length, bits_at, compare as compare_limbs, is_power_of_two,
    log2_of, low_zero_bits, nth_root, power, power_room, prime_root, root_length, square_root, take,
)

import math
import numbers
import sys


cdef enum:
    NATURAL = 0  # as the base of a logarithm

cdef limb SQUARES_MOD_64 = 0x0202021202030213  # as a set of bits


cdef inline limb root_of_word(limb x) noexcept:
    # The double errs by far less than a half, so this rounds to the root or to one more.
    cdef limb root = min(<int64_t>(libm.sqrt(<double>x) + 0.5), 0xFFFFFFFFLL)
    return root - (root * root > x)


cdef object root_of(object n, bint with_remainder):
    cdef Operand operand
    _keep_alive = read_index(n, &operand)
    cdef View x = operand.view
    if x.size < 0:
        raise ValueError("a negative number has no integer square root")
    cdef limb word
    if x.size == 1:
        word = root_of_word(x.limbs[0])
        root = from_word(integer_kind, word, False)
        if not with_remainder:
            return root
        return root, from_word(integer_kind, x.limbs[0] - word * word, False)
    cdef limb pair[2]
    if x.size == 2:
        root = from_word(integer_kind, natural.short_square_root(pair, x.limbs), False)
        if not with_remainder:
            return root
        return root, from_limbs(integer_kind, 0, pair[1], pair[0], False)
    cdef Py_ssize_t size = (x.size + 1) // 2
    cdef Call call
    root = allocate(integer_kind, size)
    rest = allocate(integer_kind, size + 1) if with_remainder else None
    if size:
        end(&call, square_root(begin(&call), limbs_of(root),
                               limbs_of(rest) if with_remainder else NULL, x.limbs, x.size))
    root = finish(root, size, False)
    return (root, finish(rest, size + (size > 0), False)) if with_remainder else root


def isqrt(n: SupportsIndex, /) -> Integer:
    """Return the greatest integer whose square is at most n.

    >>> isqrt(10**41)
    Integer(316227766016837933199)
    """
    return root_of(n, False)


def isqrt_rem(n: SupportsIndex, /) -> tuple[Integer, Integer]:
    """Return (root, rest), where root is isqrt(n) and rest is n - root**2.

    >>> isqrt_rem(200)
    (Integer(14), Integer(4))
    """
    return root_of(n, True)


def iroot(x: SupportsIndex, n: SupportsIndex, /) -> tuple[Integer, bool]:
    """Return (root, exact): the n-th root of x rounded toward zero, and whether root**n is x.

    x may be negative if n is odd.

    >>> iroot(10**30 + 1, 3)
    (Integer(10000000000), False)
    """
    cdef Operand radicand, index
    _keep_x, _keep_n = read_index(x, &radicand), read_index(n, &index)
    cdef View value = radicand.view
    if index.view.size <= 0:
        raise ValueError("the index of a root must be positive")
    if value.size < 0 and not index.view.limbs[0] & 1:
        raise ValueError("a negative number has no even root")
    cdef int64_t degree = INT64_MAX  # as good as any greater one
    if index.view.size == 1:
        degree = min(index.view.limbs[0], <limb>INT64_MAX)
    cdef Py_ssize_t size = root_length(length(value), degree) if value.size else 0
    cdef bint exact = True
    cdef Call call
    root = allocate(integer_kind, size)
    if size:
        end(&call,
            nth_root(begin(&call), limbs_of(root), &exact, value.limbs, length(value), degree))
    return finish(root, size, value.size < 0), exact


cdef inline bint ends_like_a_square(limb low) noexcept:
    return SQUARES_MOD_64 >> (low & 63) & 1


cdef bint has_exact_root(View x) except -1:
    cdef bint square
    cdef Call call
    end(&call, natural.root_is_exact(begin(&call), &square, x.limbs, x.size))
    return square


cdef bint has_square_root(View x) except -1:
    cdef limb rest[2]
    if x.size <= 0:
        return x.size == 0
    if x.size == 1:
        rest[0] = root_of_word(x.limbs[0])
        return rest[0] * rest[0] == x.limbs[0]
    if not natural.may_be_square(x.limbs, x.size):
        return False
    if x.size > 2:
        return has_exact_root(x)
    natural.short_square_root(rest, x.limbs)
    return not rest[0] | rest[1]


cdef bint is_square_index(object x) except -1:
    cdef Operand operand
    _keep_alive = read_index(x, &operand)
    return has_square_root(operand.view)


def is_square(x: SupportsIndex, /) -> bool:
    """Return whether x is the square of an integer.

    >>> is_square(3**100), is_square(3**101)
    (True, False)
    """
    if not is_exact(x):
        return is_square_index(x)
    if not ends_like_a_square(limbs_of(x)[0]):
        return False
    return has_square_root(view_of(x))


cdef inline Status find_exponent(Context *context, int64_t *exponent, View x) noexcept nogil:
    cdef limb *base = take(context, root_length(length(x), 2))
    if not base:
        return FAILED
    return prime_root(context, base, exponent, x.limbs, length(x), 3 if x.size < 0 else 2)


def is_power(x: SupportsIndex, /) -> bool:
    """Return whether x is a**n for some integers a and n > 1. That includes 0, 1 and -1.

    >>> is_power(-27), is_power(-16)
    (True, False)
    """
    cdef Operand operand
    _keep_alive = read_index(x, &operand)
    if operand.view.size == 0 or length(operand.view) == 1 and operand.view.limbs[0] == 1:
        return True
    cdef int64_t exponent
    cdef Call call
    if is_power_of_two(operand.view.limbs, length(operand.view)):
        exponent = bit_length(operand.view.limbs, length(operand.view)) - 1
        return exponent & (exponent - 1) != 0 if operand.view.size < 0 else exponent > 1
    end(&call, find_exponent(begin(&call), &exponent, operand.view))
    return exponent > 1


cdef inline Status power_exceeds(Context *context, bint *exceeds, View base, int64_t exponent,
                                 View x) noexcept nogil:
    cdef Py_ssize_t room = power_room(base.limbs, base.size, exponent)
    cdef limb *z = take(context, room)
    if not z or power(context, z, room, base.limbs, base.size, exponent):
        return FAILED
    exceeds[0] = compare_limbs(z, room, x.limbs, x.size) > 0
    return OK


def ilog(x: SupportsIndex, base: SupportsIndex, /) -> int:
    """Return the greatest n with base**n <= x, exactly. Needs x > 0 and base > 1.

    >>> ilog(10**50 - 1, 10), ilog(10**50, 10)
    (49, 50)
    """
    cdef Operand first, second
    _keep_x, _keep_base = read_index(x, &first), read_index(base, &second)
    cdef View value = first.view, b = second.view
    if value.size <= 0:
        raise ValueError("only a positive number has a logarithm")
    if b.size <= 0 or b.size == 1 and b.limbs[0] == 1:
        raise ValueError("the base must be at least 2")
    cdef int64_t twos = low_zero_bits(b.limbs, b.size)
    if twos + 1 == bit_length(b.limbs, b.size):
        return (bit_length(value.limbs, value.size) - 1) // twos
    # The estimate's relative error is below 2**-46, so it decides unless it is near an integer.
    cdef double estimate = log2_of(value.limbs, value.size) / log2_of(b.limbs, b.size)
    cdef int64_t nearest = <int64_t>(estimate + 0.5)
    cdef bint exceeds = nearest > estimate
    cdef Call call
    if libm.fabs(estimate - nearest) < estimate * 2.0 ** -45:
        end(&call, power_exceeds(begin(&call), &exceeds, b, nearest, value))
    return nearest - exceeds


cdef inline double float_log(double x, int base) noexcept:
    return libm.log2(x) if base == 2 else libm.log10(x) if base == 10 else libm.log(x)


cdef double log_of_view(View value, int base) except? -1:
    if value.size <= 0:
        raise ValueError("only a positive number has a logarithm")
    # Rounded as float(x) is, and split only beyond a float's range, so as to agree with math.log.
    cdef int64_t dropped = max(bit_length(value.limbs, value.size) - 63, 0)
    cdef int64_t leading = (bits_at(value.limbs, value.size, dropped)
                            | (low_zero_bits(value.limbs, value.size) < dropped))
    if not dropped:
        return float_log(leading, base)
    cdef int bits
    cdef double fraction = libm.frexp(leading, &bits)
    if dropped + bits <= 1024:
        return float_log(libm.ldexp(fraction, dropped + bits), base)
    return float_log(fraction, base) + float_log(2, base) * (dropped + bits)


cdef double log_of_ratio(object top, object bottom, int base) except? -1:
    # The quotient may be beyond a float's range, or nearer to 1 than a float can tell.
    if top <= 0:
        raise ValueError("only a positive number has a logarithm")
    with unlimited():
        top, bottom = as_number(top), as_number(bottom)
        twos = top.bit_length() - bottom.bit_length()
        if abs(twos) > 1000:
            quotient = (top << max(-twos, 0)) / (bottom << max(twos, 0))
            return float_log(quotient, base) + float_log(2, base) * twos
        quotient = top / bottom
        if 0.99 < quotient < 1.01:
            return libm.log1p((top - bottom) / bottom) / (libm.log(base) if base else 1)
        return float_log(quotient, base)


cdef double log_of_decimal(object x, int base) except? -1:
    decimal = sys.modules["decimal"]
    context = decimal.Context(25, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[])
    return context.divide(x.ln(context), context.ln(base)) if base else x.ln(context)


cdef double log_of(object x, int base) except? -1:
    # To base 2, 10 or NATURAL.
    cdef Operand operand
    if PyIndex_Check(x):
        _keep_alive = read_index(x, &operand)
        return log_of_view(operand.view, base)
    if not isinstance(x, float):
        if is_instance(x, "decimal", "Decimal") and x.is_finite() and x > 0:
            return log_of_decimal(x, base)
        if isinstance(x, numbers.Rational):
            return log_of_ratio(x.numerator, x.denominator, base)
        if is_instance(x, "numpy", "longdouble") and 0 < x < math.inf:
            top, bottom = x.as_integer_ratio()
            return log_of_ratio(top, bottom, base)
    return math.log2(x) if base == 2 else math.log10(x) if base == 10 else math.log(x)


def log(x: SupportsFloat, /, base: SupportsFloat | None = None) -> float:
    """Return the logarithm of x, natural unless a base is given, as math.log does for an int.

    Integers, rationals and Decimals may have any size, and are not rounded to floats first.

    >>> log(Integer(2) ** 10**6, 4)
    500000.0
    """
    cdef double numerator = log_of(x, NATURAL)
    if base is None:
        return numerator
    cdef double denominator = log_of(base, NATURAL)
    if denominator == 0:
        raise ZeroDivisionError("there is no logarithm to base 1")
    return numerator / denominator


def log2(x: SupportsFloat, /) -> float:
    """Return the logarithm of x to base 2, as math.log2 does, for all that `log` takes.

    >>> log2(Integer(2) ** 10**6)
    1000000.0
    """
    return log_of(x, 2)


def log10(x: SupportsFloat, /) -> float:
    """Return the logarithm of x to base 10, as math.log10 does, for all that `log` takes.

    >>> log10(Integer(10) ** 400)
    400.0
    """
    return log_of(x, 10)
