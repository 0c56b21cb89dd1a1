from _mparith.bits.word cimport limb


# z[:2n] = x[:n] * y[:n], a square if x is y. Needs n >= 1, and z disjoint from both.
cdef Status karatsuba(Context *context, limb *z, const limb *x, const limb *y,
                      Py_ssize_t n) noexcept nogil
