"""A factor y made ready for several products, so that it is transformed only once.

It borrows y, and lives in the scratch taken when it is made. Below the transforms' range it costs
nothing, and its products are ordinary ones.
"""
from _mparith.bits.word cimport limb


cdef struct Multiplier:
    const limb *y
    Py_ssize_t yn
    bint transformed
    Transform transform
    const double *spectrum  # NULL unless it is transformed and will be reused

# For `multiply_by`, with other factors of at most xn limbs. Needs xn, yn >= 1.
cdef Status make_multiplier(Context *context, Multiplier *m, const limb *y, Py_ssize_t yn,
                            Py_ssize_t xn, bint reused) noexcept nogil

# For `residual`, with results of at most rn limbs; and for `multiply_by` when that is no longer.
cdef Status make_wrapping_multiplier(Context *context, Multiplier *m, const limb *y, Py_ssize_t yn,
                                     Py_ssize_t xn, Py_ssize_t rn, bint reused) noexcept nogil

# z[:xn + yn] = x[:xn] * y. Needs z disjoint from both.
cdef Status multiply_by(Context *context, limb *z, const limb *x, Py_ssize_t xn,
                        const Multiplier *m) noexcept nogil

# r[:rn] = u[:un] - x[:xn] * y in two's complement, where that is known to be below B**rn / 4 in
# magnitude. This costs a product of rn limbs, not xn + yn. r may be u.
cdef Status residual(Context *context, limb *r, Py_ssize_t rn, const limb *u, Py_ssize_t un,
                     const limb *x, Py_ssize_t xn, const Multiplier *m) noexcept nogil
