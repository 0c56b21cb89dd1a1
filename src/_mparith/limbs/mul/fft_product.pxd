"""Products modulo B**k + 1 by a complex FFT in doubles, where k is the plan's `limbs`.

Operands need 0 < length < k. `spectrum` is y's, or NULL. Failure gives NULL in place of a pointer.
"""
from _mparith.bits.word cimport limb


# The spectrum of y[:yn], in scratch.
cdef double *fft_prepare(Context *context, const FftPlan *plan, const limb *y,
                         Py_ssize_t yn) noexcept nogil

# z[:zn] = x[:xn] * y[:yn] modulo B**k + 1, from 0 to B**k. Needs zn <= k + 1, and that to fit.
cdef Status fft_multiply(Context *context, const FftPlan *plan, limb *z, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                         const double *spectrum) noexcept nogil

# plan.points times the digits of that product before rounding, in scratch: for checking the bound.
cdef double *fft_unrounded(Context *context, const FftPlan *plan, const limb *x, Py_ssize_t xn,
                           const limb *y, Py_ssize_t yn) noexcept nogil
