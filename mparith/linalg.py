"""Exact linear algebra and convolution, over the integers, the rationals and residues.

Operands are nested lists, or arrays of NumPy's integers, of `mparith.arrays` or of objects. Lists
give lists, and arrays give arrays. Every result is proved, and a float entry is a TypeError.
"""

from _mparith import publish as _publish
from _mparith.linalg import convolve, det, inv, matmul, matrix_power, nullspace, rank, solve

__all__ = ["convolve", "det", "inv", "matmul", "matrix_power", "nullspace", "rank", "solve"]
_publish(globals(), __all__)
