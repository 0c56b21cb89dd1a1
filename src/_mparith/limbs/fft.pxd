"""Products modulo B**k + 1 by a complex FFT in doubles, exact by the bound in docs/transforms.md."""
from _mparith.bits.word cimport limb
from _mparith.kernels.fft_table cimport FftKernels
from _mparith.limbs.context cimport Context, Status


cdef struct FftPlan:
    Py_ssize_t points
    int bits  # in a digit
    Py_ssize_t limbs  # k
    double **twiddles  # where the table is cached, once it has been made

cdef enum:
    MOST_FFT_PLANS = 64

cdef const FftKernels *fft_kernels
cdef int fft_plan_count
# By increasing size. Those in [False] are for operands of at most k limbs together; those in
# [True] have narrower digits, for operands of fewer than k limbs each.
cdef FftPlan fft_plans[2][MOST_FFT_PLANS]

# A result is off by at most this, times the product of its operands' Euclidean norms.
cdef double relative_error(Py_ssize_t points) noexcept nogil

# The smallest plan with k >= limbs, or NULL.
cdef const FftPlan *fft_plan(Py_ssize_t limbs, bint wraps) noexcept nogil

# The spectrum of y[:yn], in scratch; or NULL, on failure. Needs 0 < yn < k.
cdef double *fft_prepare(Context *context, const FftPlan *plan, const limb *y,
                         Py_ssize_t yn) noexcept nogil

# plan.points times the digits of x[:xn] * y, before rounding, in scratch; or NULL, on failure.
# `spectrum` is y's, or NULL for a square. Needs 0 < xn < k.
cdef double *fft_convolve(Context *context, const FftPlan *plan, const limb *x, Py_ssize_t xn,
                          const double *spectrum) noexcept nogil

# z[:zn] = x[:xn] * y modulo B**k + 1, from 0 to B**k. Needs zn <= k + 1, and the result to fit.
cdef Status fft_multiply(Context *context, const FftPlan *plan, limb *z, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const double *spectrum) noexcept nogil
