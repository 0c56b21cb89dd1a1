"""gmpy2's integers and rational numbers, under its names and conventions, on mparith.

There is no mpfr, mpc, xmpz or context, and no powmod_sec: nothing here is constant-time. Where
gmpy2 gives an mpfr for exact operands, as in mpz(1) / 2, this gives a float.
"""

from _mparith.compat.arithmetic import (
    add,
    c_div,
    c_div_2exp,
    c_divmod,
    c_divmod_2exp,
    c_mod,
    c_mod_2exp,
    cmp,
    cmp_abs,
    denom,
    digits,
    div,
    f_div,
    f_div_2exp,
    f_divmod,
    f_divmod_2exp,
    f_mod,
    f_mod_2exp,
    floor_div,
    fma,
    fmma,
    fmms,
    fms,
    is_congruent,
    is_divisible,
    is_even,
    is_odd,
    mod,
    mul,
    num_digits,
    numer,
    qdiv,
    sign,
    square,
    sub,
    t_div,
    t_div_2exp,
    t_divmod,
    t_divmod_2exp,
    t_mod,
    t_mod_2exp,
)
from _mparith.compat.binary import _mpmath_create as _mpmath_create
from _mparith.compat.binary import _mpmath_normalize as _mpmath_normalize
from _mparith.compat.binary import (
    bit_clear,
    bit_count,
    bit_flip,
    bit_length,
    bit_mask,
    bit_scan0,
    bit_scan1,
    bit_set,
    bit_test,
    hamdist,
    popcount,
)
from _mparith.compat.ntheory import (
    comb,
    divexact,
    divm,
    double_fac,
    fac,
    fib,
    fib2,
    gcd,
    gcdext,
    invert,
    iroot,
    iroot_rem,
    is_prime,
    is_probab_prime,
    isqrt,
    isqrt_rem,
    jacobi,
    lcm,
    legendre,
    lucas,
    lucas2,
    multi_fac,
    next_prime,
    powmod,
    powmod_base_list,
    powmod_exp_list,
    prev_prime,
    primorial,
    remove,
)
from _mparith.compat.pseudoprimes import (
    is_bpsw_prp,
    is_euler_prp,
    is_extra_strong_lucas_prp,
    is_fermat_prp,
    is_fibonacci_prp,
    is_lucas_prp,
    is_selfridge_prp,
    is_strong_bpsw_prp,
    is_strong_lucas_prp,
    is_strong_prp,
    is_strong_selfridge_prp,
    lucasu,
    lucasu_mod,
    lucasv,
    lucasv_mod,
)
from _mparith.compat.types import mpq, mpz

from _mparith import publish as _publish
from _mparith.compat.extras import (
    from_binary,
    mpz_random,
    mpz_rrandomb,
    mpz_urandomb,
    pack,
    random_state,
    to_binary,
    unpack,
)
from mparith import __version__ as _mparith_version
from mparith import is_power, is_square, kronecker

__all__ = [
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
    "from_binary",
    "gcd",
    "gcdext",
    "hamdist",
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
    "is_lucas_prp",
    "is_odd",
    "is_power",
    "is_prime",
    "is_probab_prime",
    "is_selfridge_prp",
    "is_square",
    "is_strong_bpsw_prp",
    "is_strong_lucas_prp",
    "is_strong_prp",
    "is_strong_selfridge_prp",
    "isqrt",
    "isqrt_rem",
    "jacobi",
    "kronecker",
    "lcm",
    "legendre",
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
    "mpz",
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


_publish(globals(), __all__)


def __getattr__(name: str) -> object:
    if name == "powmod_sec":
        reason = "nothing in mparith is constant-time"
    else:
        reason = "it has integers and rational numbers, but no mpfr, mpc, xmpz or contexts"
    raise AttributeError(f"mparith's stand-in for gmpy2 has no {name!r}: {reason}")
