"""Workloads on random draws and on arrays of words."""

from collections.abc import Callable
from random import Random
from typing import Any

from .arithmetic import exactly
from .workload import OURS, Names, Workload


def generator(library: str) -> Any:
    if library == OURS:
        from mparith.random import default_rng

        return default_rng(1)
    if library == "numpy":
        import numpy

        return numpy.random.default_rng(1)
    return Random(1)


def draws(
    row: int,
    statement: str,
    inputs: Callable[[int, Random], Names],
    sizes: tuple[int, int],
    target: float | Callable[[int], float],
    rival: str,
    note: str = "",
) -> Workload:
    """A workload on `rng`, the library's default generator, and on the given inputs."""

    def prepare(library: str, size: int, source: Random) -> Names:
        return {"rng": generator(library), **inputs(size, source)}

    name = f"{statement.removeprefix('rng.')} {note}".strip()
    return Workload(row, name, statement, prepare, sizes, target, (rival,), onlookers={})


def any_bound(bits: int, source: Random) -> Names:
    return {"n": exactly(bits, source)}


WORKLOADS = [
    draws(17, "rng.randrange(n)", any_bound, (10, 256), 5, "random"),
]
