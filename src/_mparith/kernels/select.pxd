"""The kernels chosen for this processor, once, at import."""
from _mparith.kernels.digit_table cimport DigitKernels
from _mparith.kernels.table cimport LimbKernels, LinearKernels


cdef LimbKernels kernels
cdef LinearKernels linear_kernels
cdef DigitKernels digit_kernels

# The table of a job in `lanewise`, as compiled for the chosen instruction set.
cdef void *lanewise_table(str job) except NULL
