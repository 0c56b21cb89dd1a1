"""What a benchmark is: one statement, timed on the same inputs in each library."""

import random
import re
import timeit
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Names = dict[str, Any]

OURS = "mparith"


class Measurement(NamedTuple):
    row: int
    name: str
    size: int
    times: dict[str, float]  # seconds, by library
    ratio: float  # the fastest rival's time over ours
    target: float
    step: float  # our time over ours at the size before, if that is next to this


@dataclass(frozen=True)
class Workload:
    row: int  # in the table of docs/performance.md
    name: str
    statement: str
    # (library, size, random source) -> the names that the statement uses.
    prepare: Callable[[str, int, random.Random], Names]
    sizes: tuple[int, int]  # the least and the greatest; bits, unless the name says otherwise
    target: float | Callable[[int], float]  # for the fastest rival's time over ours
    rivals: tuple[str, ...] = ("gmpy2", "flint")
    # Timed and shown, but not held against the target, up to the given size.
    onlookers: Mapping[str, int] = field(default_factory=lambda: {"int": 50_000})
    statements: Mapping[str, str] = field(default_factory=dict)  # where a library's differs
    threads: int = 1
    most_copies: int = 16

    def libraries(self, size: int) -> list[str]:
        return [OURS, *self.rivals, *(name for name, top in self.onlookers.items() if size <= top)]

    def target_at(self, size: int) -> float:
        return self.target(size) if callable(self.target) else self.target

    def sweep(self, per_octave: float) -> list[int]:
        """Both ends of the range, and sizes between them that avoid round numbers."""
        least, greatest = self.sizes
        sizes, size = {least, greatest}, least * 2 ** (0.83 / per_octave)
        while size < greatest:
            sizes.add(round(size))
            size *= 2 ** (1 / per_octave)
        return sorted(sizes)

    def timer(self, library: str, size: int) -> tuple[timeit.Timer, int]:
        """A timer, and how many times it runs the statement in each loop.

        Small cases run on several inputs in turn, so that the loop itself costs little and the
        processor cannot learn one input's branches. Every library gets the same inputs.
        """
        copies = max(1, min(self.most_copies, 200_000 // size))
        source = random.Random(size)
        statement = self.statements.get(library, self.statement)
        values: Names = {}
        lines = []
        for copy in range(copies):
            names = self.prepare(library, size, source)
            values |= {f"{name}_{copy}": value for name, value in names.items()}
            lines.append(re.sub(rf"(?<![.\w])({'|'.join(names)})\b", rf"\1_{copy}", statement))
        setup = "\n".join(f"{name} = values[{name!r}]" for name in values)
        return timeit.Timer("\n".join(lines), setup, globals={"values": values}), copies
