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

cdef struct LanczosWork:
    LanczosStep steps[3]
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


cdef Status apply_matrix(Context *context, limb *z, const SparseColumns *matrix,
                         const limb *x) noexcept nogil:
    cdef const uint32_t *rows = matrix.rows
    cdef Py_ssize_t i, j
    cdef limb word
    clear(z, matrix.height)
    for j in range(matrix.width):
        word = x[j]
        for i in range(matrix.starts[j], matrix.starts[j + 1]):
            z[rows[i]] ^= word
    return charge(context, 4 * matrix.starts[matrix.width])


cdef Status apply_symmetric(Context *context, limb *z, const SparseColumns *matrix, const limb *x,
                            limb *spare) noexcept nogil:
    cdef const uint32_t *rows = matrix.rows
    cdef Py_ssize_t i, j
    cdef limb word
    if apply_matrix(context, spare, matrix, x):
        return FAILED
    for j in range(matrix.width):
        word = 0
        for i in range(matrix.starts[j], matrix.starts[j + 1]):
            word ^= spare[rows[i]]
        z[j] = word
    return charge(context, 4 * matrix.starts[matrix.width])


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


cdef void next_block(LanczosWork *work, LanczosStep *now, const LanczosStep *last,
                     const LanczosStep *oldest, const limb *av, const limb *first, limb *x,
                     Py_ssize_t width) noexcept nogil:
    # The next V replaces the oldest, and x gains its projection on this one.
    cdef ByteTables *tables = work.tables
    cdef ByteTables *spare = tables + 3
    cdef Square *product = &work.left
    cdef Py_ssize_t i
    inner_products(&now.mixed, av, av, width, spare)
    for i in range(64):
        now.mixed.rows[i] = now.mixed.rows[i] & now.chosen ^ now.vav.rows[i]
    multiply_squares(product, &now.inverse, &now.mixed, True, spare)
    tabulate(tables, product, LIMB_MAX)
    multiply_squares(product, &last.inverse, &now.vav, False, spare)
    tabulate(tables + 1, product, now.chosen)
    multiply_squares(product, &last.vav, &last.inverse, True, spare)
    multiply_squares(product, &oldest.inverse, product, False, spare)
    multiply_squares(product, product, &last.mixed, False, spare)
    tabulate(tables + 2, product, now.chosen)
    inner_products(product, now.v, first, width, spare)
    multiply_squares(product, &now.inverse, product, False, spare)
    tabulate(spare, product, LIMB_MAX)
    for i in range(width):
        x[i] ^= look_up(spare, now.v[i])
        oldest.v[i] = (av[i] & now.chosen ^ look_up(tables, now.v[i])
                       ^ look_up(tables + 1, last.v[i]) ^ look_up(tables + 2, oldest.v[i]))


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


cdef Status block_lanczos(Context *context, limb *sets, const SparseColumns *matrix) noexcept nogil:
    # As `eliminate`. With bad luck there are no sets, but a wider matrix gets a new start.
    cdef Mark mark = context.scratch
    cdef Py_ssize_t i, width = matrix.width, size = 5 * width + 2 * matrix.height
    cdef LanczosWork *work = <LanczosWork *>take(context, sizeof(LanczosWork) // 8)
    cdef limb *blocks = take(context, size)
    if not work or not blocks or polled_clear(context, blocks, size):
        return FAILED
    clear(<limb *>work, sizeof(LanczosWork) // 8)
    cdef limb *av = blocks + 3 * width
    cdef limb *first = blocks + 4 * width
    cdef limb *images = blocks + 5 * width
    cdef LanczosStep *now = work.steps
    cdef LanczosStep *last = now + 1
    cdef LanczosStep *oldest = now + 2
    cdef limb state = width
    now.v, last.v, oldest.v, last.chosen = blocks, blocks + width, blocks + 2 * width, LIMB_MAX
    for i in range(width):
        sets[i] = scramble(&state) >> 32
        sets[i] |= scramble(&state) >> 32 << 32
    if apply_symmetric(context, first, matrix, sets, images):
        return FAILED
    copy(now.v, first, width)
    for _ in range(width // 60 + 10):  # A step covers 63.2 dimensions, on average.
        if apply_symmetric(context, av, matrix, now.v, images):
            return FAILED
        inner_products(&now.vav, now.v, av, width, work.tables)
        choose_vectors(now, last.chosen, &work.left)
        if not now.chosen:
            break
        next_block(work, now, last, oldest, av, first, sets, width)
        now, last, oldest = oldest, now, last
    if extract_sets(context, work, matrix, sets, now.v, images):
        return FAILED
    release(context, mark)
    return OK
