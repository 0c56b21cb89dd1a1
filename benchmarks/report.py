"""Measurements as text: singly, by workload, by subject, and where a rival is faster."""

import statistics
from collections import defaultdict
from collections.abc import Callable

from .catalogue import SUBJECTS, WORKLOADS
from .workload import OURS, Measurement

CLIFF = 1.35  # in our time, from one size to the next
NEIGHBOURS = 1.1  # sizes no further apart than this are next to each other
GROUPS = {(workload.subject, workload.name): workload.group for workload in WORKLOADS}
SUBJECT = 1 + max(map(len, SUBJECTS))  # the width of that column
COLUMNS = "  worst  median    best"


def duration(seconds: float) -> str:
    for unit, scale in (("ns", 1e-9), ("us", 1e-6), ("ms", 1e-3)):
        if seconds < 1000 * scale:
            return f"{seconds / scale:6.1f} {unit}"
    return f"{seconds:6.2f} s "


def describe(cell: Measurement, previous: Measurement | None) -> str:
    """`previous` is the same workload at the size before."""
    ours = cell.times[OURS]
    line = f"{cell.subject:{SUBJECT}}{cell.name:32} {cell.size:11,} {duration(ours)}"
    line += "".join(f"  {name} {t / ours:5.2f}" for name, t in cell.times.items() if name != OURS)
    line += "  SLOWER" * (cell.ratio < 1)
    if previous and cell.size <= NEIGHBOURS * previous.size:
        step = ours / previous.times[OURS]
        line += f"  CLIFF {step:.2f}" * (step > CLIFF)
    return line


def group_of(cell: Measurement) -> str:
    return f"{cell.subject:{SUBJECT}}{GROUPS.get((cell.subject, cell.name), cell.name):32}"


def gathered(
    measurements: list[Measurement], label: Callable[[Measurement], str]
) -> dict[str, list[Measurement]]:
    groups = defaultdict(list)
    for cell in sorted(measurements, key=lambda cell: list(SUBJECTS).index(cell.subject)):
        groups[label(cell)].append(cell)
    return groups


def spread(cells: list[Measurement]) -> str:
    ratios = [cell.ratio for cell in cells]
    return f"{min(ratios):7.2f} {statistics.median(ratios):7.2f} {max(ratios):7.2f}"


def worst_case(cells: list[Measurement]) -> str:
    worst = min(cells, key=lambda cell: cell.ratio)
    return f"{worst.name} @ {worst.size:,}"


def print_ratios(title: str, groups: dict[str, list[Measurement]]) -> None:
    width = max(map(len, [title, *groups]))
    print(f"\n{title:{width}}{COLUMNS}  worst at")
    for label, cells in groups.items():
        print(f"{label:{width}}{spread(cells)}  {worst_case(cells)}")


def print_workloads(measurements: list[Measurement]) -> None:
    print_ratios("by workload", gathered(measurements, group_of))


def print_subjects(measurements: list[Measurement]) -> None:
    print_ratios("by subject", gathered(measurements, lambda cell: cell.subject))


def print_losses(measurements: list[Measurement]) -> None:
    """Each workload that loses at some size. Its median tells a lasting loss from a stray one."""
    lines = []
    for label, cells in gathered(measurements, group_of).items():
        if sizes := [cell.size for cell in cells if cell.ratio < 1]:
            span = f"{min(sizes):,}" + f" to {max(sizes):,}" * (max(sizes) > min(sizes))
            lines.append(f"{label}{spread(cells)}  {span:22}  {worst_case(cells)}")
    if lines:
        title = "where a rival is faster"
        print(f"\n{title:{SUBJECT + 32}}{COLUMNS}  {'losses lie within':22}  worst at")
        print(*lines, sep="\n")
