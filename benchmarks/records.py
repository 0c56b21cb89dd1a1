"""The file that gathers several runs: one measurement on each line, in JSON."""

import json
from pathlib import Path

from .catalogue import WORKLOADS
from .rows import ROWS
from .workload import Measurement

VERSION = 2
KNOWN = {(workload.subject, workload.name) for workload in WORKLOADS}


def append(path: Path, measurements: list[Measurement]) -> None:
    with path.open("a") as file:
        for cell in measurements:
            print(json.dumps({"version": VERSION, **cell._asdict()}), file=file)


def parse(line: str) -> Measurement:
    fields = json.loads(line)
    if isinstance(fields, list):  # the first format, which has no version
        number, name, size, times, ratio, *_ = fields
        subjects = ROWS[number]
        subject = next((each for each in subjects if (each, name) in KNOWN), subjects[0])
        return Measurement(subject, name, size, times, ratio)
    if (version := fields.pop("version", None)) != VERSION:
        raise ValueError(f"cannot read a record of version {version}")
    return Measurement(**fields)


def read(path: Path) -> list[Measurement]:
    """The latest measurement of each workload at each size."""
    cells = map(parse, path.read_text().splitlines())
    return list({(cell.subject, cell.name, cell.size): cell for cell in cells}.values())
