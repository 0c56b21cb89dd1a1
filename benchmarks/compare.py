"""Print each rival's time over ours. Libraries take turns within one run, and minima count."""

import argparse
import json
import math
import re
import statistics
import timeit
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

import mparith

from . import plots
from .catalogue import WORKLOADS
from .workload import OURS, Measurement, Workload

Key = TypeVar("Key")

CLIFF = 1.35  # in our time, from one size to the next
NEIGHBOURS = 1.1  # sizes no further apart than this are next to each other
LONG_TURN = 0.04  # seconds; a call this long averages the noise by itself


def best_times(
    timers: Mapping[Key, tuple[timeit.Timer, int]], rounds: int, seconds: float
) -> dict[Key, float]:
    best = dict.fromkeys(timers, math.inf)
    loops = dict.fromkeys(timers, 1)
    for done in range(1, rounds + 1):
        for key, (timer, copies) in timers.items():
            per_loop = timer.timeit(loops[key]) / loops[key]
            loops[key] = max(1, int(seconds / per_loop))
            best[key] = min(best[key], per_loop / copies)
        if done * math.sqrt(max(best.values())) > 3 * math.sqrt(LONG_TURN):
            break
    return best


def duration(seconds: float) -> str:
    for unit, scale in (("ns", 1e-9), ("us", 1e-6), ("ms", 1e-3)):
        if seconds < 1000 * scale:
            return f"{seconds / scale:6.1f} {unit}"
    return f"{seconds:6.2f} s "


def measure(
    workload: Workload, sizes: list[int], options: argparse.Namespace
) -> Iterator[Measurement]:
    """A miss or a cliff is timed again, since most are noise."""
    turns = options.rounds, options.seconds
    previous = None
    for size in sizes:
        timers = {library: workload.timer(library, size) for library in workload.libraries(size)}
        times, target = dict.fromkeys(timers, math.inf), workload.target_at(size)
        for _ in range(3):
            for library, seconds in best_times(timers, *turns).items():
                times[library] = min(times[library], seconds)
            ratio = min(times[rival] for rival in workload.rivals) / times[OURS]
            if ratio >= target or max(times.values()) > 1:
                break
        step = times[OURS] / previous[1] if previous and size <= NEIGHBOURS * previous[0] else 1
        if previous and step > CLIFF:
            again = best_times({"before": previous[2], "after": timers[OURS]}, *turns)
            step = again["after"] / again["before"]
        previous = size, times[OURS], timers[OURS]
        yield Measurement(workload.row, workload.name, size, times, ratio, target, step)


def describe(cell: Measurement) -> str:
    ours = cell.times[OURS]
    line = f"{cell.row:2} {cell.name:32} {cell.size:11,} {duration(ours)}"
    line += "".join(f"  {name} {t / ours:5.2f}" for name, t in cell.times.items() if name != OURS)
    line += f"  UNDER {cell.target:.2f}" * (cell.ratio < cell.target)
    return line + f"  CLIFF {cell.step:.2f}" * (cell.step > CLIFF)


def summarize(measurements: list[Measurement]) -> None:
    groups = defaultdict(list)
    for cell in sorted(measurements, key=lambda cell: cell.row):
        groups[cell.row, cell.name].append(cell)
    print(f"\n{'against the fastest rival':35}  worst median   best    worst at     under  cliffs")
    for (row, name), cells in groups.items():
        ratios, worst = [cell.ratio for cell in cells], min(cells, key=lambda cell: cell.ratio)
        under = f"{sum(cell.ratio < cell.target for cell in cells)}/{len(cells)}"
        print(
            f"{row:2} {name:32} {worst.ratio:6.2f} {statistics.median(ratios):6.2f}"
            f" {max(ratios):6.2f} {worst.size:11,} {under:>9}"
            f" {sum(cell.step > CLIFF for cell in cells):7}"
        )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", type=int, help="rows of docs/performance.md; default all")
    add("--match", default="", help="a pattern that workload names must contain")
    add("--per-octave", type=float, default=1, help="sizes for each doubling")
    add("--least", type=int, default=0, help="skip smaller sizes")
    add("--greatest", type=int, default=2**63, help="skip larger sizes")
    add("--rounds", type=int, default=9)
    add("--seconds", type=float, default=0.002, help="the length of one turn")
    add("--brief", action="store_true", help="print only misses, cliffs and the summary")
    add("--record", type=Path, help="a file that gathers several runs for the summary and plots")
    add("--plots", type=Path, help="a folder to draw plots in")
    options = parser.parse_args()
    if unknown := set(options.rows) - {workload.row for workload in WORKLOADS}:
        parser.error(f"no workloads in rows {sorted(unknown)}")
    if options.per_octave <= 0 or options.rounds < 1:
        parser.error("--per-octave and --rounds must be positive")
    return options


def main() -> None:
    options = parse_options()
    print(f"kernels: {mparith.info()['kernels']}; our time, then each library's time over ours")
    measurements = []
    for workload in WORKLOADS:
        wanted = not options.rows or workload.row in options.rows
        if wanted and re.search(options.match, workload.name):
            sizes = workload.sweep(options.per_octave)
            sizes = [size for size in sizes if options.least <= size <= options.greatest]
            with mparith.config(threads=workload.threads):
                for cell in measure(workload, sizes, options):
                    measurements.append(cell)
                    if cell.ratio < cell.target or cell.step > CLIFF or not options.brief:
                        print(describe(cell), flush=True)
    if options.record:
        with options.record.open("a") as file:
            file.writelines(json.dumps(cell) + "\n" for cell in measurements)
        cells = (Measurement(*json.loads(line)) for line in options.record.read_text().splitlines())
        measurements = list({cell[:3]: cell for cell in cells}.values())  # the latest of each
    summarize(measurements)
    for path in plots.draw(measurements, options.plots) if options.plots else []:
        print(f"drew {path}")


if __name__ == "__main__":
    main()
