"""Time `factor` on seeded products of two primes: python -m benchmarks.factoring

Each library gets the same numbers, once each. Only processor time is counted.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable, Iterable
from random import Random

import mparith

from .report import duration
from .workload import OURS

# The digits of the two primes.
BALANCED = [(12, 12), (14, 14), (16, 16), (18, 18), (20, 20)]
UNBALANCED = (20, 80)
SMOOTH = 10**9  # a p - 1 with no larger prime might let that method find p


def factorer(library: str) -> Callable[[int], Iterable[int]]:
    """A function that gives the primes of a number."""
    if library == "flint":
        from flint import fmpz

        return lambda n: [p for p, _ in fmpz(n).factor()]
    if library == "sympy":
        # Its own algorithms on gmpy2's integers. Left alone, it may hand the work to python-flint.
        os.environ["SYMPY_GROUND_TYPES"] = "gmpy"
        from sympy import factorint

        return factorint
    return mparith.factor


def prime(digits: int, source: Random) -> int:
    while True:
        p = int(mparith.prev_prime(source.randrange(10**digits // 2, 10**digits)))
        if digits > 40 or max(mparith.factor(p - 1)) > SMOOTH:
            return p


def seconds(library: str, p: int, q: int) -> float:
    function = factorer(library)
    start = time.process_time()
    found = function(p * q)
    elapsed = time.process_time() - start
    if set(map(int, found)) != {p, q}:
        raise AssertionError(f"{library} gave {found} for {p} * {q}")
    return elapsed


def report(digits: tuple[int, int], count: int, rivals: list[str]) -> None:
    source = Random(str(digits))
    pairs = [(prime(digits[0], source), prime(digits[1], source)) for _ in range(count)]
    ours = [seconds(OURS, *pair) for pair in pairs]
    line = f"{digits[0]} x {digits[1]} digits  median {duration(statistics.median(ours))}"
    line += f"  worst {duration(max(ours))}"
    for rival in rivals:
        line += f"  {rival} {sum(seconds(rival, *pair) for pair in pairs) / sum(ours):7.2f}"
    print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20, help="numbers of each kind")
    parser.add_argument(
        "--rivals", nargs="*", choices=["sympy", "flint"], default=["sympy", "flint"]
    )
    options = parser.parse_args()
    print("our time, then each rival's total time over ours")
    for digits in BALANCED:
        report(digits, options.count, options.rivals)
    report(UNBALANCED, options.count, [rival for rival in options.rivals if rival != "sympy"])


if __name__ == "__main__":
    main()
