"""Every workload, in the order of the table in docs/performance.md."""

from . import arithmetic, counting, draws, powers, primes, programs, rationals, shapes

WORKLOADS = [
    *arithmetic.WORKLOADS,
    *powers.WORKLOADS,
    *counting.WORKLOADS,
    *primes.WORKLOADS,
    *draws.WORKLOADS,
    *rationals.WORKLOADS,
    *programs.WORKLOADS,
    *shapes.WORKLOADS,
]
WORKLOADS.sort(key=lambda workload: workload.row)
