"""gmpy2's division families, and its functions that take an integer or a rational number."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Operand, View, allocate, compare, divide_with_remainder, finish, floor_divide, from_view,
    from_word, length, limbs_of, magnitude, may_exceed_limit, modulo, negated, number_of,
    require_bits, shift_right_by, view_of,
)
from _mparith.limbs cimport complement
from _mparith.python cimport LIMBS_BETWEEN_PAUSES, copy_bytes, next_piece
from _mparith.python.types cimport type_of
from _mparith.rational cimport bottom_of, construct, top_of


cdef object ZERO = as_mpz(0)

cdef enum Rounding:
    FLOOR
    CEILING
    TOWARD_ZERO

cdef enum Wanted:
    QUOTIENT
    REMAINDER
    BOTH


cdef inline object flip_sign(object fresh, bint flip):
    if flip:
        number_of(fresh).size = -number_of(fresh).size
    return fresh


cdef object divide(object x, object y, Rounding rounding, Wanted wanted):
    # Rounding x / y up is rounding x / -y down, with the same remainder.
    cdef Operand a, b
    _keep_x, _keep_y = read_integer(x, &a), read_integer(y, &b)
    cdef bint signs_differ = (a.view.size ^ b.view.size) < 0
    cdef bint up = rounding == CEILING or rounding == TOWARD_ZERO and signs_differ
    cdef View divisor = negated(b.view) if up else b.view
    if wanted == QUOTIENT:
        return flip_sign(floor_divide(mpz_kind, a.view, divisor), up)
    if wanted == REMAINDER:
        return modulo(mpz_kind, a.view, divisor)
    quotient, rest = divide_with_remainder(mpz_kind, a.view, divisor)
    return flip_sign(quotient, up), rest


cdef object low_bits(View x, limb count):
    # The remainder by 2**count that has the sign of x.
    cdef Py_ssize_t whole = count >> 6
    if whole >= length(x):
        return from_view(mpz_kind, x)
    z = allocate(mpz_kind, whole + 1)
    copy_bytes(limbs_of(z), x.limbs, whole * sizeof(limb))
    limbs_of(z)[whole] = x.limbs[whole] & ((<limb>1 << (count & 63)) - 1)
    return finish(z, whole + 1, x.size < 0)


cdef object low_bits_of_opposite(View x, limb count):
    # The remainder by 2**count that has the other sign.
    cdef Py_ssize_t whole = count >> 6, n = min(length(x), whole + 1), i = skip(x.limbs, 0, n, 0)
    cdef Py_ssize_t piece
    if i == n:
        return from_word(mpz_kind, 0, False)
    if whole >= length(x):
        require_bits(count - 1)
    z = allocate(mpz_kind, whole + 1)
    fill(limbs_of(z), i, False)
    limbs_of(z)[i] = -x.limbs[i]
    i += 1
    while i < n:
        piece = next_piece(n - i, LIMBS_BETWEEN_PAUSES)
        complement(limbs_of(z) + i, x.limbs + i, piece)
        i += piece
    fill(limbs_of(z) + n, whole + 1 - n, True)
    limbs_of(z)[whole] &= (<limb>1 << (count & 63)) - 1
    return finish(z, whole + 1, x.size > 0)


cdef object divide_by_power(object x, object n, Rounding rounding, Wanted wanted):
    cdef Operand operand
    _keep_alive = read_integer(x, &operand)
    cdef View value = operand.view
    cdef limb count = min(as_count(n), <limb>1 << 61)
    cdef bint up = rounding == CEILING or rounding == TOWARD_ZERO and value.size < 0
    quotient = rest = None
    if wanted != REMAINDER:
        quotient = flip_sign(shift_right_by(mpz_kind, negated(value) if up else value, count), up)
    if wanted != QUOTIENT:
        rest = (low_bits if up == (value.size < 0) else low_bits_of_opposite)(value, count)
    return quotient if wanted == QUOTIENT else rest if wanted == REMAINDER else (quotient, rest)


def f_div(x: SupportsIndex, y: SupportsIndex, /) -> mpz:
    """Return x / y, rounded down.

    >>> f_div(-7, 2)
    mpz(-4)
    """
    return divide(x, y, FLOOR, QUOTIENT)


def f_mod(x: SupportsIndex, y: SupportsIndex, /) -> mpz:
    """Return what is left of x when x / y is rounded down.

    >>> f_mod(-7, 2)
    mpz(1)
    """
    return divide(x, y, FLOOR, REMAINDER)


def f_divmod(x: SupportsIndex, y: SupportsIndex, /) -> tuple[mpz, mpz]:
    """Return x / y, rounded down, and the remainder.

    >>> f_divmod(-7, 2)
    (mpz(-4), mpz(1))
    """
    return divide(x, y, FLOOR, BOTH)


def f_div_2exp(x: SupportsIndex, n: SupportsIndex, /) -> mpz:
    """Return x / 2**n, rounded down.

    >>> f_div_2exp(-7, 1)
    mpz(-4)
    """
    return divide_by_power(x, n, FLOOR, QUOTIENT)


def f_mod_2exp(x: SupportsIndex, n: SupportsIndex, /) -> mpz:
    """Return what is left of x when x / 2**n is rounded down.

    >>> f_mod_2exp(-7, 1)
    mpz(1)
    """
    return divide_by_power(x, n, FLOOR, REMAINDER)


def f_divmod_2exp(x: SupportsIndex, n: SupportsIndex, /) -> tuple[mpz, mpz]:
    """Return x / 2**n, rounded down, and the remainder.

    >>> f_divmod_2exp(-7, 1)
    (mpz(-4), mpz(1))
    """
    return divide_by_power(x, n, FLOOR, BOTH)


def c_div(x: SupportsIndex, y: SupportsIndex, /) -> mpz:
    """Return x / y, rounded up.

    >>> c_div(-7, 2)
    mpz(-3)
    """
    return divide(x, y, CEILING, QUOTIENT)


def c_mod(x: SupportsIndex, y: SupportsIndex, /) -> mpz:
    """Return what is left of x when x / y is rounded up.

    >>> c_mod(-7, 2)
    mpz(-1)
    """
    return divide(x, y, CEILING, REMAINDER)


def c_divmod(x: SupportsIndex, y: SupportsIndex, /) -> tuple[mpz, mpz]:
    """Return x / y, rounded up, and the remainder.

    >>> c_divmod(-7, 2)
    (mpz(-3), mpz(-1))
    """
    return divide(x, y, CEILING, BOTH)


def c_div_2exp(x: SupportsIndex, n: SupportsIndex, /) -> mpz:
    """Return x / 2**n, rounded up.

    >>> c_div_2exp(-7, 1)
    mpz(-3)
    """
    return divide_by_power(x, n, CEILING, QUOTIENT)


def c_mod_2exp(x: SupportsIndex, n: SupportsIndex, /) -> mpz:
    """Return what is left of x when x / 2**n is rounded up.

    >>> c_mod_2exp(-7, 1)
    mpz(-1)
    """
    return divide_by_power(x, n, CEILING, REMAINDER)


def c_divmod_2exp(x: SupportsIndex, n: SupportsIndex, /) -> tuple[mpz, mpz]:
    """Return x / 2**n, rounded up, and the remainder.

    >>> c_divmod_2exp(-7, 1)
    (mpz(-3), mpz(-1))
    """
    return divide_by_power(x, n, CEILING, BOTH)


def t_div(x: SupportsIndex, y: SupportsIndex, /) -> mpz:
    """Return x / y, rounded toward zero.

    >>> t_div(-7, 2)
    mpz(-3)
    """
    return divide(x, y, TOWARD_ZERO, QUOTIENT)


def t_mod(x: SupportsIndex, y: SupportsIndex, /) -> mpz:
    """Return what is left of x when x / y is rounded toward zero.

    >>> t_mod(-7, 2)
    mpz(-1)
    """
    return divide(x, y, TOWARD_ZERO, REMAINDER)


def t_divmod(x: SupportsIndex, y: SupportsIndex, /) -> tuple[mpz, mpz]:
    """Return x / y, rounded toward zero, and the remainder.

    >>> t_divmod(-7, 2)
    (mpz(-3), mpz(-1))
    """
    return divide(x, y, TOWARD_ZERO, BOTH)


def t_div_2exp(x: SupportsIndex, n: SupportsIndex, /) -> mpz:
    """Return x / 2**n, rounded toward zero.

    >>> t_div_2exp(-7, 1)
    mpz(-3)
    """
    return divide_by_power(x, n, TOWARD_ZERO, QUOTIENT)


def t_mod_2exp(x: SupportsIndex, n: SupportsIndex, /) -> mpz:
    """Return what is left of x when x / 2**n is rounded toward zero.

    >>> t_mod_2exp(-7, 1)
    mpz(-1)
    """
    return divide_by_power(x, n, TOWARD_ZERO, REMAINDER)


def t_divmod_2exp(x: SupportsIndex, n: SupportsIndex, /) -> tuple[mpz, mpz]:
    """Return x / 2**n, rounded toward zero, and the remainder.

    >>> t_divmod_2exp(-7, 1)
    (mpz(-3), mpz(-1))
    """
    return divide_by_power(x, n, TOWARD_ZERO, BOTH)


cdef object exact(object x):
    # x as an mpz or an mpq.
    if type_of(x) == mpz_kind or type_of(x) == mpq_family.rational:
        return x
    if isinstance(x, int) or hasattr(type(x), "__index__"):
        return as_mpz(x)
    x = unwrapped(x)
    if type_of(x) == mpz_kind:
        return x
    if hasattr(type(x), "denominator"):
        return construct(mpq_family, x, None)
    reason = ", as there is no mpfr" if isinstance(x, (float, complex)) else ""
    raise TypeError(f"this takes integers and rationals, not {type(x).__name__}{reason}")


def exact_value(x: Exact, /) -> mpz | mpq:
    """The same, for the modules that are written in Python."""
    return exact(x)


cdef inline object comparable(object x):
    return x if type_of(x) == mpz_kind or isinstance(x, float) else exact(x)


cdef object sum_of_products(object x, object y, object z, object t, bint minus):
    left, right = x * y, z if t is None else z * t
    return left - right if minus else left + right


cdef object fused(object x, object y, object z, object t, bint minus):
    # x * y + z * t, or minus that. If t is None, it is 1.
    cdef int64_t left, right, signs
    if type_of(x) == type_of(y) == type_of(z) == mpz_kind and (t is None or type_of(t) == mpz_kind):
        # A product has up to 1 bit less than these. Only terms of like size and unlike sign cancel.
        left, right = bits_in(x) + bits_in(y), bits_in(z) + (1 if t is None else bits_in(t))
        if not may_exceed_limit((max(left, right) >> 6) + 1):
            return sum_of_products(x, y, z, t, minus)
        left, right = left if x and y else 0, right if z and (t is None or t) else 0
        signs = view_of(x).size ^ view_of(y).size ^ view_of(z).size
        signs ^= 0 if t is None else view_of(t).size
        if abs(left - right) > 2 or minus == (signs < 0):
            require_bits(max(left, right) - 2)
    return with_room(sum_of_products, (x, y, z, t, minus))


def add(x: Exact, y: Exact, /) -> mpz | mpq:
    """Return x + y.

    >>> add(1, 2)
    mpz(3)
    """
    return exact(x) + exact(y)


def sub(x: Exact, y: Exact, /) -> mpz | mpq:
    """Return x - y.

    >>> sub(1, 2)
    mpz(-1)
    """
    return exact(x) - exact(y)


def mul(x: Exact, y: Exact, /) -> mpz | mpq:
    """Return x * y.

    >>> mul(3, mpq(1, 2))
    mpq(3,2)
    """
    return exact(x) * exact(y)


def floor_div(x: Exact, y: Exact, /) -> mpz:
    """Return x // y.

    >>> floor_div(7, 2)
    mpz(3)
    """
    return exact(x) // exact(y)


def mod(x: Exact, y: Exact, /) -> mpz | mpq:
    """Return x % y.

    >>> mod(7, -2)
    mpz(-1)
    """
    return exact(x) % exact(y)


def div(x: Exact, y: Exact, /) -> float | mpq:
    """Return x / y, which is a float for two integers.

    >>> div(1, 2), div(1, mpq(2))
    (0.5, mpq(1,2))
    """
    return exact(x) / exact(y)


def qdiv(x: Exact, y: Exact = 1, /) -> mpz | mpq:
    """Return x / y exactly, as an mpz if it is whole.

    >>> qdiv(4, 2), qdiv(4, 3)
    (mpz(2), mpq(4,3))
    """
    quotient = construct(mpq_family, exact(x), exact(y))
    return top_of(quotient) if bottom_of(quotient) == 1 else quotient


def square(x: Exact, /) -> mpz | mpq:
    """Return x * x.

    >>> square(-3)
    mpz(9)
    """
    x = exact(x)
    return x * x


def fma(x: Exact, y: Exact, z: Exact, /) -> mpz | mpq:
    """Return x * y + z.

    >>> fma(2, 3, 4)
    mpz(10)
    """
    return fused(exact(x), exact(y), exact(z), None, False)


def fmma(x: Exact, y: Exact, z: Exact, t: Exact, /) -> mpz | mpq:
    """Return x * y + z * t.

    >>> fmma(2, 3, 4, 5)
    mpz(26)
    """
    return fused(exact(x), exact(y), exact(z), exact(t), False)


def fms(x: Exact, y: Exact, z: Exact, /) -> mpz | mpq:
    """Return x * y - z.

    >>> fms(2, 3, 4)
    mpz(2)
    """
    return fused(exact(x), exact(y), exact(z), None, True)


def fmms(x: Exact, y: Exact, z: Exact, t: Exact, /) -> mpz | mpq:
    """Return x * y - z * t.

    >>> fmms(2, 3, 4, 5)
    mpz(-14)
    """
    return fused(exact(x), exact(y), exact(z), exact(t), True)


cdef int order(object x, object y) except -2:
    if type_of(x) == type_of(y) == mpz_kind:
        return compare(view_of(x), view_of(y))
    return 1 if x > y else -1 if x < y else 0


def sign(x: Exact | float, /) -> int:
    """Return -1, 0 or 1, as x is negative, zero or positive.

    >>> sign(mpq(-1, 2))
    -1
    """
    return order(comparable(x), ZERO)


def cmp(x: Exact | float, y: Exact | float, /) -> int:
    """Return the sign of x - y.

    >>> cmp(1, -2)
    1
    """
    return order(comparable(x), comparable(y))


def cmp_abs(x: Exact | float, y: Exact | float, /) -> int:
    """Return the sign of abs(x) - abs(y).

    >>> cmp_abs(1, -2)
    -1
    """
    x, y = comparable(x), comparable(y)
    if type_of(x) == type_of(y) == mpz_kind:
        return compare(magnitude(view_of(x)), magnitude(view_of(y)))
    return order(abs(x), abs(y))


def numer(x: Exact, /) -> mpz:
    """Return the numerator of x.

    >>> numer(mpq(6, 4))
    mpz(3)
    """
    return exact(x).numerator


def denom(x: Exact, /) -> mpz:
    """Return the denominator of x.

    >>> denom(mpq(6, 4))
    mpz(2)
    """
    return exact(x).denominator


def digits(x: Exact, base: SupportsIndex = 10, /) -> str:
    """Return x.digits(base).

    >>> digits(255, 16)
    'ff'
    """
    return exact(x).digits(base)


def num_digits(x: SupportsIndex, base: SupportsIndex = 10, /) -> int:
    """Return mpz(x).num_digits(base), which may be 1 too many.

    >>> num_digits(12345)
    5
    """
    cdef Operand operand
    _keep_alive = read_integer(x, &operand)
    return count_digits(operand.view, base)


cdef inline bint has_low_bit(object x) except -1:
    cdef Operand operand
    _keep_alive = read_integer(x, &operand)
    return operand.view.limbs[0] & 1


def is_even(x: SupportsIndex, /) -> bool:
    """Return whether 2 divides x.

    >>> is_even(6)
    True
    """
    return not has_low_bit(x)


def is_odd(x: SupportsIndex, /) -> bool:
    """Return whether 2 does not divide x.

    >>> is_odd(6)
    False
    """
    return has_low_bit(x)


def is_divisible(x: SupportsIndex, d: SupportsIndex, /) -> bool:
    """Return whether x is a multiple of d, which may be 0.

    >>> is_divisible(12, 4)
    True
    """
    return as_mpz(x).is_divisible(d)


def is_congruent(x: SupportsIndex, y: SupportsIndex, m: SupportsIndex, /) -> bool:
    """Return whether x and y differ by a multiple of m.

    >>> is_congruent(12, 2, 5)
    True
    """
    return as_mpz(x).is_congruent(y, m)
