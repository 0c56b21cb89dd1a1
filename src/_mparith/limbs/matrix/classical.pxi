"""Matrix products a term at a time, for operands too small or too thin to repay a conversion."""
from _mparith.bits.column cimport Column, add_product
from _mparith.bits.pair cimport add_pair, sub_pair
from _mparith.limbs cimport add, multiply, sub_n


cdef struct Term:
    const limb *limbs
    Py_ssize_t size  # negated for a negative number


cdef inline bint are_words(const Grid *a, const Grid *b) noexcept nogil:
    return a.bits + a.is_signed <= 64 and b.bits + b.is_signed <= 64


cdef inline bint are_short(const Grid *a, const Grid *b) noexcept nogil:
    # Whether each term fits in a signed word, and the lanes are filled.
    return a.bits + b.bits < 63 and b.columns >= lanes


cdef double classical_cycles(const Grid *a, const Grid *b) noexcept nogil:
    cdef double entries = <double>a.rows * b.columns, k = a.columns
    if are_short(a, b):
        return ((a.rows + 3.0) * whole_vectors(b.columns) * (k + 2) * term_cycles
                * (2 if lanes == 8 else 3 if lanes == 4 and max(a.bits, b.bits) < 32 else 5)
                * (1 if product_bits(a, b) < 64 else 1.5))
    if are_words(a, b):
        return entries * ((7 if a.is_signed or b.is_signed else 2.5) * k + 20)
    cdef double an = used_limbs(a), bn = used_limbs(b)
    return entries * k * long_term_cycles(an, bn) + gathering_cycles(a, b)


cdef inline double long_term_cycles(double xn, double yn) noexcept nogil:
    return 40 + xn + yn + 0.85 * product_cycles(xn, yn)


cdef inline double gathering_cycles(const Grid *a, const Grid *b) noexcept nogil:
    # What long entries cost beside their products.
    cdef double m = a.rows, k = a.columns, n = b.columns, an = used_limbs(a), bn = used_limbs(b)
    return m * n * (50 + 3 * (an + bn)) + k * (m * (10 + 2 * an) + n * (10 + 2 * bn))


cdef Status survey_row(Context *context, double *count, double *mean, const Grid *x,
                       Py_ssize_t row) noexcept nogil:
    # How many of its entries are not zero, and their mean length.
    cdef Py_ssize_t j, n, entries = 0, total = 0
    cdef const limb *entry
    cdef limb sign
    for j in range(x.columns):
        entry, n = entry_at(x, row, j), used_limbs(x)
        sign = sign_limb(x, entry)
        while n and entry[n - 1] == sign:
            n -= 1
        entries, total = entries + (n > 0 or sign != 0), total + n
        if charge_run(context, j, 10 + used_limbs(x) - n):
            return FAILED
    count[0], mean[0] = entries, max(total / max(<double>entries, 1.0), 1.0)
    return OK


cdef Status sparse_cycles(Context *context, double *cycles, const Grid *a, const Grid *b,
                          double enough) noexcept nogil:
    # As `classical_cycles`, but for the entries as they are. Stops once that is enough.
    cdef Grid columns = transposed_grid(a)
    cdef double x_count, xn, y_count, yn
    cdef Py_ssize_t t
    cycles[0] = gathering_cycles(a, b) + 3.0 * a.rows * a.columns * b.columns
    for t in range(a.columns):
        if cycles[0] >= enough:
            break
        if survey_row(context, &x_count, &xn, &columns, t) or survey_row(context, &y_count, &yn, b,
                                                                         t):
            return FAILED
        cycles[0] += x_count * y_count * long_term_cycles(xn, yn)
    return OK


cdef inline Column word_sum(const limb *x, Py_ssize_t x_step, const limb *y, Py_ssize_t y_step,
                            Py_ssize_t k) noexcept nogil:
    cdef Column total = Column(0, 0, 0)
    for _ in range(k):
        add_product(&total, x[0], y[0])
        x, y = x + x_step, y + y_step
    return total


