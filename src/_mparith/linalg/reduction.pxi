"""The echelon form of any integer matrix, guessed modulo a prime and then proved.

Rows and columns that are independent modulo p are independent. Solving with them gives each other
column as a combination of the pivots' columns. If that also holds in the other rows, and takes no
later pivot, then the guess was right. If not, the prime was unlucky, and another is tried.
"""
from _mparith.limbs.matrix cimport LISTED_PRIMES, MOST_BOUND_BITS, find_profile


cdef enum:
    FEW_PRIMES = 40  # a determinant that takes no more is not worth a look for a shortcut


cdef int64_t minor_bits(Table a, Table b, Py_ssize_t order) except -1:
    # A quick bound, for minors that may take one column from B.
    return (order * (a.grid.bits + word_bits(order)) + b.most_bits()
            + min(64 * outlier_limbs(&a.entries), order * a.most_bits()))


cdef bint bareiss_pays(Table a, Table b) except -1:
    cdef Py_ssize_t r = min(a.grid.rows, a.grid.columns)
    cdef int64_t bits = minor_bits(a, b, r)
    if not r or bits > MOST_BOUND_BITS:
        return True
    return tuning.bareiss * bareiss_cycles(a, b) < 4000 + min(
        many_primes_cycles(a, b, bits),
        steps_cycles(a, b, primes_for(2 * bits), r * b.grid.columns) if b.grid.columns
        else INFINITY)


cdef bint holds_in(Table a, Table b, tuple fractions) except -1:
    # Whether A X = B, where B is dense.
    if not (b.grid.rows and b.grid.columns):
        return True
    tops, bottom = fractions
    cdef Py_ssize_t count = b.grid.rows * b.grid.columns
    cdef Table row = table_on(b.grid[0], b.owner)
    fold_row(row.grid, 1, count)
    row.with_outliers([(0, i * b.grid.columns + j, value) for i, j, value in b.outliers or ()])
    cdef Table found = table_product(INTEGERS, a, packed(tops, a.grid.columns, b.grid.columns))
    return found.measured().equals(table_product(INTEGERS, packed([bottom], 1, 1), row).measured())


cdef bint takes_no_later_pivot(list tops, list pivots, list free) except -1:
    cdef Py_ssize_t i, j
    for i in range(len(pivots)):
        for j in range(len(free)):
            pace_objects(j)
            if free[j] > pivots[i]:
                break
            if tops[i * len(free) + j]:
                return False
    return True


cdef Reduced with_prime(Table a, Table b, Goal goal, int64_t limit, Py_ssize_t prime):
    # Or None, if it is unlucky.
    cdef Py_ssize_t rank, m = a.grid.rows, n = a.grid.columns
    cdef Indices order = Indices(m), columns = Indices(n)
    cdef Reduced result = Reduced()
    cdef Call call
    end(&call, find_profile(begin(&call), &rank, order.items, columns.items, &a.entries, prime))
    result.pivots, result.prime = columns.first(rank), prime
    if rank == n and (goal <= DETERMINANT or goal == NULLSPACE):
        result.free = [], ONE
        return result
    if bareiss_pays(a, b):
        if goal >= NULLSPACE and (rank == n or goal != REGULAR_SOLUTION):
            admit_under(limit, <double>rank * (b.grid.columns or n - rank), minor_bits(a, b, rank),
                        a.total_bits() + b.total_bits())
        return by_bareiss(a, b, goal)
    if rank == n == m:
        result.solution = solve_regular(a, b, prime, limit)
        return result
    cdef list pivots = result.pivots, free = free_columns(pivots, n), rows = order.first(m)
    cdef bint regular = goal == DETERMINANT or goal == REGULAR_SOLUTION
    if regular:  # One dependent column is proof enough.
        rank, free, result.determinant = free[0], free[:1], ZERO
        pivots = pivots[:rank]
    elif goal == SOLUTION and rank == m:
        free = [j for j in free if j < pivots[rank - 1]]
    cdef list chosen = rows[:rank], others = rows[rank:]
    cdef Table square = a.select(chosen, pivots), below = a.select(others, pivots)
    result.free = solve_regular(square, a.select(chosen, free), prime, limit * (goal == NULLSPACE))
    if not (takes_no_later_pivot(result.free[0], pivots, free)
            and holds_in(below, a.select(others, free), result.free)):
        return None
    cdef list sides = list(range(b.grid.columns))
    if goal == SOLUTION:
        result.solution = solve_regular(square, b.select(chosen, sides), prime, limit)
        if not holds_in(below, b.select(others, sides), result.solution):
            result.solution = None
    return result


cdef Reduced reduced_form(Table a, Table b, Goal goal, int64_t limit):
    # Needs the limit lifted, and given: 0 for none. For the rank, needs no fewer rows than columns.
    cdef Py_ssize_t prime = 0
    cdef Reduced result = None
    while result is None and prime < LISTED_PRIMES and a.grid.rows and a.grid.columns:
        result, prime = with_prime(a, b, goal, limit, prime), 2 * prime + 1
    return result or by_bareiss(a, b, goal)


cdef object determinant_of(Table a, int64_t bits):
    # Which is at most 2**bits. Needs the limit lifted.
    cdef Py_ssize_t n = a.grid.rows
    cdef Table nothing = no_columns(n)
    if bareiss_pays(a, nothing):
        return by_bareiss(a, nothing, DETERMINANT).determinant
    cdef Table column = scattered_column(n)
    cdef bint lifting = (steps_cycles(a, column, primes_for(2 * bits + 64), PROBES)
                         + many_primes_cycles(a, nothing, n + 30) * (tuning.lifting != 0)
                         < many_primes_cycles(a, nothing, bits))
    cdef Reduced reduced
    divisor = ONE
    if lifting or primes_for(bits) > FEW_PRIMES:
        reduced = reduced_form(a, nothing, DETERMINANT, 0)
        if reduced.determinant is not None:
            return reduced.determinant
        if lifting:
            divisor = divisor_of_determinant(a, column, reduced.prime)
    return by_many_primes(a, nothing, bits - bits_in(divisor) + 1, divisor)[0] * divisor
