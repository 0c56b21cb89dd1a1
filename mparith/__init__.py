"""Exact big integers and unbiased random sampling."""

from _mparith.integer.integer import Integer
from _mparith.integer.integer import _load_integer as _load_integer  # Pickles name it here.
from _mparith.integer.settings import SizeLimitError, config, info, set_defaults

from _mparith import publish as _publish

# Everything else loads on first use, to keep importing quick.
_SUBMODULES = ("bits", "compat", "random")
_HOMES = {
    "Modulus": "modulus",
    "Rational": "rational",
    "_load_rational": "rational",
    "comb": "counting",
    "crt": "congruences",
    "divexact": "divisors",
    "divisors": "factors",
    "factor": "factors",
    "factor_partial": "factors",
    "factorial": "counting",
    "fib": "counting",
    "gcd": "divisors",
    "gcdext": "divisors",
    "ilog": "roots",
    "invert": "modular",
    "iroot": "roots",
    "is_power": "roots",
    "is_prime": "primes",
    "is_square": "roots",
    "isqrt": "roots",
    "isqrt_rem": "roots",
    "jacobi": "symbols",
    "kronecker": "symbols",
    "lcm": "divisors",
    "log": "roots",
    "lucas": "counting",
    "multiplicative_order": "residues",
    "next_prime": "primes",
    "perm": "counting",
    "powmod": "modular",
    "prev_prime": "primes",
    "primes": "primes",
    "primitive_root": "residues",
    "primorial": "counting",
    "prod": "totals",
    "remainders": "congruences",
    "remove": "divisors",
    "sqrtmod": "residues",
    "sum": "totals",
    "sumprod": "totals",
    "totient": "factors",
}

__all__ = ["Integer", "SizeLimitError", "config", "info", "set_defaults"]
__all__ += [name for name in _HOMES if not name.startswith("_")]
__all__.remove("sum")  # A star import must not hide the builtin, which also adds floats and lists.
__version__ = info()["version"]
_publish(globals(), ["info", "set_defaults"])


def __getattr__(name: str) -> object:
    if name in _SUBMODULES:
        return __import__(f"{__name__}.{name}", fromlist=["*"])
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    member = getattr(__import__(f"_mparith.ntheory.{_HOMES[name]}", fromlist=["*"]), name)
    globals()[name] = member
    _publish(globals(), [name])
    return member


def __dir__() -> list[str]:
    return sorted({*globals(), *_SUBMODULES, *_HOMES})
