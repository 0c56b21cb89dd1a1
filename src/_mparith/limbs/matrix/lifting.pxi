"""With C the inverse of A modulo p, the next digit is x = C R, and R becomes (R - A x) / p.

A and R are planes of digits, narrow enough that the n terms of A x add up to less than 2**52.5. R
stays below 2**30 in each plane, and with n taken as 8 or more, long division adds less than 2**50.5.

J. Dixon, "Exact Solution of Linear Equations Using P-Adic Expansions", Numer. Math. 40, 1982.
"""
from _mparith.limbs cimport (
    Matrix, Pair, distance, hand_over_scratch, open_matrix, reduce_to_floor, use_exact_blocks,
)


cdef enum:
    STREAMED_ROWS = 16  # of a plane too large for the cache, in one pass over a row of the result


cdef inline int lifting_bits(Py_ssize_t n) noexcept nogil:
    return 31 - ceiling_log(max(n, 8))


cdef double lifting_cycles(const Grid *a, const Grid *b) noexcept nogil:
    cdef double n = whole_vectors(a.rows), digits = digit_count(a.bits, lifting_bits(a.rows))
    cdef double planes = digit_count(max(a.bits, b.bits), lifting_bits(a.rows))
    return (a.rows * n * (digits + 1) * (b.columns + 1.5) * term_cycles + 100 * digits
            + b.columns * (n * (2 * planes + 40) + 200))


cdef Status invert_transposed(Context *context, const Lifting *lifting,
                              const Grid *transposed) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Py_ssize_t i, n = lifting.n
    cdef limb p = prime_at(&lifting.modulo, 0)
    cdef Echelon e
    choose_prime(&e, &p)
    if (open_echelon(context, &e, n, n, n, True) or take_work(context, &e)
            or load_residues(context, &e, 0, transposed)):
        return FAILED
    for i in range(n):
        (<double *>entry_at(&e.work, i, e.b_column + i))[0] = 1
    if eliminate(context, &e) or back_substitute(context, &e, e.b_column):
        return FAILED
    for i in range(n):
        copy(<limb *>planes_from(&lifting.inverse, i, 0).data, entry_at(&e.work, i, e.b_column),
             whole_vectors(n))
    release(context, mark)
    return OK


cdef Status advance_residuals(Context *context, const Lifting *lifting, bint divide) noexcept nogil:
    cdef Planes row
    cdef Py_ssize_t i
    for i in range(lifting.columns):
        if charge(context, 2 * lifting.n * lifting.residual.count):
            return FAILED
        row = planes_from(&lifting.residual, i, 0)
        matrix_kernels.divide_out(planes_from(&lifting.reduced, i, 0).data, &row, lifting.n,
                                  &lifting.modulo, divide)
    return OK


cdef Status open_lifting(Context *context, Context *keeper, Lifting *lifting, const Grid *a,
                         const Grid *b, Py_ssize_t prime, Py_ssize_t most) noexcept nogil:
    cdef Py_ssize_t i, n = a.rows, width = width_for_primes(most)
    cdef Grid powers, left = transposed_grid(a), right = transposed_grid(b)
    cdef int bits = lifting_bits(n)
    use_exact_blocks(context)
    lifting.modulo, lifting.n, lifting.columns = listed_primes[prime], n, b.columns
    if (take_planes(context, &lifting.inverse, 1, n, n, 0)
            or invert_transposed(context, lifting, &left)
            or take_planes(context, &lifting.digits, digit_count(a.bits, bits), n, n, bits)
            or take_planes(context, &lifting.residual, digit_count(max(a.bits, b.bits), bits),
                           b.columns, n, bits)
            or take_planes(context, &lifting.reduced, 1, b.columns, n, 0)
            or split_grid(context, &lifting.digits, &left, True)
            or split_grid(context, &lifting.residual, &right, True)
            or advance_residuals(context, lifting, False)
            or take_grid(context, &powers, 1, most, width, False)):
        return FAILED
    set_one(powers.items, width)
    for i in range(1, most):
        kernels.mul_1(entry_at(&powers, 0, i), entry_at(&powers, 0, i - 1), width,
                      prime_at(listed_primes, prime))
    if open_basis(context, &lifting.powers, &powers):
        return FAILED
    hand_over_scratch(context, keeper)
    return OK


cdef Status lift(Context *context, Lifting *lifting, const Grid *z, Py_ssize_t steps) noexcept nogil:
    cdef Py_ssize_t step, d, n = lifting.n, rows = lifting.columns, row_step = padded_step(n)
    cdef Planes found
    if take_planes(context, &found, steps, rows, n, 0):
        return FAILED
    cdef Gemm digit = Gemm(REPLACE_REALS, NULL, row_step, lifting.reduced.data, row_step, 1,
                           lifting.inverse.data, row_step, rows, n, n, DEPTH, &lifting.modulo, 0)
    cdef Gemm update = Gemm(SUBTRACT_REALS, NULL, row_step, NULL, row_step, 1, NULL, row_step, rows,
                            n, n, DEPTH, NULL, 0)
    if rows == 1 and n > 8 * STREAMED_ROWS:
        digit.depth = update.depth = STREAMED_ROWS
    for step in range(steps):
        update.a = digit.c = plane_at(&found, step)
        if multiply_planes(context, &digit):
            return FAILED
        for d in range(lifting.digits.count):
            update.c, update.b = plane_at(&lifting.residual, d), plane_at(&lifting.digits, d)
            if multiply_planes(context, &update):
                return FAILED
        if advance_residuals(context, lifting, True):
            return FAILED
    return combine_planes(context, z, &found, &lifting.powers, NULL)


cdef Status find_fraction(Context *context, limb *top, bint *negative, limb *bottom, const limb *x,
                          const limb *m, Py_ssize_t n, Py_ssize_t floor) noexcept nogil:
    # Euclid's steps leave (x, m) = M (a, b), with a and b at least B**floor and closer than that.
    # So m10 + m11 is at most m / B**floor, and times x it is a - b modulo m.
    cdef limb *values = take(context, 2 * (n + 1))
    cdef Matrix steps
    cdef Pair pair
    if not values or open_matrix(context, &steps, 1, n):
        return FAILED
    pair.value[0], pair.value[1], pair.n = values, values + n + 1, n
    copy(pair.value[0], x, n)
    copy(pair.value[1], m, n)
    if reduce_to_floor(context, &pair, &steps, floor):
        return FAILED
    clear(top, n)
    clear(bottom, n)
    negative[0] = distance(top, pair.value[0], pair.n, pair.value[1], pair.n)
    bottom[steps.n] = add_n(bottom, steps.entry[1][0], steps.entry[1][1], steps.n)
    return OK
