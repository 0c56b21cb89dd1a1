"""Square roots modulo a prime p, at a cost that does not depend on the power of 2 in p - 1.

If p = 3 (mod 4), a**((p + 1) / 4) is a root. Otherwise take a t for which a * t**2 - 4 is not a
square. Then t * sqrt(a) = h + 1 / h for an h outside the field, with h**(p + 1) = 1. The Lucas
sequence of g = h**2 starts from V(1) = a * t**2 - 2, and its term V((p - 1) / 4) is +-(h + 1 / h).

S. Müller, "On the Computation of Square Roots in Finite Fields", Des. Codes Cryptogr. 31, 2004.
"""
from _mparith.bits.contract cimport is_positive, require


cdef Status root_by_power(Ring *ring, limb *z, const limb *a, limb *exponent) noexcept nogil:
    cdef Py_ssize_t n = ring.n
    shift_right(exponent, ring.m, n, 2)
    add_1(exponent, exponent, n, 1)
    copy(z, a, n)
    return ring_power(ring, z, exponent, bit_length(exponent, trimmed(exponent, n)))


cdef Status root_by_sequence(Ring *ring, limb *z, const limb *a, limb *terms) noexcept nogil:
    # Needs room for 5n limbs of terms.
    cdef Py_ssize_t n = ring.n
    cdef limb *t = terms + 3 * n
    cdef limb *first = terms + 4 * n
    cdef int symbol = 0
    submod(ring, t, a, a)
    while symbol != -1:  # Half of all t will do.
        addmod(ring, t, t, ring.one)
        mulmod(ring, first, t, t)
        mulmod(ring, first, first, a)
        submod(ring, first, first, ring.one)
        submod(ring, first, first, ring.one)
        submod(ring, z, first, ring.one)
        submod(ring, z, z, ring.one)
        if from_ring(ring, z, z) or jacobi(ring.context, &symbol, z, trimmed(z, n), ring.m, n):
            return FAILED
    if lucas_terms(ring, terms, first, ring.m, 2, bit_length(ring.m, n)) or try_invert(ring, z, t):
        return FAILED
    mulmod(ring, z, terms, t)
    return ring.status


cdef Status sqrtmod(Context *context, limb *z, bint *found, const limb *a, const limb *p,
                    Py_ssize_t n) noexcept nogil:
    require(is_positive(p, n) and p[0] & 1 and compare_n(a, p, n) < 0)
    cdef Mark mark = context.scratch
    cdef Ring ring
    cdef limb *element = take(context, 6 * n)
    if (not element or open_ring_with_one(context, &ring, p, n, 64 * n)
            or to_ring(&ring, element, a, n)):
        return FAILED
    cdef limb *spare = element + n
    if (root_by_power(&ring, z, element, spare) if p[0] & 2
            else root_by_sequence(&ring, z, element, spare)):
        return FAILED
    mulmod(&ring, spare, z, z)
    found[0] = same(&ring, spare, element)
    if from_ring(&ring, z, z):
        return FAILED
    sub_n(spare, p, z, n)
    if compare_n(spare, z, n) < 0:
        copy(z, spare, n)
    release(context, mark)
    return OK
