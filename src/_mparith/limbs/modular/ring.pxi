"""For an odd modulus of moderate size, the unit is B**n. A product is then reduced by adding the
multiple of m that clears its low half, with no division. Other rings keep a prepared divisor, so
a large one does Barrett's reduction on cached transforms.

P. Montgomery, "Modular Multiplication Without Trial Division", Math. Comp. 44, 1985.
"""
from _mparith.bits.contract cimport likely, require
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport div64
from _mparith.kernels cimport kernels


cdef Status open_ring(Context *context, Ring *ring, const limb *m, Py_ssize_t n,
                      int64_t products) noexcept nogil:
    require(n >= 1 and m[n - 1] != 0)
    ring.context, ring.status, ring.m, ring.n, ring.size = context, OK, m, n, n
    ring.one, ring.lanes = NULL, 1
    if m[0] & 1 and n == 1:
        ring.form, ring.inverse[0] = WORD, odd_inverse(m[0])
        return OK
    if m[0] & 1 and n == 2:
        ring.form = PAIR
        ring.inverse[1], ring.inverse[0] = pair_inverse(m[1], m[0])
        return OK
    ring.form = BARRETT
    if m[0] & 1 and n < thresholds.barrett_reduce:
        ring.form, ring.inverse[0], products = MONTGOMERY, -odd_inverse(m[0]), 1
    if make_divisor(context, &ring.divisor, m, n, n + 1, products):
        return FAILED
    ring.wide = take(context, 2 * n)
    return OK if ring.wide else FAILED


cdef Status open_ring_with_one(Context *context, Ring *ring, const limb *m, Py_ssize_t n,
                               int64_t products) noexcept nogil:
    cdef limb one = 1
    if open_ring(context, ring, m, n, products):
        return FAILED
    ring.one = take(context, n)
    return to_ring(ring, ring.one, &one, 1) if ring.one else FAILED


cdef Status share_ring(Context *context, Ring *ring, const Ring *original) noexcept nogil:
    ring[0] = original[0]
    ring.context, ring.wide = context, take(context, 2 * ring.size)
    return OK if ring.wide else FAILED


cdef Status to_ring(Ring *ring, limb *z, const limb *x, Py_ssize_t xn) noexcept nogil:
    require(1 <= xn <= ring.n and ring.form <= BARRETT)
    cdef Py_ssize_t n = ring.n
    cdef limb shifted[4]
    if ring.form == WORD:
        z[0] = div64(x[0] % ring.m[0] if x[0] >= ring.m[0] else x[0], 0, ring.m[0])[1]
        return OK
    if ring.form == PAIR:
        shifted[0], shifted[1], shifted[2], shifted[3] = 0, 0, x[0], x[1] if xn == 2 else 0
        return remainder(ring.context, z, shifted, 2 + xn, ring.m, 2)
    if ring.form == BARRETT:
        return remainder(ring.context, z, x, xn, ring.m, n)
    copy_padded(ring.wide + n, n, x, xn)
    clear(ring.wide, n)
    return divide_by(ring.context, NULL, z, ring.wide, 2 * n, &ring.divisor)


cdef Status from_ring(Ring *ring, limb *z, const limb *x) noexcept nogil:
    require(ring.form <= BARRETT)
    cdef limb one[2]
    if ring.status:
        return FAILED
    if ring.form == MONTGOMERY:
        copy_padded(ring.wide, 2 * ring.n, x, ring.n)
        kernels.redc(z, ring.wide, ring.m, ring.n, ring.inverse[0])
    elif ring.form == BARRETT:
        copy(z, x, ring.n)
    else:
        one[0], one[1] = 1, 0
        mulmod(ring, z, x, one)
    return OK


cdef Status long_mulmod(Ring *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    cdef Py_ssize_t n = ring.n
    if not likely(ring.form <= BARRETT):
        if ring.form == TRUNCATED:
            return mullo(ring.context, z, x, y, n)
        lane_kernels.multiply(z, x, y, &ring.spread, ring.wide)
        return charge(ring.context, product_work(ring))
    if n > BARE_PRODUCT:
        if multiply(ring.context, ring.wide, x, n, y, n):
            return FAILED
    elif x == y:
        kernels.sqr(ring.wide, x, n)
    else:
        kernels.mul(ring.wide, x, n, y, n)
    if ring.form == BARRETT:
        return divide_by(ring.context, NULL, z, ring.wide, 2 * n, &ring.divisor)
    kernels.redc(z, ring.wide, ring.m, n, ring.inverse[0])
    return charge(ring.context, 2 * n * n + 20)


cdef Status common_divisor(Ring *ring, limb *divisor, const limb *x) noexcept nogil:
    if ring.status:
        return FAILED
    return gcd(ring.context, divisor, NULL, NULL, x, trimmed(x, ring.n), ring.m, ring.n)


cdef Status try_invert(Ring *ring, limb *divisor, limb *x) noexcept nogil:
    cdef Py_ssize_t n = ring.n
    cdef bint negative
    if (from_ring(ring, x, x)
            or gcd(ring.context, divisor, x, &negative, x, trimmed(x, n), ring.m, n)):
        return FAILED
    if negative:
        sub_n(x, ring.m, x, n)
    return to_ring(ring, x, x, n)
