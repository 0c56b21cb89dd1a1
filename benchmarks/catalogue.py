"""Every workload, in the order of the table in docs/performance.md."""

from . import arithmetic, draws, powers, rationals

WORKLOADS = [
    *arithmetic.WORKLOADS,
    *powers.WORKLOADS,
    *draws.WORKLOADS,
    *rationals.WORKLOADS,
]
WORKLOADS.sort(key=lambda workload: workload.row)
