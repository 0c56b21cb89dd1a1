"""gmpy2's functions on bits, and the rounding of mantissas that it does for mpmath."""
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int64_t

cimport _mparith.limbs as natural
from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Operand, View, from_limbs, from_word, length, limbs_of, magnitude, shift_right_by, view_of,
)
from _mparith.limbs cimport bits_at, low_zero_bits
from _mparith.python cimport copy_bytes
from _mparith.python.types cimport type_of


def _joined(*parts: bytes) -> bytes:
    """What b"".join gives, with pauses."""
    result = PyBytes_FromStringAndSize(NULL, sum(map(len, parts)))
    cdef char *target = PyBytes_AS_STRING(result)
    cdef bytes part
    for part in parts:
        copy_bytes(target, PyBytes_AS_STRING(part), len(part))
        target += len(part)
    return result


def bit_length(x: SupportsIndex, /) -> int:
    """Return the number of bits in abs(x).

    >>> bit_length(-37)
    6
    """
    cdef Operand operand
    _keep_alive = read_integer(x, &operand)
    return natural.bit_length(operand.view.limbs, length(operand.view))


def bit_count(x: SupportsIndex, /) -> int:
    """Return the number of ones in abs(x).

    >>> bit_count(-37)
    3
    """
    return as_mpz(x).bit_count()


def popcount(x: SupportsIndex, /) -> int:
    """Return the number of ones in x, or -1 if x is negative.

    >>> popcount(37), popcount(-37)
    (3, -1)
    """
    x = as_mpz(x)
    return -1 if x < 0 else x.bit_count()


def hamdist(x: SupportsIndex, y: SupportsIndex, /) -> int:
    """Return the number of bits in which x and y differ, or 2**64 - 1 if their signs do.

    >>> hamdist(5, 6)
    2
    """
    x, y = as_mpz(x), as_mpz(y)
    return <limb>-1 if (view_of(x).size ^ view_of(y).size) < 0 else (x ^ y).bit_count()


def bit_mask(n: SupportsIndex, /) -> mpz:
    """Return 2**n - 1.

    >>> bit_mask(8)
    mpz(255)
    """
    return ones(as_count(n))


def bit_test(x: SupportsIndex, n: SupportsIndex, /) -> bool:
    """Return whether bit n of x is set.

    >>> bit_test(-2, 100)
    True
    """
    cdef Operand operand
    _keep_alive = read_integer(x, &operand)
    return bit_at(operand.view, as_count(n))


def bit_set(x: SupportsIndex, n: SupportsIndex, /) -> mpz:
    """Return x with bit n set.

    >>> bit_set(1, 4)
    mpz(17)
    """
    cdef Operand operand
    _keep_alive = read_integer(x, &operand)
    return change_bit(operand.view, as_count(n), SET)


def bit_clear(x: SupportsIndex, n: SupportsIndex, /) -> mpz:
    """Return x with bit n cleared.

    >>> bit_clear(17, 4)
    mpz(1)
    """
    cdef Operand operand
    _keep_alive = read_integer(x, &operand)
    return change_bit(operand.view, as_count(n), CLEAR)


def bit_flip(x: SupportsIndex, n: SupportsIndex, /) -> mpz:
    """Return x with bit n inverted.

    >>> bit_flip(17, 0)
    mpz(16)
    """
    cdef Operand operand
    _keep_alive = read_integer(x, &operand)
    return change_bit(operand.view, as_count(n), FLIP)


def bit_scan0(x: SupportsIndex, n: SupportsIndex = 0, /) -> int | None:
    """Return the position of the first 0 in x from bit n up, or None.

    >>> bit_scan0(7)
    3
    """
    cdef Operand operand
    _keep_alive = read_integer(x, &operand)
    return scan(operand.view, n, False)


def bit_scan1(x: SupportsIndex, n: SupportsIndex = 0, /) -> int | None:
    """Return the position of the first 1 in x from bit n up, or None.

    >>> bit_scan1(40)
    3
    """
    cdef Operand operand
    _keep_alive = read_integer(x, &operand)
    return scan(operand.view, n, True)


cdef bint rounds_up(View x, int64_t dropped, bint negative, Py_UCS4 mode) except -1:
    # Whether the magnitude x grows as its low bits go. Needs x != 0 and dropped > 0.
    if mode == "n":
        return bit_at(x, dropped - 1) and (bit_at(x, dropped)
                                           or low_zero_bits(x.limbs, length(x)) < dropped - 1)
    if mode == "u" or mode == ("f" if negative else "c"):
        return low_zero_bits(x.limbs, length(x)) < dropped
    return False


cdef inline Py_UCS4 rounding_mode(object name) except 0:
    cdef Py_UCS4 mode = (<str>name)[0] if type(name) is str and <str>name else 0
    if mode not in "nfcdu":
        raise ValueError(f"the rounding mode must be n, f, c, d or u, not {name!r}")
    return mode


cdef tuple rounded(object sign, View x, object exponent, int64_t bits, int64_t dropped, bint up):
    # Adding 1 clears the ones above the dropped bits and sets the first zero. So in either
    # direction the odd part is x shifted once, with its lowest bit set.
    cdef limb shift = dropped
    if not find_bit(x, &shift, not up):
        return 0, from_word(mpz_kind, 0, False), 0, 0
    if 64 * x.size - <int64_t>shift <= 128:
        odd = from_limbs(mpz_kind, 0, bits_at(x.limbs, x.size, shift + 64),
                         bits_at(x.limbs, x.size, shift) | 1, False)
    else:
        odd = shift_right_by(mpz_kind, x, shift)
        limbs_of(odd)[0] |= 1
        if view_of(odd).size == 0:
            odd = from_word(mpz_kind, 1, False)
    if shift:
        exponent = exponent + <int64_t>shift
    return sign, odd, exponent, max(bits - <int64_t>shift, 1)


def _mpmath_normalize(sign: int, man: mpz, exp: int, bc: int, prec: int, rnd: str, /) -> tuple:
    """Round a mantissa of bc bits to prec, and return (sign, odd mantissa, exponent, bits)."""
    cdef Operand operand
    _keep_alive = read_integer(man, &operand)
    cdef View x = magnitude(operand.view)
    cdef int64_t bits = min(as_count(bc), <limb>1 << 61)
    cdef int64_t dropped = bits - <int64_t>min(as_count(prec), <limb>bits)
    if x.size == 0:
        return 0, from_word(mpz_kind, 0, False), 0, 0
    cdef Py_UCS4 mode = rounding_mode(rnd)
    if not dropped and x.limbs[0] & 1 and type_of(man) == mpz_kind:
        return 1 if sign else 0, man, exp, bc
    return rounded(1 if sign else 0, x, exp, bits, dropped,
                   dropped > 0 and rounds_up(x, dropped, sign, mode))


def _mpmath_create(man: SupportsIndex, exp: int, prec: int = 0, rnd: str = "f", /) -> tuple:
    """The same for a mantissa with a sign. If prec is 0, nothing is rounded."""
    cdef Operand operand
    _keep_alive = read_integer(man, &operand)
    cdef View x = magnitude(operand.view)
    cdef bint negative = operand.view.size < 0
    cdef int64_t bits = natural.bit_length(x.limbs, x.size)
    cdef limb precision = as_count(prec)
    cdef int64_t dropped = bits - precision if 0 < precision < <limb>bits else 0
    return rounded(<int>negative, x, exp, bits, dropped,
                   dropped > 0 and rounds_up(x, dropped, negative, rounding_mode(rnd)))
