"""Division by multiplying with an approximate inverse, which is worth keeping for reuse."""
from _mparith.bits.word cimport limb


cdef struct Inverse:
    Py_ssize_t block  # limbs of quotient that one step finds
    Multiplier inverse
    Multiplier divisor

# For `uses` quotients of about qn limbs each. It borrows d, and lives in scratch.
# Needs dn >= 2 and d's top bit set.
cdef Status make_inverse(Context *context, Inverse *inverse, const limb *d, Py_ssize_t dn,
                         Py_ssize_t qn, Py_ssize_t uses) noexcept nogil

# As `divide_long`, for any qn. Without `remainder`, all of u is spoiled.
cdef Status divide_newton(Context *context, limb *q, Py_ssize_t qn, limb *u,
                          const Inverse *inverse, bint remainder) noexcept nogil
