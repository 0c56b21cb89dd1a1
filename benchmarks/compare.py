"""Print each rival's time over ours. Libraries take turns within one run, and minima count."""

import argparse
import math
import re
import timeit
from collections.abc import Mapping
from pathlib import Path

import mparith

from . import records, report
from .catalogue import SUBJECTS, WORKLOADS
from .rows import ROWS
from .workload import OURS, Measurement, Workload


def best_times(
    timers: Mapping[str, tuple[timeit.Timer, int]], rounds: int, seconds: float
) -> dict[str, float]:
    """A minimum falls as rounds are added, so their number must not depend on the times."""
    best = dict.fromkeys(timers, math.inf)
    loops = dict.fromkeys(timers, 1)
    for _ in range(rounds):
        for library, (timer, copies) in timers.items():
            per_loop = timer.timeit(loops[library]) / loops[library]
            loops[library] = max(1, int(seconds / per_loop))
            best[library] = min(best[library], per_loop / copies)
    return best


def measure(workload: Workload, size: int, rounds: int, seconds: float) -> Measurement:
    with mparith.config(threads=workload.threads):
        timers = {library: workload.timer(library, size) for library in workload.libraries(size)}
        times = best_times(timers, rounds, seconds)
    ratio = min(times[rival] for rival in workload.rivals) / times[OURS]
    return Measurement(workload.subject, workload.name, size, times, ratio)


def subjects_named(word: str) -> tuple[str, ...]:
    if word in SUBJECTS:
        return (word,)
    if word.isdecimal() and int(word) in ROWS:
        return ROWS[int(word)]
    raise argparse.ArgumentTypeError(f"no subject {word!r}; choose from {', '.join(SUBJECTS)}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="subjects:" + "".join(f"\n  {name:20}{work}" for name, work in SUBJECTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("subjects", nargs="*", type=subjects_named, metavar="SUBJECT", help="default: all")
    add("--match", default="", help="a pattern that workload names must contain")
    add("--per-octave", type=float, default=1, help="sizes for each doubling")
    add("--least", type=int, default=0, help="skip smaller sizes")
    add("--greatest", type=int, default=2**63, help="skip larger sizes")
    add("--rounds", type=int, default=5, help="turns that each library gets at each size")
    add("--seconds", type=float, default=0.002, help="the length of one turn")
    add("--brief", action="store_true", help="print only losses and the summary")
    add("--record", type=Path, help="a file that gathers several runs for the summary and plots")
    add("--plots", type=Path, help="a folder to draw plots in")
    options = parser.parse_args()
    options.subjects = {name for names in options.subjects for name in names} or set(SUBJECTS)
    if options.per_octave <= 0 or options.rounds < 1:
        parser.error("--per-octave and --rounds must be positive")
    return options


def main() -> None:
    options = parse_options()
    print(f"kernels: {mparith.info()['kernels']}; our time, then each library's time over ours")
    measurements = []
    for workload in WORKLOADS:
        if workload.subject in options.subjects and re.search(options.match, workload.name):
            previous = None
            for size in workload.sweep(options.per_octave):
                if options.least <= size <= options.greatest:
                    cell = measure(workload, size, options.rounds, options.seconds)
                    measurements.append(cell)
                    if cell.ratio < 1 or not options.brief:
                        print(report.describe(cell, previous), flush=True)
                    previous = cell
    if options.record:
        records.append(options.record, measurements)
        measurements = records.read(options.record)
    if not options.brief:
        report.print_workloads(measurements)
    report.print_subjects(measurements)
    report.print_losses(measurements)
    if options.plots:
        from . import plots  # only this needs matplotlib

        for path in plots.draw(measurements, options.plots):
            print(f"drew {path}")


if __name__ == "__main__":
    main()
