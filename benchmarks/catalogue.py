"""Every workload, in the order of the table in docs/performance.md."""

from . import arithmetic, draws

WORKLOADS = sorted([*arithmetic.WORKLOADS, *draws.WORKLOADS], key=lambda workload: workload.row)
