"""For an odd modulus of moderate size, the unit is B**n. A product is then reduced by adding the
multiple of m that clears its low half, with no division. Other rings keep a prepared divisor, so
a large one does Barrett's reduction on cached transforms.

P. Montgomery, "Modular Multiplication Without Trial Division", Math. Comp. 44, 1985.
"""
from _mparith.kernels.select cimport kernels
from _mparith.limbs.context cimport FAILED, OK, charge, take
from _mparith.limbs.divide cimport divide_by, make_divisor, remainder
from _mparith.limbs.linear cimport clear, copy, copy_padded
from _mparith.limbs.multiply cimport multiply
from _mparith.limbs.reciprocal cimport odd_inverse
from _mparith.limbs.thresholds cimport thresholds


cdef enum:
    BARE_PRODUCT = 24  # up to this many limbs, a product is one kernel call


cdef Status make_ring(Context *context, Ring *ring, const limb *m, Py_ssize_t n,
                      Py_ssize_t products) noexcept nogil:
    ring.m, ring.n = m, n
    ring.inverse = -odd_inverse(m[0]) if m[0] & 1 and n < thresholds.barrett_reduce else 0
    if make_divisor(context, &ring.divisor, m, n, n + 1, 1 if ring.inverse else products):
        return FAILED
    return share_ring(context, ring, ring)


cdef Status share_ring(Context *context, Ring *ring, const Ring *original) noexcept nogil:
    ring[0] = original[0]
    ring.wide = take(context, 2 * ring.n)
    return OK if ring.wide else FAILED


cdef Status enter_ring(Context *context, Ring *ring, limb *z, const limb *x,
                       Py_ssize_t xn) noexcept nogil:
    cdef Py_ssize_t n = ring.n
    if not ring.inverse:
        return remainder(context, z, x, xn, ring.m, n)
    if xn <= n:
        copy_padded(ring.wide + n, n, x, xn)
    elif remainder(context, ring.wide + n, x, xn, ring.m, n):
        return FAILED
    clear(ring.wide, n)
    return divide_by(context, NULL, z, ring.wide, 2 * n, &ring.divisor)


cdef Status leave_ring(Context *context, Ring *ring, limb *z, const limb *x) noexcept nogil:
    if ring.inverse:
        copy_padded(ring.wide, 2 * ring.n, x, ring.n)
        kernels.montgomery(z, ring.wide, ring.m, ring.n, ring.inverse)
    else:
        copy(z, x, ring.n)
    return OK


cdef Status ring_multiply(Context *context, Ring *ring, limb *z, const limb *x,
                          const limb *y) noexcept nogil:
    cdef Py_ssize_t n = ring.n
    if n > BARE_PRODUCT:
        if multiply(context, ring.wide, x, n, y, n):
            return FAILED
    elif x == y:
        kernels.sqr(ring.wide, x, n)
    else:
        kernels.mul(ring.wide, x, n, y, n)
    if not ring.inverse:
        return divide_by(context, NULL, z, ring.wide, 2 * n, &ring.divisor)
    kernels.montgomery(z, ring.wide, ring.m, n, ring.inverse)
    return charge(context, 2 * n * n + 20)
