"""Every workload, in the order of the table in docs/performance.md."""

from . import arithmetic

WORKLOADS = sorted([*arithmetic.WORKLOADS], key=lambda workload: workload.row)
