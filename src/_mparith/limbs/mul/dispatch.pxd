from _mparith.bits.word cimport limb


# z[:xn + yn] = x[:xn] * y[:yn], as a square if the operands are the same vector.
# Either may be the longer, or empty. Needs z disjoint from both.
cdef Status multiply(Context *context, limb *z, const limb *x, Py_ssize_t xn,
                     const limb *y, Py_ssize_t yn) noexcept nogil
