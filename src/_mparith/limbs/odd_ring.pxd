"""A ring with an odd modulus, for long formulas on elements that are often short.

Elements are as in `ring`. The arithmetic returns no status: after a failure it does nothing useful,
and the next `settle` reports that. So settle in every long loop, and before trusting a result.
"""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb
from _mparith.limbs.context cimport FAILED, OK, Context, Status, charge
from _mparith.limbs.linear cimport clear, compare_n, trimmed
from _mparith.limbs.ring cimport Ring, ring_add, ring_multiply, ring_subtract
from _mparith.limbs.short_ring cimport pair_product, short_add, short_subtract, word_product


cdef struct OddRing:
    Context *context
    const limb *m
    Py_ssize_t n
    limb *one
    Status status
    limb inverse[2]  # for products of one or two limbs
    Ring general  # for longer ones

# Tuned for about `products` products. It borrows m, and lives in scratch.
# Needs m odd, trimmed and above 1.
cdef Status open_odd_ring(Context *context, OddRing *ring, const limb *m, Py_ssize_t n,
                          int64_t products) noexcept nogil

# z = the element for x[:xn], and the residue for the element x. Needs 1 <= xn <= n.
cdef Status enter(OddRing *ring, limb *z, const limb *x, Py_ssize_t xn) noexcept nogil
cdef Status leave(OddRing *ring, limb *z, const limb *x) noexcept nogil

# divisor[:n] = gcd(x, m). It may be x.
cdef Status common_divisor(OddRing *ring, limb *divisor, const limb *x) noexcept nogil

# The same; and if that is 1, x becomes its inverse. Otherwise x is spoiled.
cdef Status try_invert(OddRing *ring, limb *divisor, limb *x) noexcept nogil


cdef inline Status settle(OddRing *ring, int64_t products) noexcept nogil:
    # Charge for this many products. Long ones also charge for themselves.
    if ring.status == OK:
        ring.status = charge(ring.context, 16 * products * ring.n)
    return ring.status


cdef inline void times(OddRing *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    if ring.n == 1:
        z[0] = word_product(x[0], y[0], ring.m[0], ring.inverse[0])
    elif ring.n == 2:
        pair_product(z, x, y, ring.m, ring.inverse)
    elif ring.status or ring_multiply(ring.context, &ring.general, z, x, y):
        ring.status = FAILED


cdef inline void plus(const OddRing *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    if ring.n == 1:
        short_add(z, x, y, ring.m, 1)
    elif ring.n == 2:
        short_add(z, x, y, ring.m, 2)
    elif ring.n == 3:
        short_add(z, x, y, ring.m, 3)
    elif ring.n == 4:
        short_add(z, x, y, ring.m, 4)
    else:
        ring_add(&ring.general, z, x, y)


cdef inline void minus(const OddRing *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    if ring.n == 1:
        short_subtract(z, x, y, ring.m, 1)
    elif ring.n == 2:
        short_subtract(z, x, y, ring.m, 2)
    elif ring.n == 3:
        short_subtract(z, x, y, ring.m, 3)
    elif ring.n == 4:
        short_subtract(z, x, y, ring.m, 4)
    else:
        ring_subtract(&ring.general, z, x, y)


cdef inline bint same(const OddRing *ring, const limb *x, const limb *y) noexcept nogil:
    return compare_n(x, y, ring.n) == 0


# For a divisor, which is a plain number and not an element.

cdef inline bint is_one(const limb *x, Py_ssize_t n) noexcept nogil:
    return x[0] == 1 and trimmed(x, n) == 1


cdef inline void set_one(limb *z, Py_ssize_t n) noexcept nogil:
    clear(z, n)
    z[0] = 1
