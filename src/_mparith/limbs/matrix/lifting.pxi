"""With C the inverse of A modulo p, the next digit is x = C R, and R becomes (R - A x) / p.

A and R are planes of digits, narrow enough that the n terms of A x add up to less than 2**52.5. R
stays below 2**30 in each plane, and long division adds less than 2**48.

J. Dixon, "Exact Solution of Linear Equations Using P-Adic Expansions", Numer. Math. 40, 1982.
"""
from _mparith.kernels.matrix_table cimport STRIP_VECTORS
from _mparith.limbs cimport (
    Matrix, Pair, distance, hand_over_scratch, open_matrix, reduce_to_floor, use_exact_blocks,
)


cdef enum:
    WIDEST_SINGLE = 25  # the bits of a digit that a float holds

cdef struct StripJob:
    double *c
    const double *x
    Py_ssize_t k
    const float *strips
    const Modulo *modulo


cdef inline int lifting_bits(Py_ssize_t n) noexcept nogil:
    return min(31 - ceiling_log(n), WIDEST_SINGLE)


cdef double lifting_cycles(const Grid *a, const Grid *b) noexcept nogil:
    cdef double n = whole_vectors(a.rows), digits = digits_in(a.bits, lifting_bits(a.rows))
    cdef double planes = digits_in(max(a.bits, b.bits), lifting_bits(a.rows))
    cdef double passes = b.columns + (1.5 if b.columns > 1 else 0.7)
    return (a.rows * n * (digits + 1) * passes * term_cycles + 100 * digits * (b.columns > 1)
            + b.columns * (n * (1.5 * planes + 4) + 200))


cdef inline Py_ssize_t strips_across(const Planes *planes, Py_ssize_t n) noexcept nogil:
    return (planes.count * whole_vectors(n) - 1) // (STRIP_VECTORS * lanes) + 1


cdef Status take_factor(Context *context, Planes *factor, Py_ssize_t count,
                        const Lifting *lifting) noexcept nogil:
    cdef Py_ssize_t n = lifting.n
    if lifting.columns > 1:
        return take_planes(context, factor, count, n, n, lifting_bits(n))
    factor.count, factor.bits = count, lifting_bits(n)
    cdef Py_ssize_t size = strips_across(factor, n) * n * STRIP_VECTORS * lanes // 2
    factor.data = take_reals(context, size)
    return polled_clear(context, <limb *>factor.data, size) if factor.data else FAILED


cdef Status set_factor_row(Context *context, const Lifting *lifting, const Planes *factor,
                           Py_ssize_t row, const double *source) noexcept nogil:
    # From that row of each plane, side by side.
    cdef Py_ssize_t d, j, n = lifting.n, step = whole_vectors(n), across = STRIP_VECTORS * lanes
    cdef Py_ssize_t left = factor.count * step
    cdef float *target = <float *>factor.data + row * across
    for d in range(factor.count if lifting.columns > 1 else 0):
        copy(<limb *>plane_at(factor, d) + row * factor.row_step, <limb *>source + d * step, step)
    while lifting.columns == 1 and left > 0:
        for j in range(min(left, across)):
            target[j] = source[j]
        target, source, left = target + n * across, source + across, left - across
    return charge(context, factor.count * step)


cdef Status set_inverse(Context *context, const Lifting *lifting, const Grid *a) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Py_ssize_t i, n = lifting.n
    cdef limb p = prime_at(&lifting.modulo, 0)
    cdef Echelon e
    choose_prime(&e, &p)
    if (open_echelon(context, &e, n, n, n, True) or take_work(context, &e)
            or load_residues(context, &e, 0, a)):
        return FAILED
    for i in range(n):
        (<double *>entry_at(&e.work, i, e.b_column + i))[0] = 1
    if triangulate(context, &e) or back_substitute(context, &e, e.b_column):
        return FAILED
    for i in range(n):
        if set_factor_row(context, lifting, &lifting.inverse, i,
                          <double *>entry_at(&e.work, i, e.b_column)):
            return FAILED
    release(context, mark)
    return OK


