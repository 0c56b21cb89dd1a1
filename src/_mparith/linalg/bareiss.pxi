"""Fraction-free elimination, on Integers: for small matrices, and for very long entries.

After each step every entry is a minor of the matrix, so the division by the last pivot is exact.

E. Bareiss, "Sylvester's Identity and Multistep Integer-Preserving Gaussian Elimination", Math.
Comp. 22, 1968.
"""
from _mparith.integer cimport floor_divide, multiply, subtract
from _mparith.limbs.matrix cimport product_cycles


cdef enum Goal:
    RANK
    DETERMINANT  # or just that the matrix is regular, with a prime that shows it
    NULLSPACE
    SOLUTION
    REGULAR_SOLUTION  # or just that the matrix is singular


@cython.final
cdef class Reduced:
    # As much of the reduced echelon form of [A | B] as the goal needs. Fractions are (a list of
    # tops, by rows; their bottom, which is positive), with a row for each pivot.
    cdef list pivots  # for a singular matrix, perhaps only the first ones
    cdef tuple free  # the columns of A with no pivot
    cdef tuple solution  # those of B; or None, if there is no solution
    cdef object determinant  # or None, if it is still to be found
    cdef Py_ssize_t prime


cdef list free_columns(list pivots, Py_ssize_t columns):
    cdef set taken = set(pivots)
    return [j for j in range(columns) if j not in taken]


cdef double bareiss_cycles(Table a, Table b) noexcept:
    cdef double m = a.grid.rows, n = a.grid.columns, r = min(m, n)
    cdef double minor = r * a.grid.bits / 160.0 + 1 + outlier_limbs(&a.entries) / r
    cdef double side = minor + b.grid.bits / 64.0 + outlier_limbs(&b.entries)
    return (r * (m - r / 2) * (n - r / 3) / 1.3 * (450 + 4.5 * product_cycles(minor, minor))
            + r * m * b.grid.columns * (450 + 4.5 * product_cycles(side, 2 * minor)))


cdef int eliminate_below(list rows, Py_ssize_t r, Py_ssize_t column, object last) except -1:
    cdef list row, above = rows[r]
    cdef Py_ssize_t j
    pivot = above[column]
    for row in rows[r + 1:]:
        factor, row[column] = row[column], ZERO
        for j in range(column + 1, len(row)):
            pace_objects(j + len(row) * r)
            x = multiply(integer_kind, view_of(pivot), view_of(row[j]))
            if view_of(factor).size:
                y = multiply(integer_kind, view_of(factor), view_of(above[j]))
                x = subtract(integer_kind, view_of(x), view_of(y))
            row[j] = floor_divide(integer_kind, view_of(x), view_of(last)) if r else x
    return 0


cdef tuple substituted(list rows, list pivots, list columns, object bottom):
    cdef Py_ssize_t i, j, t, count = len(columns)
    cdef list row, tops = [None] * (len(pivots) * count)
    for i in range(len(pivots) - 1, -1, -1):
        row = rows[i]
        for j in range(count):
            total = bottom * row[columns[j]]
            for t in range(i + 1, len(pivots)):
                pace_objects(t + i * j)
                total -= row[pivots[t]] * tops[t * count + j]
            tops[i * count + j] = total // row[pivots[i]]
    return tops, bottom


cdef Reduced by_bareiss(Table a, Table b, Goal goal):
    cdef Py_ssize_t i, j, best, r = 0, m = a.grid.rows, n = a.grid.columns, c = b.grid.columns
    cdef list left = a.values(), right = b.values()
    cdef list rows = [left[i * n:(i + 1) * n] + right[i * c:(i + 1) * c] for i in range(m)]
    cdef Reduced result = Reduced()
    cdef bint negative = False
    result.pivots, last, left, right = [], ONE, None, None
    for j in range(n):
        best = -1  # The shortest pivot keeps a long entry from spreading.
        for i in range(r, m):
            if rows[i][j] and (best < 0 or bits_in(rows[i][j]) < bits_in(rows[best][j])):
                best = i
        if best >= 0:
            rows[r], rows[best], negative = rows[best], rows[r], negative ^ (best != r)
            eliminate_below(rows, r, j, last)
            result.pivots.append(j)
            last, r = rows[r][j], r + 1
        elif goal == DETERMINANT or goal == REGULAR_SOLUTION:
            result.determinant = ZERO
            return result
    result.determinant = -last if negative else last
    if goal == NULLSPACE:
        result.free = substituted(rows, result.pivots, free_columns(result.pivots, n), abs(last))
    if goal >= SOLUTION and not any([any(row[n:]) for row in rows[r:]]):
        result.solution = substituted(rows, result.pivots, list(range(n, n + c)), abs(last))
    return result
