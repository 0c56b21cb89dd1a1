"""The asv suite: a class for each row, with the case and the library as parameters."""

import os

import mparith

from .catalogue import WORKLOADS
from .workload import OURS

SIZES_PER_OCTAVE = 0.25
# A check that the suite runs needs only one small case of each row, and no rival.
SMALLEST_ONLY = bool(os.environ.get("MPARITH_BENCH_SMALLEST"))


def row_suite(row: int) -> type:
    cases = {
        f"{workload.name} @ {size}": (workload, size)
        for workload in WORKLOADS
        if workload.row == row
        for size in workload.sweep(SIZES_PER_OCTAVE)
    }
    if SMALLEST_ONLY:
        workload, size = next(iter(cases.values()))
        cases = {f"{workload.name} @ {min(size, 10_000)}": (workload, min(size, 10_000))}
    libraries = {
        name: None for workload, size in cases.values() for name in workload.libraries(size)
    }

    class Row:
        params = (list(cases), [OURS] if SMALLEST_ONLY else list(libraries))
        param_names = ("case", "library")
        timeout = 600

        def setup(self, case: str, library: str) -> None:
            workload, size = cases[case]
            if library not in workload.libraries(size):
                raise NotImplementedError  # asv's way to skip a combination
            mparith.set_defaults(threads=workload.threads)
            self.statement, copies = workload.timer(library, size)
            # Enough loops to hide the timer's own set-up; a given case always gets as many.
            self.loops = 100 if copies > 1 and size <= 4096 else 1

        def time_statement(self, case: str, library: str) -> None:
            self.statement.timeit(self.loops)

        def peakmem_statement(self, case: str, library: str) -> None:
            self.statement.timeit(1)

    Row.__name__ = Row.__qualname__ = f"Row{row:02}"
    return Row


globals().update({suite.__name__: suite for suite in map(row_suite, {w.row for w in WORKLOADS})})
