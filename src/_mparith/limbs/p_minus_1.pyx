"""Pollard's p - 1 method. The group is that of the units, and X(g) = g + 1 / g.

It starts from 3, because 2 has the same order modulo most factors of a number such as 2**k - 1.
"""
from _mparith.limbs.context cimport FAILED, OK, Mark, release, take
from _mparith.limbs.linear cimport clear, copy, trimmed
from _mparith.limbs.odd_ring cimport (
    OddRing, common_divisor, enter, is_one, minus, open_odd_ring, plus, settle, times, try_invert,
)
from _mparith.limbs.power_mod cimport power_mod
from _mparith.limbs.stages cimport PIECE, Stages, gather_gaps, plan_stages


cdef Status stage_one(OddRing *ring, const Stages *stages, limb *divisor, limb *g,
                      limb *spare) noexcept nogil:
    cdef Py_ssize_t k, n = ring.n
    cdef const limb *piece
    clear(spare, n)
    spare[0] = 3
    for k in range(stages.pieces):
        piece = stages.exponent + k * PIECE
        if (power_mod(ring.context, spare, spare, piece, trimmed(piece, PIECE), ring.m, n)
                or settle(ring, 64 * PIECE) or enter(ring, g, spare, n)):
            return FAILED
        minus(ring, divisor, g, ring.one)
        if common_divisor(ring, divisor, divisor):
            return FAILED
        if not is_one(divisor, n):
            break
    return OK


cdef Status extend(OddRing *ring, limb *terms, const limb *step) noexcept nogil:
    # terms[:3n] = X(g * h), X(g) and a spare, from X(g), X(g / h) and step = X(h).
    cdef Py_ssize_t n = ring.n
    times(ring, terms + 2 * n, terms, step)
    minus(ring, terms + 2 * n, terms + 2 * n, terms + n)
    copy(terms + n, terms, n)
    copy(terms, terms + 2 * n, n)
    return settle(ring, 1)


cdef void square(OddRing *ring, limb *z, const limb *x) noexcept nogil:
    # z = X(g**2), from x = X(g).
    times(ring, z, x, x)
    minus(ring, z, z, ring.one)
    minus(ring, z, z, ring.one)


cdef Status stage_two(OddRing *ring, const Stages *stages, limb *divisor,
                      const limb *g) noexcept nogil:
    cdef Py_ssize_t i, n = ring.n
    cdef limb *terms = take(ring.context, (7 + stages.babies) * n)
    if not terms:
        return FAILED
    cdef limb *step = terms + 3 * n
    cdef limb *work = terms + 4 * n
    cdef limb *babies = terms + 7 * n
    copy(terms, g, n)
    if try_invert(ring, divisor, terms):
        return FAILED
    plus(ring, terms, terms, g)
    copy(terms + n, terms, n)
    square(ring, step, terms)
    for i in range(stages.stride // 4):
        if stages.baby_index[i] >= 0:
            copy(babies + stages.baby_index[i] * n, terms, n)
        if extend(ring, terms, step):
            return FAILED

    square(ring, step, terms)
    copy(terms, step, n)
    plus(ring, terms + n, ring.one, ring.one)
    copy(work, ring.one, n)
    copy(work + n, ring.one, n)
    for i in range(1, stages.giants + 1):
        if gather_gaps(ring, stages, work, i, terms, babies, n) or extend(ring, terms, step):
            return FAILED
    times(ring, work, work, work + n)
    return common_divisor(ring, divisor, work)


cdef Status p_minus_1(Context *context, limb *divisor, const limb *m, Py_ssize_t n, limb first,
                      limb second) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef OddRing ring
    cdef Stages stages
    cdef limb *g = take(context, 2 * n)
    if (not g or open_odd_ring(context, &ring, m, n, first)
            or plan_stages(context, &stages, first, second)
            or stage_one(&ring, &stages, divisor, g, g + n)
            or is_one(divisor, n) and stage_two(&ring, &stages, divisor, g)):
        return FAILED
    release(context, mark)
    return OK
