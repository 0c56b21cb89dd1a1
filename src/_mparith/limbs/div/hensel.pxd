"""Hensel's division, from the low end, whose steps wait for products and never need correcting."""
from _mparith.bits.word cimport limb


cdef enum:
    EXACT_BLOCK = 16

# The c <= odd with x[:n] + c * B**n = q[:n] * odd. It is 0 just if `odd` divides x. q may be x.
cdef limb divide_from_below(limb *q, const limb *x, Py_ssize_t n, limb odd) noexcept nogil

# A word congruent to x[:n] times some power of 1 / B, modulo `odd`. So it has the same factors in
# common with `odd`, and the same Jacobi symbol. Needs n >= 1. It does not poll.
cdef limb scaled_remainder(const limb *x, Py_ssize_t n, limb odd) noexcept nogil

# Whether d divides x[:n]; if so, q[:n] is the quotient. Needs n >= 1 and d != 0. q may be x.
cdef bint divide_exactly_1(limb *q, const limb *x, Py_ssize_t n, limb d) noexcept nogil

# Whether d[:dn] divides x[:xn]; if so, q[:xn - dn + 1] is the quotient. Needs xn >= dn, both
# trimmed and not zero, and q disjoint from them.
cdef Status divide_exactly(Context *context, limb *q, bint *exact, const limb *x, Py_ssize_t xn,
                           const limb *d, Py_ssize_t dn) noexcept nogil

# The same with no context, returning `exact`. Needs `is_one_block`.
cdef bint divide_one_block(limb *q, const limb *x, Py_ssize_t xn, const limb *d,
                           Py_ssize_t dn) noexcept nogil


cdef inline bint is_one_block(const limb *x, Py_ssize_t xn, const limb *d,
                              Py_ssize_t dn) noexcept nogil:
    return (2 <= dn <= 2 * EXACT_BLOCK and dn <= xn and d[0] != 0
            and xn - dn + (x[xn - 1] >= d[dn - 1]) <= EXACT_BLOCK)
