"""Workloads on counting, on many operands, and on the functions that gmpy2 has a twin for."""

import math
import re
from collections.abc import Callable
from random import Random
from typing import Any

from .arithmetic import exactly
from .libraries import integer_library
from .workload import Names, Workload

Inputs = Callable[[int, Random], Names]  # size -> ints, or lists of them

TWIN_SIZES = (64, 100_000)
TERMS = 100_000
LOG2_PHI = math.log2((1 + math.sqrt(5)) / 2)


def versus_gmpy2(
    subject: str,
    statement: str,
    inputs: Inputs,
    theirs: str = "",
    note: str = "",
    sizes: tuple[int, int] = TWIN_SIZES,
    **options: Any,
) -> Workload:
    """Inputs named n or k stay ints, as do our lists named ints; others get the library's type."""
    theirs = theirs or statement

    def prepare(library: str, size: int, source: Random) -> Names:
        functions = integer_library(library)
        kind = functions["Z"]
        names = inputs(size, source)
        for name, value in names.items():
            if name in ("n", "k") or (name.endswith("ints") and library == "mparith"):
                continue
            names[name] = list(map(kind, value)) if isinstance(value, list) else kind(value)
        used = re.findall(r"\w+", statement if library == "mparith" else theirs)
        return {name: functions[name] for name in used if name in functions} | names

    options = {"rivals": ("gmpy2",), "onlookers": {}, "statements": {"gmpy2": theirs}} | options
    return Workload(subject, f"{statement} {note}".strip(), statement, prepare, sizes, **options)


def log2_factorial(n: int) -> float:
    return math.lgamma(n + 1) / math.log(2)


def reaching(result_bits: Callable[[int], float], share: float = 0) -> Inputs:
    """An n for a result of about the given size, and k as a share of it."""

    def inputs(size: int, source: Random) -> Names:
        low, high = 1, 2**40
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if result_bits(middle) < size else (low, middle)
        n = low + source.randrange(2 + low // 50)
        return {"n": n, "k": int(n * share)}

    return inputs


def choices(share: float, ordered: bool = False) -> Inputs:
    def result_bits(n: int) -> float:
        k = int(n * share)
        return log2_factorial(n) - log2_factorial(n - k) - (0 if ordered else log2_factorial(k))

    return reaching(result_bits, share)


def counts(subject: str, sizes: tuple[int, int]) -> list[Workload]:
    cases = [
        ("factorial(n)", reaching(log2_factorial), "fac(n)", ""),
        ("comb(n, k)", choices(1 / 2), "", "(half)"),
        ("comb(n, k)", choices(1 / 10), "", "(a tenth)"),
        ("fib(n)", reaching(lambda n: n * LOG2_PHI), "", ""),
    ]
    sparse = "comb(n, k)", choices(1 / 1000), "", "(a thousandth)"
    quadratic = versus_gmpy2(subject, *sparse, (sizes[0], min(sizes[1], 2**21)))  # in gmpy2
    return [*(versus_gmpy2(subject, *case, sizes) for case in cases), quadratic]


def multiple(factor_share: float) -> Inputs:
    def inputs(size: int, source: Random) -> Names:
        d = exactly(max(int(size * factor_share), 20), source)
        return {"x": d * exactly(size - d.bit_length(), source), "d": d}

    return inputs


def near_power(n: int, offset: int = 0) -> Inputs:
    return lambda size, source: {"x": (exactly(size // n, source) | 1) ** n + offset, "n": n}


def with_factor(f: int, share: float) -> Inputs:
    def inputs(size: int, source: Random) -> Names:
        power = f ** int(size * share / math.log2(f))
        return {"x": power * exactly(size + 1 - power.bit_length(), source), "d": f}

    return inputs


def pair(size: int, source: Random) -> Names:
    return {"x": exactly(size, source), "y": exactly(size, source), "m": exactly(size, source) | 1}


def few_of_many(size: int, source: Random) -> Names:
    return {"x": exactly(size // 5, source), "k": 5}


def terms(*names: str) -> Inputs:
    return lambda size, source: {
        name: [exactly(size, source) for _ in range(TERMS)] for name in names
    }


def total(statement: str, names: tuple[str, ...], loop: str) -> Workload:
    theirs = f"t = 0\n{loop}"
    return versus_gmpy2("totals", statement, terms(*names), theirs, "", (256, 256), most_copies=1)


def words(size: int, source: Random) -> Names:
    return {"x": exactly(size, source), "ms": [exactly(64, source) for _ in range(size // 64)]}


TWINS = [
    ("lucas(n)", reaching(lambda n: n * LOG2_PHI)),
    ("primorial(n)", reaching(lambda n: n / math.log(2))),
    ("perm(n, k)", choices(1 / 2, ordered=True), "comb(n, k) * fac(k)"),
    ("comb(x, k)", few_of_many, "", "(five)"),
    ("lcm(x, y)", pair),
    ("divexact(x, d)", multiple(1 / 2)),
    ("divexact(x, d)", multiple(0), "", "(short divisor)"),
    ("remove(x, d)", with_factor(3, 0), "", "(few)"),
    ("remove(x, d)", with_factor(3, 1 / 2), "", "(many)"),
    ("remove(x, d)", with_factor(2, 1 / 2), "", "(twos)"),
    ("isqrt_rem(x)", pair),
    ("iroot(x, 3)", pair),
    ("iroot(x, 17)", pair),
    ("iroot(x, n)", near_power(3), "", "(exact cube)"),
    ("is_square(x)", pair),
    ("is_square(x)", near_power(2), "", "(square)"),
    ("is_power(m)", pair),
    ("is_power(x)", near_power(5), "", "(fifth power)"),
    ("ilog(x, 10)", pair, "t = num_digits(x, 10) - 1; t - (x < Z(10) ** t)"),
    ("log(x)", pair),
    ("jacobi(x, m)", pair),
    ("jacobi(5, m)", pair),
    ("kronecker(m, y)", pair),
    ("prod(ms)", words, "t = 1\nfor m in ms: t *= m"),
    ("remainders(x, ms)", words, "[x % m for m in ms]"),
]

WORKLOADS = [
    *counts("counting", TWIN_SIZES),
    *counts("large_counting", (10**6, 2**26)),
    *(versus_gmpy2("functions", *twin) for twin in TWINS),
    total("sum(xs)", ("xs",), "for x in xs: t += x"),
    total("sum(ints)", ("ints",), "for x in ints: t += x"),
    total("sumprod(xs, ys)", ("xs", "ys"), "for x, y in zip(xs, ys): t += x * y"),
    total(
        "sumprod(ints, more_ints)",
        ("ints", "more_ints"),
        "for x, y in zip(ints, more_ints): t += x * y",
    ),
]
