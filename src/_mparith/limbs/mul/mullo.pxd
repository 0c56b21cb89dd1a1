from _mparith.bits.word cimport limb


# z[:n] = x[:n] * y[:n] mod B**n. Needs n >= 1. z may be either operand.
cdef Status mullo(Context *context, limb *z, const limb *x, const limb *y,
                  Py_ssize_t n) noexcept nogil

# z[:n] = 1 / x[:xn] mod B**n. Needs x odd, n >= 1, and z disjoint from x.
cdef Status binvert(Context *context, limb *z, Py_ssize_t n, const limb *x,
                    Py_ssize_t xn) noexcept nogil
