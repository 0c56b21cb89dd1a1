"""The dtypes, and what pickles and files record of one: a version, a kind, and a number."""

from typing import Any, SupportsIndex

import numpy as np

from _mparith.arrays.wide import ResidueDType, WideDType, residues_dtype, wide_dtype
from mparith import Modulus

DType = Any  # NumPy's stubs know nothing of `bits`, `signed` and `modulus`


def wide(bits: SupportsIndex, signed: bool = True) -> np.dtype[Any]:
    """Return the dtype of integers of this many bits: a multiple of 64, from 128 to 16,384.

    >>> np.array([2**190, -1], dtype=wide(192)).itemsize
    24
    """
    dtype: np.dtype[Any] = wide_dtype(bits, signed)
    return dtype


def residues(m: SupportsIndex | Modulus) -> np.dtype[Any]:
    """Return the dtype of integers modulo m, which is from 1 to 2**16,384.

    >>> (1 / np.array([1, 2, 3], dtype=residues(7))).tolist()
    [Residue(1, 7), Residue(4, 7), Residue(5, 7)]
    """
    dtype: np.dtype[Any] = residues_dtype(m)
    return dtype


def is_ours(dtype: object) -> bool:
    return isinstance(dtype, WideDType | ResidueDType)


def checked(dtype: object) -> DType:
    if not is_ours(dtype):
        raise TypeError(f"expected a dtype such as int256 or residues(m), not {dtype!r}")
    return dtype


def _load_dtype(version: int, kind: str, size: Any) -> DType:
    if version != 1:
        raise ValueError(f"this dtype was stored in format {version}: upgrade mparith")
    if kind not in ("int", "uint", "residues"):
        raise ValueError(f"there is no kind of dtype called {kind!r}")
    return residues(size) if kind == "residues" else wide(size, signed=kind == "int")
