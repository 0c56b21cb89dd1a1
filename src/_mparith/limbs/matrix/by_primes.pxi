"""Matrix products modulo enough primes to determine the result, each a product of planes."""


cdef inline Py_ssize_t primes_for_product(const Grid *a, const Grid *b) noexcept nogil:
    # Their product is over four times any entry.
    return 100 * (product_bits(a, b) + 2) // 2349 + 1


cdef double primes_cycles(const Grid *a, const Grid *b) noexcept nogil:
    cdef double m = a.rows, k = a.columns, n = whole_vectors(b.columns)
    cdef Py_ssize_t count = primes_for_product(a, b)
    if count > LISTED_PRIMES:
        return INFINITY
    return (m * n * (count * (k + 8) * term_cycles + combination_cycles(count, count))
            + m * whole_vectors(a.columns) * residue_cycles(a.bits, count)
            + k * n * residue_cycles(b.bits, count) + 1500 + count * (500 + 6 * count))


cdef inline double primes_scratch(const Grid *a, const Grid *b) noexcept nogil:
    cdef double m = a.rows, k = whole_vectors(a.columns), n = whole_vectors(b.columns)
    cdef double count = primes_for_product(a, b)
    return (count + 2) * (m * max(k, n) + a.columns * n + 2 * count)


cdef Status multiply_by_primes(Context *context, const Grid *c, const Grid *a,
                               const Grid *b) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Py_ssize_t i, count = primes_for_product(a, b)
    cdef limb *weights = take(context, count + width_for_primes(count))
    cdef Planes left, right, results
    cdef Basis basis
    if (not weights
            or open_chinese_basis(context, &basis, weights + count, weights, listed_primes, count)
            or take_planes(context, &right, count, b.rows, b.columns, 0)
            or take_planes(context, &results, count + 1, a.rows, max(a.columns, b.columns), 0)):
        return FAILED
    # Each result takes the place of the plane of `a` before it.
    results.count = count
    left = results
    left.data = plane_at(&results, 1)
    if (reduce_to_planes(context, &left, a, listed_primes, weights)
            or reduce_to_planes(context, &right, b, listed_primes, NULL)):
        return FAILED
    cdef Gemm product = Gemm(REPLACE_REALS, NULL, results.row_step, NULL, left.row_step, 1, NULL,
                             right.row_step, c.rows, c.columns, a.columns, DEPTH, NULL, 0)
    for i in range(count):
        product.c, product.moduli = plane_at(&results, i), listed_primes + i
        product.a, product.b = plane_at(&left, i), plane_at(&right, i)
        if multiply_planes(context, &product):
            return FAILED
    if combine_planes(context, c, &results, &basis, listed_primes):
        return FAILED
    release(context, mark)
    return OK
