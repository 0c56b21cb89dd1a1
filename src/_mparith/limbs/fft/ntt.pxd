"""Cyclic convolutions of k words, by number-theoretic transforms."""
from _mparith.bits.word cimport limb
from _mparith.kernels.ntt_table cimport NttKernels, Shape


cdef struct NttPlan:
    Shape shape
    Py_ssize_t limbs  # k
    int primes

cdef struct NttSink:
    # Take the terms from `first` on, one for each column of a tile. A term is d0 + p0 * (d1 + ...),
    # with the d from `digits`, which it may overwrite, as it may 8 limbs after each. It runs on any
    # thread.
    void (*drain)(const NttSink *sink, limb **digits, Py_ssize_t first) noexcept nogil
    limb *target  # where term i will be written, at [i]

cdef const NttKernels *ntt_kernels

# The smallest plan with k >= limbs, for operands of which one has at most `shorter` limbs.
cdef NttPlan ntt_plan(Py_ssize_t limbs, Py_ssize_t shorter) noexcept nogil

# The spectrum of y[:yn], in scratch; or NULL, on failure. Needs yn <= k.
cdef double *ntt_prepare(Context *context, const NttPlan *plan, const limb *y,
                         Py_ssize_t yn) noexcept nogil

# Give the sink each term of the convolution of x[:xn] and y[:yn], in no order. Until then its
# target[:zn] serves as scratch. `spectrum` is y's, or NULL. Needs xn, yn and zn at most k.
cdef Status ntt_convolve(Context *context, const NttPlan *plan, const NttSink *sink, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                         const double *spectrum) noexcept nogil
