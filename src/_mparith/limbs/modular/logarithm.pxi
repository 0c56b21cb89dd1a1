"""Shanks's baby steps and giant steps, and Pollard's rho method.

Walker i of the rho method starts at h**i, and each step multiplies by one of a few powers of g,
chosen by a hash of where it is. So two walks that meet stay together, and are seen to at the next
*distinguished* point, whose hash has leading zeros. Only those points are stored. The walks take
about 1.3 * sqrt(q) steps in all, in a group of order q.

D. Shanks, "Class Number, a Theory of Factorization, and Genera", Proc. Symp. Pure Math. 20, 1971.
P. van Oorschot and M. Wiener, "Parallel Collision Search with Cryptanalytic Applications",
J. Cryptology 12, 1999. E. Teske, "On Random Walks for Pollard's Rho Method", Math. Comp. 70, 2001.
"""
from libc.math cimport sqrt

from _mparith.bits.contract cimport require
from _mparith.bits.pair cimport add_pair
from _mparith.bits.word cimport word_bits
from _mparith.limbs cimport (
    FAILED, LOCAL_SCRATCH, NO_MEMORY, OK, Mark, Ring, clear, close_context, copy, mulmod,
    never_interrupted, open_context, open_ring, open_ring_with_one, release, ring_power, run_tasks,
    same, settle, share_ring, take, to_ring, workers_for,
)


cdef enum:
    TASKS = 16
    ABREAST = 2  # walkers in a task, whose products overlap
    WALKERS = TASKS * ABREAST
    JUMPS = 64
    POINT_BITS = 9  # there are at most 2**POINT_BITS distinguished points in sqrt(q) steps
    FULL_TABLE = 16 << POINT_BITS
    SLOTS = 2 * FULL_TABLE
    NOTED = 8  # points that a walker may pass in one task
    PATIENCE = 32  # times the usual gap between points; after that a walker is in a loop
    STAGE_WORK = 1 << 21
    CALL_WORK = 1 << 29

cdef struct Point:
    limb key
    limb walker  # from 1, so that an empty slot has 0
    limb exponent[2]

cdef struct Walker:
    limb exponent[2]
    limb idle  # steps since its last point
    limb noted
    Point points[NOTED]

cdef struct State:
    Point slots[SLOTS]
    Walker walkers[WALKERS]
    limb jumps[JUMPS]
    # Then elements: g, each multiplier, and each walker's.

cdef struct Stage:
    const Ring *ring
    const Walks *walks
    limb steps  # for each walker
    limb taken[TASKS]  # by each task; 0 if it had no memory


cdef inline limb mixed(limb x) noexcept nogil:
    return (x ^ x >> 32) * 0x9E3779B97F4A7C15ULL


cdef inline limb hash_element(const limb *x, Py_ssize_t n) noexcept nogil:
    # Of every limb, since some may be the same throughout a subgroup.
    cdef limb total = 0, factor = 0xD1342543DE82EF95ULL
    cdef Py_ssize_t i
    for i in range(n):
        total, factor = total + x[i] * factor, factor + 0x9E3779B97F4A7C16ULL
    return mixed(total)


cdef Status raise_element(Ring *ring, limb *z, const limb *x, limb exponent) noexcept nogil:
    # Needs exponent > 0.
    copy(z, x, ring.n)
    return ring_power(ring, z, &exponent, word_bits(exponent))


