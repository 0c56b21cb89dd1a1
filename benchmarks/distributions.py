"""Workloads of sampling and distributions."""

from .workload import Workload

SUBJECTS: dict[str, str] = {}
WORKLOADS: list[Workload] = []
