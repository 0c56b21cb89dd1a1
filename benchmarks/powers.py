"""Workloads on modular powers."""

from collections.abc import Callable
from random import Random

from .arithmetic import exactly
from .libraries import integer_library
from .workload import Names, Workload

BATCH = 64


def operands(shape: Callable[[int], int]) -> Callable[[str, int, Random], Names]:
    """A base, a full-length exponent, and a modulus that `shape` makes from a random number."""

    def prepare(library: str, size: int, source: Random) -> Names:
        kind = integer_library(library)["Z"]
        a, e, m = (exactly(size, source) for _ in range(3))
        return {"a": kind(a >> 1), "e": kind(e), "m": kind(shape(m))}

    return prepare


def power(
    note: str, shape: Callable[[int], int], sizes: tuple[int, int], subject: str = "modular_powers"
) -> Workload:
    name = f"pow(a, e, m) {note}".strip()
    options = {"onlookers": {"int": 2048}, "most_copies": 2}
    return Workload(subject, name, "pow(a, e, m)", operands(shape), sizes, **options)


def batch(library: str, size: int, source: Random) -> Names:
    functions = integer_library(library)
    xs, es = ([functions["Z"](exactly(size, source)) for _ in range(BATCH)] for _ in range(2))
    m = functions["Z"](exactly(size, source) | 1)
    tools = {name: functions[name] for name in ("Modulus", "powmod") if name in functions}
    return {"xs": xs, "es": es, "m": m, "g": xs[0]} | tools


def many(name: str, ours: str, theirs: str) -> Workload:
    options = {"rivals": ("gmpy2",), "onlookers": {}, "statements": {"gmpy2": theirs}}
    return Workload("batched_powers", name, ours, batch, (1024, 4096), most_copies=1, **options)


WORKLOADS = [
    power("", lambda m: m | 1, (256, 16_383)),
    power("(large)", lambda m: m | 1, (16_384, 40_000)),
    power("(even)", lambda m: m & ~1, (256, 16_384)),
    power("(power of two)", lambda m: 1 << m.bit_length() - 1, (256, 16_384)),
    power("(short)", lambda m: m | 1, (32, 255)),
    power("(2**n - c)", lambda m: (1 << m.bit_length()) - 189, (256, 16_384), "special_moduli"),
    power("(k * 2**n + 1)", lambda m: (77 << m.bit_length()) + 1, (256, 16_384), "special_moduli"),
    many("pow_many", "Modulus(m).pow_many(xs, es)", "[powmod(x, e, m) for x, e in zip(xs, es)]"),
    many("pow_many (one base)", "Modulus(m).pow_many(g, es)", "[powmod(g, e, m) for e in es]"),
]
