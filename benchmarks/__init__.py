"""Benchmarks: one table of workloads, run by asv (`suite`) and by `compare`."""
