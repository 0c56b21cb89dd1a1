"""det, inv, rank, nullspace and solve."""
from _mparith.limbs.matrix cimport Outcome, solve_residues

from _mparith.ntheory import is_prime, prod


cdef int require_prime(object modulus, str function) except -1:
    if not is_prime(modulus):
        raise ValueError(f"{function} needs a prime modulus")
    return 0


cdef Outcome eliminated(object modulus, Table a, Table b, bint regular, Indices pivots,
                        Table determinant, Table reduced, Table solution) except *:
    # Each of the last four is filled in, unless it is None.
    cdef Outcome outcome
    cdef Call call
    outcome.pivots = NULL if pivots is None else pivots.items
    outcome.determinant = NULL if determinant is None else determinant.grid.items
    outcome.reduced = NULL if reduced is None else reduced.grid.items
    outcome.solution = NULL if solution is None else solution.grid.items
    end(&call, solve_residues(begin(&call), &outcome, limbs_of(modulus), view_of(modulus).size,
                              a.grid, b.grid, regular))
    return outcome


cdef Table rows_cleared(Argument a, list factors):
    # As integers. Adds what each row was multiplied by to `factors`.
    with unlimited():
        factors += a.clear_denominators(a.shape[1], 1) or [ONE] * a.shape[0]
    return a.as_table(a.shape[0], a.shape[1], None)


def det(a: object) -> object:
    """Return the determinant of a square matrix: an Integer, a Rational or a Residue.

    >>> det([[2, 1], [7, 10**20]])
    Integer(199999999999999999993)
    """
    cdef Argument x = matrix_argument(a, True)
    cdef Form form = form_for(x, None, None)
    cdef Py_ssize_t n = x.shape[0]
    cdef list factors = []
    cdef Table table
    if form.modulus == 1:
        return Modulus(1)(0)
    if form.modulus is not None:
        table = form.blank((), 1, 1, 0)
        eliminated(form.modulus, x.as_table(n, n, form.modulus), no_columns(n), True, None, table,
                   None, None)
        return form.of_table(table, ())
    table = rows_cleared(x, factors) if x.rational else x.as_table(n, n, None)
    cdef int64_t bits = bounds_for(table, no_columns(n)).determinant
    admit(1, bits, table.total_bits())
    with unlimited():
        result = determinant_of(table, bits)
        if x.rational:
            result = Rational(result, prod(factors))
    require_bits(height_bits(result))
    return result


cdef Table residue_inverse(Argument a, Form form, tuple shape):
    cdef Py_ssize_t n = a.shape[0]
    admit(<double>n * n, bits_in(form.modulus), 0)
    cdef Table identity = diagonal([ONE] * n), table = a.as_table(n, n, form.modulus)
    if form.modulus == 1:
        return product(form, shape, single_pair(n, n, n), identity, table)
    cdef Table inverse = form.blank(shape, n, n, 0)
    if not eliminated(form.modulus, table, identity, True, None, None, None, inverse).solvable:
        raise ValueError("the matrix has no inverse for the given modulus")
    return inverse


cdef list inverse_entries(Argument a, Form form):
    if form.modulus is not None:
        return residue_inverse(a, form, ()).values()
    cdef list factors = []
    cdef Table table = rows_cleared(a, factors)
    form.rational = True
    cdef int64_t limit = current_limit()
    with unlimited():
        solution = reduced_form(table, diagonal(factors), REGULAR_SOLUTION, limit).solution
        if solution is None:
            raise ValueError("the matrix is singular")
        return in_lowest_terms(solution[0], solution[1])


def inv(a: object) -> object:
    """Return the inverse of a square matrix, in Rationals or residues. If none, raise ValueError.

    >>> inv([[2, 1], [0, 1]])[0]
    [Rational(1, 2), Rational(-1, 2)]
    """
    cdef Argument x = matrix_argument(a, True)
    cdef Form form = form_for(x, None, None)
    if form.modulus is not None:
        return form.of_table(residue_inverse(x, form, x.shape), x.shape)
    return form.of_values(inverse_entries(x, form), x.shape)


def rank(a: object) -> int:
    """Return the rank of a matrix. Residues need a prime modulus.

    >>> rank([[1, 2, 3], [4, 5, 6], [7, 8, 9]])
    2
    """
    cdef Argument x = matrix_argument(a, False)
    cdef Py_ssize_t m = x.shape[0], n = x.shape[1]
    modulus = form_for(x, None, None).modulus
    if modulus is not None:
        require_prime(modulus, "rank")
        return eliminated(modulus, x.as_table(m, n, modulus), no_columns(m), False, None, None,
                          None,
                          None).rank
    cdef Table table = rows_cleared(x, []) if x.rational else x.as_table(m, n, None)
    with unlimited():
        return len(reduced_form(table.transposed() if m < n else table, no_columns(max(m, n)), RANK,
                                0).pivots)


