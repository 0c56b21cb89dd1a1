"""The FFT's insides, for the tests of its error bound. Nothing else calls these."""
from _mparith.bits.word cimport limb
from _mparith.kernels.fft_table cimport ROW_POINTS, ROW_STRIDE

fft_lanes, row_points, row_stride = lanes, ROW_POINTS, ROW_STRIDE


cdef const FftPlan *plan_at(bint wraps, int index) except NULL:
    if not 0 <= index < fft_plan_count:
        raise IndexError("no such plan")
    return &fft_plans[wraps][index]


cdef bytes copy_and_close(Context *context, const double *values, Py_ssize_t count):
    try:
        if not values:
            raise MemoryError
        return (<const char *>values)[:count * sizeof(double)]
    finally:
        close_context(context)


def plans(bint wraps) -> list[tuple]:
    """(points, rows, bits, limbs, reach, relative error, doubles in the table) for each plan."""
    cdef const FftPlan *plan
    found = []
    for index in range(fft_plan_count):
        plan = plan_at(wraps, index)
        found.append((plan.points, plan.rows, plan.bits, plan.limbs, plan.reach,
                      relative_error(plan), table_size(plan)))
    return found


def root(limb turns, limb per_circle) -> tuple[float, float]:
    cdef double z[2]
    unit_root(z, turns % per_circle, per_circle)
    return z[0], z[1]


def table(int index) -> bytes:
    cdef Context context
    cdef const FftPlan *plan = plan_at(False, index)
    open_context(&context, NULL, 0, never_interrupted)
    return copy_and_close(&context, twiddles_of(&context, plan), table_size(plan))


def unrounded(bint wraps, int index, bytes x, bytes y) -> bytes:
    """The points of x * y as they lie in memory, before division by their number and rounding."""
    cdef Context context
    cdef const FftPlan *plan = plan_at(wraps, index)
    cdef Py_ssize_t xn = len(x) // sizeof(limb), yn = len(y) // sizeof(limb)
    if not (0 < xn < plan.limbs and 0 < yn < plan.limbs):
        raise ValueError("an operand does not fit the plan")
    open_context(&context, NULL, 0, never_interrupted)
    points = fft_unrounded(&context, plan, <limb *><char *>x, xn, <limb *><char *>y, yn)
    return copy_and_close(&context, points,
                          2 * (plan.rows * ROW_STRIDE if plan.rows else plan.points))
