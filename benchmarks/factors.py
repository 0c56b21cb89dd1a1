"""Workloads of factoring."""

from .workload import Workload

SUBJECTS: dict[str, str] = {}
WORKLOADS: list[Workload] = []
