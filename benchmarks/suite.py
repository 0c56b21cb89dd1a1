"""The asv suite: a class for each subject, with the case and the library as parameters."""

import os

import mparith

from .catalogue import SUBJECTS, WORKLOADS
from .workload import OURS, Workload

SIZES_PER_OCTAVE = 0.25
# A check that the suite runs needs only one small case of each subject, and no rival.
SMALLEST_ONLY = bool(os.environ.get("MPARITH_BENCH_SMALLEST"))


def cases_of(subject: str) -> dict[str, tuple[list[Workload], int]]:
    """Each case's workloads and size. Pooled workloads make one case, and their times add up."""
    cases: dict[str, tuple[list[Workload], int]] = {}
    for workload in WORKLOADS:
        if workload.subject == subject:
            if SMALLEST_ONLY:
                size = min(workload.sizes[0], 10_000)
                return {f"{workload.group} @ {size}": ([workload], size)}
            for size in workload.sweep(SIZES_PER_OCTAVE):
                cases.setdefault(f"{workload.group} @ {size}", ([], size))[0].append(workload)
    return cases


def suite_for(subject: str) -> type:
    cases = cases_of(subject)
    libraries = {name: None for group, size in cases.values() for name in group[0].libraries(size)}

    class Suite:
        params = (list(cases), [OURS] if SMALLEST_ONLY else list(libraries))
        param_names = ("case", "library")
        timeout = 600

        def setup(self, case: str, library: str) -> None:
            group, size = cases[case]
            if library not in group[0].libraries(size):
                raise NotImplementedError  # asv's way to skip a combination
            mparith.set_defaults(threads=group[0].threads)
            self.timers, copies = zip(*(each.timer(library, size) for each in group), strict=True)
            # Enough loops to hide the timer's own set-up; a given case always gets as many.
            self.loops = 100 if copies[0] > 1 and size <= 4096 and not group[0].pooled else 1

        def time_statement(self, case: str, library: str) -> None:
            for timer in self.timers:
                timer.timeit(self.loops)

        def peakmem_statement(self, case: str, library: str) -> None:
            for timer in self.timers:
                timer.timeit(1)

    Suite.__name__ = Suite.__qualname__ = subject.title().replace("_", "")
    return Suite


globals().update({suite.__name__: suite for suite in map(suite_for, SUBJECTS)})
