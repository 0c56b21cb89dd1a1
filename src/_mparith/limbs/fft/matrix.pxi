"""The FFT for plans that have rows: in parts that fit the cache, shared among threads.

Each point crosses memory three times: in a tile, in a row, and in a tile again.
"""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport word_bits
from _mparith.kernels.fft_table cimport ROW_POINTS, ROW_STRIDE, TILE_WIDTH, TWIST_ROOM
from _mparith.kernels.reals cimport FloatMode, enter_standard_mode, leave_standard_mode


cdef enum:
    TILES = ROW_POINTS // TILE_WIDTH
    ROW_WORK = 12 * ROW_POINTS

cdef struct FftJob:
    const FftPlan *plan
    FftOperand x
    FftOperand y
    const double *twists
    const double *tile_twiddles
    const double *row_twiddles
    Py_ssize_t ahead  # to the row that a worker is likely to take next
    const FftSink *sink


cdef void fill_tile(const FftJob *job, const FftOperand *operand, Py_ssize_t tile) noexcept nogil:
    cdef const FftPlan *plan = job.plan
    cdef double *data = operand.data + 2 * tile * TILE_WIDTH
    cdef Py_ssize_t row
    for row in range(plan.rows):
        operand.source.fill(operand.source, plan, data + 2 * row * ROW_STRIDE,
                            row * ROW_POINTS + tile * TILE_WIDTH, TILE_WIDTH)
    fft_kernels.transform_tile(data, plan.rows, job.tile_twiddles, False)


cdef void forward_tile(void *opaque, Py_ssize_t tile, int worker) noexcept nogil:
    cdef const FftJob *job = <FftJob *>opaque
    cdef FloatMode mode = enter_standard_mode()
    if job.y.source:
        fill_tile(job, &job.y, tile)
    if job.x.source:
        fill_tile(job, &job.x, tile)
    leave_standard_mode(mode)


cdef void transform_row(void *opaque, Py_ssize_t row, int worker) noexcept nogil:
    cdef const FftJob *job = <FftJob *>opaque
    cdef const double *twist = job.twists + row * TWIST_ROOM
    cdef double *x = job.x.data + 2 * row * ROW_STRIDE if job.x.data else NULL
    cdef double *y = job.y.data + 2 * row * ROW_STRIDE if job.y.data else NULL
    cdef FloatMode mode = enter_standard_mode()
    if job.y.source:
        fft_kernels.twist_row(y, twist, False)
        fft_kernels.forward(y, ROW_POINTS, job.row_twiddles, job.ahead)
    if job.x.source:
        fft_kernels.twist_row(x, twist, False)
        fft_kernels.convolve(x, y, ROW_POINTS, job.row_twiddles, job.ahead)
        fft_kernels.twist_row(x, twist, True)
    leave_standard_mode(mode)


cdef void inverse_tile(void *opaque, Py_ssize_t tile, int worker) noexcept nogil:
    cdef const FftJob *job = <FftJob *>opaque
    cdef const FftPlan *plan = job.plan
    cdef double *data = job.x.data + 2 * tile * TILE_WIDTH
    cdef Py_ssize_t row
    cdef FloatMode mode = enter_standard_mode()
    fft_kernels.transform_tile(data, plan.rows, job.tile_twiddles, True)
    for row in range(plan.rows if job.sink else 0):
        job.sink.drain(job.sink, plan, data + 2 * row * ROW_STRIDE,
                       row * ROW_POINTS + tile * TILE_WIDTH, TILE_WIDTH, worker)
    leave_standard_mode(mode)


cdef inline int64_t tile_work(const FftPlan *plan) noexcept nogil:
    return plan.rows * TILE_WIDTH * word_bits(plan.rows) // 2


cdef int fft_workers(Context *context, const FftPlan *plan) noexcept nogil:
    return workers_for(context, 2 * TILES * tile_work(plan) + plan.rows * ROW_WORK)


cdef Status convolve_matrix(Context *context, const FftPlan *plan, FftOperand x, FftOperand y,
                            const FftSink *sink, int workers) noexcept nogil:
    cdef FftJob job
    job.plan, job.x, job.y, job.sink, job.ahead = plan, x, y, sink, workers * ROW_STRIDE
    job.twists, job.row_twiddles = twiddles_of(context, plan), twiddles_of(context, row_plan)
    if not (job.twists and job.row_twiddles):
        return FAILED
    job.tile_twiddles = job.twists + plan.rows * TWIST_ROOM
    if (run_tasks(context, forward_tile, &job, TILES, 2 * tile_work(plan), workers)
            or run_tasks(context, transform_row, &job, plan.rows, ROW_WORK, workers)):
        return FAILED
    if x.source:
        return run_tasks(context, inverse_tile, &job, TILES, tile_work(plan), workers)
    return OK
