"""The convolution is done modulo three or four primes, one after the other, then put together by
the Chinese remainder theorem.

The first prime's residues wait in the product's own place. So scratch is one array for each
prime, of at most 1.25 times the product's size.
"""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport word_bits
from _mparith.kernels.ntt_table cimport (
    MOST_PRIMES, TWO_ADIC_ORDER, Field, Garner, NttKernels, ntt_scratch,
)
from _mparith.kernels.reals cimport FloatMode, enter_standard_mode, leave_standard_mode
from _mparith.kernels.select cimport kernels, lanewise_table
from _mparith.limbs.context cimport ALIGNMENT, FAILED, NO_MEMORY, OK, Mark, release, take
from _mparith.limbs.linear cimport add, add_1, clear, copy, copy_padded
from _mparith.limbs.ntt_primes cimport make_field, make_garner, primes, primes_needed, row_roots
from _mparith.limbs.parallel cimport run_tasks, workers_for


cdef enum:
    FEWEST_COLUMNS = 64
    USUAL_COLUMNS = 1 << 12
    MOST_COLUMNS = 1 << 17
    USUAL_ROWS = 1024  # beyond this many, rows grow longer instead
    TILE_POINTS = 1 << 15
    NARROWEST_TILE = 32
    PIECE = 512  # limbs that are put together at a time, in the first-level cache
    STRETCH = 16 * PIECE  # limbs that one task puts together
    OVERFLOW = MOST_PRIMES - 1  # limbs by which a piece can run over
    WORK_PER_POINT = 5  # in a tile or a row

cdef struct Job:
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

    Garner garner
    double *residues[MOST_PRIMES]
    limb *z
    Py_ssize_t zn
    limb *overflows  # of each stretch

cdef const NttKernels *ntt = <const NttKernels *>lanewise_table("ntt")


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


cdef void forward_tile(void *opaque, Py_ssize_t tile, int worker) noexcept nogil:
    cdef Job *job = <Job *>opaque
    cdef double *scratch = job.scratch + worker * job.scratch_each
    cdef Py_ssize_t first = tile * job.shape.tile_width
    cdef FloatMode mode = enter_standard_mode()
    if job.x:
        ntt.forward_tile(job.shape, &job.field, job.x_data, job.x, job.xn, first, scratch)
    if job.y:
        ntt.forward_tile(job.shape, &job.field, job.y_data, job.y, job.yn, first, scratch)
    leave_standard_mode(mode)


cdef void transform_row(void *opaque, Py_ssize_t row, int worker) noexcept nogil:
    cdef Job *job = <Job *>opaque
    cdef double *scratch = job.scratch + worker * job.scratch_each
    cdef Py_ssize_t start = row * job.shape.columns
    cdef double root, inverse_root
    root, inverse_root = row_roots(job.prime, job.shape, row)
    cdef FloatMode mode = enter_standard_mode()
    if job.y:
        ntt.forward_row(job.shape, &job.field, job.y_data + start, root, scratch)
    if job.x:
        ntt.convolve_row(job.shape, &job.field, job.x_data + start,
                         job.y_data + start if job.y_data else NULL, root, inverse_root, scratch)
    leave_standard_mode(mode)


cdef void inverse_tile(void *opaque, Py_ssize_t tile, int worker) noexcept nogil:
    cdef Job *job = <Job *>opaque
    cdef FloatMode mode = enter_standard_mode()
    ntt.inverse_tile(job.shape, &job.field, job.residues[job.prime], job.zn, job.x_data,
                     tile * job.shape.tile_width, job.scratch + worker * job.scratch_each)
    leave_standard_mode(mode)


