"""Workloads on integers."""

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
    subject: str,
    statement: str,
    sizes: tuple[int, int],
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

    return Workload(subject, f"{statement} {note}".strip(), statement, prepare, sizes, **options)


def operators(subject: str, sizes: tuple[int, int]) -> Iterator[Workload]:
    for symbol in ("+", "-", "*", "//", "%", "&"):
        for left, right in ("ab", "aj", "ib"):
            shape = halved if symbol in ("//", "%") else same
            yield integers(subject, f"{left} {symbol} {right}", sizes, shape)
    for symbol in ("*", "//", "%"):
        yield integers(subject, f"a {symbol} b", sizes, lambda n: (n, min(n, 50)), "(one limb)")
    yield integers(subject, "a // b", sizes, lambda n: (n, n * 7 // 8), "(8 to 7)")
    yield integers(subject, "a << k", sizes)
    for symbol in ("+", "*", "//", "%", "&"):
        shape = halved if symbol in ("//", "%") else same
        yield integers(subject, f"negative {symbol} b", sizes, shape)


def products(subject: str, sizes: tuple[int, int], **options: Any) -> Iterator[Workload]:
    yield integers(subject, "a * b", sizes, **options)
    yield integers(subject, "a * a", sizes, **options)
    for factor in (1.6, 7):
        top = min(sizes[1], int(LARGEST / factor))
        note = f"({factor} to 1)"
        yield integers(subject, "a * b", (sizes[0], top), times(factor), note, **options)


def conversions() -> Iterator[Workload]:
    yield integers("conversions", "Z(i)", (10, 2**22), onlookers={})
    yield integers("conversions", "int(a)", (10, 2**22), onlookers={})
    for statement in ("a < b", "a == c", "a < j", "hash(a)"):
        yield integers("comparisons", statement, (10, 2**16))


def quotients(subject: str, sizes: tuple[int, int]) -> Iterator[Workload]:
    yield integers(subject, "divmod(a, b)", sizes, times(2))
    yield integers(subject, "isqrt(a)", sizes, times(2))
    yield integers(subject, "divmod(negative, b)", (sizes[0], min(sizes[1], 2**20)), times(2))
    sizes = sizes[0], min(sizes[1], LARGEST // 8)
    yield integers(subject, "divmod(a, b)", sizes, times(8), "(long quotient)")
    yield integers(subject, "divmod(a, b)", sizes, lambda n: (8 * n, 7 * n), "(long divisor)")


def decimals(subject: str, sizes: tuple[int, int]) -> Iterator[Workload]:
    yield integers(subject, "str(a)", sizes)
    yield integers(subject, "Z(text)", sizes)


def euclid() -> Iterator[Workload]:
    sizes = (10, 2**24)
    yield integers("gcds", "gcd(a, b)", sizes)
    yield integers("gcds", "gcdext(a, b)", sizes, rivals=("gmpy2",), onlookers={})
    by_power = dict.fromkeys(("flint", "int"), "pow(a, -1, m)")
    yield integers("gcds", "invert(a, m)", sizes, statements=by_power)


LINEAR = ("a + b", "a - b", "a << k", "a >> k")

WORKLOADS = [
    *operators("small_operators", (10, 128)),
    *operators("medium_operators", (129, 1024)),
    *(integers("sums_and_shifts", statement, (1025, LARGEST)) for statement in LINEAR),
    *conversions(),
    *products("small_products", (1024, 8000)),
    *products("medium_products", (8000, 50_000)),
    *products("large_products", (50_000, LARGEST)),
    integers("threaded_products", "a * b", (2**23, LARGEST), note="(two threads)", threads=2),
    *quotients("quotients", (1024, 50_000)),
    *quotients("large_quotients", (50_000, LARGEST // 2)),
    *decimals("text", (10, 500_000)),
    *decimals("large_text", (500_000, LARGEST // 2)),
    *euclid(),
]
