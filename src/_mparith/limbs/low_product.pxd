from _mparith.bits.word cimport limb
from _mparith.limbs.context cimport Context, Status


# z[:n] = x[:n] * y[:n] mod B**n. Needs n >= 1. z may be either operand.
cdef Status low_product(Context *context, limb *z, const limb *x, const limb *y,
                        Py_ssize_t n) noexcept nogil

# z[:n] = 1 / x[:xn] mod B**n. Needs x odd, n >= 1, and z disjoint from x.
cdef Status low_inverse(Context *context, limb *z, Py_ssize_t n, const limb *x,
                        Py_ssize_t xn) noexcept nogil
