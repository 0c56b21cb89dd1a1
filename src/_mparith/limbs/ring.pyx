"""For an odd modulus of moderate size, the unit is B**n. A product is then reduced by adding the
multiple of m that clears its low half, with no division. Other rings keep a prepared divisor.

P. Montgomery, "Modular Multiplication Without Trial Division", Math. Comp. 44, 1985.
"""
from _mparith.kernels.select cimport kernels
from _mparith.limbs.context cimport FAILED, OK, take
from _mparith.limbs.divide cimport divide_by, make_divisor, remainder
from _mparith.limbs.linear cimport clear, copy_padded
from _mparith.limbs.multiply cimport multiply
from _mparith.limbs.reciprocal cimport odd_inverse


cdef enum:
    MONTGOMERY_LIMIT = 48  # limbs from which division beats the quadratic reduction


cdef Status make_ring(Context *context, Ring *ring, const limb *m, Py_ssize_t n,
                      Py_ssize_t products) noexcept nogil:
    ring.m, ring.n, ring.wide = m, n, take(context, 2 * n)
    ring.inverse = -odd_inverse(m[0]) if m[0] & 1 and n < MONTGOMERY_LIMIT else 0
    if not ring.wide:
        return FAILED
    return make_divisor(context, &ring.divisor, m, n, n + 1, 1 if ring.inverse else products)


cdef Status reduce(Context *context, Ring *ring, limb *z) noexcept nogil:
    cdef Py_ssize_t i, n = ring.n
    cdef limb *wide = ring.wide
    if not ring.inverse:
        return divide_by(context, NULL, z, wide, 2 * n, &ring.divisor)
    for i in range(n):
        # The limb that this row clears keeps the row's carry, which belongs n limbs higher.
        wide[i] = kernels.addmul_1(wide + i, ring.m, n, wide[i] * ring.inverse)
    ring_add(ring, z, wide + n, wide)
    return OK


cdef Status enter_ring(Context *context, Ring *ring, limb *z, const limb *x,
                       Py_ssize_t xn) noexcept nogil:
    cdef Py_ssize_t n = ring.n
    if remainder(context, ring.wide + n if ring.inverse else z, x, xn, ring.m, n):
        return FAILED
    if not ring.inverse:
        return OK
    clear(ring.wide, n)
    return divide_by(context, NULL, z, ring.wide, 2 * n, &ring.divisor)


cdef Status leave_ring(Context *context, Ring *ring, limb *z, const limb *x) noexcept nogil:
    if not ring.inverse:
        copy_padded(z, ring.n, x, ring.n)
        return OK
    copy_padded(ring.wide, 2 * ring.n, x, ring.n)
    return reduce(context, ring, z)


cdef Status ring_multiply(Context *context, Ring *ring, limb *z, const limb *x,
                          const limb *y) noexcept nogil:
    if multiply(context, ring.wide, x, ring.n, y, ring.n):
        return FAILED
    return reduce(context, ring, z)