cdef list kernel_vector(list combination, object bottom, list pivots, Py_ssize_t column,
                        Py_ssize_t n, object modulus):
    # For a free column, which is that combination of the pivots' columns over `bottom`.
    cdef list vector = [ZERO] * n
    common = content_of(combination, bottom)
    vector[column] = bottom // common
    for i in range(len(pivots)):
        pace_objects(i)
        x = -combination[i]
        vector[pivots[i]] = x // common if modulus is None else x % modulus
    return vector


def nullspace(a: object) -> object:
    """Return a basis of the vectors x with a @ x == 0, as rows. Residues need a prime modulus.

    There is a row for each free variable, which is positive in that row and 0 in the others. A row
    is coprime integers, or residues with that variable 1.

    >>> nullspace([[1, 2, 3], [4, 5, 6]])
    [[Integer(1), Integer(-2), Integer(1)]]
    """
    cdef Argument x = matrix_argument(a, False)
    cdef Form form = form_for(x, None, None)
    cdef Py_ssize_t i, j, r, m = x.shape[0], n = x.shape[1]
    cdef int64_t limit = current_limit()
    cdef list pivots, free, tops, basis = []
    cdef Indices found
    cdef Table table
    cdef Reduced reduced
    admit(<double>n * max(n - m, 0), 0, 0)
    if form.modulus is not None:
        require_prime(form.modulus, "nullspace")
        found, table = Indices(n), form.blank((), min(m, n), n, 0)
        r = eliminated(form.modulus, x.as_table(m, n, form.modulus), no_columns(m), False, found,
                       None, table, None).rank
        pivots = found.first(r)
        tops, bottom = table.select(list(range(r)), free_columns(pivots, n)).values(), ONE
    else:
        table, form.rational = rows_cleared(x, []), False
        with unlimited():
            reduced = reduced_form(table, no_columns(m), NULLSPACE, limit)
        pivots, (tops, bottom) = reduced.pivots, reduced.free
    free = free_columns(pivots, n)
    with unlimited():
        for j in range(len(free)):
            pace_objects(j)
            basis += kernel_vector(tops[j::len(free)], bottom, pivots, free[j], n, form.modulus)
    return form.of_values(basis, (len(free), n))


cdef tuple exact_solution(Argument a, Argument b, Py_ssize_t c):
    # The pivots and their rows of the solution; or None.
    cdef Py_ssize_t i, m = a.shape[0]
    cdef int64_t limit = current_limit()
    cdef list factors = []
    cdef Table table = rows_cleared(a, factors)
    cdef Reduced reduced
    with unlimited():
        scale = (b.clear_denominators(m * c, 1) or [ONE])[0]
        if a.rational:
            b.values, b.table = [x * factors[i // c] for i, x in enumerate(b.entries())], None
        reduced = reduced_form(table, b.as_table(m, c, None), SOLUTION, limit)
        if reduced.solution is None:
            return None
        return reduced.pivots, in_lowest_terms(reduced.solution[0], reduced.solution[1] * scale)


cdef tuple residue_solution(Argument a, Argument b, Py_ssize_t c, Form form):
    # Likewise.
    cdef Py_ssize_t m = a.shape[0], n = a.shape[1]
    cdef Table rows = form.blank((), min(m, n), c, 0)
    cdef Indices pivots = Indices(n)
    require_prime(form.modulus, "solve")
    cdef Outcome outcome = eliminated(form.modulus, a.as_table(m, n, form.modulus),
                                      b.as_table(m, c, form.modulus), False, pivots, None, None,
                                      rows)
    rows.grid.rows = outcome.rank
    return (pivots.first(outcome.rank), rows.values()) if outcome.solvable else None


def solve(a: object, b: object) -> object:
    """Return x with a @ x == b, in Rationals or residues, where b is a vector or a matrix.

    Of many solutions, this is the one whose free variables are 0. If there is none, raise
    ValueError. Residues need a prime modulus.

    >>> solve([[2, 1], [1, 3]], [1, 0])
    [Rational(3, 5), Rational(-1, 5)]
    """
    cdef Argument x = matrix_argument(a, False), y = argument(b, "b")
    cdef Form form = form_for(x, y, None)
    y.require_axes(1, 2, "a vector or a matrix")
    if x.shape[0] != y.shape[0]:
        raise ValueError(f"the shapes {x.shape} and {y.shape} differ in their number of rows")
    cdef Py_ssize_t i, n = x.shape[1], c = product_of_sizes(y.shape[1:])
    admit(<double>n * c, 0, 0)
    form.rational = form.modulus is None
    solution = exact_solution(x, y, c) if form.rational else residue_solution(x, y, c, form)
    if solution is None:
        raise ValueError("the system has no solution")
    cdef list pivots = solution[0], rows = solution[1]
    cdef list values = [Rational(0) if form.rational else ZERO] * (n * c)
    for i in range(len(pivots)):
        values[pivots[i] * c:(pivots[i] + 1) * c] = rows[i * c:(i + 1) * c]
    return form.of_values(values, (n,) + y.shape[1:])
