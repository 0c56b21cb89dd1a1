"""Matrix products in the domain of the FFT, so that each entry is transformed just once.

docs/transforms.md bounds the error of one product by E |x| |y|, in the norms of the digits. Here k
products are summed before the inverse. With S the sum of their |x| |y|, that bound becomes E S, and
two terms join it. Each part of a point is a sum of 2k real products, which adds at most
3k * 2**-53 * S. And the inverse is done as a product by 1, whose own transform adds the bound on
the inverse passes once more, which is at most E S / 3.
"""
from _mparith.kernels.fft_table cimport ROW_POINTS, ROW_STRIDE
from _mparith.limbs cimport (
    FftPlan, fft_multiply, fft_plan, fft_plan_count, fft_plans, fft_prepare, relative_error,
    sub_1, take_points,
)


cdef enum:
    NARROWEST_FFT_DIGIT = 8
    CACHED_POINTS = 1 << 20  # their parts, in the last cache

cdef struct Spectra:
    # Each pair of vectors of the points has a matrix of its own.
    double *a
    double *b  # transposed
    double *c
    Py_ssize_t m
    Py_ssize_t n
    Py_ssize_t k


cdef bint plan_spectra(FftPlan *plan, const Grid *a, const Grid *b) noexcept nogil:
    # The shortest transform that holds the result, in digits narrow enough; if there is one.
    cdef Py_ssize_t limbs = max(signed_width(product_bits(a, b) + 1), used_limbs(a) + 1,
                                used_limbs(b) + 1)
    cdef const FftPlan *listed = fft_plan(limbs, False)
    cdef double error, digits
    while listed and listed < fft_plans[0] + fft_plan_count:
        plan[0] = listed[0]
        plan.bits = max((32 * limbs - 1) // plan.points + 1, NARROWEST_FFT_DIGIT)
        plan.limbs = plan.points * plan.bits // 32
        error = 1.34 * relative_error(plan) + 3.0 * a.columns * 2.0 ** -53
        digits = sqrt(<double>digits_in(a.bits + 1, plan.bits)
                      * digits_in(b.bits + 1, plan.bits))
        if error * a.columns * digits * (<int64_t>1 << (2 * plan.bits - 2)) < 0.499:
            return True
        listed += 1
    return False


cdef double spectra_cycles(const FftPlan *plan, const Grid *a, const Grid *b) noexcept nogil:
    cdef double m = a.rows, k = a.columns, n = b.columns
    cdef double transform = 200 + plan.points * (3 * log2(plan.points) + 10) * term_cycles
    cdef double spilled = max(spectra_scratch(plan, a, b) - CACHED_POINTS, 0)
    return (m * n * k * (4.6 + min(k, 100) / 15) * plan.points * term_cycles
            + (m * k + k * n + 2 * m * n) * transform + 6 * spilled)


cdef inline double spectra_scratch(const FftPlan *plan, const Grid *a,
                                   const Grid *b) noexcept nogil:
    cdef double m = a.rows, k = a.columns, n = b.columns
    return 2 * plan.points * (m * k + k * n + m * n + 2)


cdef inline Py_ssize_t spectra_step(Py_ssize_t entries) noexcept nogil:
    return 2 * lanes * (entries | 1)


cdef Status move_points(Context *context, const FftPlan *plan, double *spread, Py_ssize_t step,
                        double *spectrum, int sign, bint gather) noexcept nogil:
    # Between one spectrum and its places in the matrices, which lie `step` apart.
    cdef Py_ssize_t pairs = (ROW_POINTS if plan.rows else plan.points) // lanes
    for _ in range(max(plan.rows, 1)):
        if charge(context, 30 * pairs):
            return FAILED
        if gather:
            matrix_kernels.copy_points(spectrum, 2 * lanes, spread, step, pairs, sign)
        else:
            matrix_kernels.copy_points(spread, step, spectrum, 2 * lanes, pairs, sign)
        spread, spectrum = spread + pairs * step, spectrum + 2 * ROW_STRIDE
    return OK


cdef double *take_spectra(Context *context, const FftPlan *plan, const Grid *x) noexcept nogil:
    cdef Py_ssize_t i, size, step = spectra_step(x.rows * x.columns)
    cdef double *spectra = take_reals(context, plan.points // lanes * step)
    cdef limb *magnitude = take(context, used_limbs(x)) if spectra else NULL
    cdef Mark mark = context.scratch
    cdef double *spectrum
    if not magnitude:
        return NULL
    for i in range(x.rows * x.columns):
        size = read_magnitude(magnitude, x, entry_at(x, i // x.columns, i % x.columns))
        spectrum = fft_prepare(context, plan, magnitude, max(size, -size, 1))
        if not spectrum or move_points(context, plan, spectra + 2 * lanes * i, step, spectrum,
                                       -1 if size < 0 else 1, False):
            return NULL
        release(context, mark)
    return spectra


cdef void multiply_point_block(void *opaque, Py_ssize_t first, Py_ssize_t pairs, Py_ssize_t column,
                               Py_ssize_t columns, int worker) noexcept nogil:
    cdef const Spectra *job = <Spectra *>opaque
    cdef Py_ssize_t i
    for i in range(first, first + pairs):
        matrix_kernels.multiply_points(
            job.c + i * spectra_step(job.m * job.n) + 2 * lanes * column, 2 * lanes * job.n,
            job.a + i * spectra_step(job.m * job.k),
            job.b + i * spectra_step(job.n * job.k) + 2 * lanes * column * job.k,
            job.m, columns, job.k)


cdef Status multiply_by_spectra(Context *context, const FftPlan *plan, const Grid *c, const Grid *a,
                                const Grid *b) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Grid columns = transposed_grid(b)
    cdef Py_ssize_t i, top = plan.limbs, step = spectra_step(c.rows * c.columns)
    cdef Spectra job = Spectra(take_spectra(context, plan, a), NULL, NULL, c.rows, c.columns,
                               a.columns)
    job.b = take_spectra(context, plan, &columns) if job.a else NULL
    job.c = take_reals(context, plan.points // lanes * step) if job.b else NULL
    cdef double *spectrum = take_points(context, plan) if job.c else NULL
    cdef limb *total = take(context, top + 1) if spectrum else NULL
    cdef limb one = 1
    if not total or over_blocks(context, multiply_point_block, &job, plan.points // lanes,
                                c.columns, 5.0 * c.rows * a.columns):
        return FAILED
    for i in range(c.rows * c.columns):
        if (move_points(context, plan, job.c + 2 * lanes * i, step, spectrum, 1, True)
                or fft_multiply(context, plan, total, top + 1, &one, 1, NULL, 0, spectrum)):
            return FAILED
        # A negative entry has come out as itself plus B**top + 1.
        if total[top] or total[top - 1] >> 63:
            sub_1(total, total, top, 1)
        store_signed(entry_at(c, i // c.columns, i % c.columns), c.width, total, top)
    release(context, mark)
    return OK
