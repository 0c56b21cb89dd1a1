"""Pollard's p - 1 method. The group is that of the units, and X(g) = g + 1 / g.

It starts from 3, because 2 has the same order modulo most factors of a number such as 2**k - 1.
"""
from _mparith.bits.contract cimport is_positive, require


cdef Status unit_stage_one(Ring *ring, const Stages *stages, limb *divisor, limb *g) noexcept nogil:
    cdef Py_ssize_t k, n = ring.n
    cdef const limb *exponent
    cdef limb three = 3
    if to_ring(ring, g, &three, 1):
        return FAILED
    for k in range(stages.exponents):
        exponent = stages.exponent + k * EXPONENT_LIMBS
        if ring_power(ring, g, exponent, bit_length(exponent, trimmed(exponent, EXPONENT_LIMBS))):
            return FAILED
        submod(ring, divisor, g, ring.one)
        if common_divisor(ring, divisor, divisor):
            return FAILED
        if not is_one(divisor, n):
            break
    return OK


cdef Status extend_traces(Ring *ring, limb *terms, const limb *step) noexcept nogil:
    # terms[:3n] = X(g * h), X(g) and a spare, from X(g), X(g / h) and step = X(h).
    cdef Py_ssize_t n = ring.n
    mulmod(ring, terms + 2 * n, terms, step)
    submod(ring, terms + 2 * n, terms + 2 * n, terms + n)
    copy(terms + n, terms, n)
    copy(terms, terms + 2 * n, n)
    return settle(ring, 1)


cdef void square_trace(Ring *ring, limb *z, const limb *x) noexcept nogil:
    # z = X(g**2), from x = X(g).
    mulmod(ring, z, x, x)
    submod(ring, z, z, ring.one)
    submod(ring, z, z, ring.one)


cdef Status unit_stage_two(Bundles *bundles, const Stages *stages, limb *divisor,
                           const limb *g) noexcept nogil:
    cdef Ring *ring = &bundles.ring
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
    addmod(ring, terms, terms, g)
    copy(terms + n, terms, n)
    square_trace(ring, step, terms)
    for i in range(stages.stride // 4):
        if stages.baby_index[i] >= 0:
            copy(babies + stages.baby_index[i] * n, terms, n)
        if extend_traces(ring, terms, step):
            return FAILED

    square_trace(ring, step, terms)
    copy(terms, step, n)
    addmod(ring, terms + n, ring.one, ring.one)
    copy(work, ring.one, n)
    copy(work + n, ring.one, n)
    for i in range(1, stages.giants + 1):
        if (gather_gaps(bundles, stages, work, i, terms, babies, n)
                or extend_traces(ring, terms, step)):
            return FAILED
    mulmod(ring, work, work, work + n)
    return common_divisor(ring, divisor, work)


cdef Status p_minus_1(Context *context, limb *divisor, const limb *m, Py_ssize_t n, limb B1,
                      limb B2) noexcept nogil:
    require(is_positive(m, n) and m[0] & 1)
    cdef Mark mark = context.scratch
    cdef Bundles ring
    cdef Stages stages
    cdef limb *g = take(context, n)
    if (not g or open_bundles(context, &ring, m, n, B1, False)
            or plan_stages(context, &stages, B1, B2)
            or unit_stage_one(&ring.ring, &stages, divisor, g)
            or is_one(divisor, n) and unit_stage_two(&ring, &stages, divisor, g)):
        return FAILED
    release(context, mark)
    return OK