cdef void combine_stretch(void *opaque, Py_ssize_t stretch, int worker) noexcept nogil:
    # With digit i of every point gathered in a number d[i], the sum is d0 + p0 * (d1 + p1 * ...).
    cdef Job *job = <Job *>opaque
    cdef limb *overflow = job.overflows + stretch * OVERFLOW
    cdef limb *digits[MOST_PRIMES]
    cdef double *residues[MOST_PRIMES]
    cdef int i, count = job.garner.primes
    cdef Py_ssize_t start = stretch * STRETCH, n, size
    cdef FloatMode mode = enter_standard_mode()
    for i in range(count):
        digits[i] = <limb *>job.scratch + worker * job.scratch_each + i * (PIECE + ALIGNMENT)
    clear(overflow, OVERFLOW)
    while start < min((stretch + 1) * STRETCH, job.zn):
        n = min(PIECE, job.zn - start)
        for i in range(count):
            residues[i] = job.residues[i] + start
            if n % 8:  # the kernel reads whole vectors
                copy_padded(digits[i], (n | 7) + 1, <limb *>residues[i], n)
                residues[i] = <double *>digits[i]
        ntt.mixed_radix(&job.garner, digits, residues, (n + 7) & -8)
        for i in range(count - 2, -1, -1):
            size = n + count - 2 - i
            clear(digits[i] + n, OVERFLOW)
            digits[i][size] = kernels.addmul_1(digits[i], digits[i + 1], size, primes[i])
        add(digits[0], digits[0], n + OVERFLOW, overflow, OVERFLOW)
        copy(job.z + start, digits[0], n)
        copy(overflow, digits[0] + n, OVERFLOW)
        start += n
    leave_standard_mode(mode)


cdef Status open_job(Context *context, Job *job, const NttPlan *plan) noexcept nogil:
    if (plan.shape.rows * plan.shape.columns) >> TWO_ADIC_ORDER > 1:
        context.failure = NO_MEMORY  # over a terabyte
        return FAILED
    job.shape = &plan.shape
    job.workers = workers_for(context, 8 * WORK_PER_POINT * plan.limbs)
    job.scratch_each = max(ntt_scratch(job.shape), MOST_PRIMES * (PIECE + ALIGNMENT))
    job.scratch_each = (job.scratch_each + ALIGNMENT - 1) & -ALIGNMENT
    job.scratch = <double *>take(context, job.workers * job.scratch_each) if job.workers else NULL
    return OK if job.scratch else FAILED


cdef Status transform(Context *context, Job *job, int prime) noexcept nogil:
    cdef const Shape *shape = job.shape
    cdef Py_ssize_t rows = shape.odd * shape.rows, tiles = shape.columns // shape.tile_width
    cdef int64_t tile_work = WORK_PER_POINT * rows * shape.tile_width
    job.prime = prime
    make_field(&job.field, prime, shape)
    if (run_tasks(context, forward_tile, job, tiles, 2 * tile_work, job.workers)
            or run_tasks(context, transform_row, job, rows, 3 * WORK_PER_POINT * shape.columns,
                         job.workers)):
        return FAILED
    return run_tasks(context, inverse_tile, job, tiles, tile_work, job.workers) if job.x else OK


cdef Status combine(Context *context, Job *job, const NttPlan *plan) noexcept nogil:
    cdef Py_ssize_t i, start, fits, stretches = (job.zn + STRETCH - 1) // STRETCH
    cdef limb wrapped = 0
    cdef limb *overflow
    make_garner(&job.garner, plan.primes, job.shape)
    job.overflows = take(context, stretches * OVERFLOW)
    if not job.overflows or run_tasks(context, combine_stretch, job, stretches, 10 * STRETCH,
                                      job.workers):
        return FAILED
    # Whatever passes the top comes in at the bottom. For a full product, nothing does.
    for i in range(stretches):
        start, overflow = min((i + 1) * STRETCH, job.zn) % job.zn, job.overflows + i * OVERFLOW
        fits = min(OVERFLOW, job.zn - start)
        wrapped += add(job.z + start, job.z + start, job.zn - start, overflow, fits)
    while wrapped:
        wrapped = add_1(job.z, job.z, job.zn, wrapped)
    return OK


cdef double *ntt_prepare(Context *context, const NttPlan *plan, const limb *y,
                         Py_ssize_t yn) noexcept nogil:
    cdef double *spectrum = <double *>take(context, plan.primes * plan.limbs)
    cdef Mark mark = context.scratch
    cdef Job job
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


cdef Status ntt_multiply(Context *context, const NttPlan *plan, limb *z, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                         const double *spectrum) noexcept nogil:
    cdef Py_ssize_t k = plan.limbs
    cdef Mark mark = context.scratch
    cdef Job job
    cdef int prime
    job.x, job.xn, job.y, job.yn, job.z, job.zn = x, xn, y, yn, z, zn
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
        job.residues[prime] = job.x_data if prime else <double *>z
        if spectrum:
            job.y_data = <double *>spectrum + prime * k
        if transform(context, &job, prime):
            return FAILED
    if combine(context, &job, plan):
        return FAILED
    release(context, mark)
    return OK
