"""Print each rival's time over ours. Libraries take turns within one run, and minima count."""

import argparse
import math
import re

import mparith

from .catalogue import WORKLOADS
from .workload import OURS, Workload


def best_times(workload: Workload, size: int, rounds: int, seconds: float) -> dict[str, float]:
    timers = {library: workload.timer(library, size) for library in workload.libraries(size)}
    best = dict.fromkeys(timers, math.inf)
    loops = dict.fromkeys(timers, 1)
    with mparith.config(threads=workload.threads):
        for round_number in range(rounds):
            for library, (timer, copies) in timers.items():
                per_loop = timer.timeit(loops[library]) / loops[library]
                loops[library] = max(1, int(seconds / per_loop))
                best[library] = min(best[library], per_loop / copies)
            if round_number >= 2 and max(best.values()) > 20 * seconds:
                break  # A long call averages the noise by itself.
    return best


def duration(seconds: float) -> str:
    for unit, scale in (("ns", 1e-9), ("us", 1e-6), ("ms", 1e-3)):
        if seconds < 1000 * scale:
            return f"{seconds / scale:6.1f} {unit}"
    return f"{seconds:6.2f} s "


def run(workload: Workload, sizes: list[int], options: argparse.Namespace) -> str:
    """Print a line for each size, and return a summary of them."""
    ratios, misses = {}, 0
    for size in sizes:
        times = best_times(workload, size, options.rounds, options.seconds)
        ours = times.pop(OURS)
        ratios[size] = min(times[rival] for rival in workload.rivals) / ours
        missed = ratios[size] < workload.target_at(size)
        misses += missed
        if missed or not options.brief:
            cells = "  ".join(f"{name} {time / ours:5.2f}" for name, time in times.items())
            flag = f"  UNDER {workload.target_at(size):.2f}" if missed else ""
            line = f"{workload.row:2} {workload.name:28} {size:11,} {duration(ours)}  {cells}{flag}"
            print(line, flush=True)
    ordered = sorted(ratios.values())
    return (
        f"{workload.row:2} {workload.name:28} {ordered[0]:6.2f} {ordered[len(ordered) // 2]:6.2f}"
        f" {ordered[-1]:6.2f} {min(ratios, key=ratios.__getitem__):11,} {misses:4}/{len(sizes)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "rows", nargs="*", type=int, help="rows of docs/performance.md; default all"
    )
    parser.add_argument("--match", default="", help="a pattern that workload names must contain")
    parser.add_argument("--per-octave", type=float, default=1, help="sizes for each doubling")
    parser.add_argument("--least", type=int, default=0, help="skip smaller sizes")
    parser.add_argument("--greatest", type=int, default=2**63, help="skip larger sizes")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--seconds", type=float, default=0.002, help="the length of one turn")
    parser.add_argument("--brief", action="store_true", help="print only misses and the summary")
    options = parser.parse_args()
    if unknown := set(options.rows) - {workload.row for workload in WORKLOADS}:
        parser.error(f"no workloads in rows {sorted(unknown)}")

    print(f"kernels: {mparith.info()['kernels']}; our time, then each library's time over ours")
    summaries = []
    for workload in WORKLOADS:
        wanted = not options.rows or workload.row in options.rows
        sizes = workload.sweep(options.per_octave)
        sizes = [size for size in sizes if options.least <= size <= options.greatest]
        if wanted and sizes and re.search(options.match, workload.name):
            summaries.append(run(workload, sizes, options))
    print(f"\n{'against the fastest rival':31}  worst median   best    worst at  under target")
    print(*summaries, sep="\n")


if __name__ == "__main__":
    main()
