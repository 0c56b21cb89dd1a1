"""Lenstra's elliptic curve method, on Montgomery's curves b y**2 = x**3 + a x**2 + x.

A point is two elements side by side, x and z, and stands for X = x / z. With no y, a sum can be
found only if the difference is known. Modulo a prime that has been caught, z is 0, so each attempt
to divide by z is also the look for a factor. Suyama's family makes every group order a multiple
of 12, and so likelier to be smooth.

P. Zimmermann and B. Dodson, "20 Years of ECM", ANTS VII, 2006.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport is_positive, require


cdef enum:
    FIRST_SIGMA = 6  # some smaller ones give singular curves
    GIANTS_AT_ONCE = 128  # to share one inversion

cdef struct Curve:
    Ring ring
    Stages stages
    limb *divisor
    limb *a24  # (a + 2) / 4
    limb *start  # a point with z = 1
    limb *spare  # four elements
    limb *points  # four, to work on
    limb *babies
    limb *giants
    limb *prefixes  # an element for each baby or giant


cdef inline bint is_done(const Curve *curve) noexcept nogil:
    return not is_one(curve.divisor, curve.ring.n)


cdef inline void mix(const Ring *ring, limb *z, const limb *point) noexcept nogil:
    # z[:2n] = x + z and x - z, the form in which the formulas take a point.
    addmod(ring, z, point, point + ring.n)
    submod(ring, z + ring.n, point, point + ring.n)


cdef inline void double_mixed(Curve *curve, limb *z, limb *p) noexcept nogil:
    # Spoils p.
    cdef Ring *ring = &curve.ring
    cdef limb *high = p
    cdef limb *low = p + ring.n
    mulmod(ring, high, high, high)
    mulmod(ring, low, low, low)
    mulmod(ring, z, high, low)
    submod(ring, high, high, low)
    mulmod(ring, z + ring.n, high, curve.a24)
    addmod(ring, low, low, z + ring.n)
    mulmod(ring, z + ring.n, high, low)


cdef inline void add_mixed(Ring *ring, limb *z, const limb *p, limb *q) noexcept nogil:
    # The sum, once its x is multiplied by the difference's z, and its z by the difference's x.
    # Spoils q.
    cdef Py_ssize_t n = ring.n
    mulmod(ring, q, q, p + n)
    mulmod(ring, q + n, q + n, p)
    mix(ring, z, q)
    mulmod(ring, z, z, z)
    mulmod(ring, z + n, z + n, z + n)


cdef void double_point(Curve *curve, limb *z, const limb *p) noexcept nogil:
    mix(&curve.ring, curve.spare, p)
    double_mixed(curve, z, curve.spare)


cdef Status extend(Curve *curve, limb *terms, const limb *step) noexcept nogil:
    # terms[:6n] = P + S, P and a spare point, from P, P - S and step = S.
    cdef Ring *ring = &curve.ring
    cdef Py_ssize_t n = ring.n
    cdef limb *total = terms + 4 * n
    mix(ring, curve.spare, terms)
    mix(ring, curve.spare + 2 * n, step)
    add_mixed(ring, total, curve.spare, curve.spare + 2 * n)
    mulmod(ring, total, total, terms + 3 * n)
    mulmod(ring, total + n, total + n, terms + 2 * n)
    copy(terms + 2 * n, terms, 2 * n)
    copy(terms, total, 2 * n)
    return settle(ring, 6)


cdef Status make_affine(Curve *curve, limb *points, Py_ssize_t count) noexcept nogil:
    # Make each point's z 1, with one inversion; or find a divisor.
    cdef Ring *ring = &curve.ring
    cdef Py_ssize_t i, n = ring.n
    cdef limb *running = curve.spare
    cdef limb *point
    copy(running, ring.one, n)
    for i in range(count):
        point = points + 2 * n * i
        mulmod(ring, curve.prefixes + n * i, point, running)
        mulmod(ring, running, running, point + n)
    if settle(ring, 4 * count) or try_invert(ring, curve.divisor, running):
        return FAILED
    for i in range(count - 1, -1, -1):
        point = points + 2 * n * i
        mulmod(ring, point, curve.prefixes + n * i, running)
        mulmod(ring, running, running, point + n)
        copy(point + n, ring.one, n)
    return ring.status


cdef Status choose_curve(Curve *curve, limb sigma) noexcept nogil:
    # With u = sigma**2 - 5 and v = 4 * sigma, the start is u**3 / v**3, and
    # a24 = (v - u)**3 * (3u + v) / (16 u**3 v). That follows the start, as if it were a point.
    cdef Ring *ring = &curve.ring
    cdef Py_ssize_t i, n = ring.n
    cdef limb *small = curve.points
    cdef limb words[5]
    cdef limb u = sigma * sigma - 5, v = 4 * sigma
    words[0], words[1], words[2], words[3], words[4] = u, v, u - v, 3 * u + v, 16 * v
    for i in range(5):
        if to_ring(ring, small + i * n, &words[i], 1):
            return FAILED
    for i in range(3):
        mulmod(ring, curve.start + i * n, small + i * n, small + i * n)
        mulmod(ring, curve.start + i * n, small + i * n, curve.start + i * n)
    mulmod(ring, curve.a24, curve.a24, small + 3 * n)
    submod(ring, small, small, small)
    submod(ring, curve.a24, small, curve.a24)
    mulmod(ring, curve.a24 + n, curve.start, small + 4 * n)
    return make_affine(curve, curve.start, 2)


cdef Status multiply_start(Curve *curve, const limb *k, int64_t bits) noexcept nogil:
    # Montgomery's ladder keeps two multiples of the start that differ by the start.
    cdef Ring *ring = &curve.ring
    cdef Py_ssize_t n = ring.n, offset
    cdef limb *doubled
    cdef limb *crossed
    cdef int64_t i
    copy(curve.points, curve.start, 2 * n)
    double_point(curve, curve.points + 2 * n, curve.start)
    for i in range(bits - 2, -1, -1):
        offset = 2 * n * (k[i >> 6] >> (i & 63) & 1)
        doubled, crossed = curve.points + offset, curve.points + 2 * n - offset
        mix(ring, curve.spare, doubled)
        mix(ring, curve.spare + 2 * n, crossed)
        add_mixed(ring, crossed, curve.spare, curve.spare + 2 * n)
        double_mixed(curve, doubled, curve.spare)
        mulmod(ring, crossed + n, crossed + n, curve.start)
        if settle(ring, 10):
            return FAILED
    copy(curve.start, curve.points, 2 * n)
    return make_affine(curve, curve.start, 1)


cdef Status stage_one(Curve *curve) noexcept nogil:
    cdef const limb *exponent = curve.stages.exponent
    for _ in range(curve.stages.exponents):
        if multiply_start(curve, exponent, bit_length(exponent, trimmed(exponent, EXPONENT_LIMBS))):
            return FAILED
        if is_done(curve):
            break
        exponent += EXPONENT_LIMBS
    return OK


cdef Status make_babies(Curve *curve, limb *terms, limb *step) noexcept nogil:
    # Leaves the first giant in `step`.
    cdef const Stages *stages = &curve.stages
    cdef Py_ssize_t i, size = 2 * curve.ring.n
    copy(terms, curve.start, size)
    copy(terms + size, curve.start, size)
    double_point(curve, step, curve.start)
    for i in range(stages.stride // 4):
        if stages.baby_index[i] >= 0:
            copy(curve.babies + stages.baby_index[i] * size, terms, size)
        if extend(curve, terms, step):
            return FAILED
    double_point(curve, step, terms)
    return make_affine(curve, curve.babies, stages.babies)


cdef Status stage_two(Curve *curve, limb *work) noexcept nogil:
    cdef Ring *ring = &curve.ring
    cdef Py_ssize_t i, count, done = 0, n = ring.n, size = 2 * n
    cdef limb *terms = curve.points
    cdef limb *step = terms + 3 * size
    if make_babies(curve, terms, step):
        return FAILED
    double_point(curve, terms, step)
    copy(terms + size, step, size)
    copy(work, ring.one, n)
    copy(work + n, ring.one, n)
    while done < curve.stages.giants and not is_done(curve):
        count = min(curve.stages.giants - done, GIANTS_AT_ONCE)
        for i in range(count):
            copy(curve.giants + i * size, terms + size, size)
            if extend(curve, terms, step):
                return FAILED
        if make_affine(curve, curve.giants, count):
            return FAILED
        if is_done(curve):
            break
        for i in range(count):
            done += 1
            if gather_gaps(ring, &curve.stages, work, done, curve.giants + i * size, curve.babies,
                           size):
                return FAILED
        mulmod(ring, work + size, work, work + n)
        if common_divisor(ring, curve.divisor, work + size):
            return FAILED
    return OK


cdef Status ecm(Context *context, limb *divisor, const limb *m, Py_ssize_t n, limb B1,
                limb B2, limb *index, limb stop) noexcept nogil:
    require(is_positive(m, n) and m[0] & 1 and stop >> 31 == 0)
    cdef Mark mark = context.scratch
    cdef Curve curve
    if (open_ring_with_one(context, &curve.ring, m, n, B1)
            or plan_stages(context, &curve.stages, B1, B2)):
        return FAILED
    cdef Py_ssize_t giants = min(curve.stages.giants, GIANTS_AT_ONCE)
    cdef limb *work = take(context, 3 * n)
    curve.start, curve.spare = take(context, 4 * n), take(context, 4 * n)
    curve.points = take(context, 8 * n)
    curve.babies = take(context, 2 * n * curve.stages.babies)
    curve.giants = take(context, 2 * n * giants)
    curve.prefixes = take(context, n * max(curve.stages.babies, giants))
    if not (work and curve.start and curve.spare and curve.points and curve.babies and curve.giants
            and curve.prefixes):
        return FAILED
    curve.a24, curve.divisor = curve.start + 2 * n, divisor
    set_one(divisor, n)
    while index[0] < stop and not is_done(&curve):
        if (choose_curve(&curve, FIRST_SIGMA + index[0])
                or not is_done(&curve) and stage_one(&curve)
                or not is_done(&curve) and stage_two(&curve, work)):
            return FAILED
        index[0] += 1
    release(context, mark)
    return OK
