from _mparith.bits.word cimport word_bits
from _mparith.kernels cimport lanewise_table
from _mparith.kernels.reals cimport FloatMode, enter_standard_mode, leave_standard_mode


fft_kernels = <const FftKernels *>lanewise_table("fft")


cdef Status fft_convolve(Context *context, const FftPlan *plan, FftOperand x, FftOperand y,
                         const FftSink *sink, int workers) noexcept nogil:
    if plan.rows:
        return convolve_matrix(context, plan, x, y, sink, workers)
    cdef Py_ssize_t n = plan.points
    cdef const double *twiddles = twiddles_of(context, plan)
    if not twiddles or charge(context, 6 * n * word_bits(n) // fft_kernels.lanes):
        return FAILED
    cdef FloatMode mode = enter_standard_mode()
    if y.source:
        y.source.fill(y.source, plan, y.data, 0, n)
        fft_kernels.forward(y.data, n, twiddles, 0)
    if x.source:
        x.source.fill(x.source, plan, x.data, 0, n)
        fft_kernels.convolve(x.data, y.data, n, twiddles, 0)
    if sink:
        sink.drain(sink, plan, x.data, 0, n, 0)
    leave_standard_mode(mode)
    return OK
