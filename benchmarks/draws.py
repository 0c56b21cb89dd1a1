"""Workloads on random draws and on arrays of words."""

from collections.abc import Callable
from itertools import accumulate
from random import Random
from typing import Any

import numpy as np

from mparith import bits
from mparith.random import Weights, default_rng

from .arithmetic import exactly
from .workload import OURS, Names, Workload


def generator(library: str) -> Any:
    return {OURS: default_rng, "numpy": np.random.default_rng, "random": Random}[library](1)


def draws(
    subject: str,
    statement: str,
    inputs: Callable[[int, Random], Names],
    sizes: tuple[int, int],
    rival: str,
    note: str = "",
) -> Workload:
    """A workload on `rng`, the library's default generator, and on the given inputs."""

    def prepare(library: str, size: int, source: Random) -> Names:
        return {"rng": generator(library), **inputs(size, source)}

    name = f"{statement.removeprefix('rng.')} {note}".strip()
    return Workload(subject, name, statement, prepare, sizes, (rival,), onlookers={})


def any_bound(length: int, source: Random) -> Names:
    return {"n": exactly(length, source)}


def modest_bound(length: int, source: Random) -> Names:
    return {"n": min(exactly(length, source), 10**9)}


def easy_bound(length: int, source: Random) -> Names:
    """Just under a power of two, where NumPy seldom rejects and so is at its fastest."""
    return {"n": 2**length - 1}


def weighted(name: str, ours: str, theirs: str) -> Workload:
    """Draws by `size` float weights, against random.choices with the running totals ready."""

    def prepare(library: str, size: int, source: Random) -> Names:
        weights = [source.random() for _ in range(size)]
        table = Weights(weights) if library == OURS else list(accumulate(weights))
        return {"rng": generator(library), "items": list(range(size)), "table": table}

    options: Names = {"onlookers": {}, "statements": {"random": theirs}}
    return Workload("weighted_draws", name, ours, prepare, (1000, 1000), ("random",), **options)


def on_words(ours: str, theirs: str) -> Workload:
    """A word primitive on arrays of `size` elements, against the same results from NumPy."""

    def prepare(library: str, size: int, source: Random) -> Names:
        rng = default_rng(source.getrandbits(64))
        x, y, c = (rng.integers(top, size=size, dtype=np.uint64) for top in (2**64, 2**64, 2))
        functions = {"add64": bits.add64, "mul64": bits.mul64}
        return {"x": x, "y": y, "c": c, "u64": np.uint64, "low": np.uint64(2**32 - 1), **functions}

    options: Names = {"onlookers": {}, "statements": {"numpy": theirs}}
    return Workload(
        "word_arrays", f"{ours} (elements)", ours, prepare, (100, 10**7), ("numpy",), **options
    )


NUMPY_MUL64 = (
    "x0 = x & low; x1 = x >> 32; y0 = y & low; y1 = y >> 32; t = x1 * y0 + (x0 * y0 >> 32); "
    "x1 * y1 + (t >> 32) + ((t & low) + x0 * y1 >> 32), x * y"
)
BULK = "rng.integers(n, size=16000)"
MILLION = (10**6, 10**6)

WORKLOADS = [
    draws("single_draws", "rng.randrange(n)", any_bound, (10, 256), "random"),
    draws("bulk_draws", BULK, modest_bound, (2, 30), "numpy"),
    draws("bulk_draws", BULK, easy_bound, (2, 29), "numpy", "(2**k - 1)"),
    draws("bulk_draws", BULK, any_bound, (31, 63), "numpy", "(wide)"),
    draws("bulk_draws", BULK, easy_bound, (30, 63), "numpy", "(wide 2**k - 1)"),
    draws("shuffles", "rng.shuffle(array)", lambda n, _: {"array": np.arange(n)}, MILLION, "numpy"),
    draws(
        "shuffles", "rng.shuffle(items)", lambda n, _: {"items": list(range(n))}, MILLION, "random"
    ),
    weighted("Weights.draw(rng)", "table.draw(rng)", "rng.choices(items, cum_weights=table)"),
    weighted(
        "choices(k=1000) by Weights",
        "rng.choices(items, table, k=1000)",
        "rng.choices(items, cum_weights=table, k=1000)",
    ),
    on_words("mul64(x, y)", NUMPY_MUL64),
    on_words("add64(x, y, c)", "t = x + y; s = t + c; s, ((t < x) | (s < t)).astype(u64)"),
    on_words("add64(x, y)", "s = x + y; s, (s < x).astype(u64)"),
]
