"""Matrix products a term at a time, for operands too small or too thin to repay a conversion."""
from _mparith.bits.column cimport Column, add_product
from _mparith.bits.pair cimport add_pair, sub_pair
from _mparith.limbs cimport add, multiply, sub_n


cdef struct Term:
    const limb *limbs
    Py_ssize_t size  # negated for a negative number


cdef inline bint are_words(const Grid *a, const Grid *b) noexcept nogil:
    return a.bits + a.is_signed <= 64 and b.bits + b.is_signed <= 64


cdef double classical_cycles(const Grid *a, const Grid *b) noexcept nogil:
    cdef double entries = <double>a.rows * b.columns, k = a.columns
    if product_bits(a, b) < 64:
        return entries * (1.3 * k + 5)
    if are_words(a, b):
        return entries * ((7 if a.is_signed or b.is_signed else 2.5) * k + 20)
    cdef double an = used_limbs(a), bn = used_limbs(b)
    return (entries * (k * (40 + an + bn + 0.85 * product_cycles(an, bn)) + 50 + 3 * (an + bn))
            + k * (a.rows * (10 + 2 * an) + b.columns * (10 + 2 * bn)))


cdef inline void short_sums(const Grid *c, const Grid *a, const Grid *b, Py_ssize_t row,
                            Py_ssize_t column, int count) noexcept nogil:
    # `count` neighbouring entries of c, a constant, each of which fits in a signed word.
    cdef limb sums[4]
    cdef const limb *x = entry_at(a, row, 0)
    cdef const limb *y = entry_at(b, 0, column)
    cdef limb *z = entry_at(c, row, column)
    cdef Py_ssize_t t
    cdef int j
    for j in range(count):
        sums[j] = 0
    for _ in range(a.columns):
        for j in range(count):
            sums[j] += x[0] * y[j * b.column_step]
        x, y = x + a.column_step, y + b.row_step
    for j in range(count):
        z[0] = sums[j]
        for t in range(1, c.width):
            z[t] = <int64_t>sums[j] >> 63
        z += c.column_step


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
    for t in range(a.columns if a.is_signed or b.is_signed else 0):
        x_sign, y_sign = -(x[0] >> 63 & <limb>a.is_signed), -(y[0] >> 63 & <limb>b.is_signed)
        hi, lo = add_pair(hi, lo, x_sign & y_sign, x[0] & y_sign)
        hi, lo = add_pair(hi, lo, 0, y[0] & x_sign)
        x, y = x + a.column_step, y + b.row_step
    hi, lo = sub_pair(total.high, total.middle, hi, lo)
    for t in range(width):
        z[t] = total.low if t == 0 else lo if t == 1 else hi if t == 2 else <limb>(<int64_t>hi >> 63)


cdef void multiply_word_block(void *opaque, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t first,
                              Py_ssize_t columns, int worker) noexcept nogil:
    cdef Grid c = (<Grid **>opaque)[0][0], a = (<Grid **>opaque)[1][0], b = (<Grid **>opaque)[2][0]
    cdef Py_ssize_t i, j, stop = first + columns
    cdef bint small = product_bits(&a, &b) < 64
    for i in range(row, row + rows):
        j = first
        while small and j + 4 <= stop:
            short_sums(&c, &a, &b, i, j, 4)
            j += 4
        while small and j + 2 <= stop:
            short_sums(&c, &a, &b, i, j, 2)
            j += 2
        while j < stop:
            if small:
                short_sums(&c, &a, &b, i, j, 1)
            else:
                long_sum(entry_at(&c, i, j), c.width, &a, &b, i, j)
            j += 1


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
        return over_blocks(context, multiply_word_block, grids, c.rows, c.columns, 2 * a.columns + 8)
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