cdef Status baby_giant(Context *context, int64_t *k, const Equation *equation,
                       limb bound) noexcept nogil:
    # g**(i * babies) = h * g**j gives k = i * babies - j. A slot has a hash above j + 1.
    require(1 <= bound <= <limb>1 << 2 * MOST_BABY_BITS)
    cdef Mark mark = context.scratch
    cdef Py_ssize_t n = equation.n
    cdef limb key, slot, reach, babies = 0, most = <limb>sqrt(bound)
    cdef int bits = word_bits(most) + 1
    cdef limb low = (<limb>1 << bits) - 1
    cdef limb *slots = take(context, low + 1 + 5 * n)
    cdef limb *g = slots + low + 1
    cdef limb *h = g + n
    cdef limb *x = g + 2 * n
    cdef limb *giant = g + 3 * n
    cdef limb *check = g + 4 * n
    cdef Ring ring
    if (not slots or open_ring_with_one(context, &ring, equation.m, n, 2 * most)
            or to_ring(&ring, g, equation.g, equation.gn)
            or to_ring(&ring, h, equation.h, equation.hn)):
        return FAILED
    k[0] = 0 if same(&ring, h, ring.one) else -1
    clear(slots, low + 1)
    copy(x, h, n)
    while k[0] and babies < most:
        key, babies = hash_element(x, n), babies + 1
        slot = key >> (64 - bits)
        while slots[slot]:
            slot = (slot + 1) & low
        slots[slot] = key << bits | babies
        mulmod(&ring, x, x, g)
        if settle(&ring, 2):
            return FAILED
        if same(&ring, x, h):  # g has no other powers
            most = bound = babies
    if k[0] and raise_element(&ring, giant, g, babies):
        return FAILED
    copy(x, ring.one, n)
    reach = 0
    while k[0] < 0 and reach < bound:
        mulmod(&ring, x, x, giant)
        if settle(&ring, 2):
            return FAILED
        key, reach = hash_element(x, n), reach + babies
        slot = key >> (64 - bits)
        while slots[slot] and k[0] < 0:
            if slots[slot] & ~low == key << bits:
                if raise_element(&ring, check, g, reach + 1 - (slots[slot] & low)):
                    return FAILED
                if same(&ring, check, h):
                    k[0] = reach + 1 - (slots[slot] & low)
            slot = (slot + 1) & low
    release(context, mark)
    return OK


cdef Py_ssize_t walks_room(Py_ssize_t n) noexcept nogil:
    return sizeof(State) // sizeof(limb) + (1 + JUMPS + WALKERS) * n


cdef inline limb *element(const Walks *walks, Py_ssize_t i) noexcept nogil:
    return walks.state + sizeof(State) // sizeof(limb) + i * walks.equation.n


cdef inline int rarity(const Walks *walks) noexcept nogil:
    # The leading zeros of a distinguished point's hash.
    return (walks.bits + 1) // 2 - POINT_BITS


cdef inline Status open_walks_ring(Context *context, Ring *ring, const Walks *walks) noexcept nogil:
    return open_ring(context, ring, walks.equation.m, walks.equation.n, 1 << 20)


