"""What other libraries ask of Integer and Rational, so as to take them exactly."""

from __future__ import annotations

import sys

TYPE_CHECKING = False  # Importing `typing` would double the time that mparith takes to load.
if TYPE_CHECKING:
    from typing import Any

# Above NumPy's scalars, so that they leave an operation to us, and below its arrays.
ARRAY_PRIORITY = -1.0


def to_array(x: Any, dtype: Any, copy: bool | None) -> Any:
    np = sys.modules.get("numpy") or __import__("numpy")
    if copy is not None and not copy:
        raise ValueError("a number cannot become an array without a copy")
    if dtype is not None and np.dtype(dtype).char in "gG":
        return np.array(to_long_double(np, int(x.numerator), int(x.denominator)), dtype)
    array = np.empty((), object)
    array[()] = x
    return array if dtype is None else array.astype(dtype, copy=False)


def to_long_double(np: Any, top: int, bottom: int) -> Any:
    """Correctly rounded. NumPy would go through a float."""
    limits = np.finfo(np.longdouble)
    exponent = top.bit_length() - bottom.bit_length()
    if exponent > limits.maxexp:
        raise OverflowError("the number is too large for a longdouble")
    exponent -= abs(top) << max(-exponent, 0) < bottom << max(exponent, 0)
    unit = max(exponent, limits.minexp) - limits.nmant
    top, bottom = top << max(-unit, 0), bottom << max(unit, 0)
    digits, rest = divmod(top, bottom)
    digits += 2 * rest + (digits & 1) > bottom
    if digits.bit_length() + unit > limits.maxexp:
        raise OverflowError("the number is too large for a longdouble")
    return np.ldexp(np.longdouble(digits), unit)


def to_sympy(x: Any) -> Any:
    import sympy

    top, bottom = map(int, x.as_integer_ratio())
    if bottom == 1:
        return sympy.Integer(top)
    # Otherwise SymPy finds the gcd again, in quadratic time.
    return getattr(sympy.Rational, "from_coprime_ints", sympy.Rational)(top, bottom)


def to_mpmath(x: Any, precision: int, rounding: str) -> Any:
    top, bottom = map(int, x.as_integer_ratio())
    if bottom == 1:
        return top
    import mpmath

    return mpmath.fdiv(top, bottom, prec=precision, rounding=rounding)
