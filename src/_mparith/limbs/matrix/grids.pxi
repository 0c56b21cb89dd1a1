"""Passes over a grid, and the cutting of any matrix into blocks for threads."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb, word_bits
from _mparith.limbs cimport FAILED, OK, charge, run_tasks, take, workers_for


cdef enum:
    RUN_OF_ENTRIES = 1 << 12  # of a row, between polls
    WIDEST_BLOCK = 256
    USUAL_BLOCK_CYCLES = 30_000
    MOST_BLOCK_CYCLES = 2_000_000

ctypedef void (*BlockTask)(void *job, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t column,
                           Py_ssize_t columns, int worker) noexcept nogil

cdef struct Tiling:
    Py_ssize_t rows
    Py_ssize_t columns
    Py_ssize_t height  # of a block
    Py_ssize_t breadth  # a multiple of `lanes`
    int64_t work  # in a block
    int workers
    BlockTask task
    void *job


cdef inline Py_ssize_t whole_vectors(Py_ssize_t n) noexcept nogil:
    return (n + lanes - 1) & -lanes


cdef inline Py_ssize_t padded_step(Py_ssize_t n) noexcept nogil:
    # Room for n doubles, such that many rows do not crowd into a few sets of the cache.
    n = whole_vectors(n)
    return n + 8 if n >= 64 and n % 32 == 0 else n


cdef inline Status charge_run(Context *context, Py_ssize_t index, int64_t each) noexcept nogil:
    # For a loop whose steps may be too short to charge one by one.
    return OK if index & 15 else charge(context, 16 * each)


cdef Status plan_tiling(Context *context, Tiling *tiling, Py_ssize_t rows, Py_ssize_t columns,
                        double cycles_each) noexcept nogil:
    tiling.rows, tiling.columns = rows, columns
    tiling.breadth = whole_vectors(<Py_ssize_t>min(MOST_BLOCK_CYCLES / cycles_each + 1,
                                                   <double>min(columns, WIDEST_BLOCK)))
    tiling.height = <Py_ssize_t>(USUAL_BLOCK_CYCLES / (cycles_each * tiling.breadth)) + 1
    tiling.work = <int64_t>(cycles_each * tiling.height * tiling.breadth)
    tiling.workers = workers_for(context, <int64_t>(cycles_each * rows * columns))
    return OK if tiling.workers else FAILED


cdef void run_block(void *opaque, Py_ssize_t index, int worker) noexcept nogil:
    cdef const Tiling *tiling = <Tiling *>opaque
    cdef Py_ssize_t across = (tiling.columns - 1) // tiling.breadth + 1
    cdef Py_ssize_t row = index // across * tiling.height, column = index % across * tiling.breadth
    tiling.task(tiling.job, row, min(tiling.height, tiling.rows - row), column,
                min(tiling.breadth, tiling.columns - column), worker)


cdef Status run_tiling(Context *context, Tiling *tiling, BlockTask task, void *job) noexcept nogil:
    # Needs a matrix that is not empty.
    if tiling.rows <= tiling.height and tiling.columns <= tiling.breadth:
        task(job, 0, tiling.rows, 0, tiling.columns, 0)
        return OK
    tiling.task, tiling.job = task, job
    return run_tasks(context, run_block, tiling, ((tiling.rows - 1) // tiling.height + 1)
                     * ((tiling.columns - 1) // tiling.breadth + 1), tiling.work, tiling.workers)


cdef inline Status over_blocks(Context *context, BlockTask task, void *job, Py_ssize_t rows,
                               Py_ssize_t columns, double cycles_each) noexcept nogil:
    cdef Tiling tiling
    if cycles_each * rows * columns < USUAL_BLOCK_CYCLES:
        task(job, 0, rows, 0, columns, 0)
        return charge(context, <int64_t>(cycles_each * rows * columns))
    if plan_tiling(context, &tiling, rows, columns, cycles_each):
        return FAILED
    return run_tiling(context, &tiling, task, job)


cdef inline Status take_grid(Context *context, Grid *x, Py_ssize_t rows, Py_ssize_t columns,
                             Py_ssize_t width, bint is_signed) noexcept nogil:
    x[0] = dense_grid(take(context, rows * columns * width), rows, columns, width, is_signed)
    return OK if x.items else FAILED


cdef struct Extent:
    # The highest limb in which any entry differs from its sign, and those differences together.
    Py_ssize_t top
    limb differences
    limb signs


cdef inline void widen_by_limb(Extent *extent, Py_ssize_t j, limb differences) noexcept nogil:
    if differences and j > extent.top:
        extent.top, extent.differences = j, 0
    if j == extent.top:
        extent.differences |= differences


cdef inline void widen(Extent *extent, Grid x, const limb *entry, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t j
    cdef limb sign
    cdef limb found[3]
    if x.width == x.column_step <= 2 and n >= lanes:
        matrix_kernels.scan_entries(found, entry, n, x.width, x.is_signed)
        widen_by_limb(extent, 1, found[1])
        widen_by_limb(extent, 0, found[0])
        extent.signs |= found[2]
        return
    for _ in range(n):
        sign, j = sign_limb(&x, entry), x.width - 1
        while j > extent.top and entry[j] == sign:
            j -= 1
        widen_by_limb(extent, j, entry[j] ^ sign)
        extent.signs, entry = extent.signs | sign, entry + x.column_step


cdef Status measure_grid(Context *context, Grid *x) noexcept nogil:
    cdef Extent extent = Extent(0, 0, 0)
    cdef Py_ssize_t row, column, n, rows = x.rows, columns = x.columns
    if x.row_step == columns * x.column_step:
        rows, columns = 1, rows * columns
    for row in range(rows):
        column = 0
        while column < columns:
            n = min(columns - column, RUN_OF_ENTRIES)
            if charge(context, n * x.width):
                return FAILED
            widen(&extent, x[0], entry_at(x, row, column), n)
            column += n
    x.bits, x.is_signed = 64 * extent.top + word_bits(extent.differences), extent.signs != 0
    return OK


cdef Status copy_grid(Context *context, const Grid *z, const Grid *x, const Py_ssize_t *rows,
                      const Py_ssize_t *columns) noexcept nogil:
    cdef Grid to = z[0], source_grid = x[0]
    cdef const Grid *shape = z if rows else x
    cdef Py_ssize_t i, j, t, width = z.width, shared = min(z.width, x.width)
    cdef const limb *source
    cdef limb *target
    for i in range(shape.rows):
        for j in range(shape.columns):
            if charge_run(context, j, 4 + width):
                return FAILED
            source = (entry_at(&source_grid, rows[i], columns[j]) if rows
                      else entry_at(&source_grid, i, j))
            target = entry_at(&to, i, j)
            if width == 2 == shared:
                target[0], target[1] = source[0], source[1]
                continue
            for t in range(width):
                target[t] = source[t] if t < shared else sign_limb(&source_grid, source)
    return OK
