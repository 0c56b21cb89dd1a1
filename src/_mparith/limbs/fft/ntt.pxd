"""Cyclic convolutions of k words, by number-theoretic transforms."""
from _mparith.bits.word cimport limb
from _mparith.kernels.ntt_table cimport NttKernels, Shape


cdef struct NttPlan:
    Shape shape
    Py_ssize_t limbs  # k
    int primes

cdef const NttKernels *ntt_kernels

# The smallest plan with k >= limbs, for operands of which one has at most `shorter` limbs.
cdef NttPlan ntt_plan(Py_ssize_t limbs, Py_ssize_t shorter) noexcept nogil

# The spectrum of y[:yn], in scratch; or NULL, on failure. Needs yn <= k.
cdef double *ntt_prepare(Context *context, const NttPlan *plan, const limb *y,
                         Py_ssize_t yn) noexcept nogil

# residues[i][:zn] = k times the first terms of the convolution of x[:xn] and y[:yn], modulo prime
# i. The caller gives residues[0], and the others are in scratch. `spectrum` is y's, or NULL.
# Needs xn, yn and zn at most k.
cdef Status ntt_convolve(Context *context, const NttPlan *plan, double **residues, Py_ssize_t zn,
                         const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                         const double *spectrum) noexcept nogil
