"""Square roots modulo a prime p, at a cost that does not depend on the power of 2 in p - 1.

If p = 3 (mod 4), a**((p + 1) / 4) is a root. Otherwise take a t for which a * t**2 - 4 is not a
square. Then t * sqrt(a) = h + 1 / h for an h outside the field, with h**(p + 1) = 1. The Lucas
sequence of g = h**2 starts from V(1) = a * t**2 - 2, and its term V((p - 1) / 4) is +-(h + 1 / h).

S. Müller, "On the Computation of Square Roots in Finite Fields", Des. Codes Cryptogr. 31, 2004.
"""
from _mparith.limbs.context cimport FAILED, OK, Mark, release, take
from _mparith.limbs.jacobi cimport jacobi
from _mparith.limbs.linear cimport add_1, bit_length, compare_n, copy, shift_right, sub_n, trimmed
from _mparith.limbs.lucas_chain cimport lucas_terms
from _mparith.limbs.odd_ring cimport (
    OddRing, enter, leave, minus, open_odd_ring, plus, same, times, try_invert,
)
from _mparith.limbs.power_mod cimport power_mod


cdef Status root_by_power(OddRing *ring, limb *z, const limb *a, limb *exponent) noexcept nogil:
    cdef Py_ssize_t n = ring.n
    shift_right(exponent, ring.m, n, 2)
    add_1(exponent, exponent, n, 1)
    if power_mod(ring.context, z, a, exponent, trimmed(exponent, n), ring.m, n):
        return FAILED
    return enter(ring, z, z, n)


cdef Status root_by_sequence(OddRing *ring, limb *z, const limb *a, limb *terms) noexcept nogil:
    # Here a is an element too. Needs room for 5n limbs of terms.
    cdef Py_ssize_t n = ring.n
    cdef limb *t = terms + 3 * n
    cdef limb *first = terms + 4 * n
    cdef int symbol = 0
    minus(ring, t, a, a)
    while symbol != -1:  # Half of all t will do.
        plus(ring, t, t, ring.one)
        times(ring, first, t, t)
        times(ring, first, first, a)
        minus(ring, first, first, ring.one)
        minus(ring, first, first, ring.one)
        minus(ring, z, first, ring.one)
        minus(ring, z, z, ring.one)
        if leave(ring, z, z) or jacobi(ring.context, &symbol, z, trimmed(z, n), ring.m, n):
            return FAILED
    if lucas_terms(ring, terms, first, ring.m, 2, bit_length(ring.m, n)) or try_invert(ring, z, t):
        return FAILED
    times(ring, z, terms, t)
    return ring.status


cdef Status square_root_mod(Context *context, limb *z, bint *found, const limb *a, const limb *p,
                            Py_ssize_t n) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef OddRing ring
    cdef limb *element = take(context, 6 * n)
    if (not element or open_odd_ring(context, &ring, p, n, 64 * n)
            or enter(&ring, element, a, n)):
        return FAILED
    cdef limb *spare = element + n
    if (root_by_power(&ring, z, a, spare) if p[0] & 2
            else root_by_sequence(&ring, z, element, spare)):
        return FAILED
    times(&ring, spare, z, z)
    found[0] = same(&ring, spare, element)
    if leave(&ring, z, z):
        return FAILED
    sub_n(spare, p, z, n)
    if compare_n(spare, z, n) < 0:
        copy(z, spare, n)
    release(context, mark)
    return OK
