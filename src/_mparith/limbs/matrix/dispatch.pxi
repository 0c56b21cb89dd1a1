"""Choose a method for a matrix product, and halve a product that would take too much scratch."""
from _mparith.limbs cimport add_n


cdef enum:
    SCRATCH_SHARE = 6  # times the operands and the result
    MOST_TERMS = 1 << 18  # in a sum, which is done without a poll
    SURVEYED_LIMBS = 12  # entries this long may be mostly zeros, which only the classical way skips
    UNPLANNED_CYCLES = 1200  # less than this would not repay the planning

cdef enum ProductMethod:
    CLASSICAL
    BY_DIGITS
    BY_PRIMES
    BY_SPECTRA

cdef struct ProductPlan:
    ProductMethod method
    double cycles
    double scratch
    DigitPlan digits
    FftPlan fft


cdef inline void consider(ProductPlan *plan, ProductMethod method, double weight, double cycles,
                          double scratch) noexcept nogil:
    if weight * cycles < plan.cycles:
        plan.method, plan.cycles, plan.scratch = method, weight * cycles, scratch


cdef void plan_product(ProductPlan *plan, const Grid *a, const Grid *b) noexcept nogil:
    plan.method, plan.cycles, plan.scratch = CLASSICAL, tuning.classical * classical_cycles(a, b), 0
    if plan.cycles < UNPLANNED_CYCLES or not a.columns:
        return
    plan.digits = plan_digits(a, b)
    consider(plan, BY_DIGITS, tuning.by_digits, plan.digits.cycles,
             digit_scratch(&plan.digits, a, b))
    if plan.cycles > 4 * UNPLANNED_CYCLES:
        consider(plan, BY_PRIMES, tuning.by_primes, primes_cycles(a, b), primes_scratch(a, b))
    if (plan.cycles > tuning.by_spectra * 600 * a.rows * (a.columns + b.columns)
            and plan_spectra(&plan.fft, a, b)):
        consider(plan, BY_SPECTRA, tuning.by_spectra, spectra_cycles(&plan.fft, a, b),
                 spectra_scratch(&plan.fft, a, b))


cdef Status multiply_in_two_sums(Context *context, const Grid *c, const Grid *a, const Grid *b,
                                 double budget) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Py_ssize_t i, j, half = a.columns // 2, rest = a.columns - half
    cdef Grid sums[2]  # c takes no partial sum, which a signal could leave in it
    cdef Grid left, right
    for i in range(2):
        left = subgrid(a, 0, a.rows, i * half, rest if i else half)
        right = subgrid(b, i * half, left.columns, 0, b.columns)
        if (take_grid(context, &sums[i], c.rows, c.columns, c.width, True)
                or multiply_within(context, &sums[i], &left, &right, budget)):
            return FAILED
    for i in range(c.rows):
        for j in range(c.columns):
            if charge(context, 10 + c.width):
                return FAILED
            add_n(entry_at(c, i, j), entry_at(&sums[0], i, j), entry_at(&sums[1], i, j), c.width)
    release(context, mark)
    return OK


cdef Status multiply_within(Context *context, const Grid *c, const Grid *a, const Grid *b,
                            double budget) noexcept nogil:
    if a.columns > MOST_TERMS:
        return multiply_in_two_sums(context, c, a, b, budget)
    cdef Grid turned[3]
    if c.columns < min(c.rows, lanes):  # Vectors run along the rows of the result.
        turned[0], turned[1], turned[2] = transposed_grid(c), transposed_grid(b), transposed_grid(a)
        c, a, b = &turned[0], &turned[1], &turned[2]
    cdef ProductPlan plan
    cdef double sparse
    plan_product(&plan, a, b)
    if plan.method != CLASSICAL and used_limbs(a) + used_limbs(b) > SURVEYED_LIMBS:
        if sparse_cycles(context, &sparse, a, b, plan.cycles):
            return FAILED
        consider(&plan, CLASSICAL, tuning.classical, sparse, 0)
    if plan.scratch > budget:
        if a.columns > 2 * max(c.rows, c.columns):
            return multiply_in_two_sums(context, c, a, b, budget)
        if max(c.rows, c.columns) > 1:
            return multiply_in_halves(context, c, a, b, budget)
        plan.method = CLASSICAL
    if plan.method == BY_DIGITS:
        return multiply_by_digits(context, &plan.digits, c, a, b)
    if plan.method == BY_PRIMES:
        return multiply_by_primes(context, c, a, b)
    if plan.method == BY_SPECTRA:
        return multiply_by_spectra(context, &plan.fft, c, a, b)
    return multiply_classically(context, c, a, b)


cdef Status multiply_in_halves(Context *context, const Grid *c, const Grid *a, const Grid *b,
                               double budget) noexcept nogil:
    cdef Py_ssize_t half, first, count, whole = max(c.rows, c.columns)
    cdef Grid part, left = a[0], right = b[0]
    for half in range(2):
        first, count = half * (whole // 2), (whole + half) // 2
        if c.rows == whole:
            part, left = subgrid(c, first, count, 0, c.columns), subgrid(a, first, count, 0,
                                                                         a.columns)
        else:
            part, right = subgrid(c, 0, c.rows, first, count), subgrid(b, 0, b.rows, first, count)
        if multiply_within(context, &part, &left, &right, budget):
            return FAILED
    return OK


cdef inline double limbs_in(const Grid *x) noexcept nogil:
    return <double>x.rows * x.columns * x.width


cdef Status multiply_grids(Context *context, const Grid *c, const Grid *a,
                           const Grid *b) noexcept nogil:
    if not (c.rows and c.columns):
        return OK
    return multiply_within(context, c, a, b, max(
        SCRATCH_SHARE * (limbs_in(a) + limbs_in(b) + limbs_in(c)), <double>tuning.free_scratch))


def plan_for(m: int, k: int, n: int, a_bits: int, b_bits: int) -> dict[str, object]:
    """Return how signed operands of this shape and size would be multiplied. For tests."""
    cdef Grid a = dense_grid(NULL, m, k, signed_width(a_bits), True)
    cdef Grid b = dense_grid(NULL, k, n, signed_width(b_bits), True)
    cdef ProductPlan plan
    cdef FftPlan fft
    a.bits, b.bits = a_bits, b_bits
    plan_product(&plan, &a, &b)
    return {
        "method": ("classical", "by_digits", "by_primes", "by_spectra")[<int>plan.method],
        "cycles": plan.cycles, "digits": plan_digits(&a, &b), "primes": primes_for_product(&a, &b),
        "residue_digit": residue_digit_bits(a.bits),
        "fft": (fft.points, fft.bits, relative_error(&fft)) if plan_spectra(&fft, &a, &b) else None,
    }
