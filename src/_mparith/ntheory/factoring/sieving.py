"""A run of the quadratic sieve, in steps that can be saved, shown and shared out."""

from __future__ import annotations

import itertools
import math
import sys
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from _mparith.integer import Integer, info
from _mparith.ntheory import _QuadraticSieve

from . import tuning

if TYPE_CHECKING:
    from .search import Job

SURPLUS = 8  # cycles beyond the primes; each halves the chance of needing more
STEP_SECONDS = 0.2
TASKS = 32  # at least, for an executor
BARREN_FAMILIES = 200  # in a row, after which the base is too small
MOST_FAILURES = 8  # to combine, likewise
ENLARGEMENT = 12  # bits, in the table of settings


def sieve_families(
    number: Integer, settings: tuple[float, ...], first: int, stop: int
) -> tuple[int, bytes]:
    """An executor's task."""
    sieve = _QuadraticSieve(number, *settings)
    return sieve.gather(first, stop, sys.maxsize), sieve.records(0)


class Sieving:
    def __init__(self, job: Job, number: Integer, bits: int, families: int) -> None:
        self.job, self.number, self.families = job, number, families
        self.settings = tuning.sieve_settings(bits)
        self.seconds = tuning.sieve_seconds(bits)
        self.sieve = _QuadraticSieve(number, *self.settings)
        self.wanted = self.settings.primes + SURPLUS

    def _families_in(self, seconds: float) -> int:
        each: float = self.sieve.family_size * tuning.polynomial_seconds(self.settings)
        return math.ceil(seconds / each)

    def _gather_here(self) -> Generator[None, None, None]:
        step = self._families_in(min(STEP_SECONDS, 2 * self.seconds))
        while True:
            stop = self.families + step * (info()["threads"] if self.seconds > 0.001 else 1)
            self.families = self.sieve.gather(self.families, stop, self.wanted)
            yield

    def _gather_elsewhere(self) -> Generator[None, None, None]:
        # Each task makes the base anew, which must be a small part of it.
        step = self._families_in(min(0.5 + 3e-5 * self.settings.primes, self.seconds / TASKS))
        starts = itertools.count(self.families, step)
        tasks = ((self.number, tuple(self.settings), first, first + step) for first in starts)
        with closing(self.job.spread(sieve_families, tasks)) as results:
            for self.families, records in results:
                self.sieve.add_records(records)
                yield

    def _share_done(self) -> float:
        # Loops come at a steady rate, and end as a known part of the cycles. That is the guide at
        # first. The other cycles come ever faster.
        loops, power = (0.4, 0.5) if self.settings.double_large > 1 else (0.57, 0.7)
        share = min(self.sieve.cycles / self.wanted, 1)
        early = min(self.sieve.loops / (loops * self.wanted), 1)
        return float((1 - share) * early + share * math.pow(share, power))

    def _gather(self) -> Generator[Integer | None, None, None]:
        """Until there are enough cycles, or new relations stop coming."""
        sieve, checkpoint, fruitful = self.sieve, self.job.checkpoint, self.families
        gather = self._gather_elsewhere if self.job.executor else self._gather_here
        with closing(gather()) as steps:
            while sieve.cycles < self.wanted and self.families - fruitful < BARREN_FAMILIES:
                before = sieve.count
                next(steps)
                if sieve.count > before:
                    fruitful = self.families
                    if checkpoint:
                        checkpoint.save_relations(self.number, self.families, sieve.records(before))
                if self.job.watcher:
                    self.job.watcher("sieving", round(1000 * self._share_done()), 1000)
                yield None

    def attempts(self) -> Iterator[Integer | None]:
        if self.sieve.divisor:
            yield self.sieve.divisor
        if self.job.checkpoint:
            for families, records in self.job.checkpoint.relations(self.number):
                self.sieve.add_records(records)
                self.families = max(self.families, families)
        for _ in range(MOST_FAILURES):
            yield from self._gather()
            if self.sieve.cycles < self.wanted:
                return
            yield self.sieve.combine()
            self.wanted = self.sieve.cycles + SURPLUS + self.settings.primes // 100


def sieve_attempts(job: Job, number: Integer) -> Iterator[Integer | None]:
    """These never run out: whatever holds the sieve up, it goes on with more primes."""
    families = 0
    for bits in itertools.count(number.bit_length(), ENLARGEMENT):
        run = Sieving(job, number, bits, families)
        yield from run.attempts()
        families = run.families
