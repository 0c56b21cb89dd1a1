"""Lenstra's elliptic curve method, on Montgomery's curves b y**2 = x**3 + a x**2 + x.

A point is two bundles side by side, x and z, and stands for X = x / z. With no y, a sum can be
found only if the difference is known. Modulo a prime that has been caught, z is 0, so each attempt
to divide by z is also the look for a factor. Suyama's family makes every group order a multiple
of 12, and so likelier to be smooth. Each lane has a curve of its own, and what a curve finds
depends neither on its neighbours nor on how many there are.

P. Zimmermann and B. Dodson, "20 Years of ECM", ANTS VII, 2006.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport is_positive, require


cdef enum:
    FIRST_SIGMA = 6  # some smaller ones give singular curves
    GIANTS_AT_ONCE = 128  # to share one inversion
    LONGEST_ON_THREADS = 12  # limbs; beyond this, a task would keep a signal waiting

cdef struct Curves:
    Bundles ring
    const Stages *stages
    limb first  # the number of the curve in lane 0
    int count  # of lanes that matter
    Py_ssize_t phase  # see `next_phase`
    limb *start  # a point with z = 1
    limb *a24  # (a + 2) / 4, just after it
    limb *spare  # four bundles
    limb *points  # four, to work on
    limb *work  # for `gather_gaps`
    limb *babies
    limb *giants
    limb *prefixes  # a bundle for each baby or giant


cdef inline void mix(const Bundles *ring, limb *z, const limb *point) noexcept nogil:
    # z = x + z and x - z, the form in which the formulas take a point.
    plus_and_minus(ring, z, z + ring.size, point, point + ring.size)


cdef inline void double_mixed(Curves *curves, limb *z, limb *p) noexcept nogil:
    # Spoils p.
    cdef Bundles *ring = &curves.ring
    cdef limb *high = p
    cdef limb *low = p + ring.size
    mul_all(ring, high, high, high)
    mul_all(ring, low, low, low)
    mul_all(ring, z, high, low)
    minus(ring, high, high, low)
    mul_all(ring, z + ring.size, high, curves.a24)
    plus(ring, low, low, z + ring.size)
    mul_all(ring, z + ring.size, high, low)


cdef inline void add_mixed(Bundles *ring, limb *z, const limb *p, limb *q) noexcept nogil:
    # The sum, once its x is multiplied by the difference's z, and its z by the difference's x.
    # Spoils q.
    cdef Py_ssize_t size = ring.size
    mul_all(ring, q, q, p + size)
    mul_all(ring, q + size, q + size, p)
    mix(ring, z, q)
    mul_all(ring, z, z, z)
    mul_all(ring, z + size, z + size, z + size)


cdef void double_point(Curves *curves, limb *z, const limb *p) noexcept nogil:
    mix(&curves.ring, curves.spare, p)
    double_mixed(curves, z, curves.spare)


cdef Status extend(Curves *curves) noexcept nogil:
    # The points P, P - S, a spare and S become P + S, P, a spare and S.
    cdef Bundles *ring = &curves.ring
    cdef Py_ssize_t size = ring.size
    cdef limb *terms = curves.points
    cdef limb *total = terms + 4 * size
    mix(ring, curves.spare, terms)
    mix(ring, curves.spare + 2 * size, terms + 6 * size)
    add_mixed(ring, total, curves.spare, curves.spare + 2 * size)
    mul_all(ring, total, total, terms + 3 * size)
    mul_all(ring, total + size, total + size, terms + 2 * size)
    copy(terms + 2 * size, terms, 2 * size)
    copy(terms, total, 2 * size)
    return settle(&ring.ring, 6)


cdef Status make_affine(Curves *curves, limb *points, Py_ssize_t count) noexcept nogil:
    # Make each point's z 1, with one inversion.
    cdef Bundles *ring = &curves.ring
    cdef Py_ssize_t i, size = ring.size
    cdef limb *running = curves.spare
    cdef limb *point
    copy(running, ring.one, size)
    for i in range(count):
        point = points + 2 * size * i
        mul_all(ring, curves.prefixes + size * i, point, running)
        mul_all(ring, running, running, point + size)
    if settle(&ring.ring, 4 * count) or invert_bundle(ring, running):
        return FAILED
    for i in range(count - 1, -1, -1):
        point = points + 2 * size * i
        mul_all(ring, point, curves.prefixes + size * i, running)
        mul_all(ring, running, running, point + size)
        copy(point + size, ring.one, size)
    return ring.ring.status


cdef Status choose_curves(Curves *curves) noexcept nogil:
    # With u = sigma**2 - 5 and v = 4 * sigma, the start is u**3 / v**3, and
    # a24 = (v - u)**3 * (3u + v) / (16 u**3 v). That follows the start, as if it were a point.
    cdef Bundles *ring = &curves.ring
    cdef Py_ssize_t i, size = ring.size
    cdef limb *small = curves.points
    cdef limb words[5][MOST_LANES]
    cdef limb sigma, u, v
    for i in range(ring.lanes):
        set_one(ring.divisors + i * ring.ring.n, ring.ring.n)
        sigma = FIRST_SIGMA + curves.first + i
        u, v = sigma * sigma - 5, 4 * sigma
        words[0][i], words[1][i], words[2][i] = u, v, u - v
        words[3][i], words[4][i] = 3 * u + v, 16 * v
    for i in range(5):
        if bundle_of_words(ring, small + i * size, words[i]):
            return FAILED
    for i in range(3):
        mul_all(ring, curves.start + i * size, small + i * size, small + i * size)
        mul_all(ring, curves.start + i * size, small + i * size, curves.start + i * size)
    mul_all(ring, curves.a24, curves.a24, small + 3 * size)
    clear(small, size)
    minus(ring, curves.a24, small, curves.a24)
    mul_all(ring, curves.a24 + size, curves.start, small + 4 * size)
    return make_affine(curves, curves.start, 2)


cdef Status multiply_start(Curves *curves, const limb *k) noexcept nogil:
    # Montgomery's ladder keeps two multiples of the start that differ by the start.
    cdef Bundles *ring = &curves.ring
    cdef Py_ssize_t size = ring.size, offset
    cdef limb *doubled
    cdef limb *crossed
    cdef int64_t i, bits = bit_length(k, trimmed(k, EXPONENT_LIMBS)) - 1
    copy(curves.points, curves.start, 2 * size)
    double_point(curves, curves.points + 2 * size, curves.start)
    if has_few_digits(ring):
        factor_kernels.climb_ladder(curves.points, curves.start, k, bits, &ring.spread)
        if settle(&ring.ring, 10 * bits):
            return FAILED
        bits = 0
    for i in range(bits - 1, -1, -1):
        offset = 2 * size * (k[i >> 6] >> (i & 63) & 1)
        doubled, crossed = curves.points + offset, curves.points + 2 * size - offset
        mix(ring, curves.spare, doubled)
        mix(ring, curves.spare + 2 * size, crossed)
        add_mixed(ring, crossed, curves.spare, curves.spare + 2 * size)
        double_mixed(curves, doubled, curves.spare)
        mul_all(ring, crossed + size, crossed + size, curves.start)
        if settle(&ring.ring, 10):
            return FAILED
    copy(curves.start, curves.points, 2 * size)
    return make_affine(curves, curves.start, 1)


cdef Status make_babies(Curves *curves) noexcept nogil:
    # Leaves `points` ready to `extend` through the giants.
    cdef const Stages *stages = curves.stages
    cdef Py_ssize_t i, size = curves.ring.size, point = 2 * size
    cdef limb *terms = curves.points
    cdef limb *step = terms + 3 * point
    copy(terms, curves.start, point)
    copy(terms + point, curves.start, point)
    double_point(curves, step, curves.start)
    for i in range(stages.stride // 4):
        if stages.baby_index[i] >= 0:
            copy(curves.babies + stages.baby_index[i] * point, terms, point)
        if extend(curves):
            return FAILED
    double_point(curves, step, terms)
    double_point(curves, terms, step)
    copy(terms + point, step, point)
    copy(curves.work, curves.ring.one, size)
    copy(curves.work + size, curves.ring.one, size)
    return make_affine(curves, curves.babies, stages.babies)


cdef inline Py_ssize_t giants_at_once(const Stages *stages) noexcept nogil:
    return min(stages.giants, GIANTS_AT_ONCE, 1 + 64 * 1024 // stages.babies)


cdef Status take_giant_steps(Curves *curves, Py_ssize_t done) noexcept nogil:
    cdef Bundles *ring = &curves.ring
    cdef Py_ssize_t i, point = 2 * ring.size
    cdef Py_ssize_t count = min(curves.stages.giants - done, giants_at_once(curves.stages))
    for i in range(count):
        copy(curves.giants + i * point, curves.points + point, point)
        if extend(curves):
            return FAILED
    if make_affine(curves, curves.giants, count):
        return FAILED
    for i in range(count):
        if gather_gaps(ring, curves.stages, curves.work, done + i + 1, curves.giants + i * point,
                       curves.babies, point):
            return FAILED
    mul_all(ring, curves.work + point, curves.work, curves.work + ring.size)
    return invert_bundle(ring, curves.work + point)


cdef inline Py_ssize_t count_phases(const Stages *stages) noexcept nogil:
    return stages.exponents + 3 + (stages.giants - 1) // giants_at_once(stages)


cdef bint is_decided(const Curves *curves) noexcept nogil:
    # Whether no more work could change which lane is the first with a proper divisor.
    cdef const Ring *ring = &curves.ring.ring
    cdef int lane
    for lane in range(curves.count if curves.phase else 0):
        if not is_caught(&curves.ring, lane):
            return False
        if not same(ring, curves.ring.divisors + lane * ring.n, ring.m):
            break
    return curves.phase > 0


cdef Status next_phase(Curves *curves) noexcept nogil:
    # One phase, which is some tens of thousands of products at most.
    cdef const Stages *stages = curves.stages
    cdef Py_ssize_t phase = curves.phase
    if is_decided(curves):
        return OK
    curves.phase += 1
    if phase == 0:
        return choose_curves(curves)
    if phase <= stages.exponents:
        return multiply_start(curves, stages.exponent + (phase - 1) * EXPONENT_LIMBS)
    if phase == stages.exponents + 1:
        return make_babies(curves)
    return take_giant_steps(curves, (phase - stages.exponents - 2) * giants_at_once(stages))


cdef void phase_as_task(void *crew, Py_ssize_t index, int worker) noexcept nogil:
    cdef Curves *curves = <Curves *>crew + index
    cdef Errand errand
    curves.ring.ring.context = begin_errand(&errand)
    curves.ring.ring.status = next_phase(curves)
    close_context(&errand.context)


cdef Status open_curves(Context *context, Curves *curves, const limb *m, Py_ssize_t n,
                        const Stages *stages) noexcept nogil:
    if open_bundles(context, &curves.ring, m, n, 1000 * stages.exponents, True):
        return FAILED
    cdef Py_ssize_t size = curves.ring.size, babies = stages.babies, giants = giants_at_once(stages)
    curves.stages = stages
    curves.start = take(context, size * (19 + 2 * babies + 2 * giants + max(babies, giants)))
    if not curves.start:
        return FAILED
    curves.a24, curves.spare = curves.start + 2 * size, curves.start + 4 * size
    curves.points, curves.work = curves.start + 8 * size, curves.start + 16 * size
    curves.babies = curves.start + 19 * size
    curves.giants = curves.babies + 2 * size * babies
    curves.prefixes = curves.giants + 2 * size * giants
    return OK


cdef Status run_phases(Context *context, Curves *crew, int members, int64_t work) noexcept nogil:
    cdef int k
    crew.ring.ring.context = context
    for _ in range(count_phases(crew.stages)):
        if (next_phase(crew) if members == 1
                else run_tasks(context, phase_as_task, crew, members, work, members)):
            return FAILED
        for k in range(members):
            if crew[k].ring.ring.status:
                return lack_of_memory(context)
    return OK


cdef Status try_curves(Context *context, limb *divisor, const limb *m, Py_ssize_t n,
                       const Stages *stages, limb *index, limb stop) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Curves leader
    if open_curves(context, &leader, m, n, stages):
        return FAILED
    cdef int k, lane, members, lanes = leader.ring.lanes, workers = 1
    cdef int64_t bundles = (stop - index[0] + lanes - 1) // lanes
    cdef int64_t work = 10 * min(stages.stride * stages.giants // 40, 4096) * (8 * n * n + 20)
    cdef Curves *crew = &leader
    if 1 < n <= LONGEST_ON_THREADS and bundles > 1:
        workers = min(workers_for(context, bundles * stages.exponents * work), bundles)
        crew = <Curves *>take(context, workers * sizeof(Curves) // 8) if workers else NULL
        if not crew:
            return FAILED
        crew[0] = leader
    for k in range(1, workers):
        if open_curves(context, crew + k, m, n, stages):
            return FAILED
    set_one(divisor, n)
    while index[0] < stop:
        members = min(workers, <int>((stop - index[0] + lanes - 1) // lanes))
        for k in range(members):
            crew[k].first, crew[k].phase = index[0] + k * lanes, 0
            crew[k].count = min(<limb>lanes, stop - crew[k].first)
        if run_phases(context, crew, members, work):
            return FAILED
        for k in range(members):
            for lane in range(crew[k].count):
                if index[0] < stop:
                    index[0] += 1
                    if is_caught(&crew[k].ring, lane):
                        copy(divisor, crew[k].ring.divisors + lane * n, n)
                        stop = index[0] if compare_n(divisor, m, n) else stop
    release(context, mark)
    return OK


cdef Status ecm(Context *context, limb *divisor, const limb *m, Py_ssize_t n, limb B1,
                limb B2, limb *index, limb stop) noexcept nogil:
    require(is_positive(m, n) and m[0] & 1 and stop <= 1 << 30)
    cdef Mark mark = context.scratch
    cdef Stages stages
    if (plan_stages(context, &stages, B1, B2)
            or try_curves(context, divisor, m, n, &stages, index, stop)):
        return FAILED
    release(context, mark)
    return OK
