"""Hensel's division by one limb, whose steps wait for two products and not for a quotient."""
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport limb, mul64, sub64


cdef inline limb divide_from_below(limb *q, const limb *x, Py_ssize_t n, limb odd) noexcept nogil:
    # Returns the c with x[:n] + c * B**n = q[:n] * odd, which has the factors in common with `odd`
    # that x has. q may be NULL.
    cdef limb inverse = odd_inverse(odd), c = 0, digit, borrow
    cdef Py_ssize_t i
    for i in range(n):
        digit, borrow = sub64(x[i], c, 0)
        digit = mul64(digit, inverse)[1]
        c = mul64(digit, odd)[0] + borrow
        if q:
            q[i] = digit
    return c
