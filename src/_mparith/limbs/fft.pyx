"""2n real digits fold into n complex points, since x**2n + 1 = (x**n - i)(x**n + i) and the second
factor only repeats the first. So a product needs no padding beyond its own length.
"""
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free

from _mparith.bits.contract cimport require
from _mparith.bits.word cimport word_bits
from _mparith.kernels.fft_table cimport JOIN_SLACK, pass_radix
from _mparith.kernels.reals cimport FloatMode, enter_standard_mode, leave_standard_mode
from _mparith.kernels.select cimport lanewise_table
from _mparith.limbs.context cimport FAILED, NO_MEMORY, OK, Mark, charge, release, take
from _mparith.limbs.linear cimport add_1, copy, copy_padded, sub_1
from _mparith.limbs.twiddles cimport fill_twiddles, twiddle_count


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
    MOST_POINTS = 1 << 17  # the tables of all lengths up to this take under 32 MiB
    WIDEST_DIGIT = 24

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


cdef double relative_error(Py_ssize_t points) noexcept nogil:
    cdef int radix, lanes = fft_kernels.lanes
    cdef double total = PRODUCT_ERROR + 2  # the pointwise product, and the division by n
    while points > 1:
        radix = pass_radix(points, lanes) if points > lanes * lanes else lanes
        total += 2 * pass_error(radix, True) + pass_error(radix, False)
        points //= radix
    return total * 2.0 ** -53 * (1 + 2.0 ** -30)  # the margin covers all terms of higher order


cdef void add_plans(Py_ssize_t points) noexcept nogil:
    global fft_plan_count
    cdef int bits, wraps
    cdef Py_ssize_t digits
    for wraps in range(2):
        bits = WIDEST_DIGIT
        digits = 2 * points if wraps else points + 1  # the geometric mean of the operands' lengths
        while relative_error(points) * digits * (<int64_t>1 << (2 * bits - 2)) >= 0.5:
            bits -= 1
        fft_plans[wraps][fft_plan_count] = FftPlan(points, bits, points * bits // 32,
                                                   &tables[fft_plan_count])
    fft_plan_count += 1


cdef void make_plans() noexcept nogil:
    cdef Py_ssize_t points = FEWEST_POINTS
    cdef int wraps, length, i
    while points <= MOST_POINTS:
        add_plans(points)
        points += max(<Py_ssize_t>1 << (word_bits(points) - 3), fft_kernels.lanes ** 2, 32)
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


cdef bint make_twiddles(const FftPlan *plan) noexcept nogil:
    cdef void *table
    if posix_memalign(&table, 64, sizeof(double) * twiddle_count(plan.points, fft_kernels.lanes)):
        return False
    fill_twiddles(<double *>table, plan.points, fft_kernels.lanes)
    if not publish_table(plan.twiddles, <double *>table):  # another thread was first
        free(table)
    return True


cdef double *split(Context *context, const FftPlan *plan, const limb *x,
                   Py_ssize_t xn) noexcept nogil:
    # Also does what the transform that follows needs: its polling, and its twiddles.
    require(0 < xn < plan.limbs)
    if charge(context, 4 * plan.points * word_bits(plan.points) // fft_kernels.lanes):
        return NULL
    if not load_table(plan.twiddles) and not make_twiddles(plan):
        context.failure = NO_MEMORY
        return NULL
    cdef double *data = <double *>take(context, 2 * plan.points)
    cdef Mark mark = context.scratch
    cdef limb *padded = take(context, xn + 5)
    if not data or not padded:
        return NULL
    padded[0] = 0
    copy_padded(padded + 1, xn + 4, x, xn)
    # The digits cover one bit more than x, where the last one's sign is made up for.
    fft_kernels.split(data, plan.points, <uint8_t *>(padded + 1),
                      <unsigned>(8 * xn) // <unsigned>plan.bits + 1, plan.bits)
    release(context, mark)
    return data


cdef double *fft_prepare(Context *context, const FftPlan *plan, const limb *y,
                         Py_ssize_t yn) noexcept nogil:
    cdef double *data = split(context, plan, y, yn)
    cdef FloatMode mode = enter_standard_mode()
    if data:
        fft_kernels.forward(data, plan.points, plan.twiddles[0])
    leave_standard_mode(mode)
    return data


cdef double *fft_convolve(Context *context, const FftPlan *plan, const limb *x, Py_ssize_t xn,
                          const double *spectrum) noexcept nogil:
    cdef double *data = split(context, plan, x, xn)
    cdef FloatMode mode = enter_standard_mode()
    if data:
        fft_kernels.convolve(data, spectrum, plan.points, plan.twiddles[0])
    leave_standard_mode(mode)
    return data


cdef Status fft_multiply(Context *context, const FftPlan *plan, limb *z, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const double *spectrum) noexcept nogil:
    cdef Py_ssize_t k = plan.limbs
    cdef Mark mark = context.scratch
    cdef limb *spare = take(context, k + 1 + JOIN_SLACK)
    cdef double *data = fft_convolve(context, plan, x, xn, spectrum) if spare else NULL
    if not data:
        return FAILED
    cdef FloatMode mode = enter_standard_mode()
    fft_kernels.join(data, plan.points, plan.bits, spare)
    leave_standard_mode(mode)

    # B**k = -1, so the signed top limb is taken off the bottom.
    cdef limb *total = <limb *>data
    cdef int64_t top = total[k]
    if top < 0:
        top = add_1(total, total, k, -top)
    total[k] = 0
    if sub_1(total, total, k, top):
        total[k] = add_1(total, total, k, 1)
    copy(z, total, zn)
    release(context, mark)
    return OK


fft_kernels = <const FftKernels *>lanewise_table("fft")
make_plans()
