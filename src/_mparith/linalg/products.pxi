"""matmul, matrix_power and convolve."""
from _mparith.integer cimport check_limit, may_exceed_limit
from _mparith.limbs cimport FAILED, Context, Status
from _mparith.limbs.matrix cimport (
    Scalars, convolution_bits, convolve_rows, multiply_grids, multiply_residues, open_scalars,
    product_bits, subgrid,
)


cdef enum:
    # The bound on a product of these is below QUICK_BITS.
    SMALL_ORDER = 32
    SMALL_WIDTH = 4


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Pairing:
    # Which m by k matrix of one stack meets which k by n matrix of the other, for each result.
    cdef Py_ssize_t m, k, n, count, left_count, right_count
    cdef tuple shape  # of the stack of results
    cdef list axes  # from the last: its length, and the step that it makes in each stack

    cdef (Py_ssize_t, Py_ssize_t) locate(self, Py_ssize_t index) except *:
        cdef Py_ssize_t size, left_step, right_step, left = 0, right = 0
        if index:
            for size, left_step, right_step in self.axes:
                left += index % size * left_step
                right += index % size * right_step
                index //= size
        return left, right

    cdef bint broadcast(self, tuple left, tuple right) except -1:
        cdef list shape = []
        self.axes = []
        for axis in range(1, max(len(left), len(right)) + 1):
            x = left[len(left) - axis] if axis <= len(left) else 1
            y = right[len(right) - axis] if axis <= len(right) else 1
            if x != y and x != 1 and y != 1:
                return False
            shape.insert(0, y if x == 1 else x)
            self.axes.append((shape[0], self.left_count * (x != 1), self.right_count * (y != 1)))
            self.left_count, self.right_count = self.left_count * x, self.right_count * y
        self.shape = tuple(shape)
        self.count = product_of_sizes(self.shape)
        return True


cdef Pairing single_pair(Py_ssize_t m, Py_ssize_t k, Py_ssize_t n):
    cdef Pairing pairing = Pairing.__new__(Pairing)
    pairing.m, pairing.k, pairing.n, pairing.shape = m, k, n, ()
    pairing.count = pairing.left_count = pairing.right_count = 1
    return pairing


cdef inline View modulus_view(object modulus) noexcept:
    return View(NULL, 0) if modulus is None else view_of(modulus)


cdef Status multiply_modulo(Context *context, View m, const Grid *c, const Grid *a,
                            const Grid *b) noexcept nogil:
    cdef Scalars scalars
    if not m.size:
        return multiply_grids(context, c, a, b)
    if open_scalars(context, &scalars, m.limbs, m.size):
        return FAILED
    return multiply_residues(context, &scalars, c, a, b, False)


cdef Table product(Form form, tuple shape, Pairing pairing, Table a, Table b):
    # Each stack is one table, a matrix below a matrix.
    cdef Py_ssize_t index, left, right, m = pairing.m, k = pairing.k, n = pairing.n
    cdef int64_t bits = product_bits(a.grid, b.grid)
    cdef Table c = form.blank(shape, pairing.count * m, n, bits)
    cdef Grid x, y, z
    cdef Call call
    for index in range(pairing.count if m and n else 0):
        left, right = pairing.locate(index)
        if index:
            pace_objects(index)
        x, y = subgrid(a.grid, left * m, m, 0, k), subgrid(b.grid, right * k, k, 0, n)
        z = subgrid(c.grid, index * m, m, 0, n)
        end(&call, multiply_modulo(begin(&call), modulus_view(form.modulus), &z, &x, &y))
    if form.modulus is None:
        c.grid.bits = bits
    return with_outlier_terms(c, pairing, a, b) if a.outliers or b.outliers else c


cdef int add_multiple(list z, Py_ssize_t start, Py_ssize_t step, object factor,
                      list terms) except -1:
    cdef Py_ssize_t i
    for i in range(len(terms)):
        pace_objects(i)
        if terms[i]:
            z[start + i * step] += factor * terms[i]
    return 0


