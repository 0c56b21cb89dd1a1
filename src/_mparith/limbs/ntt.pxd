"""Products modulo B**k - 1, by number-theoretic transforms with a limb for each point."""
from _mparith.bits.word cimport limb
from _mparith.kernels.ntt_table cimport Shape
from _mparith.limbs.context cimport Context, Status


cdef struct NttPlan:
    Shape shape
    Py_ssize_t limbs  # k
    int primes

# The smallest plan with k >= limbs, for operands of which one has at most `shorter` limbs.
cdef NttPlan ntt_plan(Py_ssize_t limbs, Py_ssize_t shorter) noexcept nogil

# The spectrum of y[:yn], in scratch; or NULL, on failure. Needs yn <= k.
cdef double *ntt_prepare(Context *context, const NttPlan *plan, const limb *y,
                         Py_ssize_t yn) noexcept nogil

# z[:zn] = x[:xn] * y[:yn] modulo B**k - 1, where zero may come out as B**k - 1 if zn is k.
# `spectrum` is y's, or NULL. Needs xn <= k, yn <= k, zn = min(xn + yn, k), z disjoint from both.
cdef Status ntt_multiply(Context *context, const NttPlan *plan, limb *z, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                         const double *spectrum) noexcept nogil
