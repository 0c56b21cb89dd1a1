"""The search for a divisor of a composite: which method comes next, and for how long.

The cheap methods that need luck come first. Curves find a prime in a time that depends on its size,
and the sieve in one that depends on the number's. So curves run until their chance of saving the
sieve's time is no longer worth their own. Nothing here is random.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, TypeVar

from _mparith.integer import Integer
from _mparith.ntheory import _SIEVED_BITS, _curves, _fermat, _p_minus_1, _rho, gcd

from . import tuning
from .algebraic import algebraic_hints
from .sieving import sieve_attempts

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from os import PathLike

    from .checkpoint import Checkpoint

Result = TypeVar("Result")
# Each step gives a divisor, which may be 1 or the number, or else nothing.
Attempts = Generator[Integer | None, None, None]
# Takes the name of a stage, how much of it is done, and of how much, if that is known.
Watcher = Callable[[str, int, int | None], object]

METHODS = ("auto", "rho", "ecm", "qs")
RHO_STEPS = 2048  # enough for most primes of five digits; curves are quicker beyond that
BRIEF_CURVES = 32  # too quick to be worth saving, or sending to an executor
LAST_P_MINUS_1 = 1024  # it runs after the brief curves, and again at each doubling up to this
LEAST_BOUND = 15
MOST_CURVES = 1 << 30  # millennia of work


class Job:
    """What the searches for the divisors of one number share."""

    def __init__(
        self,
        n: Integer,
        effort: int | None,
        method: str,
        executor: Executor | None,
        checkpoint: str | PathLike[str] | None,
        watcher: Watcher | None,
    ) -> None:
        if not isinstance(method, str):
            raise TypeError(f"method must be a str, not {type(method).__name__}")
        if method not in METHODS:
            raise ValueError(f"method must be 'auto', 'rho', 'ecm' or 'qs', not {method!r}")
        if executor is not None:
            from .spreading import check_executor

            check_executor(executor)
        self.n, self.effort, self.method = n, effort, method
        self.executor, self.watcher = executor, watcher
        self.hints: list[Integer] | None = None
        self.searches: list[Search] = []
        self.checkpoint: Checkpoint | None = None
        if checkpoint is not None:
            from . import checkpoint as saving

            self.checkpoint = saving.Checkpoint(checkpoint, n)

    def search(self) -> Search:
        self.searches.append(Search(self))
        return self.searches[-1]

    def spread(
        self, task: Callable[..., Result], arguments: Iterable[tuple[Any, ...]]
    ) -> Generator[Result, None, None]:
        if self.executor is None:
            yield from itertools.starmap(task, arguments)
        else:
            from .spreading import spread

            yield from spread(self.executor, task, arguments)

    def close(self) -> None:
        while self.searches:
            self.searches.pop().stop()
        if self.checkpoint:
            self.checkpoint.close()


def _separate_by_p_minus_1(number: Integer, bound: int) -> Integer | None:
    """A proper divisor, if any. If the bound catches every prime, bisect for one that does not."""
    low, high = LEAST_BOUND, bound
    while bound > low:
        divisor = _p_minus_1(number, bound, 16 * bound)
        if 1 < divisor < number:
            return divisor
        low, high = (bound, high) if divisor == 1 else (low, bound)
        bound = (low + high) // 2
    return None


def _curve_steps(number: Integer, first: int, stop: int) -> Iterator[tuple[Any, ...]]:
    while first < stop:
        count = min(tuning.curves_at_once(first), stop - first)
        bound = tuning.first_bound(first + count // 2, number.bit_length())
        yield number, bound, tuning.second_bound(bound), first, first + count
        first += count


class Search:
    """It keeps count of the work done, which need not be repeated on a divisor of its number."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.spent = job.effort == 0  # whether the effort allows no more
        self.number: Integer | None = None
        self.attempts: Attempts | None = None
        self.curves = self.walks = 0
        self.rho_steps, self.rho_is_due = RHO_STEPS, True
        self.p_minus_1_at = BRIEF_CURVES

    def step(self, number: Integer) -> Integer | None:
        """Do a little more, and return a proper divisor if one turns up.

        Needs a number above 1 that is prime to 6. Only a long one may be a prime or a power.
        """
        if self.attempts is None or number != self.number:
            self.stop()
            self.number, self.attempts = number, self._attempts(number)
        divisor = next(self.attempts, None)
        if divisor is None or not 1 < divisor < number:
            return None
        self.stop()
        if (checkpoint := self.job.checkpoint) and divisor not in checkpoint.divisors:
            checkpoint.save_divisor(divisor)
        return divisor

    def stop(self) -> None:
        if self.attempts:
            self.attempts.close()
        self.attempts = None

    def _attempts(self, number: Integer) -> Attempts:
        job, bits = self.job, number.bit_length()
        if job.checkpoint:
            yield from (gcd(number, divisor) for divisor in job.checkpoint.divisors)
            # Whatever the file says, some curves must be left to try.
            self.curves = max(self.curves, min(job.checkpoint.curves(number), MOST_CURVES // 2))
        if job.method == "rho":
            while True:
                yield self._walk(number)
                self.rho_steps *= 4
        elif job.method == "ecm":
            yield from self._try_curves(number, MOST_CURVES)
        elif job.method == "qs":
            if bits > _SIEVED_BITS:
                raise ValueError(
                    f"the sieve takes at most {_SIEVED_BITS} bits, and a factor of {bits} is left"
                )
            yield from sieve_attempts(job, number)
        else:
            yield from self._every_method(number)
        self.spent = True

    def _every_method(self, number: Integer) -> Attempts:
        job, bits = self.job, number.bit_length()
        if bits >= tuning.SIEVE_FROM:
            if job.hints is None:
                job.hints = list(algebraic_hints(job.n, number))
            yield from (d for hint in job.hints if 1 < (d := gcd(number, hint)) < number)
        yield _fermat(number, tuning.fermat_steps(bits))
        # Where a curve costs little more than a walk, the first step of curves serves as well.
        if self.rho_is_due and (bits > 128 or job.effort is not None):
            yield self._walk(number)
            self.rho_is_due = False
        stop = MOST_CURVES if job.effort is None else tuning.curves_for_digits(job.effort)
        seconds = tuning.sieve_seconds(bits)
        if bits <= _SIEVED_BITS and stop >= tuning.curves_in(seconds, bits):
            stop = MOST_CURVES  # The effort would pay for the sieve, which cannot fail.
            if bits >= tuning.SIEVE_FROM:
                worthwhile = tuning.curves_in(tuning.CURVE_SHARE * seconds, bits)
                yield from self._try_curves(number, -(-worthwhile // 8) * 8)
                yield from sieve_attempts(job, number)
        yield from self._try_curves(number, min(stop, MOST_CURVES))

    def _walk(self, number: Integer) -> Integer:
        self.walks += 1
        return _rho(number, self.rho_steps, self.walks)

    def _try_curves(self, number: Integer, stop: int) -> Attempts:
        job = self.job
        for step in _curve_steps(number, self.curves, min(stop, BRIEF_CURVES)):
            yield from self._after_curves(number, *_curves(*step))
        if self.curves < stop:
            with closing(job.spread(_curves, _curve_steps(number, self.curves, stop))) as results:
                for divisor, curves in results:
                    if job.checkpoint and divisor == 1:
                        job.checkpoint.save_curves(number, curves)
                    if job.watcher:
                        job.watcher("curves", curves, None)
                    yield from self._after_curves(number, divisor, curves)

    def _after_curves(self, number: Integer, divisor: Integer, curves: int) -> Attempts:
        self.curves = curves
        yield divisor
        if divisor == number:
            # Curves caught every prime at once. If that keeps happening, they are all small.
            self.rho_steps *= 2
            yield self._walk(number)
        if self.job.method == "auto" and self.p_minus_1_at <= min(curves, LAST_P_MINUS_1):
            # This bound gives it about a tenth of the time.
            curves = min(curves, LAST_P_MINUS_1)
            bound = curves * tuning.first_bound(curves, number.bit_length()) // 100
            yield _separate_by_p_minus_1(number, bound)
            self.p_minus_1_at = 2 * curves
