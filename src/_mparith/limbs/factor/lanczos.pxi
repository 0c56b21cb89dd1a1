"""Sets of columns that sum to zero over GF(2), for a large sparse matrix M: block Lanczos.

A *block* is 64 vectors, a bit of each word for each. With A = M'M and a random block Y, the blocks
V(0) = AY, V(1), ... are made orthogonal under A, each from the last three. Projecting on them
solves AX = AY. Some sums of the vectors of X - Y and of the last V are then in the null space of M.

P. Montgomery, "A Block Lanczos Algorithm for Finding Dependencies over GF(2)", Eurocrypt 1995.
"""
from libc.stdint cimport uint32_t

from _mparith.bits.word cimport LIMB_MAX


cdef extern from * nogil:
    int parity "__builtin_parityll"(limb x)

cdef enum:
    ONES_PER_SHARE = 20_000  # of the matrix, at least, or waking a thread costs more than it saves
    MOST_LANCZOS_SHARES = 8

cdef struct Square:
    limb rows[64]

cdef struct ByteTables:
    # A word's product with a Square is a sum of one entry for each of its bytes.
    limb sums[8][256]

cdef struct LanczosStep:
    limb *v
    limb chosen  # the vectors on which V'AV is invertible
    Square inverse  # on those, and zero elsewhere
    Square vav
    Square mixed  # V'AAV on the chosen, plus V'AV

cdef struct LanczosShare:
    # What one thread finds in its columns. The whole is the sum of the shares.
    Py_ssize_t start
    Py_ssize_t stop
    limb *images
    Square products[3]  # V'AV, V'AAV and V'V(0)
    ByteTables spare

cdef struct LanczosWork:
    const SparseColumns *matrix
    LanczosShare *shares
    int share_count
    LanczosStep steps[3]
    LanczosStep *now
    LanczosStep *last
    LanczosStep *oldest
    limb *av
    limb *first
    limb *x
    Square left
    Square right
    ByteTables tables[4]
    limb combinations[128][2]


cdef void tabulate(ByteTables *tables, const Square *square, limb columns) noexcept nogil:
    cdef int k, bit, i
    for k in range(8):
        tables.sums[k][0] = 0
        for bit in range(8):
            for i in range(1 << bit):
                tables.sums[k][(1 << bit) + i] = (tables.sums[k][i]
                                                  ^ square.rows[8 * k + bit] & columns)


cdef inline limb look_up(const ByteTables *tables, limb x) noexcept nogil:
    return (tables.sums[0][x & 255] ^ tables.sums[1][x >> 8 & 255] ^ tables.sums[2][x >> 16 & 255]
            ^ tables.sums[3][x >> 24 & 255] ^ tables.sums[4][x >> 32 & 255]
            ^ tables.sums[5][x >> 40 & 255] ^ tables.sums[6][x >> 48 & 255]
            ^ tables.sums[7][x >> 56])


cdef void multiply_squares(Square *z, const Square *x, const Square *y, bint plus_one,
                           ByteTables *spare) noexcept nogil:
    # z may be either.
    cdef int i
    tabulate(spare, y, LIMB_MAX)
    for i in range(64):
        z.rows[i] = look_up(spare, x.rows[i]) ^ <limb>plus_one << i


cdef void inner_products(Square *z, const limb *x, const limb *y, Py_ssize_t count,
                         ByteTables *spare) noexcept nogil:
    # z = x'y.
    cdef Py_ssize_t i
    cdef int k, bit
    cdef limb total, left, right
    clear(spare.sums[0], 8 * 256)
    for i in range(count):
        left, right = x[i], y[i]
        spare.sums[0][left & 255] ^= right
        spare.sums[1][left >> 8 & 255] ^= right
        spare.sums[2][left >> 16 & 255] ^= right
        spare.sums[3][left >> 24 & 255] ^= right
        spare.sums[4][left >> 32 & 255] ^= right
        spare.sums[5][left >> 40 & 255] ^= right
        spare.sums[6][left >> 48 & 255] ^= right
        spare.sums[7][left >> 56] ^= right
    for k in range(8):
        for bit in range(7, -1, -1):
            total = 0
            for i in range(1 << bit):
                total ^= spare.sums[k][(1 << bit) + i]
                spare.sums[k][i] ^= spare.sums[k][(1 << bit) + i]
            z.rows[8 * k + bit] = total


