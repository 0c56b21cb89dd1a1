"""Each point crosses memory three times: in a tile, in a row, and in a tile again."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport word_bits
from _mparith.kernels.fft_table cimport (
    JOIN_SLACK, ROW_POINTS, ROW_STRIDE, TILE_WIDTH, TWIST_ROOM, FftKernels,
)
from _mparith.kernels.reals cimport FloatMode, enter_standard_mode, leave_standard_mode
from _mparith.kernels.select cimport lanewise_table
from _mparith.limbs.context cimport FAILED, OK, take
from _mparith.limbs.fft_plans cimport row_plan, twiddles_of
from _mparith.limbs.linear cimport add_1, copy, sub_1
from _mparith.limbs.parallel cimport run_tasks, workers_for


cdef enum:
    TILES = ROW_POINTS // TILE_WIDTH
    SPARE = TILE_WIDTH + JOIN_SLACK  # limbs that each worker needs to join digits

cdef struct Job:
    const FftPlan *plan
    FftOperand x
    FftOperand y
    const double *twists
    const double *tile_twiddles
    const double *row_twiddles
    Py_ssize_t ahead  # to the row that a worker is likely to take next
    # The sum is made in pieces, each from the real or the imaginary parts of one row of a tile.
    limb *total
    int64_t *carries  # out of each piece
    limb *spare

cdef const FftKernels *fft_kernels = <const FftKernels *>lanewise_table("fft")


cdef void fill_tile(const Job *job, const FftOperand *operand, Py_ssize_t tile) noexcept nogil:
    cdef const FftPlan *plan = job.plan
    cdef double *data = operand.data + 2 * tile * TILE_WIDTH
    cdef Py_ssize_t row, group
    for row in range(plan.rows):
        group = (row * ROW_POINTS + tile * TILE_WIDTH) // 8
        fft_kernels.split(data + 2 * row * ROW_STRIDE, TILE_WIDTH,
                          operand.source + group * plan.bits, operand.groups - group,
                          plan.points // 8, plan.bits)
    fft_kernels.transform_tile(data, plan.rows, job.tile_twiddles, False)


cdef void forward_tile(void *opaque, Py_ssize_t tile, int worker) noexcept nogil:
    cdef const Job *job = <Job *>opaque
    cdef FloatMode mode = enter_standard_mode()
    if job.y.source:
        fill_tile(job, &job.y, tile)
    if job.x.source:
        fill_tile(job, &job.x, tile)
    leave_standard_mode(mode)


cdef void transform_row(void *opaque, Py_ssize_t row, int worker) noexcept nogil:
    cdef const Job *job = <Job *>opaque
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
    cdef const Job *job = <Job *>opaque
    cdef const FftPlan *plan = job.plan
    cdef double *data = job.x.data + 2 * tile * TILE_WIDTH
    cdef Py_ssize_t row, piece, half, piece_limbs = TILE_WIDTH * plan.bits // 64
    cdef int64_t carries[2]
    cdef FloatMode mode = enter_standard_mode()
    fft_kernels.transform_tile(data, plan.rows, job.tile_twiddles, True)
    for row in range(plan.rows if job.total else 0):
        fft_kernels.join_halves(data, plan.points, plan.bits, job.spare + worker * SPARE, carries)
        for half in range(2):
            piece = (half * plan.rows + row) * TILES + tile
            copy(job.total + piece * piece_limbs, <limb *>data + half * piece_limbs, piece_limbs)
            job.carries[piece] = carries[half]
        data += 2 * ROW_STRIDE
    leave_standard_mode(mode)


cdef void stitch(limb *total, const int64_t *carries, Py_ssize_t pieces,
                 Py_ssize_t n) noexcept nogil:
    cdef int64_t carry = 0
    cdef Py_ssize_t piece
    for piece in range(pieces):
        carry = -sub_1(total, total, n, -carry) if carry < 0 else add_1(total, total, n, carry)
        total, carry = total + n, carry + carries[piece]
    total[0] = carry


cdef Status convolve_matrix(Context *context, const FftPlan *plan, limb *total, FftOperand x,
                            FftOperand y) noexcept nogil:
    cdef int64_t tile_work = plan.rows * TILE_WIDTH * word_bits(plan.rows) // 2
    cdef int64_t row_work = 12 * ROW_POINTS
    cdef int workers = workers_for(context, 2 * TILES * tile_work + plan.rows * row_work)
    if not workers:
        return FAILED
    cdef Py_ssize_t pieces = 2 * plan.rows * TILES
    cdef Job job
    job.plan, job.x, job.y, job.total, job.ahead = plan, x, y, total, workers * ROW_STRIDE
    job.twists, job.row_twiddles = twiddles_of(context, plan), twiddles_of(context, row_plan)
    job.spare = take(context, workers * SPARE + pieces)
    if not (job.twists and job.row_twiddles and job.spare):
        return FAILED
    job.tile_twiddles = job.twists + plan.rows * TWIST_ROOM
    job.carries = <int64_t *>job.spare + workers * SPARE
    if (run_tasks(context, forward_tile, &job, TILES, 2 * tile_work, workers)
            or run_tasks(context, transform_row, &job, plan.rows, row_work, workers)
            or x.source and run_tasks(context, inverse_tile, &job, TILES, tile_work, workers)):
        return FAILED
    if total:
        stitch(total, job.carries, pieces, plan.limbs // pieces)
    return OK
