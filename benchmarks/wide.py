"""Workloads of arrays of wide integers and residues."""

from .workload import Workload

SUBJECTS: dict[str, str] = {}
WORKLOADS: list[Workload] = []