cdef void apply_columns(limb *z, const SparseColumns *matrix, const limb *x, Py_ssize_t start,
                        Py_ssize_t stop) noexcept nogil:
    cdef const uint32_t *rows = matrix.rows
    cdef Py_ssize_t i, j
    cdef limb word
    clear(z, matrix.height)
    for j in range(start, stop):
        word = x[j]
        for i in range(matrix.starts[j], matrix.starts[j + 1]):
            z[rows[i]] ^= word


cdef Status apply_matrix(Context *context, limb *z, const SparseColumns *matrix,
                         const limb *x) noexcept nogil:
    apply_columns(z, matrix, x, 0, matrix.width)
    return charge(context, 4 * matrix.starts[matrix.width])


cdef void apply_transpose(void *job, Py_ssize_t index, int worker) noexcept nogil:
    # From MV, in the first share's images, to AV and the inner products.
    cdef LanczosWork *work = <LanczosWork *>job
    cdef LanczosShare *share = work.shares + index
    cdef const uint32_t *rows = work.matrix.rows
    cdef const Py_ssize_t *starts = work.matrix.starts
    cdef const limb *images = work.shares.images
    cdef Py_ssize_t i, j, count = share.stop - share.start
    cdef limb word
    for j in range(share.start, share.stop):
        word = 0
        for i in range(starts[j], starts[j + 1]):
            word ^= images[rows[i]]
        work.av[j] = word
    cdef const limb *v = work.now.v + share.start
    cdef const limb *av = work.av + share.start
    inner_products(share.products, v, av, count, &share.spare)
    inner_products(share.products + 1, av, av, count, &share.spare)
    inner_products(share.products + 2, v, work.first + share.start, count, &share.spare)


cdef void make_next_block(void *job, Py_ssize_t index, int worker) noexcept nogil:
    # The next V replaces the oldest, and M is applied to it. x gains its projection on this one.
    cdef LanczosWork *work = <LanczosWork *>job
    cdef LanczosShare *share = work.shares + index
    cdef const ByteTables *tables = work.tables
    cdef const limb *v = work.now.v
    cdef const limb *last = work.last.v
    cdef limb *oldest = work.oldest.v
    cdef limb chosen = work.now.chosen
    cdef Py_ssize_t i
    for i in range(share.start, share.stop):
        work.x[i] ^= look_up(tables + 3, v[i])
        oldest[i] = (work.av[i] & chosen ^ look_up(tables, v[i]) ^ look_up(tables + 1, last[i])
                     ^ look_up(tables + 2, oldest[i]))
    apply_columns(share.images, work.matrix, oldest, share.start, share.stop)


