"""One face for both transforms: products modulo B**k + 1 or B**k - 1, whichever is faster."""
from _mparith.bits.word cimport limb


cdef struct Transform:
    Py_ssize_t limbs  # k
    const FftPlan *fft  # for the modulus B**k + 1; or NULL, for B**k - 1
    NttPlan ntt

# Plan for k >= limbs, where one operand has at most `shorter` limbs. With `wraps`, operands may
# have k - 1 limbs each; otherwise k together.
cdef void plan_transform(Transform *transform, Py_ssize_t limbs, Py_ssize_t shorter,
                         bint wraps) noexcept nogil

# The spectrum of y[:yn], in scratch; or NULL, on failure.
cdef const double *prepare(Context *context, const Transform *transform, const limb *y,
                           Py_ssize_t yn) noexcept nogil

# z[:min(xn + yn, k + 1)] = x * y, or some number congruent to it if xn + yn > k.
# `spectrum` is y's, or NULL. Needs xn, yn >= 1, and z disjoint from both.
cdef Status transform_product(Context *context, const Transform *transform, limb *z,
                              const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn,
                              const double *spectrum) noexcept nogil

# z[:xn + yn] = x * y. Needs xn >= yn >= 1, and z disjoint from both.
cdef Status multiply_by_transform(Context *context, limb *z, const limb *x, Py_ssize_t xn,
                                  const limb *y, Py_ssize_t yn) noexcept nogil


cdef inline bint transform_pays(Py_ssize_t xn, Py_ssize_t yn, Py_ssize_t threshold) noexcept nogil:
    # Schoolbook costs xn * yn and a transform about xn + yn, so compare their harmonic mean.
    if xn >= threshold and yn >= threshold:
        return True
    return 2 * min(xn, yn) > threshold and 2 * xn * yn >= threshold * (xn + yn)
