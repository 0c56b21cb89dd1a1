"""The NTT in any shape, so that tests reach with short operands what only huge ones would."""
from _mparith.bits.word cimport limb
from _mparith.kernels.ntt_table cimport Shape


def ntt_in_shape(Shape shape, int primes, bint cached, bytes x, bytes y) -> bytes:
    """x * y modulo B**k - 1. The shape must be one that `ntt_table` allows."""
    cdef Context context
    cdef NttPlan plan = NttPlan(shape, 2 * shape.odd * shape.rows * shape.columns, primes)
    cdef Py_ssize_t xn = len(x) // sizeof(limb), yn = len(y) // sizeof(limb)
    cdef Py_ssize_t zn = min(xn + yn, plan.limbs)
    cdef const limb *right = <limb *><char *>y
    if not (0 < xn <= plan.limbs and 0 < yn <= plan.limbs):
        raise ValueError("an operand does not fit the shape")
    open_context(&context, NULL, 0, never_interrupted)
    cdef const double *spectrum = ntt_prepare(&context, &plan, right, yn) if cached else NULL
    cdef limb *z = take(&context, zn) if spectrum or not cached else NULL
    if z and ntt_multiply(&context, &plan, z, zn, <limb *><char *>x, xn, right, yn, spectrum):
        z = NULL
    return copy_and_close(&context, <double *>z, zn)
