"""Integers as NumPy's other floats, which it would round twice, or turn into infinity."""

from typing import Any

import numpy as np


def to_inexact(x: int, dtype: np.dtype[Any]) -> Any:
    """The nearest number of a float or complex dtype, with ties to even."""
    limits = np.finfo(dtype)
    unit = max(x.bit_length() - limits.nmant - 1, 0)
    digits, rest = divmod(x, 1 << unit)
    digits += 2 * rest + (digits & 1) > 1 << unit
    if digits.bit_length() + unit > limits.maxexp:
        raise OverflowError(f"an item is too large for {dtype}")
    return np.ldexp(limits.dtype.type(digits), unit)