cdef Status set_digits(Context *context, const Lifting *lifting, const Grid *a) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Py_ssize_t i, step = whole_vectors(lifting.n), count = lifting.digits.count
    cdef double *room = take_reals(context, count * step)
    cdef Planes digits = Planes(room, 0, step, count, lifting.digits.bits)
    cdef Grid row
    if not room:
        return FAILED
    for i in range(lifting.n):
        row = subgrid(a, i, 1, 0, lifting.n)
        if (split_grid(context, &digits, &row, True)
                or set_factor_row(context, lifting, &lifting.digits, i, room)):
            return FAILED
    release(context, mark)
    return OK


cdef Status take_residual(Context *context, Lifting *lifting, Py_ssize_t count) noexcept nogil:
    # A row has its planes side by side, and room for the last strip to run over.
    cdef Py_ssize_t step = whole_vectors(lifting.n)
    cdef Py_ssize_t row_step = padded_step(count * step + STRIP_VECTORS * lanes)
    cdef double *room = take_reals(context, lifting.columns * row_step)
    lifting.residual = Planes(room, row_step, step, count, lifting.digits.bits)
    return polled_clear(context, <limb *>room, lifting.columns * row_step) if room else FAILED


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
    if (take_factor(context, &lifting.inverse, 1, lifting) or set_inverse(context, lifting, &left)
            or take_factor(context, &lifting.digits, digits_in(a.bits, bits), lifting)
            or set_digits(context, lifting, &left)
            or take_residual(context, lifting, digits_in(max(a.bits, b.bits), bits))
            or take_planes(context, &lifting.reduced, 1, b.columns, n, 0)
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


cdef void multiply_strip(void *opaque, Py_ssize_t index, int worker) noexcept nogil:
    cdef const StripJob *job = <StripJob *>opaque
    cdef Py_ssize_t first = index * STRIP_VECTORS * lanes
    matrix_kernels.times_strips(job.c + first, job.x, job.k, job.strips + first * job.k, 1,
                                job.modulo)


cdef Status multiply_factor(Context *context, const Lifting *lifting, const Planes *c,
                            const Planes *x, const Planes *factor,
                            const Modulo *modulo) noexcept nogil:
    # With a modulo, c = x times the factor; else that is subtracted, from each plane of c.
    cdef Py_ssize_t d, n = lifting.n, strips = strips_across(factor, n)
    cdef Gemm product = Gemm(REPLACE_REALS, NULL, c.row_step, x.data, x.row_step, 1, NULL, 0,
                             lifting.columns, n, n, DEPTH, modulo, 0)
    if lifting.columns > 1:
        product.merge, product.b_step = REPLACE_REALS if modulo else SUBTRACT_REALS, factor.row_step
        for d in range(factor.count):
            product.c, product.b = plane_at(c, d), plane_at(factor, d)
            if multiply_planes(context, &product):
                return FAILED
        return OK
    cdef StripJob job = StripJob(c.data, x.data, n, <const float *>factor.data, modulo)
    cdef int workers = workers_for(context, 8 * n * strips)
    if workers == 1 and n * strips < MOST_BLOCK_CYCLES:
        matrix_kernels.times_strips(job.c, job.x, n, job.strips, strips, modulo)
        return OK
    return run_tasks(context, multiply_strip, &job, strips, 8 * n, workers) if workers else FAILED


cdef Status lift(Context *context, Lifting *lifting, const Grid *z,
                 Py_ssize_t steps) noexcept nogil:
    cdef Py_ssize_t step, room = (STRIP_VECTORS - 1) * lanes if lifting.columns == 1 else 0
    cdef Planes found, digit
    if take_planes(context, &found, steps, lifting.columns, lifting.n + room, 0):
        return FAILED
    digit = found
    for step in range(steps):
        digit.data = plane_at(&found, step)
        if (multiply_factor(context, lifting, &digit, &lifting.reduced, &lifting.inverse,
                            &lifting.modulo)
                or multiply_factor(context, lifting, &lifting.residual, &digit, &lifting.digits,
                                   NULL)
                or advance_residuals(context, lifting, True)):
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
    cdef Py_ssize_t size = min(steps.n, n - 1)
    bottom[size] = add_n(bottom, steps.entry[1][0], steps.entry[1][1], size)
    return OK
