"""gmpy2's integers and rational numbers, under its names and conventions, on mparith.

There is no mpfr or mpc, and no powmod_sec: nothing here is constant-time. Where gmpy2 gives an
mpfr, as in mpz(1) / 2, this gives a float, or raises ArithmeticError if a float cannot hold it.
"""

from _mparith import publish as _publish
from _mparith.compat import _mpmath_create as _mpmath_create
from _mparith.compat import _mpmath_normalize as _mpmath_normalize
from _mparith.compat import (
    add,
    bit_clear,
    bit_count,
    bit_flip,
    bit_length,
    bit_mask,
    bit_scan0,
    bit_scan1,
    bit_set,
    bit_test,
    c_div,
    c_div_2exp,
    c_divmod,
    c_divmod_2exp,
    c_mod,
    c_mod_2exp,
    cmp,
    cmp_abs,
    comb,
    denom,
    digits,
    div,
    divexact,
    divm,
    double_fac,
    f_div,
    f_div_2exp,
    f_divmod,
    f_divmod_2exp,
    f_mod,
    f_mod_2exp,
    fac,
    fib,
    fib2,
    floor_div,
    fma,
    fmma,
    fmms,
    fms,
    gcd,
    gcdext,
    hamdist,
    invert,
    iroot,
    iroot_rem,
    is_bpsw_prp,
    is_congruent,
    is_divisible,
    is_euler_prp,
    is_even,
    is_extra_strong_lucas_prp,
    is_fermat_prp,
    is_fibonacci_prp,
    is_lucas_prp,
    is_odd,
    is_power,
    is_prime,
    is_probab_prime,
    is_selfridge_prp,
    is_square,
    is_strong_bpsw_prp,
    is_strong_lucas_prp,
    is_strong_prp,
    is_strong_selfridge_prp,
    isqrt,
    isqrt_rem,
    jacobi,
    kronecker,
    lcm,
    legendre,
    lucas,
    lucas2,
    lucasu,
    lucasu_mod,
    lucasv,
    lucasv_mod,
    mod,
    mpq,
    mpz,
    mul,
    multi_fac,
    next_prime,
    num_digits,
    numer,
    pack,
    popcount,
    powmod,
    powmod_base_list,
    powmod_exp_list,
    prev_prime,
    primorial,
    qdiv,
    remove,
    sign,
    square,
    sub,
    t_div,
    t_div_2exp,
    t_divmod,
    t_divmod_2exp,
    t_mod,
    t_mod_2exp,
    unpack,
    xbit_mask,
    xmpz,
)
from _mparith.compat.contexts import context, get_context, ieee, local_context, set_context
from _mparith.compat.conventions import (
    RoundAwayZero,
    RoundDown,
    RoundToNearest,
    RoundToZero,
    RoundUp,
)
from _mparith.compat.extras import (
    from_binary,
    mpq_from_old_binary,
    mpz_from_old_binary,
    mpz_random,
    mpz_rrandomb,
    mpz_urandomb,
    random_state,
    to_binary,
)
from _mparith.compat.predicates import (
    is_finite,
    is_infinite,
    is_integer,
    is_nan,
    is_regular,
    is_signed,
    is_zero,
)
from mparith import __version__ as _mparith_version

__all__ = [
    "RoundAwayZero",
    "RoundDown",
    "RoundToNearest",
    "RoundToZero",
    "RoundUp",
    "add",
    "bincoef",
    "bit_clear",
    "bit_count",
    "bit_flip",
    "bit_length",
    "bit_mask",
    "bit_scan0",
    "bit_scan1",
    "bit_set",
    "bit_test",
    "c_div",
    "c_div_2exp",
    "c_divmod",
    "c_divmod_2exp",
    "c_mod",
    "c_mod_2exp",
    "cmp",
    "cmp_abs",
    "comb",
    "context",
    "denom",
    "digits",
    "div",
    "divexact",
    "divm",
    "double_fac",
    "f_div",
    "f_div_2exp",
    "f_divmod",
    "f_divmod_2exp",
    "f_mod",
    "f_mod_2exp",
    "fac",
    "fib",
    "fib2",
    "floor_div",
    "fma",
    "fmma",
    "fmms",
    "fms",
    "free_cache",
    "from_binary",
    "gcd",
    "gcdext",
    "get_context",
    "hamdist",
    "ieee",
    "invert",
    "iroot",
    "iroot_rem",
    "is_bpsw_prp",
    "is_congruent",
    "is_divisible",
    "is_euler_prp",
    "is_even",
    "is_extra_strong_lucas_prp",
    "is_fermat_prp",
    "is_fibonacci_prp",
    "is_finite",
    "is_infinite",
    "is_integer",
    "is_lucas_prp",
    "is_nan",
    "is_odd",
    "is_power",
    "is_prime",
    "is_probab_prime",
    "is_regular",
    "is_selfridge_prp",
    "is_signed",
    "is_square",
    "is_strong_bpsw_prp",
    "is_strong_lucas_prp",
    "is_strong_prp",
    "is_strong_selfridge_prp",
    "is_zero",
    "isqrt",
    "isqrt_rem",
    "jacobi",
    "kronecker",
    "lcm",
    "legendre",
    "license",
    "local_context",
    "lucas",
    "lucas2",
    "lucasu",
    "lucasu_mod",
    "lucasv",
    "lucasv_mod",
    "mod",
    "mp_limbsize",
    "mp_version",
    "mpq",
    "mpq_from_old_binary",
    "mpz",
    "mpz_from_old_binary",
    "mpz_random",
    "mpz_rrandomb",
    "mpz_urandomb",
    "mul",
    "multi_fac",
    "next_prime",
    "num_digits",
    "numer",
    "pack",
    "popcount",
    "powmod",
    "powmod_base_list",
    "powmod_exp_list",
    "prev_prime",
    "primorial",
    "qdiv",
    "random_state",
    "remove",
    "set_context",
    "sign",
    "square",
    "sub",
    "t_div",
    "t_div_2exp",
    "t_divmod",
    "t_divmod_2exp",
    "t_mod",
    "t_mod_2exp",
    "to_binary",
    "unpack",
    "version",
    "xbit_mask",
    "xmpz",
]
__version__ = "2.3.2"

bincoef = comb


def version() -> str:
    """Return the version of gmpy2 whose conventions these are.

    >>> version()
    '2.3.2'
    """
    return __version__


def mp_version() -> str:
    """Return the name and version of the library that does the arithmetic.

    >>> mp_version().split()[0]
    'mparith'
    """
    return f"mparith {_mparith_version}"


def mp_limbsize() -> int:
    """Return the number of bits in a limb.

    >>> mp_limbsize()
    64
    """
    return 64


def license() -> str:
    """Return the licence of the stand-in, which is not that of gmpy2.

    >>> license()
    'mparith is under the MIT License.'
    """
    return "mparith is under the MIT License."


def free_cache() -> None:
    """Do nothing: mparith keeps a bounded number of dead objects, and no cache of values.

    >>> free_cache()
    """


_publish(globals(), __all__)


def __getattr__(name: str) -> object:
    if name == "powmod_sec":
        reason = "nothing in mparith is constant-time"
    else:
        reason = "it has integers and rational numbers, but no mpfr or mpc"
    raise AttributeError(f"mparith's stand-in for gmpy2 has no {name!r}: {reason}")
