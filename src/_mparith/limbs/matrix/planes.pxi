"""Products of planes, and passes between them and grids, cut up for polls and threads."""
from _mparith.kernels.matrix_table cimport (
    ADD_REALS, ADD_WORDS, REPLACE_REALS, REPLACE_WORDS, Gemm, Planes,
)
from _mparith.limbs cimport touch_pages


cdef enum:
    # A task's share of a product. Its rows of `a` stay in the second-level cache.
    GEMM_ROWS = 96
    GEMM_COLUMNS = 528
    GEMM_TERMS = 4 * DEPTH
    LONGEST_SPLIT = 1 << 20  # bits in an entry, as it is split with no poll

cdef struct Passage:
    const Planes *planes
    const Grid *grid
    bint padded


cdef double *take_reals(Context *context, Py_ssize_t n) noexcept nogil:
    cdef limb *room = take(context, n)
    return NULL if not room or touch_pages(context, room, n, context.threads) else <double *>room


cdef Status take_planes(Context *context, Planes *planes, Py_ssize_t count, Py_ssize_t rows,
                        Py_ssize_t columns, int bits) noexcept nogil:
    cdef Py_ssize_t row_step = padded_step(columns), plane_step = padded_step(rows * row_step)
    planes[0] = Planes(take_reals(context, count * plane_step), row_step, plane_step, count, bits)
    return OK if planes.data else FAILED


cdef inline double *plane_at(const Planes *planes, Py_ssize_t index) noexcept nogil:
    return planes.data + index * planes.plane_step


cdef inline Planes planes_from(const Planes *planes, Py_ssize_t row,
                               Py_ssize_t column) noexcept nogil:
    return Planes(planes.data + row * planes.row_step + column, planes.row_step, planes.plane_step,
                  planes.count, planes.bits)


cdef void multiply_share(void *opaque, Py_ssize_t index, int worker) noexcept nogil:
    cdef Gemm job = (<Gemm *>opaque)[0]
    cdef Py_ssize_t down = (job.m - 1) // GEMM_ROWS + 1
    cdef Py_ssize_t row = index % down * GEMM_ROWS, column = index // down * GEMM_COLUMNS
    job.m, job.n = min(job.m - row, GEMM_ROWS), min(job.n - column, GEMM_COLUMNS)
    job.c += row * job.c_step + column
    job.a += row * job.a_row_step
    job.b += column
    if job.moduli:
        job.moduli += row * job.moduli_step
    matrix_kernels.gemm(&job)


cdef Status multiply_planes(Context *context, const Gemm *job) noexcept nogil:
    cdef Py_ssize_t left = job.k, terms = min(left, GEMM_TERMS)
    cdef int64_t work = min(job.m, GEMM_ROWS) * min(job.n, GEMM_COLUMNS) * terms // lanes + 100
    cdef Py_ssize_t shares = ((job.m - 1) // GEMM_ROWS + 1) * ((job.n - 1) // GEMM_COLUMNS + 1)
    if shares == 1 and left == terms:
        matrix_kernels.gemm(job)
        return charge(context, work)
    cdef int workers = workers_for(context, work * shares)
    cdef Gemm part = job[0]
    while left:
        part.k = min(left, terms)
        if not workers or run_tasks(context, multiply_share, &part, shares, work, workers):
            return FAILED
        left -= part.k
        part.a += part.k * part.a_column_step
        part.b += part.k * part.b_step
        if part.merge == REPLACE_REALS or part.merge == REPLACE_WORDS:
            part.merge = ADD_REALS if part.merge == REPLACE_REALS else ADD_WORDS
    return OK


cdef void split_block(void *opaque, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t column,
                      Py_ssize_t columns, int worker) noexcept nogil:
    cdef const Passage *job = <Passage *>opaque
    cdef Planes digits = planes_from(job.planes, row, column)
    cdef Grid x = subgrid(job.grid, row, rows, column, columns)
    matrix_kernels.split(&digits, whole_vectors(columns) if job.padded else columns, &x)


cdef Status split_grid(Context *context, const Planes *digits, const Grid *x,
                       bint padded) noexcept nogil:
    cdef Passage job = Passage(digits, x, padded)
    return over_blocks(context, split_block, &job, x.rows, x.columns, 2 * digits.count)


cdef void join_block(void *opaque, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t column,
                     Py_ssize_t columns, int worker) noexcept nogil:
    cdef const Passage *job = <Passage *>opaque
    cdef Planes sums = planes_from(job.planes, row, column)
    cdef Grid z = subgrid(job.grid, row, rows, column, columns)
    matrix_kernels.join(&z, &sums)


cdef Status join_planes(Context *context, const Grid *z, const Planes *sums) noexcept nogil:
    cdef Passage job = Passage(sums, z, False)
    return over_blocks(context, join_block, &job, z.rows, z.columns, sums.count + 2 * z.width)