cdef Status in_shares(Context *context, Task task, LanczosWork *work) noexcept nogil:
    cdef int count = work.share_count
    return run_tasks(context, task, work, count,
                     4 * work.matrix.starts[work.matrix.width] // count + 1, count)


cdef inline void add_bits(limb *z, const limb *x, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        z[i] ^= x[i]


cdef void choose_vectors(LanczosStep *step, limb chosen_before, Square *spare) noexcept nogil:
    # Gauss and Jordan's inversion, skipping columns that fail. Those skipped last time go first.
    cdef limb *left = spare.rows
    cdef limb *right = step.inverse.rows
    cdef limb *side
    cdef limb bit, where
    cdef int order[64]
    cdef int i, j, c, pivot, first = 0, last = 63
    for i in range(64):
        left[i], right[i] = step.vav.rows[i], <limb>1 << i
        if chosen_before >> i & 1:
            order[last], last = i, last - 1
        else:
            order[first], first = i, first + 1
    step.chosen = 0
    for j in range(64):
        c, bit, where = order[j], <limb>1 << order[j], 0
        for i in range(j, 64):
            where |= left[order[i]] & bit
        step.chosen |= where
        side, pivot = left if where else right, j
        while pivot < 63 and not side[order[pivot]] & bit:
            pivot += 1
        pivot = order[pivot]
        left[c], left[pivot], right[c], right[pivot] = left[pivot], left[c], right[pivot], right[c]
        for i in range(64):
            where = -<limb>(i != c) & -(side[i] >> c & 1)
            left[i] ^= left[c] & where
            right[i] ^= right[c] & where
        if side == right:
            left[c] = right[c] = 0


cdef void plan_next_block(LanczosWork *work) noexcept nogil:
    # The tables that `make_next_block` reads.
    cdef ByteTables *tables = work.tables
    cdef ByteTables *spare = tables + 3
    cdef Square *product = &work.left
    cdef LanczosStep *now = work.now
    cdef const LanczosStep *last = work.last
    cdef Py_ssize_t i
    for i in range(64):
        now.mixed.rows[i] = work.shares.products[1].rows[i] & now.chosen ^ now.vav.rows[i]
    multiply_squares(product, &now.inverse, &now.mixed, True, spare)
    tabulate(tables, product, LIMB_MAX)
    multiply_squares(product, &last.inverse, &now.vav, False, spare)
    tabulate(tables + 1, product, now.chosen)
    multiply_squares(product, &last.vav, &last.inverse, True, spare)
    multiply_squares(product, &work.oldest.inverse, product, False, spare)
    multiply_squares(product, product, &last.mixed, False, spare)
    tabulate(tables + 2, product, now.chosen)
    multiply_squares(product, &now.inverse, work.shares.products + 2, False, spare)
    tabulate(spare, product, LIMB_MAX)


cdef inline bint picks_odd(const limb *combination, limb x, limb y) noexcept nogil:
    return parity(combination[0] & x ^ combination[1] & y)


cdef int keep_zeros(Context *context, LanczosWork *work, int live, const limb *x, const limb *y,
                    Py_ssize_t count) noexcept nogil:
    # Change the basis of the first `live` combinations of the 128 vectors in x and y, so that those
    # that give zero come first. Returns how many do, or -1 on failure.
    cdef limb *pivot
    cdef limb *other
    cdef limb odd
    cdef Py_ssize_t i
    cdef int k
    for i in range(count):
        if charge(context, 1000):
            return -1
        k = live - 1
        while k >= 0 and not picks_odd(work.combinations[k], x[i], y[i]):
            k -= 1
        if k >= 0:
            live -= 1
            pivot, other = work.combinations[live], work.combinations[k]
            pivot[0], pivot[1], other[0], other[1] = other[0], other[1], pivot[0], pivot[1]
            for k in range(live):
                other = work.combinations[k]
                odd = -<limb>picks_odd(other, x[i], y[i])
                other[0] ^= pivot[0] & odd
                other[1] ^= pivot[1] & odd
    return live


cdef Status extract_sets(Context *context, LanczosWork *work, const SparseColumns *matrix, limb *x,
                         const limb *v, limb *images) noexcept nogil:
    cdef limb *others = images + matrix.height
    cdef Py_ssize_t i
    cdef int k, null, trivial
    if apply_matrix(context, images, matrix, x) or apply_matrix(context, others, matrix, v):
        return FAILED
    for k in range(128):
        work.combinations[k][k >> 6] = <limb>1 << (k & 63)
    null = keep_zeros(context, work, 128, images, others, matrix.height)
    trivial = keep_zeros(context, work, null, x, v, matrix.width) if null >= 0 else -1
    if trivial < 0:
        return FAILED
    for i in range(64):
        work.left.rows[i] = work.right.rows[i] = 0
        for k in range(min(null - trivial, 64)):
            work.left.rows[i] |= (work.combinations[trivial + k][0] >> i & 1) << k
            work.right.rows[i] |= (work.combinations[trivial + k][1] >> i & 1) << k
    tabulate(work.tables, &work.left, LIMB_MAX)
    tabulate(work.tables + 1, &work.right, LIMB_MAX)
    for i in range(matrix.width):
        x[i] = look_up(work.tables, x[i]) ^ look_up(work.tables + 1, v[i])
    return OK


cdef LanczosWork *open_lanczos(Context *context, limb *sets,
                               const SparseColumns *matrix) noexcept nogil:
    # Or NULL, on failure. From the first share's images on, there is room for at least two.
    cdef Py_ssize_t width = matrix.width, ones = matrix.starts[width]
    cdef int k, count = min(workers_for(context, ones * width // 8), ones // ONES_PER_SHARE + 1,
                            <int>MOST_LANCZOS_SHARES)
    cdef Py_ssize_t size = 5 * width + (count + 1) * matrix.height
    cdef LanczosWork *work = <LanczosWork *>take(context, sizeof(LanczosWork) // 8)
    cdef LanczosShare *shares = <LanczosShare *>take(context, count * sizeof(LanczosShare) // 8 + 1)
    cdef limb *blocks = take(context, size)
    if not (count and work and shares and blocks) or polled_clear(context, blocks, size):
        return NULL
    clear(<limb *>work, sizeof(LanczosWork) // 8)
    work.matrix, work.shares, work.share_count, work.x = matrix, shares, count, sets
    work.now, work.last, work.oldest = &work.steps[0], &work.steps[1], &work.steps[2]
    for k in range(3):
        work.steps[k].v = blocks + k * width
    work.av, work.first, work.last.chosen = blocks + 3 * width, blocks + 4 * width, LIMB_MAX
    cdef Py_ssize_t column = 0
    for k in range(count):
        shares[k].start, shares[k].images = column, blocks + 5 * width + k * matrix.height
        while column < width and matrix.starts[column] * count <= (k + 1) * ones:
            column += 1
        shares[k].stop = column
    return work


cdef Status block_lanczos(Context *context, limb *sets, const SparseColumns *matrix) noexcept nogil:
    # As `eliminate`. With bad luck there are no sets, but a wider matrix gets a new start.
    cdef Mark mark = context.scratch
    cdef LanczosWork *work = open_lanczos(context, sets, matrix)
    if not work:
        return FAILED
    cdef LanczosShare *whole = work.shares
    cdef Py_ssize_t i, width = matrix.width
    cdef limb state = width
    for i in range(width):
        sets[i] = scramble(&state) >> 32
        sets[i] |= scramble(&state) >> 32 << 32
    if (apply_matrix(context, whole.images, matrix, sets)
            or in_shares(context, apply_transpose, work)
            or apply_matrix(context, whole.images, matrix, work.av)):
        return FAILED
    copy(work.first, work.av, width)
    copy(work.now.v, work.av, width)
    for _ in range(width // 60 + 10):  # A step covers 63.2 dimensions, on average.
        if in_shares(context, apply_transpose, work):
            return FAILED
        for i in range(1, work.share_count):
            add_bits(<limb *>whole.products, <limb *>work.shares[i].products, 3 * 64)
        work.now.vav = whole.products[0]
        choose_vectors(work.now, work.last.chosen, &work.left)
        if not work.now.chosen:
            break
        plan_next_block(work)
        if in_shares(context, make_next_block, work):
            return FAILED
        for i in range(1, work.share_count):
            add_bits(whole.images, work.shares[i].images, matrix.height)
        work.now, work.last, work.oldest = work.oldest, work.now, work.last
    if extract_sets(context, work, matrix, sets, work.now.v, whole.images):
        return FAILED
    release(context, mark)
    return OK
