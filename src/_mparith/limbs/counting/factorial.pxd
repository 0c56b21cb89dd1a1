"""Factorials and their relatives.

Each takes in zn[0] the room in z, which must exceed the result's length by 2, and leaves there the
length written. n[:nn] is trimmed.
"""
from _mparith.bits.contract cimport stay_scalar
from _mparith.bits.word cimport limb


cdef enum:
    SHORT_BINOMIAL = 5  # limbs
    SHORT_CHOICES = 96

# n * (n - 1) * ... * (n - k + 1). Needs 1 <= k <= n.
cdef Status falling_factorial(Context *context, limb *z, Py_ssize_t *zn, const limb *n,
                              Py_ssize_t nn, limb k) noexcept nogil

# Needs 1 <= k <= n / 2.
cdef Status binomial(Context *context, limb *z, Py_ssize_t *zn, const limb *n, Py_ssize_t nn,
                     limb k) noexcept nogil

# The same, for a result known to have at most `bits`. Returns the length written.
# Needs bits <= 64 * SHORT_BINOMIAL, 1 <= k < SHORT_CHOICES, and k <= n.
cdef Py_ssize_t short_binomial(limb *z, limb bits, limb n, limb k) noexcept nogil


cdef inline limb word_product(limb n, limb k) noexcept nogil:
    # A falling factorial that fits in a word.
    cdef limb product = 1, i
    for i in range(k):
        product *= n - i
        stay_scalar()
    return product
