"""Exact big integers and unbiased random sampling."""

from _mparith.integer.integer import Integer
from _mparith.integer.integer import _load_integer as _load_integer  # Pickles name it here.
from _mparith.integer.settings import SizeLimitError, config, info, set_defaults
from _mparith.ntheory.divisors import gcd, gcdext
from _mparith.ntheory.modular import invert, powmod
from _mparith.ntheory.modulus import Modulus
from _mparith.ntheory.roots import isqrt, isqrt_rem

__all__ = [
    "Integer",
    "Modulus",
    "SizeLimitError",
    "config",
    "gcd",
    "gcdext",
    "info",
    "invert",
    "isqrt",
    "isqrt_rem",
    "powmod",
    "set_defaults",
]
__version__ = info()["version"]


def __getattr__(name: str) -> object:
    # Loaded on first use, to keep importing quick.
    if name in ("bits", "random"):
        return getattr(__import__(f"{__name__}.{name}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
