"""Number theory on arrays. Each function broadcasts, and takes a ufunc's `out` and `where`."""

from contextlib import suppress
from typing import Any

import numpy as np

from _mparith.arrays import wide as core
from mparith import Residue

from ._conversions import asarray
from ._dtypes import is_ours

FEWEST_SHARING = 8  # items, from which it pays to prepare their one modulus


def _numpy_dtype(x: Any) -> Any:
    dtype = getattr(x, "dtype", None)
    return getattr(dtype, "numpy_dtype", dtype)


def _operand(x: Any, like: Any = None) -> Any:
    """Arrays of integers pass, as do Dask's, and columns of our dtypes. A scalar takes `like`'s
    dtype if it fits."""
    is_other_column = hasattr(x, "isna") and not is_ours(_numpy_dtype(x))
    holds_objects = getattr(x, "dtype", np.dtype(int)) == np.dtype(object)
    if hasattr(x, "__array_ufunc__") and not (is_other_column or holds_objects):
        return x
    if isinstance(x, Residue):
        raise TypeError("expected integers, not a Residue")
    x = asarray(x)
    if x.ndim == 0 and isinstance(dtype := _numpy_dtype(like), core.WideDType):
        with suppress(OverflowError):
            return x.astype(dtype)
    return x


def _in_residues(a: Any, e: Any, m: Any) -> Any:
    """The power by way of a dtype of residues, which shares work among items; or None."""
    arrays = all(type(x) is np.ndarray and x.dtype.char in "WbBhHiIlLqQ" for x in (a, e, m))
    if not arrays or m.ndim or max(a.size, e.size) < FEWEST_SHARING or m <= 0:
        return None
    dtype = core.powmod_ufunc.resolve_dtypes((a.dtype, e.dtype, m.dtype, None))[-1]
    try:
        return (a.astype(core.residues_dtype(m[()])) ** e).astype(dtype)
    except ZeroDivisionError:
        raise ValueError("an item is not invertible for the given modulus") from None


def powmod(a: Any, e: Any, m: Any, /, **options: Any) -> Any:
    """Return pow(a, e, m) for each item, in a dtype that holds both a and m.

    >>> powmod([2, 3, 5], 100, 1009)
    array([164, 246, 939], dtype=int128)
    """
    a, m = _operand(a, m), _operand(m, a)
    e = _operand(e)
    shared = None if options else _in_residues(a, e, m)
    return core.powmod_ufunc(a, e, m, **options) if shared is None else shared


def invert(a: Any, m: Any, /, **options: Any) -> Any:
    """Return pow(a, -1, m) for each item. If one has no inverse, raise ValueError.

    >>> invert([2, 3], 7)
    array([4, 5], dtype=int128)
    """
    return powmod(a, -1, m, **options)


def isqrt(a: Any, /, **options: Any) -> Any:
    """Return the square root of each item, rounded down.

    >>> isqrt([10**30, 10**31])
    array([1000000000000000, 3162277660168379], dtype=int128)
    """
    return core.isqrt_ufunc(_operand(a), **options)


def is_prime(a: Any, /, **options: Any) -> Any:
    """Return whether each item is prime, by the test of `mparith.is_prime`.

    >>> is_prime([2**89 - 1, 2**90 - 1])
    array([ True, False])
    """
    return core.is_prime_ufunc(_operand(a), **options)


def bit_length(a: Any, /, **options: Any) -> Any:
    """Return the bit length of each item's magnitude, as int64.

    >>> bit_length([0, -255, 2**100])
    array([  0,   8, 101])
    """
    return core.bit_length_ufunc(_operand(a), **options)


def mul_wide(a: Any, b: Any, /, **options: Any) -> Any:
    """Return a * b in the sum of their widths, which always holds it.

    >>> mul_wide(asarray([2**127], uint128), 2**127).dtype
    uint256
    """
    return core.mul_wide_ufunc(_operand(a, b), _operand(b, a), **options)
