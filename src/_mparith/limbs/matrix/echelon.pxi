"""Recursive elimination, which leaves nearly all the work to matrix products.

The left half of the columns is eliminated, its steps are applied to the right half, and that is
eliminated in turn. A narrow panel goes by Crout's order, which finishes each entry with one sum and
so reduces it once. Pivots are the earliest columns that have one.

Modulo a composite, a column may hold no unit. Then the factor that all its entries share with m
moves into the determinant, and a combination of the rows makes a unit.
"""
from _mparith.limbs cimport copy_padded, divide, gcd, is_one, polled_clear, set_one


cdef inline Py_ssize_t alignment_of(const Scalars *scalars) noexcept nogil:
    # Kernels write whole vectors, so their rows start at a multiple of this.
    return lanes if scalars.in_doubles else 1


cdef inline Py_ssize_t panel_of(const Scalars *scalars) noexcept nogil:
    return max(tuning.double_panel if scalars.in_doubles
               else tuning.word_panel if scalars.n == 1 else tuning.long_panel,
               alignment_of(scalars))


cdef inline void choose_prime(Echelon *e, const limb *p) noexcept nogil:
    open_word_scalars(&e.scalars, p)
    e.scalars.in_doubles, e.scalars.modulo = True, modulo_of(p[0])


cdef inline Py_ssize_t work_step(Py_ssize_t columns, Py_ssize_t b_columns) noexcept nogil:
    return padded_step(whole_vectors(columns) + b_columns)


cdef Status open_echelon(Context *context, Echelon *e, Py_ssize_t rows, Py_ssize_t columns,
                         Py_ssize_t b_columns, bint regular) noexcept nogil:
    # Needs the scalars. The caller sets work.items, to rows of `work_step` entries.
    cdef Py_ssize_t width = e.scalars.width, most = min(rows, columns)
    cdef Py_ssize_t step = padded_step(rows if width == 1 else most)
    cdef Py_ssize_t size = width * step * (most if width == 1 else rows)
    e.columns, e.b_column, e.regular = columns, whole_vectors(columns), regular
    e.work = Grid(NULL, rows, e.b_column + b_columns, width * work_step(columns, b_columns), width,
                  width, False, e.scalars.bits)
    e.lower = Grid(take(context, size + (most + 1) * width + rows + most), rows, most, width * step,
                   width, width, False, e.scalars.bits)
    if not e.lower.items:
        return FAILED
    if width == 1:  # Then vectors run down its columns.
        e.lower.row_step, e.lower.column_step = 1, step
    e.inverses = e.lower.items + size
    e.determinant = e.inverses + most * width
    e.order = <Py_ssize_t *>(e.determinant + width)
    e.pivots = e.order + rows
    return polled_clear(context, e.lower.items, size)


cdef inline Planes work_plane(const Echelon *e, Py_ssize_t column) noexcept nogil:
    return Planes(<double *>e.work.items + column, e.work.row_step, 0, 1, 0)


cdef inline Status subtract_product(Context *context, const Echelon *e, Grid c, Grid a,
                                    Grid b) noexcept nogil:
    if not (c.rows and c.columns and a.columns):
        return OK
    if not e.scalars.in_doubles:
        return multiply_residues(context, &e.scalars, &c, &a, &b, True)
    cdef Gemm job = Gemm(SUBTRACT_REALS, <double *>c.items, c.row_step, <double *>a.items,
                         a.row_step, a.column_step, <double *>b.items, b.row_step, c.rows,
                         c.columns, a.columns, DEPTH, &e.scalars.modulo, 0)
    return multiply_planes(context, &job)


cdef Status scale_residues(Context *context, const Scalars *scalars, limb *row, Py_ssize_t n,
                           const limb *factor) noexcept nogil:
    # This is safe in place, as each product is whole before it is stored.
    cdef Grid x = dense_grid(row, 1, n, scalars.width, False)
    cdef Grid single = dense_grid(<limb *>factor, 1, 1, scalars.width, False)
    x.bits = single.bits = scalars.bits
    return multiply_residues(context, scalars, &x, &single, &x, False)


