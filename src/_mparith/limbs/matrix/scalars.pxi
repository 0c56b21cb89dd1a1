"""A sum of products is formed over the integers, and reduced just once."""
from _mparith.bits.reciprocal cimport divide_2_by_1, reciprocal_1
from _mparith.bits.word cimport LIMB_MAX, funnel_left, leading_zeros, mul64
from _mparith.kernels.matrix_table cimport SUBTRACT_REALS, Merge
from _mparith.limbs cimport bit_length, copy, divide_by, is_power_of_two, make_divisor


cdef enum:
    CACHED_WORDS = 1 << 16

cdef struct Reduction:
    const Scalars *scalars
    const Grid *z
    const Grid *x
    const Grid *y
    bint subtract


cdef inline void open_word_scalars(Scalars *scalars, const limb *m) noexcept nogil:
    scalars.m, scalars.n, scalars.width, scalars.bits = m, 1, 1, word_bits(m[0] - 1)
    scalars.shift, scalars.in_doubles = leading_zeros(m[0]), False
    scalars.reciprocal = reciprocal_1(m[0] << scalars.shift)


cdef Status open_scalars(Context *context, Scalars *scalars, const limb *m,
                         Py_ssize_t n) noexcept nogil:
    if n == 1:
        open_word_scalars(scalars, m)
        return OK
    scalars.m, scalars.n, scalars.in_doubles = m, n, False
    scalars.bits = bit_length(m, n) - is_power_of_two(m, n)
    scalars.width = signed_width(scalars.bits - 1)
    return make_divisor(context, &scalars.divisor, m, n, n + 1, 1000)


cdef inline int reduction_steps(const Scalars *scalars, int64_t bits) noexcept nogil:
    # The limbs of a number below 2**bits that lie under a part surely below the word m.
    return (bits + scalars.shift) >> 6


cdef inline limb reduce_column(Scalars word, Column x, int steps) noexcept nogil:
    cdef limb d = word.m[0] << word.shift, rest = funnel_left(0, x.high, word.shift)
    cdef limb high = funnel_left(x.high, x.middle, word.shift)
    cdef limb middle = funnel_left(x.middle, x.low, word.shift)
    rest = divide_2_by_1(rest, high, d, word.reciprocal)[1] if steps > 2 else high
    rest = divide_2_by_1(rest, middle, d, word.reciprocal)[1] if steps > 1 else middle
    return divide_2_by_1(rest, x.low << word.shift, d, word.reciprocal)[1] >> word.shift


cdef inline void settle_word(limb *z, limb x, limb m, bint subtract) noexcept nogil:
    z[0] = z[0] - x + (m & -<limb>(z[0] < x)) if subtract else x


cdef inline limb word_times(const Scalars *scalars, limb x, limb y) noexcept nogil:
    cdef limb hi, lo
    hi, lo = mul64(x, y << scalars.shift)
    return divide_2_by_1(hi, lo, scalars.m[0] << scalars.shift,
                         scalars.reciprocal)[1] >> scalars.shift


cdef inline void reduce_word_row(Scalars word, Grid z, Grid x, int steps,
                                 bint subtract) noexcept nogil:
    # With no steps, x is one word, for which a quotient from B // m is at most 1 too low.
    cdef limb m = word.m[0], rest, ratio = 0 if steps else LIMB_MAX // m
    word.m = &m
    for _ in range(x.columns):
        if steps:
            rest = reduce_column(word, Column(x.items[0], x.items[1],
                                              x.items[2] if steps > 1 and x.width > 2 else 0),
                                 steps)
        else:
            rest = x.items[0] - mul64(x.items[0], ratio)[0] * m
            rest = min(rest, rest - m)
        settle_word(z.items, rest, m, subtract)
        x.items, z.items = x.items + x.column_step, z.items + z.column_step


cdef void reduce_word_block(void *opaque, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t column,
                            Py_ssize_t columns, int worker) noexcept nogil:
    cdef const Reduction *job = <Reduction *>opaque
    cdef int steps = reduction_steps(job.scalars, job.x.bits)
    cdef Py_ssize_t i
    cdef Grid z, x
    for i in range(row, row + rows):
        z, x = subgrid(job.z, i, 1, column, columns), subgrid(job.x, i, 1, column, columns)
        if x.bits <= 64:
            reduce_word_row(job.scalars[0], z, x, 0, job.subtract)
        elif steps == 1:
            reduce_word_row(job.scalars[0], z, x, 1, job.subtract)
        else:
            reduce_word_row(job.scalars[0], z, x, max(steps, 2), job.subtract)


