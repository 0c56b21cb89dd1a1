"""The word primitives for Python integers, with every precondition checked."""
from cpython.number cimport PyNumber_Index
from libc.stdint cimport uint64_t

from _mparith.bits cimport word


cdef uint64_t as_word(object value, int width, str name) except? 1:
    cdef uint64_t result
    value = PyNumber_Index(value)
    try:
        result = value
    except OverflowError:
        pass
    else:
        if width == 64 or result >> width == 0:
            return result
    raise OverflowError(f"{name} does not fit an unsigned {width}-bit word")


cdef int as_carry(object value, str name) except -1:
    value = PyNumber_Index(value)
    if value != 0 and value != 1:
        raise ValueError(f"{name} must be 0 or 1")
    return value


cdef (uint64_t, uint64_t, uint64_t) as_division(hi, lo, y, int width, bint has_quotient):
    cdef uint64_t high = as_word(hi, width, "hi"), low = as_word(lo, width, "lo")
    cdef uint64_t divisor = as_word(y, width, "y")
    if divisor == 0:
        raise ZeroDivisionError("division by zero")
    if has_quotient and divisor <= high:
        raise OverflowError(f"the quotient does not fit a {width}-bit word: hi must be below y")
    return high, low, divisor


def add8(x: int, y: int, carry: int = 0) -> tuple[int, int]:
    """Return (sum, carry) with x + y + carry in = carry * 2**8 + sum."""
    return word.add8(as_word(x, 8, "x"), as_word(y, 8, "y"), as_carry(carry, "carry"))


def add16(x: int, y: int, carry: int = 0) -> tuple[int, int]:
    """Return (sum, carry) with x + y + carry in = carry * 2**16 + sum."""
    return word.add16(as_word(x, 16, "x"), as_word(y, 16, "y"), as_carry(carry, "carry"))


def add32(x: int, y: int, carry: int = 0) -> tuple[int, int]:
    """Return (sum, carry) with x + y + carry in = carry * 2**32 + sum."""
    return word.add32(as_word(x, 32, "x"), as_word(y, 32, "y"), as_carry(carry, "carry"))


def add64(x: int, y: int, carry: int = 0) -> tuple[int, int]:
    """Return (sum, carry) with x + y + carry in = carry * 2**64 + sum."""
    return word.add64(as_word(x, 64, "x"), as_word(y, 64, "y"), as_carry(carry, "carry"))


def sub8(x: int, y: int, borrow: int = 0) -> tuple[int, int]:
    """Return (difference, borrow) with x - y - borrow in = difference - borrow * 2**8."""
    return word.sub8(as_word(x, 8, "x"), as_word(y, 8, "y"), as_carry(borrow, "borrow"))


def sub16(x: int, y: int, borrow: int = 0) -> tuple[int, int]:
    """Return (difference, borrow) with x - y - borrow in = difference - borrow * 2**16."""
    return word.sub16(as_word(x, 16, "x"), as_word(y, 16, "y"), as_carry(borrow, "borrow"))


def sub32(x: int, y: int, borrow: int = 0) -> tuple[int, int]:
    """Return (difference, borrow) with x - y - borrow in = difference - borrow * 2**32."""
    return word.sub32(as_word(x, 32, "x"), as_word(y, 32, "y"), as_carry(borrow, "borrow"))


def sub64(x: int, y: int, borrow: int = 0) -> tuple[int, int]:
    """Return (difference, borrow) with x - y - borrow in = difference - borrow * 2**64."""
    return word.sub64(as_word(x, 64, "x"), as_word(y, 64, "y"), as_carry(borrow, "borrow"))


def mul32(x: int, y: int) -> tuple[int, int]:
    """Return (hi, lo) with x * y = hi * 2**32 + lo."""
    return word.mul32(as_word(x, 32, "x"), as_word(y, 32, "y"))


def mul64(x: int, y: int) -> tuple[int, int]:
    """Return (hi, lo) with x * y = hi * 2**64 + lo."""
    return word.mul64(as_word(x, 64, "x"), as_word(y, 64, "y"))


def div32(hi: int, lo: int, y: int) -> tuple[int, int]:
    """Return (quotient, remainder) of hi * 2**32 + lo by y, which must be above hi."""
    high, low, divisor = as_division(hi, lo, y, 32, True)
    return word.div32(high, low, divisor)


def div64(hi: int, lo: int, y: int) -> tuple[int, int]:
    """Return (quotient, remainder) of hi * 2**64 + lo by y, which must be above hi."""
    high, low, divisor = as_division(hi, lo, y, 64, True)
    return word.div64(high, low, divisor)


def rem32(hi: int, lo: int, y: int) -> int:
    """Return (hi * 2**32 + lo) % y."""
    high, low, divisor = as_division(hi, lo, y, 32, False)
    return word.rem32(high, low, divisor)


def rem64(hi: int, lo: int, y: int) -> int:
    """Return (hi * 2**64 + lo) % y."""
    high, low, divisor = as_division(hi, lo, y, 64, False)
    return word.rem64(high, low, divisor)