cdef inline Status divide_by_pivot(Context *context, const Echelon *e, Py_ssize_t row,
                                   Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    cdef limb *start = entry_at(&e.work, row, first)
    cdef const limb *inverse = e.inverses + row * e.scalars.width
    if not e.scalars.in_doubles:
        return scale_residues(context, &e.scalars, start, stop - first, inverse)
    matrix_kernels.scale(<double *>start, <double *>start, stop - first, inverse[0],
                         &e.scalars.modulo)
    return OK


cdef inline bint is_zero_entry(const Scalars *scalars, const limb *x) noexcept nogil:
    return (<const double *>x)[0] == 0 if scalars.in_doubles else not trimmed(x, scalars.width)


cdef Status common_factor(Context *context, const Scalars *scalars, limb *g, limb *inverse,
                          const limb *x) noexcept nogil:
    # g[:n] = gcd(x, m). If that is 1, inverse[:n] is that of x, unless it is NULL.
    cdef bint negative = False
    if gcd(context, g, inverse, &negative, x, trimmed(x, scalars.width), scalars.m, scalars.n):
        return FAILED
    if inverse and negative:
        sub_n(inverse, scalars.m, inverse, scalars.n)
    return OK


cdef Status try_pivot(Context *context, Echelon *e, bint *found, Py_ssize_t row) noexcept nogil:
    # If the row's entry in the current column is a unit, record it.
    cdef const Scalars *scalars = &e.scalars
    cdef const limb *x = entry_at(&e.lower, row, e.rank)
    cdef limb *inverse = e.inverses + e.rank * scalars.width
    cdef limb word
    if scalars.n == 1:
        word = least_residue((<const double *>x)[0], scalars.m[0]) if scalars.in_doubles else x[0]
        inverse[0] = word_inverse(word, scalars.m[0])
        found[0] = inverse[0] != 0
        if found[0]:
            e.determinant[0] = word_times(scalars, e.determinant[0], word)
        return charge(context, 300)
    cdef Mark mark = context.scratch
    cdef limb *g = take(context, 2 * scalars.n)
    if not g or common_factor(context, scalars, g, g + scalars.n, x):
        return FAILED
    found[0] = is_one(g, scalars.n)
    copy(inverse, g + scalars.n, scalars.width)
    release(context, mark)
    return scale_residues(context, scalars, e.determinant, 1, x) if found[0] else OK


cdef Status divide_column(Context *context, Echelon *e, limb *g) noexcept nogil:
    # Divide the current column by what it shares with m, until that is 1. Needs 3n limbs at g, and
    # a column that is not zero.
    cdef Py_ssize_t i, gn, size, n = e.scalars.n, width = e.scalars.width
    cdef limb *x
    while True:
        copy(g, e.scalars.m, n)
        for i in range(e.rank, e.lower.rows):
            x, gn = entry_at(&e.lower, i, e.rank), trimmed(g, n)
            if gcd(context, g + n, NULL, NULL, x, trimmed(x, width), g, gn):
                return FAILED
            copy(g, g + n, gn)
        if is_one(g, n):
            return OK
        e.divided, gn = True, trimmed(g, n)
        for i in range(e.rank, e.lower.rows):
            x = entry_at(&e.lower, i, e.rank)
            size = trimmed(x, width)
            if size:
                if divide(context, g + n, NULL, x, size, g, gn):
                    return FAILED
                copy_padded(x, width, g + n, size - gn + 1)
        if (scale_residues(context, &e.scalars, e.determinant, 1, g)
                or charge(context, 200 * e.lower.rows)):
            return FAILED


cdef Status make_unit(Context *context, Echelon *e) noexcept nogil:
    # Put one in the first free row. Taking t times another row off it, where t is the part of m
    # that is prime to its entry, leaves in that entry just those primes of m that divide both.
    cdef const Scalars *scalars = &e.scalars
    cdef Py_ssize_t i, gn, n = scalars.n, width = scalars.width, r = e.rank
    cdef Mark mark = context.scratch
    cdef limb *g = take(context, 3 * n)
    if not g or divide_column(context, e, g):
        return FAILED
    cdef limb *power = g + n
    cdef Grid t = dense_grid(g + 2 * n, 1, 1, width, False)
    for i in range(r + 1, e.lower.rows):
        copy(power, entry_at(&e.lower, r, r), width)
        for _ in range(word_bits(scalars.bits)):
            copy(g, power, width)
            if scale_residues(context, scalars, power, 1, g):
                return FAILED
        if common_factor(context, scalars, g, NULL, power):
            return FAILED
        if is_one(g, n):
            break
        gn = trimmed(g, n)
        clear(t.items, n)
        if (divide(context, t.items, NULL, scalars.m, n, g, gn)
                or subtract_product(context, e, subgrid(&e.work, r, 1, 0, e.work.columns), t,
                                    subgrid(&e.work, i, 1, 0, e.work.columns))
                or subtract_product(context, e, subgrid(&e.lower, r, 1, 0, r + 1), t,
                                    subgrid(&e.lower, i, 1, 0, r + 1))):
            return FAILED
    release(context, mark)
    return OK


cdef void exchange_rows(const Grid *x, Py_ssize_t i, Py_ssize_t j, Py_ssize_t n) noexcept nogil:
    cdef limb *first = entry_at(x, i, 0)
    cdef limb *second = entry_at(x, j, 0)
    cdef Py_ssize_t t
    for _ in range(n):
        for t in range(x.width):
            first[t], second[t] = second[t], first[t]
        first, second = first + x.column_step, second + x.column_step


cdef Status find_pivot(Context *context, Echelon *e, bint *found) noexcept nogil:
    # In the current column of L, and bring it to the first free row.
    cdef Py_ssize_t i, r = e.rank
    cdef bint empty = True
    found[0] = False
    for i in range(r, e.lower.rows):
        if is_zero_entry(&e.scalars, entry_at(&e.lower, i, r)):
            continue
        empty = False
        if try_pivot(context, e, found, i):
            return FAILED
        if found[0] and i != r:
            exchange_rows(&e.work, i, r, e.work.columns)
            exchange_rows(&e.lower, i, r, r + 1)
            e.order[i], e.order[r] = e.order[r], e.order[i]
            if trimmed(e.determinant, e.scalars.width):
                sub_n(e.determinant, e.scalars.m, e.determinant, e.scalars.width)
        if found[0]:
            return OK
    return OK if empty else FAILED if make_unit(context, e) else try_pivot(context, e, found, r)


cdef Status eliminate_panel(Context *context, Echelon *e, Py_ssize_t first,
                            Py_ssize_t stop) noexcept nogil:
    # Whole vectors also spoil entries above the diagonal of L and left of the pivots of U.
    cdef Py_ssize_t i, j, t, r, top, left, start = e.rank, rows = e.work.rows
    cdef Py_ssize_t mask = -alignment_of(&e.scalars), width = e.scalars.width
    cdef Grid work = e.work, lower = e.lower
    cdef Grid work_by_columns = transposed_grid(&work), lower_by_columns = transposed_grid(&lower)
    cdef bint found
    for j in range(first, stop):
        r = e.rank
        if r == rows:
            break
        top, left = r & mask, (j + 1) & mask
        for t in range(width):
            for i in range(top, rows):
                entry_at(&lower, i, r)[t] = entry_at(&work, i, j)[t]
        if (charge(context, 4 * rows * width)
                or subtract_product(context, e, subgrid(&lower_by_columns, r, 1, top, rows - top),
                                    subgrid(&work_by_columns, j, 1, start, r - start),
                                    subgrid(&lower_by_columns, start, r - start, top, rows - top))
                or find_pivot(context, e, &found)):
            return FAILED
        if found:
            e.pivots[r], e.rank = j, r + 1
            if j + 1 < stop and (
                    subtract_product(context, e, subgrid(&work, r, 1, left, stop - left),
                                     subgrid(&lower, r, 1, start, r - start),
                                     subgrid(&work, start, r - start, left, stop - left))
                    or divide_by_pivot(context, e, r, left, stop)):
                return FAILED
        elif e.regular:
            e.stopped = True
            clear(e.determinant, width)
            break
    return OK


cdef Status substitute(Context *context, const Echelon *e, Py_ssize_t top, Py_ssize_t bottom,
                       Py_ssize_t first, Py_ssize_t stop, const Grid *upper) noexcept nogil:
    # Divide those rows and columns of the work, from the left, by their triangle of L; or by that
    # of `upper`, if it is given.
    cdef Py_ssize_t i, middle = (top + bottom) // 2, n = stop - first
    cdef Grid x = subgrid(&e.work, 0, e.work.rows, first, n)
    if bottom - top <= (8 if e.scalars.in_doubles else panel_of(&e.scalars)):
        for i in range(bottom - 2 if upper else -1, top - 1, -1):
            if subtract_product(context, e, subgrid(&x, i, 1, 0, n),
                                subgrid(upper, i, 1, i + 1, bottom - i - 1),
                                subgrid(&x, i + 1, bottom - i - 1, 0, n)):
                return FAILED
        for i in range(top, top if upper else bottom):
            if (subtract_product(context, e, subgrid(&x, i, 1, 0, n),
                                 subgrid(&e.lower, i, 1, top, i - top),
                                 subgrid(&x, top, i - top, 0, n))
                    or divide_by_pivot(context, e, i, first, stop)):
                return FAILED
        return OK
    cdef Grid high = subgrid(&x, top, middle - top, 0, n)
    cdef Grid low = subgrid(&x, middle, bottom - middle, 0, n)
    if upper:
        if (substitute(context, e, middle, bottom, first, stop, upper) or subtract_product(
                context, e, high, subgrid(upper, top, high.rows, middle, low.rows), low)):
            return FAILED
        return substitute(context, e, top, middle, first, stop, upper)
    if (substitute(context, e, top, middle, first, stop, NULL) or subtract_product(
            context, e, low, subgrid(&e.lower, middle, low.rows, top, high.rows), high)):
        return FAILED
    return substitute(context, e, middle, bottom, first, stop, NULL)


cdef Status apply_pivots(Context *context, const Echelon *e, Py_ssize_t start, Py_ssize_t first,
                         Py_ssize_t stop) noexcept nogil:
    # Those from `start` on, to some columns.
    cdef Py_ssize_t below = e.work.rows - e.rank, count = e.rank - start, n = stop - first
    if not n:
        return OK
    if substitute(context, e, start, e.rank, first, stop, NULL):
        return FAILED
    return subtract_product(context, e, subgrid(&e.work, e.rank, below, first, n),
                            subgrid(&e.lower, e.rank, below, start, count),
                            subgrid(&e.work, start, count, first, n))


cdef Status eliminate_columns(Context *context, Echelon *e, Py_ssize_t first,
                              Py_ssize_t stop) noexcept nogil:
    if stop - first <= panel_of(&e.scalars):
        return eliminate_panel(context, e, first, stop)
    cdef Py_ssize_t start = e.rank, alignment = alignment_of(&e.scalars)
    cdef Py_ssize_t middle = ((first + stop) // 2 + alignment - 1) & -alignment
    if eliminate_columns(context, e, first, middle):
        return FAILED
    if e.stopped:
        return OK
    if apply_pivots(context, e, start, middle, stop):
        return FAILED
    return eliminate_columns(context, e, middle, stop)


cdef Status triangulate(Context *context, Echelon *e) noexcept nogil:
    cdef Py_ssize_t i
    e.rank, e.stopped, e.divided = 0, False, False
    set_one(e.determinant, e.scalars.width)
    for i in range(e.work.rows):
        e.order[i] = i
    if eliminate_columns(context, e, 0, e.columns):
        return FAILED
    return OK if e.stopped else apply_pivots(context, e, 0, e.b_column, e.work.columns)


cdef Status back_substitute(Context *context, const Echelon *e, Py_ssize_t first) noexcept nogil:
    # Bring the columns from `first` on to reduced echelon form. This takes the room of L.
    cdef Py_ssize_t i, width = e.scalars.width
    cdef Grid upper = e.work
    if first == e.work.columns:
        return OK
    if first < e.b_column or e.rank and e.pivots[e.rank - 1] >= e.rank:
        for i in range(e.rank):
            clear(entry_at(&e.work, i, 0), e.pivots[i] * width)
            if e.scalars.in_doubles:
                (<double *>entry_at(&e.work, i, e.pivots[i]))[0] = 1
            else:
                set_one(entry_at(&e.work, i, e.pivots[i]), width)
            e.order[i] = i
        upper = subgrid(&e.lower, 0, e.rank, 0, e.rank)
        if copy_grid(context, &upper, &e.work, e.order, e.pivots):
            return FAILED
    return substitute(context, e, 0, e.rank, first, e.work.columns, &upper)


cdef Status take_work(Context *context, Echelon *e) noexcept nogil:
    cdef Py_ssize_t size = e.work.rows * e.work.row_step
    e.work.items = take(context, size)
    return polled_clear(context, e.work.items, size) if e.work.items else FAILED


cdef Status find_profile(Context *context, Py_ssize_t *rank, Py_ssize_t *order, Py_ssize_t *pivots,
                         const Entries *a, Py_ssize_t prime) noexcept nogil:
    cdef limb p = prime_at(listed_primes, prime)
    cdef Echelon e
    choose_prime(&e, &p)
    if open_echelon(context, &e, a.grid.rows, a.grid.columns, 0, False) or take_work(context, &e):
        return FAILED
    cdef Planes plane = work_plane(&e, 0)
    e.order, e.pivots = order, pivots
    if reduce_entries(context, &plane, a, listed_primes + prime) or triangulate(context, &e):
        return FAILED
    rank[0] = e.rank
    return OK


cdef Status load_residues(Context *context, const Echelon *e, Py_ssize_t column,
                          const Grid *x) noexcept nogil:
    cdef Planes plane = work_plane(e, column)
    cdef Grid place = subgrid(&e.work, 0, x.rows, column, x.columns)
    if e.scalars.in_doubles:
        return reduce_to_planes(context, &plane, x, &e.scalars.modulo, NULL)
    return reduce_grid(context, &e.scalars, &place, x, False)


cdef Status store_residues(Context *context, const Echelon *e, limb *z, Py_ssize_t column,
                           Py_ssize_t columns) noexcept nogil:
    cdef Py_ssize_t i, j, width = e.scalars.width
    cdef const limb *row
    for i in range(e.rank):
        if charge(context, 2 * columns * width):
            return FAILED
        row = entry_at(&e.work, i, column)
        for j in range(columns * width):
            z[j] = least_residue((<const double *>row)[j],
                                 e.scalars.m[0]) if e.scalars.in_doubles else row[j]
        z += columns * width
    return OK


cdef Status solve_residues(Context *context, Outcome *outcome, const limb *m, Py_ssize_t n,
                           const Grid *a, const Grid *b, bint regular) noexcept nogil:
    cdef Py_ssize_t i, j
    cdef bint prime = False
    cdef Echelon e
    if (open_scalars(context, &e.scalars, m, n)
            or n == 1 and m[0] < PRIME_CAP and is_prime(context, &prime, m, 1)):
        return FAILED
    if prime:
        choose_prime(&e, m)
    if (open_echelon(context, &e, a.rows, a.columns, b.columns, regular) or take_work(context, &e)
            or load_residues(context, &e, 0, a) or load_residues(context, &e, e.b_column, b)
            or triangulate(context, &e)):
        return FAILED
    outcome.rank, outcome.solvable = e.rank, not (e.stopped or e.divided)
    if outcome.determinant:
        copy(outcome.determinant, e.determinant, e.scalars.width)
    if outcome.pivots:
        copy(<limb *>outcome.pivots, <limb *>e.pivots, e.rank)
    for i in range(e.rank, a.rows):
        if charge(context, b.columns):
            return FAILED
        for j in range(e.b_column, e.work.columns):
            outcome.solvable &= is_zero_entry(&e.scalars, entry_at(&e.work, i, j))
    if outcome.solvable and (
            back_substitute(context, &e, 0 if outcome.reduced else e.b_column)
            or outcome.reduced and store_residues(context, &e, outcome.reduced, 0, a.columns)
            or outcome.solution and store_residues(context, &e, outcome.solution, e.b_column,
                                                   b.columns)):
        return FAILED
    return OK