cdef dict outliers_by_matrix(Table stack, Py_ssize_t rows):
    cdef dict found = {}
    for row, column, value in stack.outliers or ():
        found.setdefault(row // rows, []).append((row % rows, column, value))
    return found


cdef Table with_outlier_terms(Table c, Pairing pairing, Table a, Table b):
    cdef Py_ssize_t index, left, right, i, j, t, m = pairing.m, k = pairing.k, n = pairing.n
    cdef dict in_a = outliers_by_matrix(a, m), in_b = outliers_by_matrix(b, k)
    cdef list values, whole_b
    with unlimited():
        values, whole_b = c.values(), b.values() if in_a else None
        for index in range(pairing.count):
            left, right = pairing.locate(index)
            for i, t, factor in in_a.get(left, ()):
                add_multiple(values, (index * m + i) * n, 1, factor,
                             whole_b[(right * k + t) * n:(right * k + t + 1) * n])
            for t, j, factor in in_b.get(right, ()):
                add_multiple(values, index * m * n + j, n, factor,
                             [a.packed_value(left * m + i, t) for i in range(m)])
        return packed(values, c.grid.rows, n)


cdef int admit_product(Form form, double count, int64_t bits, Table a, Table b, double a_reach,
                       double b_reach) except -1:
    # An outlier lengthens only the results that it reaches.
    cdef double longer = 64 * (outlier_limbs(&a.entries) * a_reach
                               + outlier_limbs(&b.entries) * b_reach)
    if form.modulus is not None:
        bits = bits_in(form.modulus)
    elif longer:
        bits = min(bits + <int64_t>(longer / max(count, 1)),
                   bits + a.most_bits() + b.most_bits())
    return admit(count, bits, a.total_bits() + b.total_bits())


cdef Table table_product(Form form, Table a, Table b):
    return product(form, (), single_pair(a.grid.rows, a.grid.columns, b.grid.columns), a, b)


cdef bint view_as_small_matrix(Grid *matrix, object x) noexcept:
    cdef ArrayObject *array = <ArrayObject *>x
    if type(x) is not ndarray or PyArray_NDIM(array) != 2 or not view_as_row(matrix, x):
        return False
    fold_row(matrix, PyArray_DIM(array, 0), PyArray_DIM(array, 1))
    return (max(matrix.rows, matrix.columns) <= SMALL_ORDER and matrix.width <= SMALL_WIDTH
            and not (format_in_array(x) and format_in_array(x).residues))


cdef object small_product(object a, object b):
    # Or None. The general way would take as long as the arithmetic does.
    cdef Grid x, y, z
    cdef Call call
    if not (view_as_small_matrix(&x, a) and view_as_small_matrix(&y, b) and x.columns == y.rows):
        return None
    end(&call, measure_grid(begin(&call), &x) or measure_grid(&call.context, &y))
    shape, dtype = (x.rows, y.columns), wide_dtype(NARROWEST, True)
    if dtype is None or product_bits(&x, &y) >= 64 * NARROWEST or may_exceed_limit(NARROWEST):
        return INTEGER_ARRAY.of_table(table_product(INTEGERS, table_on(x, a), table_on(y, b)),
                                      shape)
    array = empty(shape, dtype)
    z = dense_grid(<limb *>PyArray_DATA(<ArrayObject *>array), x.rows, y.columns, NARROWEST, True)
    end(&call, multiply_grids(begin(&call), &z, &x, &y))
    return array


def matmul(a: object, b: object, dtype: object = None) -> object:
    """Return the exact product of a and b, with the shapes and stacks of np.matmul.

    Arrays give the narrowest wide dtype that holds the result, or `dtype` if it is given.

    >>> matmul([[1, 2], [3, 4]], [2**64, 1])
    [Integer(18446744073709551618), Integer(55340232221128654852)]
    """
    result = small_product(a, b) if dtype is None else None
    return general_product(a, b, dtype) if result is None else result


cdef object general_product(object a, object b, object dtype):
    cdef Argument x = argument(a, "a"), y = argument(b, "b")
    cdef Form form = form_for(x, y, dtype)
    x.require_axes(1, MOST_AXES, "a vector or a matrix")
    y.require_axes(1, MOST_AXES, "a vector or a matrix")
    cdef Py_ssize_t p = len(x.shape), q = len(y.shape)
    cdef Py_ssize_t m = x.shape[p - 2] if p > 1 else 1, k = x.shape[p - 1]
    cdef Py_ssize_t n = y.shape[q - 1] if q > 1 else 1
    cdef Pairing pairing = single_pair(m, k, n)
    if (<Py_ssize_t>y.shape[max(q - 2, 0)] != k or max(p, q) > 2
            and not pairing.broadcast(x.shape[:max(p - 2, 0)], y.shape[:max(q - 2, 0)])):
        raise ValueError(f"the shapes {x.shape} and {y.shape} cannot be multiplied")
    cdef tuple shape = pairing.shape + ((m, n) if p > 1 < q else (m,) if p > 1 else (n,) * (q > 1))
    cdef list row_factors = None, column_factors = None
    if form.rational:
        with unlimited():
            row_factors = x.clear_denominators(k, 1)
            column_factors = y.clear_denominators(k * n, n)
    cdef Table left = x.as_table(pairing.left_count * m, k, form.modulus)
    cdef Table right = y.as_table(pairing.right_count * k, n, form.modulus)
    admit_product(form, <double>pairing.count * m * n, product_bits(left.grid, right.grid), left,
                  right, <double>pairing.count * n / max(pairing.left_count, 1),
                  <double>pairing.count * m / max(pairing.right_count, 1))
    cdef Table c = product(form, shape, pairing, left, right)
    if not form.rational:
        return form.of_table(c, shape)
    with unlimited():
        values = divided_back(c.values(), pairing, row_factors, column_factors)
    return form.of_values(values, shape)


cdef list divided_back(list values, Pairing pairing, list row_factors, list column_factors):
    cdef Py_ssize_t i, left, right, m = pairing.m, n = pairing.n
    for i in range(len(values)):
        pace_objects(i)
        left, right = pairing.locate(i // (m * n))
        bottom = row_factors[left * m + i // n % m] if row_factors else ONE
        values[i] = Rational(values[i],
                             bottom * column_factors[right * n + i % n] if column_factors
                             else bottom)
    return values


cdef int refuse_by_trace(Table power, object bottom, object done, object exponent) except -1:
    # If the trace of power / bottom is t / u, an eigenvalue reaches |t| / (u n). So does one in the
    # p-adic size of 1 / u, for each p. They grow with the exponent, and so must the entries. Of
    # n**2 denominators whose lcm is that large, one has its share.
    cdef Py_ssize_t i, n = power.grid.rows
    with unlimited():
        trace = sum([power.packed_value(i, i) for i in range(n)], ZERO)
        trace += sum([value for row, column, value in power.outliers or () if row == column])
        trace = Rational(trace, bottom)
    top, under, times = bits_in(top_of(trace)), bits_in(bottom_of(trace)), int(exponent // done)
    return check_limit(max((top - under - 1 - word_bits(n)) * times - word_bits(n),
                           (under - 1) * times // max(n * n, 1)))


cdef int refuse_by_growth(Table power, object under, Table base, object bottom, object done,
                          object exponent) except -1:
    # For traces that vanish. Let r >= 1 bound the eigenvalues of A, and F >= 1 its Frobenius norm.
    # By Schur's form, no entry of A**k passes n (kF)**(n - 1) r**k. By Cayley and Hamilton, their
    # common denominator divides bottom**(n - 1) times the k-th power of r's p-adic twins.
    cdef Py_ssize_t n = power.grid.rows
    times = int(exponent // done)
    if not n or times < 256:  # The products themselves are soon refused.
        return 0
    longest, first = [max([bits_in(x) for x in table.values()]) for table in (power, base)]
    slack = n * (done.bit_length() + first + word_bits(n) + 1) + bits_in(under) + 1
    return check_limit(max((longest - slack) * times - word_bits(n),
                           (bits_in(under) - 1 - n * bits_in(bottom)) * times // (n * n), 0))


cdef tuple without_content(Table table, object bottom):
    cdef list values = table.values()
    common = content_of(values, bottom)
    if common == 1:
        return table, bottom
    return packed([x // common for x in values], table.grid.rows, table.grid.rows), bottom // common


cdef object content_of(list values, object start):
    # The gcd of them all, with a positive Integer.
    cdef Py_ssize_t i
    for i in range(len(values)):
        pace_objects(i)
        if start == 1:
            break
        start = gcd_of(view_of(values[i]), view_of(start))
    return start


def matrix_power(a: object, k: SupportsIndex) -> object:
    """Return the square matrix a to the power k. A negative k needs a matrix that has an inverse.

    >>> matrix_power([[1, 1], [1, 0]], 100)[0][1]
    Integer(354224848179261915075)
    """
    cdef Argument x = matrix_argument(a, True)
    cdef Form form = form_for(x, None, None)
    cdef Py_ssize_t i, n = x.shape[0]
    exponent, bottom = as_number(k), ONE
    if exponent < 0:
        x.values, x.table, exponent = inverse_entries(x, form), None, -exponent
        x.rational = form.rational
    if form.rational and n:
        with unlimited():
            bottom = x.clear_denominators(n * n, 1)[0]
    cdef Table base = x.as_table(n, n, form.modulus), factor
    cdef Table power = diagonal([ONE] * n)
    power = table_product(form, power, base if exponent else power)  # a reduced copy
    under, digits = bottom if exponent else ONE, exponent.digits(2)
    for i in range(1, len(digits)):
        pace_objects(i)
        power.measured()
        if form.modulus is None:
            done = exponent >> (len(digits) - i)
            refuse_by_trace(power, under, done, exponent)
            refuse_by_growth(power, under, base, bottom, done, exponent)
        for factor, factor_bottom in [(power, under), (base, bottom)][:1 + (digits[i] == "1")]:
            admit_product(form, <double>n * n, product_bits(power.grid, factor.grid), power, factor,
                          n, n)
            power = table_product(form, power, factor).measured()
            if bottom != 1:
                with unlimited():
                    power, under = without_content(power, under * factor_bottom)
    if not form.rational:
        return form.of_table(power, x.shape)
    with unlimited():
        values = in_lowest_terms(power.values(), under)
    return form.of_values(values, x.shape)


cdef Status convolve_modulo(Context *context, View m, const Grid *z, const Grid *x,
                            const Grid *y) noexcept nogil:
    cdef Scalars scalars
    if m.size and open_scalars(context, &scalars, m.limbs, m.size):
        return FAILED
    return convolve_rows(context, &scalars if m.size else NULL, z, x, y)


def convolve(x: object, y: object, dtype: object = None) -> object:
    """Return the full convolution of two vectors: the coefficients of a product of polynomials.

    Arrays give the narrowest wide dtype that holds the result, or `dtype` if it is given.

    >>> convolve([1, 1], [1, -2, 3])
    [Integer(1), Integer(-1), Integer(1), Integer(3)]
    """
    cdef Argument first = argument(x, "x"), second = first if y is x else argument(y, "y")
    cdef Form form = form_for(first, second, dtype)
    first.require_axes(1, 1, "a vector")
    second.require_axes(1, 1, "a vector")
    cdef Py_ssize_t i, m = first.shape[0], n = second.shape[0], count = m + n - 1
    if not (m and n):
        return form.of_values([], (0,))
    bottom = ONE
    if form.rational:
        with unlimited():
            bottom = (first.clear_denominators(m, 1) or [ONE])[0]
            bottom *= bottom if y is x else (second.clear_denominators(n, 1) or [ONE])[0]
    cdef Table a = first.as_table(1, m, form.modulus)
    cdef Table b = a if y is x else second.as_table(1, n, form.modulus)
    cdef int64_t bits = convolution_bits(a.grid, b.grid)
    admit_product(form, count, bits, a, b, n, m)
    cdef Table c = form.blank((count,), 1, count, bits)
    cdef Call call
    end(&call, convolve_modulo(begin(&call), modulus_view(form.modulus), c.grid, a.grid, b.grid))
    if form.modulus is None:
        c.grid.bits = bits
    if not (form.rational or a.outliers or b.outliers):
        return form.of_table(c, (count,))
    with unlimited():
        values = c.values()
        for outliers, terms in ((a.outliers, b.values()),
                                (b.outliers, [a.packed_value(0, i) for i in range(m)])):
            for _, place, factor in outliers or ():
                add_multiple(values, place, 1, factor, terms)
        if form.rational:
            values = in_lowest_terms(values, bottom)
    return form.of_values(values, (count,))
