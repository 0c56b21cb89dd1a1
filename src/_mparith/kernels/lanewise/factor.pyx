"""The inner loops of factoring. factor_table.pxd gives the contracts."""
from cpython.pycapsule cimport PyCapsule_New

from _mparith.kernels.factor_table cimport FactorKernels
from _mparith.kernels.lanes cimport LANES

include "short_batch.pxi"
include "short_curves.pxi"
include "word_splits.pxi"
include "polynomial_roots.pxi"
include "log_sieve.pxi"

cdef FactorKernels factor_kernels = FactorKernels(
    LANES, first_divisor, square_gap, short_bits(), short_products, add_and_subtract,
    climb_ladder, multiply_gaps, find_roots, sieve_interval, sieve_block, find_divisors,
)
factor_table = PyCapsule_New(&factor_kernels, NULL, NULL)
