"""Each big-integer library under one set of names. A rival is imported only when it is timed."""

import math
import sys
from functools import cache

from .workload import Names


@cache
def integer_library(name: str) -> Names:
    if name == "mparith":
        import mparith

        names = [*mparith.__all__, "sum"]
        return {name: getattr(mparith, name) for name in names} | {"Z": mparith.Integer}
    if name == "gmpy2":
        import gmpy2

        return vars(gmpy2) | {"Z": gmpy2.mpz}
    if name == "flint":
        from flint import fmpz

        return {"Z": fmpz, "isqrt": fmpz.isqrt, "gcd": fmpz.gcd}
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    return vars(math) | {"Z": int}
