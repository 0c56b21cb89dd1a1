"""Time `factor` on seeded products of two primes: python -m benchmarks.factoring

Each library gets the same numbers, on one thread. Only processor time is counted, so a busy machine
matters little. PARI needs the `gp` program.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from random import Random

import mparith

from .report import duration
from .workload import OURS

DIGITS = [10, 13, 16, 19, 22, 24, 25, 27, 30, 33, 36, 39, 42, 45, 50, 55, 60, 65, 70]
RIVALS = {"flint": "python-flint", "pari": "PARI"}
LEAST_SECONDS = 0.05  # a quicker call is repeated for this long

Times = dict[str, dict[str, list[float]]]  # by library and digits, the seconds for each number


def two_primes(digits: int, source: Random) -> tuple[int, int]:
    """Of about equal length, with a product of so many digits."""
    root = int(mparith.isqrt(10**digits))
    while True:
        p, q = sorted(int(mparith.prev_prime(source.randrange(root // 5, root))) for _ in "pq")
        if p < q and 10 * p * q >= 10**digits:
            return p, q


# No name here may start with `time_`, or asv would take it for a benchmark.
def timed_call(function: Callable[[int], Iterable[int]], n: int) -> tuple[float, Iterable[int]]:
    start, calls = time.process_time(), 0
    while (elapsed := time.process_time() - start) < LEAST_SECONDS or not calls:
        batch = 1 + calls // 4
        for _ in range(batch):
            found = function(n)
        calls += batch
    return elapsed / calls, found


def timed_flint(n: int) -> tuple[float, Iterable[int]]:
    from flint import fmpz

    seconds, found = timed_call(fmpz.factor, fmpz(n))
    return seconds, [p for p, _ in found]


def timed_pari(n: int) -> tuple[float, Iterable[int]]:
    program = f"""
        start = getabstime(); calls = 0;
        until(getabstime() - start >= {1000 * LEAST_SECONDS}, found = factor({n}); calls++);
        print([getabstime() - start, calls, found[, 1]~])
    """
    command = ["gp", "-q", "-f", "-s", "1G", "-D", "nbthreads=1"]
    output = subprocess.run(command, input=program, capture_output=True, text=True, check=True)
    milliseconds, calls, found = json.loads(output.stdout)
    return milliseconds / 1000 / calls, found


TIMERS = {OURS: partial(timed_call, mparith.factor), "flint": timed_flint, "pari": timed_pari}


def measure(times: Times, libraries: list[str], digits: int, count: int) -> None:
    """Add what `times` lacks, the libraries taking turns."""
    source = Random(digits)
    for index in range(count):
        p, q = two_primes(digits, source)
        for library in libraries:
            known = times.setdefault(library, {}).setdefault(str(digits), [])
            if index == len(known):
                seconds, found = TIMERS[library](p * q)
                if sorted(map(int, found)) != [p, q]:
                    raise AssertionError(f"{library} gave {found} for {p} * {q}")
                known.append(seconds)


def medians(times: Times, library: str) -> dict[int, float]:
    return dict(sorted((int(k), statistics.median(x)) for k, x in times[library].items()))


def plot(times: Times, path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for library in times:
        points = zip(*medians(times, library).items(), strict=True)
        axes.semilogy(*points, marker=".", linewidth=1.2, label=RIVALS.get(library, library))
    axes.set(xlabel="digits in a product of two primes", ylabel="seconds on one thread")
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "mparith"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--digits", type=int, nargs="*", default=DIGITS)
    parser.add_argument("--count", type=int, default=5, help="numbers of each size")
    parser.add_argument("--libraries", nargs="*", choices=TIMERS, default=list(TIMERS))
    parser.add_argument("--keep", type=Path, help="a file of times to use, and add the new ones to")
    parser.add_argument("--plot", type=Path, help="where to draw the medians")
    options = parser.parse_args()
    kept = options.keep and options.keep.exists()
    times: Times = json.loads(options.keep.read_text("utf-8")) if kept else {}
    for digits in options.digits:
        with mparith.config(threads=1):
            measure(times, options.libraries, digits, options.count)
        if options.keep:
            options.keep.write_text(json.dumps(times), "utf-8")
        row = {library: medians(times, library)[digits] for library in options.libraries}
        line = "  ".join(f"{library} {duration(seconds)}" for library, seconds in row.items())
        if (ours := row.pop(OURS, None)) and row:
            line += f"  fastest rival over ours {min(row.values()) / ours:.2f}"
        print(f"{digits:3} digits  {line}", flush=True)
    if options.plot:
        plot(times, options.plot)


if __name__ == "__main__":
    main()
