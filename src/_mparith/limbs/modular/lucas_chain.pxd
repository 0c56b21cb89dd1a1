"""The Lucas sequence V(k) = g**k + g**-k in a ring, from its term V(1).

V(2k) = V(k)**2 - 2 and V(2k + 1) = V(k) * V(k + 1) - V(1), so each bit of k costs two products.
"""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


cdef inline Status lucas_terms(Ring *ring, limb *terms, const limb *first, const limb *k,
                               int64_t low, int64_t high) noexcept nogil:
    # terms[:3n] = V(j), V(j + 1) and 2, where j is made of bits low to high - 1 of k.
    cdef Py_ssize_t n = ring.n
    cdef limb *two = terms + 2 * n
    cdef limb *doubled
    cdef limb *crossed
    cdef int64_t i, offset
    addmod(ring, two, ring.one, ring.one)
    copy(terms, two, n)
    copy(terms + n, first, n)
    for i in range(high - 1, low - 1, -1):
        offset = n * (k[i >> 6] >> (i & 63) & 1)
        doubled, crossed = terms + offset, terms + n - offset
        mulmod(ring, crossed, terms, terms + n)
        mulmod(ring, doubled, doubled, doubled)
        submod(ring, crossed, crossed, first)
        submod(ring, doubled, doubled, two)
        if settle(ring, 2):
            return FAILED
    return OK
