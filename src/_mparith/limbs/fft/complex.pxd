"""Convolutions modulo x**n - i, by a complex FFT in doubles, where n is the plan's `points`.

The caller supplies the points and takes the results a stretch at a time, while they are in the
cache: all at once, or a row of a tile if the plan has rows. `kernels/fft_table.pxd` gives the
layout of a stretch. Both callbacks run on any thread, with rounding to nearest.
"""
from _mparith.kernels.fft_table cimport ROW_STRIDE, FftKernels


cdef struct FftSource:
    # Write points `first` to `first + count - 1` to data.
    void (*fill)(const FftSource *source, const FftPlan *plan, double *data, Py_ssize_t first,
                 Py_ssize_t count) noexcept nogil

cdef struct FftSink:
    # Take n times those points of the result, not yet rounded. It may overwrite them.
    void (*drain)(const FftSink *sink, const FftPlan *plan, double *data, Py_ssize_t first,
                  Py_ssize_t count, int worker) noexcept nogil

cdef struct FftOperand:
    double *data  # from `take_points`
    const FftSource *source  # NULL if there is nothing to transform

cdef const FftKernels *fft_kernels

# How many threads to give a convolution; 0 if the call was cancelled.
cdef int fft_workers(Context *context, const FftPlan *plan) noexcept nogil

# Transform y, if it has a source. Then, if x has one, multiply x by y, or by itself if y has no
# data. With no sink, the result stays in x's data.
cdef Status fft_convolve(Context *context, const FftPlan *plan, FftOperand x, FftOperand y,
                         const FftSink *sink, int workers) noexcept nogil


cdef inline double *take_points(Context *context, const FftPlan *plan) noexcept nogil:
    return <double *>take(context, 2 * (plan.rows * ROW_STRIDE if plan.rows else plan.points))
