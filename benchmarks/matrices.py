"""Workloads of linear algebra."""

from .workload import Workload

SUBJECTS: dict[str, str] = {}
WORKLOADS: list[Workload] = []
