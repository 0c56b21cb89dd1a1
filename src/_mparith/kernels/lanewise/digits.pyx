"""Products of digits that are shorter than a limb, so that their sums need no carries."""
from cpython.pycapsule cimport PyCapsule_New

from _mparith.kernels.digit_table cimport DigitKernels
from _mparith.kernels.digits cimport WIDE_DIGITS
from _mparith.kernels.lanes cimport LANES

# A number in each lane.
include "batch.pxi"

# One number across the lanes.
include "digit_vectors.pxi"
include "digit_product.pxi"
include "digit_quotient.pxi"

cdef DigitKernels digit_kernels
if WIDE_DIGITS:
    digit_kernels = DigitKernels(LANES, to_digits, from_digits, mul, sqr, mulmod, divide)
digit_table = PyCapsule_New(&digit_kernels, NULL, NULL)