cdef Status reduce_grid(Context *context, const Scalars *scalars, const Grid *z, const Grid *x,
                        bint subtract) noexcept nogil:
    cdef Reduction job = Reduction(scalars, z, x, NULL, subtract)
    if not (x.rows and x.columns):
        return OK
    if scalars.n == 1 and not x.is_signed and x.bits <= 192:
        return over_blocks(context, reduce_word_block, &job, x.rows, x.columns, 10)
    cdef Mark mark = context.scratch
    cdef Py_ssize_t i, j, size, n = scalars.n, room = max(used_limbs(x), n)
    cdef limb *rest = take(context, room)
    cdef limb *target
    if not rest:
        return FAILED
    for i in range(x.rows):
        for j in range(x.columns):
            clear(rest + used_limbs(x), room - used_limbs(x))
            size, target = read_magnitude(rest, x, entry_at(x, i, j)), entry_at(z, i, j)
            if n == 1:
                rest[0] = remainder_1(rest, room, scalars.m[0])
            elif max(size, -size) >= n and divide_by(context, NULL, rest, rest, max(size, -size),
                                                     &scalars.divisor):
                return FAILED
            if size < 0 and trimmed(rest, n):
                sub_n(rest, scalars.m, rest, n)
            if not subtract:
                copy(target, rest, z.width)
            elif sub_n(target, target, rest, z.width):
                add_n(target, target, scalars.m, z.width)
            if charge(context, 100 + 4 * room):
                return FAILED
    release(context, mark)
    return OK


cdef inline bint suits_lanes(const Scalars *scalars, const Grid *c, const Grid *a,
                             const Grid *b) noexcept nogil:
    return (c.columns >= lanes and c.column_step == 1 == b.column_step and a.columns > 0
            and max(a.bits, b.bits, 1) <= scalars.bits)


cdef double word_cycles(const Scalars *scalars, const Grid *c, const Grid *a,
                        const Grid *b) noexcept nogil:
    if not suits_lanes(scalars, c, a, b):
        return <double>c.rows * c.columns * (2.5 * a.columns + 25)
    cdef double products = 2.3 if scalars.bits <= 32 else 4.6 if scalars.bits <= 54 else 6.2
    if b.rows * b.columns > CACHED_WORDS:
        products *= 1.5
    return <double>c.rows * (whole_vectors(c.columns) * (a.columns + 6) * products * term_cycles
                             + 4 * a.columns)


cdef void multiply_residue_block(void *opaque, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t column,
                                 Py_ssize_t columns, int worker) noexcept nogil:
    cdef const Reduction *job = <Reduction *>opaque
    cdef Grid c = subgrid(job.z, row, rows, column, columns)
    cdef Grid a = subgrid(job.x, row, rows, 0, job.x.columns)
    cdef Grid b = subgrid(job.y, 0, job.y.rows, column, columns)
    cdef limb m = job.scalars.m[0]
    cdef Merge merge = SUBTRACT_REALS if job.subtract else REPLACE_REALS
    if suits_lanes(job.scalars, &c, &a, &b):
        matrix_kernels.multiply_words(merge, &c, &a, &b, m)
        return
    cdef int steps = reduction_steps(job.scalars, product_bits(&a, &b))
    cdef Py_ssize_t i, j
    cdef Column total
    for i in range(rows):
        for j in range(columns):
            total = word_sum(entry_at(&a, i, 0), a.column_step, entry_at(&b, 0, j), b.row_step,
                             a.columns)
            settle_word(entry_at(&c, i, j), reduce_column(job.scalars[0], total, steps), m,
                        job.subtract)


cdef Status multiply_residues(Context *context, const Scalars *scalars, const Grid *c,
                              const Grid *a, const Grid *b, bint subtract) noexcept nogil:
    if not (c.rows and c.columns):
        return OK
    cdef Reduction job = Reduction(scalars, c, a, b, subtract)
    cdef ProductPlan plan
    cdef double cycles, entries = <double>c.rows * c.columns
    if (scalars.n == 1 and are_words(a, b) and not (a.is_signed or b.is_signed)
            and a.columns <= MOST_TERMS):
        cycles, plan.cycles = word_cycles(scalars, c, a, b), INFINITY
        if c.rows > 1:
            plan_product(&plan, a, b)
        if tuning.by_words * cycles <= plan.cycles + 10 * entries:
            return over_blocks(context, multiply_residue_block, &job, c.rows, c.columns,
                               cycles / entries)
    cdef Mark mark = context.scratch
    cdef int64_t bits = product_bits(a, b)
    cdef bint is_signed = a.is_signed or b.is_signed
    cdef Grid whole
    if take_grid(context, &whole, c.rows, c.columns, signed_width(max(bits - 1 + is_signed, 0)),
                 is_signed):
        return FAILED
    whole.bits = bits
    if multiply_grids(context, &whole, a, b) or reduce_grid(context, scalars, c, &whole, subtract):
        return FAILED
    release(context, mark)
    return OK
