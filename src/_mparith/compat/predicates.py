"""gmpy2's tests of what sort of number a value is. An exact number is judged exactly."""

import cmath
import math
from typing import Any

from _mparith.compat import exact_value


def _real(x: object) -> Any:
    return x if isinstance(x, float) else exact_value(x)


def _number(x: object) -> Any:
    return x if isinstance(x, complex) else _real(x)


def is_zero(x: Any, /) -> bool:
    """Return whether x is 0.

    >>> is_zero(mpq(0))
    True
    """
    return not _number(x)


def is_nan(x: Any, /) -> bool:
    """Return whether x is a NaN, which no exact number is.

    >>> is_nan(5)
    False
    """
    return isinstance(_number(x), float | complex) and cmath.isnan(x)


def is_infinite(x: Any, /) -> bool:
    """Return whether x is infinite, which no exact number is.

    >>> is_infinite(10**400)
    False
    """
    return isinstance(_number(x), float | complex) and cmath.isinf(x)


def is_finite(x: Any, /) -> bool:
    """Return whether x is neither infinite nor a NaN.

    >>> is_finite(10**400)
    True
    """
    return not (is_nan(x) or is_infinite(x))


def is_regular(x: Any, /) -> bool:
    """Return whether x is finite and not 0.

    >>> is_regular(mpq(1, 3))
    True
    """
    return is_finite(x) and not is_zero(x)


def is_integer(x: Any, /) -> bool:
    """Return whether x is a whole number.

    >>> is_integer(mpq(1, 2))
    False
    """
    return bool(_real(x).is_integer())


def is_signed(x: Any, /) -> bool:
    """Return whether x is negative, or is -0.0.

    >>> is_signed(-5)
    True
    """
    return math.copysign(1, x) < 0 if isinstance(x, float) else bool(exact_value(x) < 0)
