"""Conversion between limbs and *chunks*: digits in a base of one limb, lowest first.

n chunks always fit n limbs, so both directions work in place. Needs base >= 2.
"""
from _mparith.bits.word cimport limb


# Needs x[:n] < base**n.
cdef Status to_chunks(Context *context, limb *x, Py_ssize_t n, limb base) noexcept nogil

cdef Status from_chunks(Context *context, limb *x, Py_ssize_t n, limb base) noexcept nogil
