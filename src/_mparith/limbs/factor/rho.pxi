"""Pollard's rho method, with Brent's search for the cycle.

Modulo a prime p that divides m, the walk y -> y**2 + c repeats after about sqrt(p) steps, and then
p divides the difference of two of its points. Differences are multiplied together to save on gcds.

R. Brent, "An Improved Monte Carlo Factorization Algorithm", BIT 20, 1980.
"""
from _mparith.bits.contract cimport is_positive, require


cdef enum:
    STEPS_PER_GCD = 128

cdef struct Walk:
    Ring ring
    limb *c
    limb *y
    limb *anchor  # the earlier point that y is compared with
    limb *gap
    limb *product  # of the gaps


cdef Status walk_on(Walk *walk, int64_t steps, bint comparing) noexcept nogil:
    cdef Ring *ring = &walk.ring
    for _ in range(steps):
        mulmod(ring, walk.y, walk.y, walk.y)
        addmod(ring, walk.y, walk.y, walk.c)
        if comparing:
            submod(ring, walk.gap, walk.y, walk.anchor)
            mulmod(ring, walk.product, walk.product, walk.gap)
        if settle(ring, 2):
            return FAILED
    return OK


cdef Status compare_lap(Walk *walk, limb *divisor, limb *before, int64_t length) noexcept nogil:
    # Needs a length that is a power of two.
    require(length & (length - 1) == 0)
    cdef Ring *ring = &walk.ring
    cdef int64_t stride = min(length, STEPS_PER_GCD)
    while length and is_one(divisor, ring.n):
        copy(before, walk.y, ring.n)
        if walk_on(walk, stride, True) or common_divisor(ring, divisor, walk.product):
            return FAILED
        if stride > 1 and same(ring, divisor, ring.m):
            # Go over the same steps again, with more gcds.
            copy(walk.y, before, ring.n)
            copy(walk.product, ring.one, ring.n)
            set_one(divisor, ring.n)
            stride = max(stride // 8, 1)
        else:
            length -= stride
    return OK


cdef Status rho(Context *context, limb *divisor, const limb *m, Py_ssize_t n, int64_t steps,
                limb increment) noexcept nogil:
    require(is_positive(m, n) and m[0] & 1)
    cdef Mark mark = context.scratch
    cdef Walk walk
    cdef limb *room = take(context, 6 * n)
    cdef int64_t length = 16
    if (not room or open_ring_with_one(context, &walk.ring, m, n, steps)
            or to_ring(&walk.ring, room, &increment, 1)):
        return FAILED
    walk.c, walk.y, walk.anchor = room, room + n, room + 2 * n
    walk.gap, walk.product = room + 3 * n, room + 4 * n
    addmod(&walk.ring, walk.y, walk.ring.one, walk.ring.one)
    copy(walk.product, walk.ring.one, n)
    set_one(divisor, n)
    while 4 * length <= steps and is_one(divisor, n):
        # Any cycle of at most 2 * length has a multiple among the distances compared.
        copy(walk.anchor, walk.y, n)
        if walk_on(&walk, length, False) or compare_lap(&walk, divisor, room + 5 * n, length):
            return FAILED
        length *= 2
    release(context, mark)
    return OK
