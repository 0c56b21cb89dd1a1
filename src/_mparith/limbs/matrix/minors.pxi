"""A determinant is at most the product of the norms of its rows, and likewise of its columns.

Norms are summed in doubles. A margin of 2**-20 on each covers their rounding, in any direction.
"""
from libc.math cimport ceil


cdef struct SquareSum:
    # At least a square, or a sum of them: value * B**(2 * limbs).
    double value
    Py_ssize_t limbs


cdef inline double real_of_limb(limb x) noexcept nogil:
    return 2.0 * <int64_t>(x >> 1) + <int64_t>(x & 1)


cdef inline SquareSum square_of(const limb *x, Py_ssize_t n, limb sign) noexcept nogil:
    # Of x[:n], whose higher limbs are all `sign`.
    while n > 1 and x[n - 1] == sign:
        n -= 1
    cdef double top = real_of_limb(x[n - 1] ^ sign)
    top += <int64_t>(sign & 1) if n == 1 else real_of_limb(x[n - 2] ^ sign) * 2.0 ** -64
    return SquareSum(top * top, n - 1)


cdef inline void add_square(SquareSum *total, SquareSum x) noexcept nogil:
    if x.limbs == total.limbs:
        total.value += x.value
        return
    if x.limbs > total.limbs:
        total[0], x = x, total[0]
    if x.limbs + 1 == total.limbs:  # What is shorter still is lost in the margin.
        total.value += x.value * 2.0 ** -128


cdef inline double norm_bits(SquareSum x) noexcept nogil:
    return 64 * x.limbs + log2(x.value) / 2 + 2.0 ** -20 if x.value else 0


cdef Status add_squares(Context *context, SquareSum *rows, SquareSum *columns,
                        const Entries *x) noexcept nogil:
    cdef Grid copy = x.grid
    cdef const Grid *grid = &copy
    cdef const Outlier *outlier = x.outliers
    cdef const limb *entry
    cdef Py_ssize_t i, j
    cdef SquareSum square, row
    for i in range(grid.rows):
        if charge(context, 20 * grid.columns):
            return FAILED
        row = rows[i]
        for j in range(grid.columns):
            entry = entry_at(grid, i, j)
            if grid.bits < 64:
                square = SquareSum(<double><int64_t>entry[0] * <int64_t>entry[0], 0)
            else:
                square = square_of(entry, used_limbs(grid), sign_limb(grid, entry))
            add_square(&row, square)
            add_square(columns + j, square)
        rows[i] = row
    for _ in range(x.outlier_count):
        square = square_of(outlier.limbs, max(outlier.size, -outlier.size), 0)
        add_square(rows + outlier.row, square)
        add_square(columns + outlier.column, square)
        outlier += 1
    return OK


cdef double total_bits(const SquareSum *squares, Py_ssize_t n) noexcept nogil:
    cdef double total = 0
    cdef Py_ssize_t i
    for i in range(n):
        total += norm_bits(squares[i])
    return total * (1 + 2.0 ** -30)


cdef Status bound_minors(Context *context, MinorBounds *bounds, const Entries *a,
                         const Entries *b) noexcept nogil:
    cdef Py_ssize_t j, n = a.grid.rows, count = 2 * n + b.grid.columns
    cdef SquareSum *rows = <SquareSum *>take(context, 2 * count)
    if not rows:
        return FAILED
    cdef SquareSum *columns = rows + n
    clear(<limb *>rows, 2 * count)
    if add_squares(context, rows, columns, a):
        return FAILED
    cdef double by_columns = total_bits(columns, n), least = by_columns, most = 0
    bounds.determinant = <int64_t>ceil(min(total_bits(rows, n), by_columns))
    if add_squares(context, rows, columns + n, b):
        return FAILED
    for j in range(n):
        least = min(least, norm_bits(columns[j]))
    for j in range(b.grid.columns):
        most = max(most, norm_bits(columns[n + j]))
    bounds.numerator = <int64_t>ceil(min(total_bits(rows, n), by_columns - least + most))
    return OK