cdef void long_sum(limb *z, Py_ssize_t width, const Grid *a, const Grid *b, Py_ssize_t row,
                   Py_ssize_t column) noexcept nogil:
    # A negative word stands for itself less B, which the correction makes up for.
    cdef const limb *x = entry_at(a, row, 0)
    cdef const limb *y = entry_at(b, 0, column)
    cdef Column total = word_sum(x, a.column_step, y, b.row_step, a.columns)
    cdef limb x_sign, y_sign, hi = 0, lo = 0
    cdef Py_ssize_t t
    cdef bint one_word = product_bits(a, b) < 64
    for t in range(a.columns if (a.is_signed or b.is_signed) and not one_word else 0):
        x_sign, y_sign = -(x[0] >> 63 & <limb>a.is_signed), -(y[0] >> 63 & <limb>b.is_signed)
        hi, lo = add_pair(hi, lo, x_sign & y_sign, x[0] & y_sign)
        hi, lo = add_pair(hi, lo, 0, y[0] & x_sign)
        x, y = x + a.column_step, y + b.row_step
    hi, lo = sub_pair(total.high, total.middle, hi, lo)
    if one_word:
        hi = lo = <int64_t>total.low >> 63
    cdef limb whole[3]
    whole[0], whole[1], whole[2] = total.low, lo, hi
    store_signed(z, width, whole, 3)


cdef void multiply_word_block(void *opaque, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t column,
                              Py_ssize_t columns, int worker) noexcept nogil:
    cdef const Grid **grids = <const Grid **>opaque
    cdef Py_ssize_t i, j, k = grids[1].columns
    cdef Grid c = subgrid(grids[0], row, rows, column, columns)
    cdef Grid a = subgrid(grids[1], row, rows, 0, k), b = subgrid(grids[2], 0, k, column, columns)
    if are_short(&a, &b):
        matrix_kernels.multiply_short(&c, &a, &b, product_bits(&a, &b) >= 64 and c.width > 1)
        return
    for i in range(rows):
        for j in range(columns):
            long_sum(entry_at(&c, i, j), c.width, &a, &b, i, j)


cdef Term *take_terms(Context *context, const Grid *x) noexcept nogil:
    # Its entries by rows, as magnitudes.
    cdef Py_ssize_t i, j, n = used_limbs(x), count = x.rows * x.columns
    cdef Term *terms = <Term *>take(context, count * (2 + n))
    if not terms:
        return NULL
    cdef limb *room = <limb *>(terms + count)
    for i in range(x.rows):
        for j in range(x.columns):
            if charge(context, 10 + 2 * n):
                return NULL
            terms[i * x.columns + j] = Term(room, read_magnitude(room, x, entry_at(x, i, j)))
            room += n
    return terms


cdef Status multiply_classically(Context *context, const Grid *c, const Grid *a,
                                 const Grid *b) noexcept nogil:
    cdef const Grid *grids[3]
    if are_words(a, b):
        grids[0], grids[1], grids[2] = c, a, b
        return over_blocks(context, multiply_word_block, grids, c.rows, c.columns,
                           2 * a.columns + 8)
    cdef Mark mark = context.scratch
    cdef Grid columns = transposed_grid(b)
    cdef Py_ssize_t i, j, t, xn, yn, k = a.columns, n = used_limbs(a) + used_limbs(b) + 1
    cdef const Term *left = take_terms(context, a)
    cdef const Term *right = take_terms(context, &columns) if left else NULL
    cdef limb *sums = take(context, 3 * n) if right else NULL  # positive, negative, and one term
    cdef limb *total
    cdef Term x, y
    if not sums:
        return FAILED
    for i in range(c.rows):
        for j in range(c.columns):
            if charge(context, 3 * n + 30 * k):
                return FAILED
            clear(sums, 2 * n)
            for t in range(k):
                x, y = left[i * k + t], right[j * k + t]
                if x.size and y.size:
                    xn, yn = max(x.size, -x.size), max(y.size, -y.size)
                    if multiply(context, sums + 2 * n, x.limbs, xn, y.limbs, yn):
                        return FAILED
                    total = sums + n * ((x.size ^ y.size) < 0)
                    add(total, total, n, sums + 2 * n, xn + yn)
            sub_n(sums, sums, sums + n, n)
            store_signed(entry_at(c, i, j), c.width, sums, n)
    release(context, mark)
    return OK
