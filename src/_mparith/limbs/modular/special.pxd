"""Moduli of the form k * 2**bits + c or k * 2**bits - c, for words k and c."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


cdef struct Special:
    limb k  # odd
    int64_t bits  # at least 128
    limb c  # not zero
    bint minus
    limb wrap  # B**n mod m, if that is c times a power of two and fits a word; or 0

# Whether m[:n] has that form. Needs m trimmed.
cdef bint find_special(Special *form, const limb *m, Py_ssize_t n) noexcept nogil

# z[:n] = t[:2n] % m[:n], in linear time. Needs t < m**2, and `special_room` in t, which is spoiled.
cdef Status reduce_special(Context *context, limb *z, limb *t, const limb *m, Py_ssize_t n,
                           const Special *form) noexcept nogil


cdef inline Py_ssize_t special_room(Py_ssize_t n) noexcept nogil:
    return 3 * n + 6
