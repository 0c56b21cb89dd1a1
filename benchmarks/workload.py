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
    subject: str
    name: str
    size: int
    times: dict[str, float]  # seconds, by library
    ratio: float  # the fastest rival's time over ours


@dataclass(frozen=True)
class Workload:
    subject: str  # a key of catalogue.SUBJECTS
    name: str
    statement: str
    # (library, size, random source) -> the names that the statement uses.
    prepare: Callable[[str, int, random.Random], Names]
    sizes: tuple[int, int]  # the least and the greatest; bits, unless the name says otherwise
    rivals: tuple[str, ...] = ("gmpy2", "flint")
    # Timed and shown, but left out of the ratio, up to the given size.
    onlookers: Mapping[str, int] = field(default_factory=lambda: {"int": 50_000})
    statements: Mapping[str, str] = field(default_factory=dict)  # where a library's differs
    threads: int = 1
    most_copies: int = 16
    pooled: bool = False  # reported together with the others that have its statement

    @property
    def group(self) -> str:
        return self.statement if self.pooled else self.name

    def libraries(self, size: int) -> list[str]:
        return [OURS, *self.rivals, *(name for name, top in self.onlookers.items() if size <= top)]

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
