from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free

from _mparith.bits.word cimport word_bits
from _mparith.kernels.fft_table cimport ROW_POINTS, pass_radix


cdef extern from "<stdlib.h>" nogil:
    """
    #define load_table(slot) __atomic_load_n(slot, __ATOMIC_ACQUIRE)
    #define publish_table(slot, table) __sync_bool_compare_and_swap(slot, NULL, table)
    """
    double *load_table(double **slot)
    bint publish_table(double **slot, double *table)
    int posix_memalign(void **result, size_t alignment, size_t bytes)

cdef enum:
    FEWEST_POINTS = 64
    LONGEST_WHOLE = 1 << 17  # all tables together then take under 32 MiB
    MOST_POINTS = 1 << 21  # beyond, digits are so narrow that the NTT is faster and smaller
    WIDEST_DIGIT = 24

cdef int lanes = fft_kernels.lanes
cdef double *tables[MOST_FFT_PLANS]  # never changed or freed once they are published
cdef uint8_t first_plan[2][65]  # by the bit length of k

# In units of 2**-53.
cdef double PRODUCT_ERROR = 2.42
cdef double TWIDDLE_ERROR = 0.72


cdef double pass_error(int radix, bint forward) noexcept nogil:
    cdef double dft_error = 1 if radix == 2 else 2 if radix == 4 else 6
    if radix & 1:
        dft_error = sqrt(2) * (radix // 2 + 4) * (sqrt(radix) if forward else 1)
    return PRODUCT_ERROR + TWIDDLE_ERROR + dft_error


cdef double error_of_passes(Py_ssize_t parts) noexcept nogil:
    cdef double total = 0
    cdef int radix
    while parts > 1:
        radix = pass_radix(parts, lanes)
        total += 2 * pass_error(radix, True) + pass_error(radix, False)
        parts //= radix
    return total


cdef double relative_error(const FftPlan *plan) noexcept nogil:
    cdef double total = PRODUCT_ERROR + 2  # the pointwise product, and the division by n
    total += 6 * pass_error(lanes, True)  # the leaves
    total += error_of_passes((ROW_POINTS if plan.rows else plan.points) // (lanes * lanes))
    if plan.rows:
        total += error_of_passes(plan.rows) + 6 * (PRODUCT_ERROR + TWIDDLE_ERROR)
    return total * 2.0 ** -53 * (1 + 2.0 ** -30)  # the margin covers all terms of higher order


cdef void add_plans(Py_ssize_t points) noexcept nogil:
    global fft_plan_count, row_plan
    cdef FftPlan *plan
    cdef Py_ssize_t digits, rows = points // ROW_POINTS if points > LONGEST_WHOLE else 0
    cdef int wraps
    for wraps in range(2):
        plan = &fft_plans[wraps][fft_plan_count]
        plan[0] = FftPlan(points, rows, WIDEST_DIGIT, 0, &tables[fft_plan_count], 0)
        digits = 2 * points if wraps else points + 1  # the geometric mean of the operands' lengths
        while relative_error(plan) * digits * (<int64_t>1 << (2 * plan.bits - 2)) >= 0.5:
            plan.bits -= 1
        plan.limbs = points * plan.bits // 32
        digits = <Py_ssize_t>(2.0 ** (1 - 2 * plan.bits) / relative_error(plan))
        plan.reach = (digits - 2) * plan.bits // 32
    if points == ROW_POINTS:
        row_plan = plan
    fft_plan_count += 1


cdef void make_plans() noexcept nogil:
    cdef Py_ssize_t points = FEWEST_POINTS
    cdef int wraps, length, i
    while points <= MOST_POINTS:
        add_plans(points)
        points += max(<Py_ssize_t>1 << (word_bits(points) - 3), lanes ** 2, 32)
    for wraps in range(2):
        for length in range(1, 65):
            i = first_plan[wraps][length - 1]
            while i < fft_plan_count and word_bits(fft_plans[wraps][i].limbs) < length:
                i += 1
            first_plan[wraps][length] = i


cdef const FftPlan *fft_plan(Py_ssize_t limbs, bint wraps) noexcept nogil:
    cdef int i
    for i in range(first_plan[wraps][word_bits(limbs)], fft_plan_count):
        if fft_plans[wraps][i].limbs >= limbs:
            return &fft_plans[wraps][i]
    return NULL


cdef Py_ssize_t table_size(const FftPlan *plan) noexcept nogil:
    if plan.rows:
        return matrix_twiddle_count(plan.rows, lanes)
    return twiddle_count(plan.points, lanes)


cdef const double *twiddles_of(Context *context, const FftPlan *plan) noexcept nogil:
    cdef void *table = load_table(plan.twiddles)
    if table:
        return <double *>table
    if posix_memalign(&table, 64, sizeof(double) * table_size(plan)):
        context.failure = NO_MEMORY
        return NULL
    if plan.rows:
        fill_matrix_twiddles(<double *>table, plan.rows, lanes)
    else:
        fill_twiddles(<double *>table, plan.points, lanes)
    if not publish_table(plan.twiddles, <double *>table):  # another thread was first
        free(table)
    return load_table(plan.twiddles)


make_plans()
