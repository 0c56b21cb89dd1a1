"""The word primitives for Python, with every precondition checked. Arrays go on to `words`."""
from cpython.long cimport PyLong_CheckExact
from cpython.number cimport PyNumber_Index
from libc.stdint cimport uint64_t

cimport _mparith.bits.word as word
from _mparith.kernels.words cimport ADD, DIV, MUL, REM, SUB, Primitive
from _mparith.python.ndarray cimport is_array


cdef object apply_to_arrays = None


cdef inline bint needs_arrays(object x, object y, object z, object out) except -1:
    if out is None and PyLong_CheckExact(x) and PyLong_CheckExact(y) and PyLong_CheckExact(z):
        return False
    return out is not None or is_array(x) or is_array(y) or is_array(z)


cdef object on_arrays(Primitive primitive, int width, tuple values, object out):
    global apply_to_arrays
    if apply_to_arrays is None:
        from _mparith.arrays.words import apply as apply_to_arrays
    return apply_to_arrays(primitive, width, values, out)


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


def add8(x: object, y: object, carry: object = 0, *, out: object = None) -> tuple:
    """Return (sum, carry) with x + y + carry in = carry * 2**8 + sum.

    >>> add8(2**8 - 1, 3)
    (2, 1)
    """
    if needs_arrays(x, y, carry, out):
        return on_arrays(ADD, 8, (x, y, carry), out)
    return word.add8(as_word(x, 8, "x"), as_word(y, 8, "y"), as_carry(carry, "carry"))


def add16(x: object, y: object, carry: object = 0, *, out: object = None) -> tuple:
    """Return (sum, carry) with x + y + carry in = carry * 2**16 + sum.

    >>> add16(2**16 - 1, 3)
    (2, 1)
    """
    if needs_arrays(x, y, carry, out):
        return on_arrays(ADD, 16, (x, y, carry), out)
    return word.add16(as_word(x, 16, "x"), as_word(y, 16, "y"), as_carry(carry, "carry"))


def add32(x: object, y: object, carry: object = 0, *, out: object = None) -> tuple:
    """Return (sum, carry) with x + y + carry in = carry * 2**32 + sum.

    >>> add32(2**32 - 1, 3)
    (2, 1)
    """
    if needs_arrays(x, y, carry, out):
        return on_arrays(ADD, 32, (x, y, carry), out)
    return word.add32(as_word(x, 32, "x"), as_word(y, 32, "y"), as_carry(carry, "carry"))


def add64(x: object, y: object, carry: object = 0, *, out: object = None) -> tuple:
    """Return (sum, carry) with x + y + carry in = carry * 2**64 + sum.

    >>> add64(2**64 - 1, 3)
    (2, 1)
    """
    if needs_arrays(x, y, carry, out):
        return on_arrays(ADD, 64, (x, y, carry), out)
    return word.add64(as_word(x, 64, "x"), as_word(y, 64, "y"), as_carry(carry, "carry"))


def sub8(x: object, y: object, borrow: object = 0, *, out: object = None) -> tuple:
    """Return (difference, borrow) with x - y - borrow in = difference - borrow * 2**8.

    >>> sub8(1, 2)
    (255, 1)
    """
    if needs_arrays(x, y, borrow, out):
        return on_arrays(SUB, 8, (x, y, borrow), out)
    return word.sub8(as_word(x, 8, "x"), as_word(y, 8, "y"), as_carry(borrow, "borrow"))


def sub16(x: object, y: object, borrow: object = 0, *, out: object = None) -> tuple:
    """Return (difference, borrow) with x - y - borrow in = difference - borrow * 2**16.

    >>> sub16(1, 2)
    (65535, 1)
    """
    if needs_arrays(x, y, borrow, out):
        return on_arrays(SUB, 16, (x, y, borrow), out)
    return word.sub16(as_word(x, 16, "x"), as_word(y, 16, "y"), as_carry(borrow, "borrow"))


def sub32(x: object, y: object, borrow: object = 0, *, out: object = None) -> tuple:
    """Return (difference, borrow) with x - y - borrow in = difference - borrow * 2**32.

    >>> sub32(1, 2)
    (4294967295, 1)
    """
    if needs_arrays(x, y, borrow, out):
        return on_arrays(SUB, 32, (x, y, borrow), out)
    return word.sub32(as_word(x, 32, "x"), as_word(y, 32, "y"), as_carry(borrow, "borrow"))


def sub64(x: object, y: object, borrow: object = 0, *, out: object = None) -> tuple:
    """Return (difference, borrow) with x - y - borrow in = difference - borrow * 2**64.

    >>> sub64(1, 2)
    (18446744073709551615, 1)
    """
    if needs_arrays(x, y, borrow, out):
        return on_arrays(SUB, 64, (x, y, borrow), out)
    return word.sub64(as_word(x, 64, "x"), as_word(y, 64, "y"), as_carry(borrow, "borrow"))


def mul32(x: object, y: object, *, out: object = None) -> tuple:
    """Return (hi, lo) with x * y = hi * 2**32 + lo.

    >>> mul32(2**31, 6)
    (3, 0)
    """
    if needs_arrays(x, y, 0, out):
        return on_arrays(MUL, 32, (x, y), out)
    return word.mul32(as_word(x, 32, "x"), as_word(y, 32, "y"))


def mul64(x: object, y: object, *, out: object = None) -> tuple:
    """Return (hi, lo) with x * y = hi * 2**64 + lo.

    >>> mul64(2**63, 6)
    (3, 0)
    """
    if needs_arrays(x, y, 0, out):
        return on_arrays(MUL, 64, (x, y), out)
    return word.mul64(as_word(x, 64, "x"), as_word(y, 64, "y"))


def div32(hi: object, lo: object, y: object, *, out: object = None) -> tuple:
    """Return (quotient, remainder) of hi * 2**32 + lo by y, which must be above hi.

    >>> div32(1, 0, 3)
    (1431655765, 1)
    """
    if needs_arrays(hi, lo, y, out):
        return on_arrays(DIV, 32, (hi, lo, y), out)
    high, low, divisor = as_division(hi, lo, y, 32, True)
    return word.div32(high, low, divisor)


def div64(hi: object, lo: object, y: object, *, out: object = None) -> tuple:
    """Return (quotient, remainder) of hi * 2**64 + lo by y, which must be above hi.

    >>> div64(1, 0, 3)
    (6148914691236517205, 1)
    """
    if needs_arrays(hi, lo, y, out):
        return on_arrays(DIV, 64, (hi, lo, y), out)
    high, low, divisor = as_division(hi, lo, y, 64, True)
    return word.div64(high, low, divisor)


def rem32(hi: object, lo: object, y: object, *, out: object = None) -> object:
    """Return (hi * 2**32 + lo) % y.

    >>> rem32(9, 0, 7)
    1
    """
    if needs_arrays(hi, lo, y, out):
        return on_arrays(REM, 32, (hi, lo, y), out)
    high, low, divisor = as_division(hi, lo, y, 32, False)
    return word.rem32(high, low, divisor)


def rem64(hi: object, lo: object, y: object, *, out: object = None) -> object:
    """Return (hi * 2**64 + lo) % y.

    >>> rem64(9, 0, 7)
    4
    """
    if needs_arrays(hi, lo, y, out):
        return on_arrays(REM, 64, (hi, lo, y), out)
    high, low, divisor = as_division(hi, lo, y, 64, False)
    return word.rem64(high, low, divisor)
