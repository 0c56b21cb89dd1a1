"""Between items and Python objects."""
from cpython.exc cimport PyErr_CheckSignals
from cpython.long cimport PyLong_Check
from cpython.number cimport PyIndex_Check
from cpython.object cimport PyObject
from libc.stdint cimport int64_t
from libc.string cimport memcpy

import re
import reprlib
from numbers import Rational

from _mparith.arrays.formats cimport NARROWEST, WIDEST, Format, format_of, load, store
from _mparith.bits.word cimport limb
from _mparith.integer cimport (
    Operand, View, as_number, from_text, from_view, integer_kind, is_exact, is_instance, length,
    read,
)
from _mparith.limbs cimport bit_length
from _mparith.ntheory cimport Residue, least_residue, new_residue
from _mparith.python cimport pace_objects
from _mparith.python.ndarray cimport vector_data


cdef enum:
    MOST_DIGITS = 4933  # in the widest item

cdef object ROUNDED = re.compile(r"[+-]?\d+(?:[.,]\d*)?e[+-]?\d+", re.IGNORECASE)
cdef object POINTED = re.compile(r"[+-]?\d[\d.,'\s]*")
cdef object brief = reprlib.Repr()
brief.maxstring = brief.maxother = 100


cdef object parsed(object text):
    if isinstance(text, bytes):
        text = text.decode("utf-8", "replace")
    try:
        return from_text(integer_kind, text, 16 if "x" in text or "X" in text else 10)
    except ValueError:
        if text.startswith("\ufeff"):
            return parsed(text.lstrip("\ufeff"))
    cause = ""
    if ROUNDED.fullmatch(text.strip()):
        cause = ": it has been rounded, as by a spreadsheet, and its other digits are lost"
    elif POINTED.fullmatch(text.strip()):
        cause = ": it has a decimal point or separators between its digits"
    raise ValueError(f"{brief.repr(str(text))} is not an integer{cause}")


cdef object whole_value(object x, bint truncate):
    # x as an int, an Integer or a Residue. Floats pass only with `truncate`, as in NumPy's casts.
    if PyLong_Check(x) or is_exact(x) or type(x) is Residue:
        return x
    if isinstance(x, (str, bytes)):
        return parsed(x)
    if isinstance(x, numpy.ndarray) and not x.ndim and x.dtype.kind != "O":
        return whole_value(x[()], truncate)
    if isinstance(x, (float, numpy.floating)):
        if not truncate:
            raise TypeError(f"{x!r} is a float, which may have lost digits; give integers or text")
        return int(x)
    if isinstance(x, numpy.bool_):
        return bool(x)
    if PyIndex_Check(x):
        return as_number(x)
    if is_instance(x, "decimal", "Decimal"):
        if not x.is_finite() or x != x.to_integral_value():
            raise ValueError(f"{brief.repr(x)} is not an integer")
        if x and x.adjusted() >= MOST_DIGITS:
            raise OverflowError(f"{brief.repr(x)} is too large for an array")
        return (<object>integer_kind)(x)
    if isinstance(x, Rational):
        if x.denominator != 1:
            raise ValueError(f"{brief.repr(x)} is not an integer")
        return as_number(x.numerator)
    raise TypeError(f"an item must be an integer, not {type(x).__name__}")


cdef int put_value(PyObject *dtype, limb *z, object x) except -1:
    # Needs what `whole_value` gives.
    cdef const Format *format = format_of(dtype)
    cdef Operand operand
    if format.residues:
        x = least_residue(layout_of(dtype).modulus, x)
    elif type(x) is Residue:
        x = (<Residue>x).least
    _keep_alive = read(x, &operand)
    cdef View value = operand.view
    if not store(format, z, value):
        raise overflow(<object>dtype, bit_length(value.limbs, length(value)), value.size < 0,
                       "value")
    return 0


# NumPy may call these two on a million items in a row, and on memory that is not aligned.

cdef int set_item(PyObject *dtype, object x, char *item) except -1:
    cdef limb limbs[WIDEST]
    PyErr_CheckSignals()
    put_value(dtype, limbs, whole_value(x, True))
    memcpy(item, limbs, 8 * format_of(dtype).n)
    return 0


cdef object get_item(PyObject *dtype, const char *item):
    cdef const Format *format = format_of(dtype)
    cdef limb limbs[WIDEST]
    PyErr_CheckSignals()
    memcpy(limbs, item, 8 * format.n)
    x = from_view(integer_kind, load(format, limbs, limbs))
    if not format.residues:
        return x
    cdef Modulus modulus = layout_of(dtype).modulus
    return new_residue(modulus, modulus.residue_of(x))


cdef int64_t signed_bits(View x) noexcept:
    # How many bits x takes in two's complement, less its sign.
    cdef int64_t bits = bit_length(x.limbs, length(x))
    return bits - (x.size < 0 and is_power_of_two(x.limbs, length(x)))


cdef object narrowest_dtype(int64_t bits, bint negative, Py_ssize_t least, int index):
    # Signed, unless the unsigned dtype of the width below will do.
    cdef bint is_signed = negative or bits % 64 != 0 or bits < 64 * least
    cdef int64_t n = max((bits + is_signed + 63) // 64, <int64_t>least)
    if n > WIDEST:
        raise OverflowError(f"a value of {bits} bits fits no dtype; keep it in an object array")
    return integer_dtype(n, is_signed, index)


cdef object dtype_for(list values):
    cdef Operand operand
    cdef int64_t bits = 0
    cdef bint negative = False
    cdef Py_ssize_t i
    for i in range(len(values)):
        pace_objects(i)
        x = values[i]
        if type(x) is Residue:
            return residue_dtype((<Residue>x).owner)
        _keep_alive = read(x, &operand)
        bits, negative = max(bits, signed_bits(operand.view)), negative or operand.view.size < 0
    return narrowest_dtype(bits, negative, NARROWEST, WIDE_CLASS)


def pack(list values, dtype: np.dtype | None, tuple shape) -> np.ndarray:
    """An array of the given shape, from a flat list that nothing else holds, and that is spoiled.

    The dtype is one of ours, or None for the narrowest. An error names the item's place.
    """
    cdef Py_ssize_t i = 0
    cdef bint reading = True
    cdef const Format *format
    try:
        if dtype is None:
            for i in range(len(values)):
                pace_objects(i)
                values[i] = whole_value(values[i], False)
            reading = False
            dtype = dtype_for(values)
            reading = True
        format, array = format_of(<PyObject *>dtype), numpy.empty(len(values), dtype)
        for i in range(len(values)):
            pace_objects(i)
            put_value(<PyObject *>dtype, <limb *>vector_data(array) + i * format.n,
                      whole_value(values[i], False))
    except (OverflowError, TypeError, ValueError) as error:
        if not reading or not shape or type(error) not in (OverflowError, TypeError, ValueError):
            raise
        place = ", ".join(map(str, numpy.unravel_index(i, shape)))
        raise type(error)(f"item {place}: {error}") from None
    return array.reshape(shape) if len(shape) != 1 else array
