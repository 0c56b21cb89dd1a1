"""Exact big integers and unbiased random sampling."""

from _mparith.integer.integer import Integer
from _mparith.integer.integer import _load_integer as _load_integer  # Pickles name it here.
from _mparith.integer.settings import SizeLimitError, config, info, set_defaults

# Everything else loads on first use, to keep importing quick.
_SUBMODULES = ("bits", "random")
_HOMES = {
    "Modulus": "modulus",
    "Rational": "rational",
    "_load_rational": "rational",
    "gcd": "divisors",
    "gcdext": "divisors",
    "invert": "modular",
    "iroot": "roots",
    "is_power": "roots",
    "is_prime": "primes",
    "is_square": "roots",
    "isqrt": "roots",
    "isqrt_rem": "roots",
    "jacobi": "symbols",
    "kronecker": "symbols",
    "next_prime": "primes",
    "powmod": "modular",
    "prev_prime": "primes",
    "primes": "primes",
}

__all__ = ["Integer", "SizeLimitError", "config", "info", "set_defaults"]
__all__ += [name for name in _HOMES if not name.startswith("_")]
__version__ = info()["version"]


def __getattr__(name: str) -> object:
    if name in _SUBMODULES:
        return __import__(f"{__name__}.{name}", fromlist=["*"])
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(__import__(f"_mparith.ntheory.{_HOMES[name]}", fromlist=["*"]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_SUBMODULES, *_HOMES})
