"""The convolution is done modulo three or four primes, one after the other."""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport require
from _mparith.bits.word cimport word_bits
from _mparith.kernels cimport lanewise_table
from _mparith.kernels.ntt_table cimport TWO_ADIC_ORDER, Field, NttKernels, ntt_scratch
from _mparith.kernels.reals cimport FloatMode, enter_standard_mode, leave_standard_mode


cdef enum:
    FEWEST_COLUMNS = 64
    USUAL_COLUMNS = 1 << 12
    MOST_COLUMNS = 1 << 17
    USUAL_ROWS = 1024  # beyond this many, rows grow longer instead
    TILE_POINTS = 1 << 15
    NARROWEST_TILE = 32
    WORK_PER_POINT = 5  # in a tile or a row

cdef struct NttJob:
    const Shape *shape
    int workers
    double *scratch
    Py_ssize_t scratch_each

    # The transforms for one prime. Either operand is NULL if it has no part in them.
    int prime
    Field field
    const limb *x
    const limb *y
    Py_ssize_t xn
    Py_ssize_t yn
    double *x_data
    double *y_data  # NULL for a square
    double *result
    Py_ssize_t result_length

ntt_kernels = <const NttKernels *>lanewise_table("ntt")


cdef NttPlan ntt_plan(Py_ssize_t limbs, Py_ssize_t shorter) noexcept nogil:
    cdef Py_ssize_t block = max(<Py_ssize_t>1 << max(word_bits(limbs - 1) - 3, 0), FEWEST_COLUMNS)
    cdef Shape shape
    shape.odd = (limbs + block - 1) // block
    while shape.odd % 2 == 0:
        shape.odd, block = shape.odd // 2, block * 2
    shape.columns = min(block, USUAL_COLUMNS)
    while shape.odd * block > USUAL_ROWS * shape.columns and shape.columns < MOST_COLUMNS:
        shape.columns *= 2
    shape.rows = block // shape.columns
    shape.tile_width = NARROWEST_TILE
    while (shape.tile_width < shape.columns // 16
           and 2 * shape.tile_width * shape.odd * shape.rows <= TILE_POINTS):
        shape.tile_width *= 2
    return NttPlan(shape, shape.odd * block, primes_needed(shorter))


cdef void ntt_forward_tile(void *opaque, Py_ssize_t tile, int worker) noexcept nogil:
    cdef NttJob *job = <NttJob *>opaque
    cdef double *scratch = job.scratch + worker * job.scratch_each
    cdef Py_ssize_t first = tile * job.shape.tile_width
    cdef FloatMode mode = enter_standard_mode()
    if job.x:
        ntt_kernels.forward_tile(job.shape, &job.field, job.x_data, job.x, job.xn, first, scratch)
    if job.y:
        ntt_kernels.forward_tile(job.shape, &job.field, job.y_data, job.y, job.yn, first, scratch)
    leave_standard_mode(mode)


cdef void ntt_row(void *opaque, Py_ssize_t row, int worker) noexcept nogil:
    cdef NttJob *job = <NttJob *>opaque
    cdef double *scratch = job.scratch + worker * job.scratch_each
    cdef Py_ssize_t start = row * job.shape.columns
    cdef double root, inverse_root
    root, inverse_root = row_roots(job.prime, job.shape, row)
    cdef FloatMode mode = enter_standard_mode()
    if job.y:
        ntt_kernels.forward_row(job.shape, &job.field, job.y_data + start, root, scratch)
    if job.x:
        ntt_kernels.convolve_row(job.shape, &job.field, job.x_data + start,
                                 job.y_data + start if job.y_data else NULL, root, inverse_root,
                                 scratch)
    leave_standard_mode(mode)


cdef void ntt_inverse_tile(void *opaque, Py_ssize_t tile, int worker) noexcept nogil:
    cdef NttJob *job = <NttJob *>opaque
    cdef FloatMode mode = enter_standard_mode()
    ntt_kernels.inverse_tile(job.shape, &job.field, job.result, job.result_length, job.x_data,
                             tile * job.shape.tile_width, job.scratch + worker * job.scratch_each)
    leave_standard_mode(mode)


cdef Status open_job(Context *context, NttJob *job, const NttPlan *plan) noexcept nogil:
    if (plan.shape.rows * plan.shape.columns) >> TWO_ADIC_ORDER > 1:
        context.failure = NO_MEMORY  # over a terabyte
        return FAILED
    job.shape = &plan.shape
    job.workers = workers_for(context, 8 * WORK_PER_POINT * plan.limbs)
    job.scratch_each = (ntt_scratch(job.shape) + ALIGNMENT - 1) & -ALIGNMENT
    job.scratch = <double *>take(context, job.workers * job.scratch_each) if job.workers else NULL
    return OK if job.scratch else FAILED


cdef Status transform(Context *context, NttJob *job, int prime) noexcept nogil:
    cdef const Shape *shape = job.shape
    cdef Py_ssize_t rows = shape.odd * shape.rows, tiles = shape.columns // shape.tile_width
    cdef int64_t tile_work = WORK_PER_POINT * rows * shape.tile_width
    job.prime = prime
    make_field(&job.field, prime, shape)
    if (run_tasks(context, ntt_forward_tile, job, tiles, 2 * tile_work, job.workers)
            or run_tasks(context, ntt_row, job, rows, 3 * WORK_PER_POINT * shape.columns,
                         job.workers)):
        return FAILED
    return run_tasks(context, ntt_inverse_tile, job, tiles, tile_work, job.workers) if job.x else OK


cdef double *ntt_prepare(Context *context, const NttPlan *plan, const limb *y,
                         Py_ssize_t yn) noexcept nogil:
    require(yn <= plan.limbs)
    cdef double *spectrum = <double *>take(context, plan.primes * plan.limbs)
    cdef Mark mark = context.scratch
    cdef NttJob job
    cdef int prime
    if not spectrum or open_job(context, &job, plan):
        return NULL
    job.x, job.y, job.yn = NULL, y, yn
    for prime in range(plan.primes):
        job.y_data = spectrum + prime * plan.limbs
        if transform(context, &job, prime):
            return NULL
    release(context, mark)
    return spectrum


cdef Status ntt_convolve(Context *context, const NttPlan *plan, double **residues, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                         const double *spectrum) noexcept nogil:
    require(xn <= plan.limbs and yn <= plan.limbs and zn <= plan.limbs)
    cdef Py_ssize_t k = plan.limbs
    cdef NttJob job
    cdef int prime
    job.x, job.xn, job.y, job.yn, job.result_length = x, xn, y, yn, zn
    if spectrum or x == y and xn == yn:
        job.y = NULL
    if open_job(context, &job, plan):
        return FAILED
    cdef double *arrays = <double *>take(context, k * (plan.primes - (job.y == NULL)))
    if not arrays:
        return FAILED
    job.y_data = arrays + (plan.primes - 1) * k if job.y else NULL
    for prime in range(plan.primes):
        job.x_data = arrays + max(prime - 1, 0) * k
        job.result = residues[prime] = job.x_data if prime else residues[0]
        if spectrum:
            job.y_data = <double *>spectrum + prime * k
        if transform(context, &job, prime):
            return FAILED
    return OK
