"""Workloads on fractions. The size is that of a numerator and of a denominator."""

from random import Random
from typing import Any

from .arithmetic import exactly
from .libraries import integer_library
from .workload import Names, Workload

SIZES = (8, 1 << 19)


def rational_type(library: str) -> Any:
    if library == "int":
        from fractions import Fraction

        return Fraction
    return integer_library(library)["mpq" if library == "gmpy2" else "Rational"]


def operands(library: str, size: int, source: Random) -> Names:
    integer, rational = integer_library(library)["Z"], rational_type(library)
    a, b, c, d = (integer(exactly(size, source)) for _ in range(4))
    short = rational(exactly(8, source), exactly(8, source))
    fractions = {"x": rational(a, b), "y": rational(c, d), "short": short}
    return {"Q": rational, "a": a, "b": b, "c": c} | fractions


def harmonic(library: str, size: int, source: Random) -> Names:
    return {"terms": [rational_type(library)(1, k) for k in range(1, size + 1)]}


def workload(statement: str) -> Workload:
    options = {"rivals": ("gmpy2",), "onlookers": {"int": 10_000}}
    return Workload("rationals", f"Rational {statement}", statement, operands, SIZES, **options)


STATEMENTS = ["x + y", "x * y", "x / y", "x // y", "x % y", "x + short", "x * short", "x + 7"]
STATEMENTS += ["c * x", "x ** 3", "-x", "x < y", "x == y", "Q(a, b)", "float(x)", "str(x)"]

WORKLOADS = [
    *map(workload, STATEMENTS),
    Workload(
        "rationals",
        "Rational harmonic (terms)",
        "sum(terms)",
        harmonic,
        (10, 10_000),
        ("gmpy2",),
        {},
    ),
]
