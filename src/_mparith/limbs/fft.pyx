"""2n real digits fold into n complex points, since x**2n + 1 = (x**n - i)(x**n + i) and the second
factor only repeats the first. So a product needs no padding beyond its own length.
"""
from libc.stdint cimport int64_t, uint8_t

from _mparith.bits.contract cimport require
from _mparith.bits.word cimport word_bits
from _mparith.kernels.fft_table cimport JOIN_SLACK, ROW_STRIDE, FftKernels
from _mparith.kernels.reals cimport FloatMode, enter_standard_mode, leave_standard_mode
from _mparith.kernels.select cimport lanewise_table
from _mparith.limbs.context cimport FAILED, OK, Mark, charge, release, take
from _mparith.limbs.fft_matrix cimport FftOperand, convolve_matrix
from _mparith.limbs.fft_plans cimport twiddles_of
from _mparith.limbs.linear cimport add_1, copy, copy_padded, sub_1


cdef const FftKernels *fft_kernels = <const FftKernels *>lanewise_table("fft")


cdef inline double *take_points(Context *context, const FftPlan *plan) noexcept nogil:
    return <double *>take(context, 2 * (plan.rows * ROW_STRIDE if plan.rows else plan.points))


cdef inline Status load(Context *context, const FftPlan *plan, FftOperand *operand, const limb *x,
                        Py_ssize_t xn) noexcept nogil:
    require(0 < xn < plan.limbs)
    cdef limb *padded = take(context, xn + 5)
    if not operand.data or not padded:
        return FAILED
    padded[0] = 0
    copy_padded(padded + 1, xn + 4, x, xn)
    operand.source = <uint8_t *>(padded + 1)
    # The digits cover one bit more than x, where the last one's sign is made up for.
    operand.groups = <unsigned>(8 * xn) // <unsigned>plan.bits + 1
    return OK


cdef Status convolve(Context *context, const FftPlan *plan, limb *spare, FftOperand x,
                     FftOperand y) noexcept nogil:
    # As `convolve_matrix`, but the sum replaces x's data, and `spare` is for the `join` kernel.
    cdef Py_ssize_t n = plan.points
    cdef const double *twiddles = twiddles_of(context, plan)
    if not twiddles or charge(context, 6 * n * word_bits(n) // fft_kernels.lanes):
        return FAILED
    cdef FloatMode mode = enter_standard_mode()
    if y.source:
        fft_kernels.split(y.data, n, y.source, y.groups, n // 8, plan.bits)
        fft_kernels.forward(y.data, n, twiddles, 0)
    if x.source:
        fft_kernels.split(x.data, n, x.source, x.groups, n // 8, plan.bits)
        fft_kernels.convolve(x.data, y.data, n, twiddles, 0)
    if spare:
        fft_kernels.join(x.data, n, plan.bits, spare)
    leave_standard_mode(mode)
    return OK


cdef inline Status run(Context *context, const FftPlan *plan, limb *limbs, FftOperand x,
                       FftOperand y) noexcept nogil:
    if plan.rows:
        return convolve_matrix(context, plan, limbs, x, y)
    return convolve(context, plan, limbs, x, y)


cdef double *fft_prepare(Context *context, const FftPlan *plan, const limb *y,
                         Py_ssize_t yn) noexcept nogil:
    cdef FftOperand operand = FftOperand(take_points(context, plan), NULL, 0)
    cdef Mark mark = context.scratch
    if (load(context, plan, &operand, y, yn)
            or run(context, plan, NULL, FftOperand(NULL, NULL, 0), operand)):
        return NULL
    release(context, mark)
    return operand.data


cdef inline double *product(Context *context, const FftPlan *plan, limb *limbs, const limb *x,
                            Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                            const double *spectrum) noexcept nogil:
    cdef FftOperand left = FftOperand(take_points(context, plan), NULL, 0)
    cdef FftOperand right = FftOperand(<double *>spectrum, NULL, 0)
    if not spectrum and (x != y or xn != yn):
        right.data = take_points(context, plan)
        if load(context, plan, &right, y, yn):
            return NULL
    if load(context, plan, &left, x, xn) or run(context, plan, limbs, left, right):
        return NULL
    return left.data


cdef double *fft_unrounded(Context *context, const FftPlan *plan, const limb *x, Py_ssize_t xn,
                           const limb *y, Py_ssize_t yn) noexcept nogil:
    return product(context, plan, NULL, x, xn, y, yn, NULL)


cdef Status fft_multiply(Context *context, const FftPlan *plan, limb *z, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                         const double *spectrum) noexcept nogil:
    cdef Py_ssize_t k = plan.limbs
    cdef Mark mark = context.scratch
    cdef limb *total = take(context, k + 1 + JOIN_SLACK)
    cdef double *data = product(context, plan, total, x, xn, y, yn, spectrum) if total else NULL
    if not data:
        return FAILED
    if not plan.rows:
        total = <limb *>data

    # B**k = -1, so the signed top limb is taken off the bottom.
    cdef int64_t top = total[k]
    if top < 0:
        top = add_1(total, total, k, -top)
    total[k] = 0
    if sub_1(total, total, k, top):
        total[k] = add_1(total, total, k, 1)
    copy(z, total, zn)
    release(context, mark)
    return OK
