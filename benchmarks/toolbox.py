"""Workloads of sieves, logarithms and roots."""

from .workload import Workload

SUBJECTS: dict[str, str] = {}
WORKLOADS: list[Workload] = []
