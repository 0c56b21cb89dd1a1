"""The Jacobi symbol (a | b), for an odd b: 1 or -1, or 0 if they share a factor."""
from _mparith.bits.word cimport limb


cdef int jacobi_of_words(limb a, limb b) noexcept nogil
cdef int jacobi_of_pairs(limb a1, limb a0, limb b1, limb b0) noexcept nogil

# Needs b[:bn] trimmed. a[:an] may have any length, and may be zero.
cdef Status jacobi(Context *context, int *symbol, const limb *a, Py_ssize_t an,
                   const limb *b, Py_ssize_t bn) noexcept nogil


# These give 1 where a law brings in a factor of -1, and 0 elsewhere. Low limbs are enough.

cdef inline limb flip_for_twos(limb twos, limb b) noexcept nogil:
    # (2**twos | b)
    return twos & (b >> 1 ^ b >> 2) & 1


cdef inline limb flip_for_swap(limb a, limb b) noexcept nogil:
    # (a | b) * (b | a), for both odd and positive.
    return (a & b) >> 1 & 1
