"""Workloads on integers."""

import math
import re
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from .libraries import integer_library
from .workload import Names, Workload

Shape = Callable[[int], tuple[int, int]]  # size -> the bits of a and of b

LARGEST = 2**27


def same(bits: int) -> tuple[int, int]:
    return bits, bits


def halved(bits: int) -> tuple[int, int]:
    return bits, max(bits // 2, 2)


def times(factor: float) -> Shape:
    return lambda bits: (int(bits * factor), bits)


def exactly(bits: int, source: Random) -> int:
    return source.getrandbits(bits) | 1 << (bits - 1)


def integers(
    row: int,
    statement: str,
    sizes: tuple[int, int],
    target: float | Callable[[int], float],
    shape: Shape = same,
    note: str = "",
    **options: Any,
) -> Workload:
    """A workload on a and b of the library's type, and on what else the statement names.

    i and j are a and b as ints, c is close to a, m is close to b and coprime to a, k is a shift
    count, negative is -a, and text is a in decimal.
    """
    used = set(re.findall(r"\w+", statement))

    def prepare(library: str, size: int, source: Random) -> Names:
        functions = integer_library(library)
        kind = functions["Z"]
        i, j = (exactly(bits, source) for bits in shape(size))
        names = {"a": kind(i), "b": kind(j), "i": i, "j": j, "k": source.randrange(1, 64)}
        if "negative" in used:
            names["negative"] = kind(-i)
        if "c" in used:
            names["c"] = kind(i ^ 1)
        if "m" in used:
            while integer_library("mparith")["gcd"](i, j) != 1:
                j += 1
            names["m"] = kind(j)
        if "text" in used:
            names["text"] = str(integer_library("mparith")["Z"](i))
        return {name: value for name, value in (functions | names).items() if name in used}

    return Workload(
        row, f"{statement} {note}".strip(), statement, prepare, sizes, target, **options
    )


def operators(row: int, sizes: tuple[int, int], target: float) -> Iterator[Workload]:
    for symbol in ("+", "-", "*", "//", "%", "&"):
        for left, right in ("ab", "aj", "ib"):
            shape = halved if symbol in ("//", "%") else same
            yield integers(row, f"{left} {symbol} {right}", sizes, target, shape)
    for symbol in ("*", "//", "%"):
        yield integers(row, f"a {symbol} b", sizes, target, lambda n: (n, min(n, 50)), "(one limb)")
    yield integers(row, "a // b", sizes, target, lambda n: (n, n * 7 // 8), "(8 to 7)")
    yield integers(row, "a << k", sizes, target)
    for symbol in ("+", "*", "//", "%", "&"):
        shape = halved if symbol in ("//", "%") else same
        yield integers(row, f"negative {symbol} b", sizes, target, shape)


def products(row: int, sizes: tuple[int, int], target: float, **options: Any) -> Iterator[Workload]:
    yield integers(row, "a * b", sizes, target, **options)
    yield integers(row, "a * a", sizes, target, **options)
    for factor in (1.6, 7):
        top = min(sizes[1], int(LARGEST / factor))
        note = f"({factor} to 1)"
        yield integers(row, "a * b", (sizes[0], top), target, times(factor), note, **options)


def conversions() -> Iterator[Workload]:
    yield integers(4, "Z(i)", (10, 2**22), 1.5, onlookers={})
    yield integers(4, "int(a)", (10, 2**22), lambda n: 1.5 if n > 1024 else 0.95, onlookers={})
    for statement in ("a < b", "a == c", "a < j", "hash(a)"):
        yield integers(4, statement, (10, 2**16), 0.95)


def quotients(
    row: int, sizes: tuple[int, int], target: float | Callable[[int], float]
) -> Iterator[Workload]:
    yield integers(row, "divmod(a, b)", sizes, target, times(2))
    yield integers(row, "isqrt(a)", sizes, target, times(2))
    yield integers(row, "divmod(negative, b)", (sizes[0], min(sizes[1], 2**20)), target, times(2))
    sizes = sizes[0], min(sizes[1], LARGEST // 8)
    yield integers(row, "divmod(a, b)", sizes, target, times(8), "(long quotient)")
    yield integers(row, "divmod(a, b)", sizes, target, lambda n: (8 * n, 7 * n), "(long divisor)")


def rising(bits: int) -> float:
    return 1.1 + 1.1 * min(math.log10(bits / 50_000), 1)


def decimals(row: int, sizes: tuple[int, int], target: float) -> Iterator[Workload]:
    yield integers(row, "str(a)", sizes, target)
    yield integers(row, "Z(text)", sizes, target)


def euclid() -> Iterator[Workload]:
    def target(bits: int) -> float:
        return 1.6 if bits > 500_000 else 1.0

    sizes = (10, 2**24)
    yield integers(12, "gcd(a, b)", sizes, target)
    yield integers(12, "gcdext(a, b)", sizes, target, rivals=("gmpy2",), onlookers={})
    by_power = dict.fromkeys(("flint", "int"), "pow(a, -1, m)")
    yield integers(12, "invert(a, m)", sizes, target, statements=by_power)


WORKLOADS = [
    *operators(1, (10, 128), 1.5),
    *operators(2, (129, 1024), 1.2),
    *(integers(3, text, (1025, LARGEST), 1.0) for text in ("a + b", "a - b", "a << k", "a >> k")),
    *conversions(),
    *products(5, (1024, 8000), 1.2),
    *products(6, (8000, 50_000), 1.8),
    *products(7, (50_000, LARGEST), 3.0),
    integers(8, "a * b", (2**23, LARGEST), 4.5, note="(two threads)", threads=2),
    *quotients(9, (1024, 50_000), 1.1),
    *quotients(10, (50_000, LARGEST // 2), rising),
    *decimals(10, (500_000, LARGEST // 2), 2.2),
    *decimals(11, (10, 500_000), 1.1),
    *euclid(),
]
