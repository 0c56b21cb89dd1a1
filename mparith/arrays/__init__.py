"""NumPy dtypes for integers of 128 to 16,384 bits, and for residues. Needs NumPy 2.2 or later."""

from typing import Any

import numpy as np

import _mparith.arrays.products  # noqa: F401 (gives the dtypes their `@`)
from _mparith import publish as _publish

from ._conversions import asarray, from_bytes, to_bytes
from ._dtypes import _load_dtype as _load_dtype  # Pickles name it here.
from ._dtypes import residues, wide
from ._files import load, save
from ._functions import bit_length, invert, is_prime, isqrt, mul_wide, powmod

__all__ = [
    "asarray",
    "bit_length",
    "from_bytes",
    "int128",
    "int256",
    "int512",
    "invert",
    "is_prime",
    "isqrt",
    "load",
    "mul_wide",
    "powmod",
    "residues",
    "save",
    "to_bytes",
    "uint128",
    "uint256",
    "uint512",
    "wide",
]

int128: np.dtype[Any] = wide(128)
int256: np.dtype[Any] = wide(256)
int512: np.dtype[Any] = wide(512)
uint128: np.dtype[Any] = wide(128, signed=False)
uint256: np.dtype[Any] = wide(256, signed=False)
uint512: np.dtype[Any] = wide(512, signed=False)

_publish(globals(), ["_load_dtype", *(name for name in __all__ if "int" not in name)])
