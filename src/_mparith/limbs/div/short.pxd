"""Division by one or two limbs, without scratch. Needs d != 0 and n >= 1."""
from _mparith.bits.word cimport limb


# q[:n] = x[:n] // d, returning the remainder. q is x or disjoint from it.
cdef limb divide_1(limb *q, const limb *x, Py_ssize_t n, limb d) noexcept nogil

cdef limb remainder_1(const limb *x, Py_ssize_t n, limb d) noexcept nogil

# q[:n - 1], r[:2] = divmod(x[:n], d[:2]). Needs n >= 2 and d[1] != 0. An output may be NULL or x.
cdef void divide_2(limb *q, limb *r, const limb *x, Py_ssize_t n, const limb *d) noexcept nogil
