"""Division by one limb. Needs d != 0 and n >= 1."""
from _mparith.bits.word cimport limb


# q[:n] = x[:n] // d, returning the remainder. q is x or disjoint from it.
cdef limb divide_1(limb *q, const limb *x, Py_ssize_t n, limb d) noexcept nogil

cdef limb remainder_1(const limb *x, Py_ssize_t n, limb d) noexcept nogil