cdef Status start_walks(Context *context, Walks *walks) noexcept nogil:
    require(20 <= walks.bits <= 128)
    cdef Mark mark = context.scratch
    cdef State *state = <State *>walks.state
    cdef limb *h = element(walks, 1 + JUMPS)
    cdef Ring ring
    cdef limb seed = 1
    cdef Py_ssize_t i
    clear(walks.state, sizeof(State) // sizeof(limb))
    walks.points, walks.exhausted = 0, False
    if (open_walks_ring(context, &ring, walks)
            or to_ring(&ring, element(walks, 0), walks.equation.g, walks.equation.gn)
            or to_ring(&ring, h, walks.equation.h, walks.equation.hn)):
        return FAILED
    for i in range(JUMPS):
        seed = mixed(seed + i)
        state.jumps[i] = (seed >> max(64 - walks.bits, 1)) + 1
        if raise_element(&ring, element(walks, 1 + i), element(walks, 0), state.jumps[i]):
            return FAILED
    for i in range(1, WALKERS):
        mulmod(&ring, h + i * ring.n, h + (i - 1) * ring.n, h)
    if settle(&ring, WALKERS):
        return FAILED
    release(context, mark)
    return OK


cdef inline void add_jump(Walker *walker, limb jump) noexcept nogil:
    cdef limb *exponent = walker.exponent
    exponent[1], exponent[0] = add_pair(exponent[1], exponent[0], 0, jump)


cdef limb walk_abreast(Ring *ring, const Walks *walks, Py_ssize_t first, limb steps) noexcept nogil:
    # Returns the steps that each took. They work on copies, which no other thread's lie next to.
    cdef State *state = <State *>walks.state
    cdef Py_ssize_t i, n = ring.n
    cdef const limb *multipliers = element(walks, 1)
    cdef limb *x = take(ring.context, ABREAST * n)
    cdef Walker walkers[ABREAST]
    cdef Walker *walker
    cdef Point *point
    cdef limb key, choice, taken = 0, rare = ~<limb>0 >> rarity(walks)
    if not x:
        return 0
    copy(x, element(walks, 1 + JUMPS + first), ABREAST * n)
    for i in range(ABREAST):
        walkers[i] = state.walkers[first + i]
    while taken < steps:
        taken += 1
        for i in range(ABREAST):
            walker, key = &walkers[i], hash_element(x + i * n, n)
            walker.idle += 1
            if key <= rare:
                point = &walker.points[walker.noted]
                point.key, point.walker = key, first + i + 1
                copy(point.exponent, walker.exponent, 2)
                walker.noted, walker.idle = walker.noted + 1, 0
                if walker.noted == NOTED:
                    steps = taken
            choice = (key >> 16) % JUMPS
            mulmod(ring, x + i * n, x + i * n, multipliers + choice * n)
            add_jump(walker, state.jumps[choice])
    copy(element(walks, 1 + JUMPS + first), x, ABREAST * n)
    for i in range(ABREAST):
        state.walkers[first + i] = walkers[i]
    return 0 if ring.status else taken


cdef void walk_task(void *job, Py_ssize_t index, int worker) noexcept nogil:
    cdef Stage *stage = <Stage *>job
    cdef Context context
    cdef Ring ring
    cdef limb scratch[LOCAL_SCRATCH]
    open_context(&context, scratch, LOCAL_SCRATCH, never_interrupted)
    stage.taken[index] = (0 if share_ring(&context, &ring, stage.ring)
                          else walk_abreast(&ring, stage.walks, index * ABREAST, stage.steps))
    close_context(&context)


cdef bint store_point(Walks *walks, const Point *point) noexcept nogil:
    # Returns whether it was there already.
    cdef Point *slots = (<State *>walks.state).slots
    cdef limb slot = (mixed(point.key) >> 32) % SLOTS
    while slots[slot].walker and slots[slot].key != point.key:
        slot = (slot + 1) % SLOTS
    if not slots[slot].walker:
        slots[slot], walks.points = point[0], walks.points + 1
        walks.exhausted = walks.points >= FULL_TABLE
        return False
    if slots[slot].walker != point.walker:
        walks.met = True
        walks.meeting.walkers[0], walks.meeting.walkers[1] = slots[slot].walker, point.walker
        copy(walks.meeting.exponents[0], slots[slot].exponent, 2)
        copy(walks.meeting.exponents[1], point.exponent, 2)
    return True


cdef void gather_points(Ring *ring, Walks *walks) noexcept nogil:
    # A walker that is on an old trail, or in a loop, steps aside.
    cdef Walker *walker
    cdef limb *x
    cdef bint stuck
    cdef limb i, j
    for i in range(WALKERS):
        walker, x = &(<State *>walks.state).walkers[i], element(walks, 1 + JUMPS + i)
        stuck = walker.idle >> rarity(walks) >= PATIENCE
        for j in range(walker.noted):
            stuck |= store_point(walks, &walker.points[j])
        walker.noted = 0
        if stuck:
            mulmod(ring, x, x, element(walks, 0))
            add_jump(walker, 1)
            walker.idle = 0


cdef Status continue_walks(Context *context, Walks *walks, limb *steps) noexcept nogil:
    require(not walks.exhausted)
    cdef Mark mark = context.scratch
    cdef Py_ssize_t i, n = walks.equation.n
    cdef int64_t product = 2 * n * min(n, 200) + 12 * n
    cdef Ring ring
    cdef Stage stage
    stage.ring, stage.walks = &ring, walks
    stage.steps = min(<limb>1 << rarity(walks), <limb>(STAGE_WORK // (ABREAST * product) + 1))
    cdef int64_t work = ABREAST * stage.steps * product
    cdef int workers = workers_for(context, 16 * work * TASKS)
    if not workers or open_walks_ring(context, &ring, walks):
        return FAILED
    walks.met, steps[0] = False, 0
    while steps[0] * product < CALL_WORK and not (walks.met or walks.exhausted):
        if run_tasks(context, walk_task, &stage, TASKS, work,
                     min(workers, TASKS)):
            return FAILED
        for i in range(TASKS):
            if not stage.taken[i]:
                context.failure = NO_MEMORY
                return FAILED
            steps[0] += ABREAST * stage.taken[i]
        gather_points(&ring, walks)
        if settle(&ring, 1):
            return FAILED
    release(context, mark)
    return OK
