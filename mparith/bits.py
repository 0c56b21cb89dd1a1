"""Unsigned word arithmetic that hands back the carry, the high half or the remainder.

Each function takes integers, or NumPy arrays that broadcast. Array results have the word's dtype,
and go into `out` if it is given: a tuple of two arrays, or one array for rem32 and rem64.

A value or quotient outside the word raises OverflowError, a carry other than 0 or 1 ValueError,
and a zero divisor ZeroDivisionError.
"""

from _mparith.arrays.scalar_words import (
    add8,
    add16,
    add32,
    add64,
    div32,
    div64,
    mul32,
    mul64,
    rem32,
    rem64,
    sub8,
    sub16,
    sub32,
    sub64,
)

from _mparith import publish as _publish

__all__ = [
    "add8",
    "add16",
    "add32",
    "add64",
    "div32",
    "div64",
    "mul32",
    "mul64",
    "rem32",
    "rem64",
    "sub8",
    "sub16",
    "sub32",
    "sub64",
]
_publish(globals(), __all__)
