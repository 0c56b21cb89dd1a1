"""The convolution is done modulo three or four primes, each in a matrix of its own.

A point crosses memory three times: in a tile, in a row, and in a tile again. That last step takes
all the primes together, so its tiles are still in the cache when they are turned into digits.

Fresh memory is dear, so the second operand has none of its own. It borrows the next prime's matrix,
and for the last prime goes through the result's place, a half at a time.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport require
from _mparith.bits.word cimport word_bits
from _mparith.kernels cimport lanewise_table
from _mparith.kernels.ntt_table cimport (
    BOTH_HALVES, DIFFERENCES, MOST_PRIMES, SUMS, TWO_ADIC_ORDER, Field, Garner, Halves, NttKernels,
    half_rows, ntt_scratch, row_spacing,
)
from _mparith.kernels.reals cimport FloatMode, enter_standard_mode, leave_standard_mode


cdef enum:
    FEWEST_COLUMNS = 64
    USUAL_COLUMNS = 1 << 13
    USUAL_ROWS = 64  # beyond this many, rows grow longer instead, as a tile strides across memory
    MOST_COLUMNS = 1 << 17
    TILE_POINTS = 1 << 14  # so that a tile for each prime stays in the second-level cache
    NARROWEST_TILE = 32
    FEWEST_TILES = 16  # which keeps the gaps between rows small
    WORK_PER_POINT = 5  # in a tile or a row

cdef struct NttOperand:
    const limb *limbs  # NULL if there is nothing to transform
    Py_ssize_t length
    double *data[MOST_PRIMES]

cdef struct NttJob:
    const Shape *shape
    int workers
    double *scratch
    Py_ssize_t scratch_each
    NttOperand x
    NttOperand y
    Field fields[MOST_PRIMES]
    int prime  # whose turn it is
    Halves halves  # that y's data holds in this turn
    Garner garner
    const NttSink *sink

ntt_kernels = <const NttKernels *>lanewise_table("ntt")


cdef NttPlan ntt_plan(Py_ssize_t limbs, Py_ssize_t shorter) noexcept nogil:
    cdef Py_ssize_t block = max(<Py_ssize_t>1 << max(word_bits(limbs - 1) - 3, 0),
                                2 * FEWEST_COLUMNS)
    cdef Shape shape
    shape.odd = (limbs + block - 1) // block
    while shape.odd % 2 == 0:
        shape.odd, block = shape.odd // 2, block * 2
    cdef Py_ssize_t k = shape.odd * block
    shape.columns = min(block // 2, USUAL_COLUMNS)
    while k > USUAL_ROWS * shape.columns and shape.columns < MOST_COLUMNS:
        shape.columns *= 2
    shape.rows = block // 2 // shape.columns
    shape.tile_width = NARROWEST_TILE
    while (shape.tile_width < shape.columns // FEWEST_TILES
           and 4 * shape.tile_width * half_rows(&shape) <= TILE_POINTS):
        shape.tile_width *= 2
    return NttPlan(shape, k, primes_needed(shorter))


cdef inline Py_ssize_t matrix_size(const Shape *shape) noexcept nogil:
    return 2 * half_rows(shape) * row_spacing(shape)


cdef inline Py_ssize_t digits_spacing(const Shape *shape) noexcept nogil:
    return shape.tile_width + ALIGNMENT


cdef void ntt_forward_tile(void *opaque, Py_ssize_t tile, int worker) noexcept nogil:
    cdef const NttJob *job = <NttJob *>opaque
    cdef double *scratch = job.scratch + worker * job.scratch_each
    cdef Py_ssize_t first = tile * job.shape.tile_width, ahead = job.workers * job.shape.tile_width
    cdef const Field *field = &job.fields[job.prime]
    cdef double *x = job.x.data[job.prime] + first if job.x.limbs and job.halves & SUMS else NULL
    cdef double *y = job.y.data[job.prime] + first if job.y.limbs else NULL
    cdef FloatMode mode = enter_standard_mode()
    if x:
        ntt_kernels.forward_tile(job.shape, field, x, BOTH_HALVES, job.x.limbs + first,
                                 job.x.length - first, x + ahead, scratch)
    if y:
        ntt_kernels.forward_tile(job.shape, field, y, job.halves, job.y.limbs + first,
                                 job.y.length - first, y + ahead, scratch)
    leave_standard_mode(mode)


cdef void ntt_row(void *opaque, Py_ssize_t y_row, int worker) noexcept nogil:
    cdef const NttJob *job = <NttJob *>opaque
    cdef Py_ssize_t row = y_row + (0 if job.halves & SUMS else half_rows(job.shape))
    cdef Py_ssize_t spacing = row_spacing(job.shape)
    cdef double root, inverse_root
    root, inverse_root = row_roots(job.prime, job.shape, row)
    cdef FloatMode mode = enter_standard_mode()
    ntt_kernels.convolve_row(job.shape, &job.fields[job.prime],
                             job.x.data[job.prime] + row * spacing if job.x.limbs else NULL,
                             job.y.data[job.prime] + y_row * spacing, job.y.limbs != NULL, root,
                             inverse_root, job.workers * spacing,
                             job.scratch + worker * job.scratch_each)
    leave_standard_mode(mode)


cdef void ntt_inverse_tile(void *opaque, Py_ssize_t tile, int worker) noexcept nogil:
    cdef const NttJob *job = <NttJob *>opaque
    cdef const Shape *shape = job.shape
    cdef double *scratch = job.scratch + worker * job.scratch_each
    cdef Py_ssize_t row, first = tile * shape.tile_width, rows = half_rows(shape)
    cdef double *tiles[MOST_PRIMES + 1]
    cdef limb *digits[2][MOST_PRIMES]
    cdef int half, i, primes = job.garner.primes
    for i in range(primes):
        tiles[i] = job.x.data[i] + first
        for half in range(2):
            digits[half][i] = <limb *>scratch + (2 * i + half) * digits_spacing(shape)
    tiles[primes] = tiles[0] + job.workers * shape.tile_width
    cdef FloatMode mode = enter_standard_mode()
    for i in range(primes):
        ntt_kernels.inverse_tile(shape, &job.fields[i], tiles[i], tiles[i + 1], scratch)
    for row in range(rows):
        ntt_kernels.mixed_radix(shape, &job.garner, digits, tiles, row, job.sink.target + first)
        for half in range(2):
            job.sink.drain(job.sink, digits[half], (half * rows + row) * shape.columns + first)
    leave_standard_mode(mode)


cdef Status open_job(Context *context, NttJob *job, const NttPlan *plan) noexcept nogil:
    cdef const Shape *shape = &plan.shape
    if (shape.rows * shape.columns) >> TWO_ADIC_ORDER:
        context.failure = NO_MEMORY  # over a terabyte
        return FAILED
    job.shape = shape
    job.workers = workers_for(context, 12 * WORK_PER_POINT * plan.limbs)
    job.scratch_each = max(ntt_scratch(shape), 2 * MOST_PRIMES * digits_spacing(shape))
    job.scratch = <double *>take(context, job.workers * job.scratch_each) if job.workers else NULL
    return OK if job.scratch else FAILED


cdef inline Status run_tiles(Context *context, Task task, NttJob *job, int each) noexcept nogil:
    # A task's work is that of `each` tiles.
    cdef const Shape *shape = job.shape
    cdef int64_t work = each * WORK_PER_POINT * 2 * half_rows(shape) * shape.tile_width
    return run_tasks(context, task, job, shape.columns // shape.tile_width, work, job.workers)


cdef Status run_prime(Context *context, NttJob *job, int prime, Halves halves) noexcept nogil:
    # Everything up to the inverse tiles.
    cdef Py_ssize_t rows = half_rows(job.shape) * (2 if halves == BOTH_HALVES else 1)
    job.prime, job.halves = prime, halves
    make_field(&job.fields[prime], prime, job.shape)
    if run_tiles(context, ntt_forward_tile, job, 2):
        return FAILED
    return run_tasks(context, ntt_row, job, rows, 3 * WORK_PER_POINT * job.shape.columns,
                     job.workers)


cdef Status run_by_halves(Context *context, NttJob *job, int prime, Py_ssize_t zn) noexcept nogil:
    cdef Py_ssize_t half = matrix_size(job.shape) // 2
    cdef limb *room = job.sink.target + (-(<size_t>job.sink.target >> 3) & (ALIGNMENT - 1))
    job.y.data[prime] = <double *>(room if zn >= half + ALIGNMENT else take(context, half))
    if not job.y.data[prime] or run_prime(context, job, prime, SUMS):
        return FAILED
    return run_prime(context, job, prime, DIFFERENCES)


cdef double *ntt_prepare(Context *context, const NttPlan *plan, const limb *y,
                         Py_ssize_t yn) noexcept nogil:
    require(yn <= plan.limbs)
    cdef Py_ssize_t size = matrix_size(&plan.shape)
    cdef double *spectrum = <double *>take(context, plan.primes * size)
    cdef Mark mark = context.scratch
    cdef NttJob job
    cdef int prime
    if (not spectrum or open_job(context, &job, plan)
            or touch_pages(context, <limb *>spectrum, plan.primes * size, job.workers)):
        return NULL
    job.x.limbs, job.y.limbs, job.y.length = NULL, y, yn
    for prime in range(plan.primes):
        job.y.data[prime] = spectrum + prime * size
        if run_prime(context, &job, prime, BOTH_HALVES):
            return NULL
    release(context, mark)
    return spectrum


cdef Status ntt_convolve(Context *context, const NttPlan *plan, const NttSink *sink, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                         const double *spectrum) noexcept nogil:
    require(xn <= plan.limbs and yn <= plan.limbs and zn <= plan.limbs)
    cdef Py_ssize_t size = matrix_size(&plan.shape)
    cdef Mark mark = context.scratch
    cdef NttJob job
    cdef int prime
    job.x.limbs, job.x.length, job.y.limbs, job.y.length, job.sink = x, xn, y, yn, sink
    if spectrum or x == y and xn == yn:
        job.y.limbs = NULL
    if open_job(context, &job, plan):
        return FAILED
    cdef double *matrices = <double *>take(context, plan.primes * size)
    if (not matrices or touch_pages(context, <limb *>matrices, plan.primes * size, job.workers)
            or touch_pages(context, sink.target, zn, job.workers)):
        return FAILED
    for prime in range(plan.primes):
        job.x.data[prime] = matrices + prime * size
        job.y.data[prime] = (<double *>spectrum + prime * size if spectrum
                             else job.x.data[prime] + (size if job.y.limbs else 0))
        if (run_by_halves(context, &job, prime, zn) if job.y.limbs and prime == plan.primes - 1
                else run_prime(context, &job, prime, BOTH_HALVES)):
            return FAILED
    make_garner(&job.garner, plan.primes, plan.limbs // ntt_kernels.lanes)
    if run_tiles(context, ntt_inverse_tile, &job, 2 * plan.primes):
        return FAILED
    release(context, mark)
    return OK
