"""Exact big integers and unbiased random sampling."""

from _mparith import publish as _publish
from _mparith.integer import Integer, SizeLimitError, config, info, set_defaults
from _mparith.integer import _load_integer as _load_integer  # Pickles name it here.

# Everything else loads on first use, to keep importing quick.
_SUBMODULES = ("bits", "compat", "random", "arrays", "frames", "linalg")
_NUMBER_THEORY = """
    Modulus comb crt divexact divisor_sigma divisors factor factor_partial factorial fib gcd gcdext
    ilog invert iroot is_power is_prime is_square isqrt isqrt_rem jacobi kronecker lcm log log2
    log10 lucas mobius multiplicative_order next_prime perm powmod prev_prime primitive_root
    primorial prod remainders remove sqrtmod sum sumprod totient
"""
_NAMES = {
    "rational": "Rational _load_rational",
    "ntheory": f"Residue _load_residue {_NUMBER_THEORY}",
    "ntheory.equations": "discrete_log perfect_power roots_mod",
    "ntheory.fractions": "continued_fraction convergents rational_reconstruct",
    "ntheory.sieves": "nth_prime prime_array prime_count primes",
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names.split()}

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
    member = getattr(__import__(f"_mparith.{_HOMES[name]}", fromlist=["*"]), name)
    globals()[name] = member
    _publish(globals(), [name])
    return member


def __dir__() -> list[str]:
    return sorted({*globals(), *_SUBMODULES, *_HOMES})
