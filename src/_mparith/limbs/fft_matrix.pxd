"""The FFT for plans that have rows: in pieces that fit the cache, shared among threads."""
from libc.stdint cimport uint8_t

from _mparith.bits.word cimport limb
from _mparith.limbs.context cimport Context, Status
from _mparith.limbs.fft_plans cimport FftPlan


cdef struct FftOperand:
    double *data  # room for the points, or the spectrum
    const uint8_t *source  # as the `split` kernel needs it; NULL if there is nothing to transform
    Py_ssize_t groups

# Transform y, if it has a source. Then, if x has one, multiply x by y, or by itself if y has no
# data, and leave the sum of the digits in total[:plan.limbs + 1], in two's complement. With no
# `total`, x's data is left as plan.points times the unrounded digits.
cdef Status convolve_matrix(Context *context, const FftPlan *plan, limb *total, FftOperand x,
                            FftOperand y) noexcept nogil
