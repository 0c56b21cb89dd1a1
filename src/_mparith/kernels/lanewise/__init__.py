"""Kernels written once over the lane types, and compiled once for each instruction set."""
