"""phi(x, a), the count of numbers up to x that none of the first a primes divides.

Let y be between the cube root and the square root of x, with a primes up to it, and let m run over
the squarefree numbers up to y that are prime to the first six primes. Unfolding
phi(x, b) = phi(x, b - 1) - phi(x / p_b, b - 1) gives a tree, whose leaves are of two kinds:

    ordinary    mu(m) * phi(x / m, 6), which is periodic
    special     -mu(m) * phi(u, b - 1), with u = x / (p_b * m), m > y / p_b and no prime to p_b in m

Where m is a prime, a special leaf is *trivial* if u < p_b, and is 1. It is *easy* if u < p_b**2,
and is pi(u) - b + 2. The others are *hard*: they are read off a sieve up to x / y, as it takes one
prime after another. Sums may wrap, since the total does not.

J. Lagarias, V. Miller and A. Odlyzko, "Computing pi(x): The Meissel-Lehmer Method", Math. Comp. 44,
1985. M. Deléglise and J. Rivat, "Computing pi(x): The Meissel, Lehmer, Lagarias, Miller, Odlyzko
Method", Math. Comp. 65, 1996. The fold of easy leaves at a square root is X. Gourdon's.
"""
from libc.stdint cimport INT16_MAX, int16_t, int64_t, uint8_t, uint32_t
from libc.string cimport memset

from _mparith.bits.word cimport word_bits
from _mparith.kernels.sieve_table cimport WORD_SPAN, Tally, spokes_below
from _mparith.limbs cimport (
    FAILED, OK, Mark, charge, clear, count_ones, polled_clear, release, run_tasks, small_primes,
    take, workers_for,
)


cdef enum:
    PERIODIC = 6  # primes, whose product is the period
    PHI_PERIOD = 30030
    PERIOD_WORDS = 126
    PER_PERIOD = 5760
    FIRST_TIER = 5  # which has them all
    TIERS = 16
    SEGMENT_WORDS = 1 << 11
    SEGMENTS_AT_ONCE = 16  # for each worker
    TOTAL_STRIDE = 16  # limbs between the totals of two workers

cdef struct Composites:
    # Values of m, rising. A mark is the least prime factor, times -mu(m).
    uint32_t *values
    int16_t *marks
    Py_ssize_t count

cdef struct Leaves:
    limb x
    limb y
    Tally pi  # up to the root of x; it is right from 5 on
    uint32_t *primes  # up to y, so primes[b] is p_(b + 1)
    Py_ssize_t a
    Composites tiers[TIERS]  # tier t has no prime factor below 2**(t - 1)
    limb total

cdef struct EasyJob:
    const Leaves *tree
    Py_ssize_t first
    limb *totals

cdef struct Segment:
    limb low  # a multiple of WORD_SPAN
    Py_ssize_t words
    Py_ssize_t stop  # the primes before this one have leaves here, or later
    limb total  # as if nothing lay below `low`
    int64_t *weights  # for each prime, the sum of its leaves' signs
    limb *counts  # and how many numbers were left before it struck

cdef struct HardJob:
    const Leaves *tree
    Segment *segments
    limb *rooms
    Py_ssize_t margin  # in words
    Py_ssize_t room


cdef inline Py_ssize_t count_up_to(const Tally *tally, limb u) noexcept nogil:
    cdef limb word = (u - tally.low) // WORD_SPAN
    cdef limb bits = spokes_below((u - tally.low) % WORD_SPAN + 1)
    return tally.before[word] + (count_ones(tally.words[word] << (64 - bits)) if bits else 0)


cdef inline Status charge_along(Context *context, Py_ssize_t i) noexcept nogil:
    # In a loop of short steps.
    return OK if ~i & 0xFFFF else charge(context, 10 << 16)


cdef Status list_composites(Context *context, Leaves *tree) noexcept nogil:
    # Each is its least prime, times a number that is marked already if primes come in falling
    # order. Odd m is at m // 2.
    cdef limb p, k, y = tree.y
    cdef Py_ssize_t b, i, count = 0
    cdef int16_t *marks = <int16_t *>take(context, y // 8 + 1)
    cdef int mark
    if not marks or polled_clear(context, <limb *>marks, y // 8 + 1):
        return FAILED
    for b in range(PERIODIC, tree.a):
        marks[tree.primes[b] >> 1] = INT16_MAX
    for b in range(count_up_to(&tree.pi, word_root(y)) - 1, PERIODIC - 1, -1):
        p = tree.primes[b]
        if charge(context, 4 * y // p):
            return FAILED
        for k in range((y // p - 1) // 2, p // 2, -1):
            mark = marks[k]
            if mark:
                marks[p * k + p // 2] = -<int>p if mark > 0 else p
                count += 1
    cdef Composites *tier
    cdef const Composites *wider = NULL
    for b in range(FIRST_TIER, max(word_bits(word_root(y)), <int>FIRST_TIER) + 1):
        tier = &tree.tiers[b]
        tier.values = <uint32_t *>take(context, count // 2 + 1)
        tier.marks = <int16_t *>take(context, count // 4 + 1)
        if not tier.values or not tier.marks:
            return FAILED
        count = 0
        for i in range(wider.count if wider else <Py_ssize_t>((y + 1) // 2)):
            if charge_along(context, i):
                return FAILED
            mark = tier.marks[count] = wider.marks[i] if wider else marks[i]
            tier.values[count] = wider.values[i] if wider else 2 * i + 1
            count += (max(mark, -mark) >> (b - 1) != 0) & (mark != INT16_MAX)
        tier.count, wider = count, tier
    return OK


cdef inline limb periodic_count(const Tally *period, limb u) noexcept nogil:
    return u // PHI_PERIOD * PER_PERIOD + count_up_to(period, u % PHI_PERIOD)


cdef Status add_ordinary_leaves(Context *context, Leaves *tree) noexcept nogil:
    cdef limb words[PERIOD_WORDS + 2]
    cdef uint32_t before[PERIOD_WORDS]
    cdef Tally period = Tally(&words[0], &before[0], 0)
    cdef const Composites *composites = &tree.tiers[FIRST_TIER]
    cdef Py_ssize_t i
    loops.presieve(<uint8_t *>words, 8 * PERIOD_WORDS, 0, patterns, 1)
    loops.fill_tally(&period, PERIOD_WORDS, 0)
    tree.total += periodic_count(&period, tree.x)
    for i in range(PERIODIC, tree.a):
        if charge_along(context, i):
            return FAILED
        tree.total -= periodic_count(&period, tree.x // tree.primes[i])
    for i in range(composites.count):
        if charge_along(context, i):
            return FAILED
        tree.total += (periodic_count(&period, tree.x // composites.values[i])
                       * (2 * (composites.marks[i] < 0) - 1))
    return OK


cdef inline limb sum_pi(const Leaves *tree, limb n, Py_ssize_t start,
                        Py_ssize_t stop) noexcept nogil:
    return loops.sum_counts(&tree.pi, n, tree.primes + start, stop - start)


cdef limb sum_pi_folded(const Leaves *tree, limb n, limb low, limb high) noexcept nogil:
    # pi(n / q) over the primes with low < q <= high counts pairs with q * r <= n. Past the root of
    # n it is quicker to go by r, and those terms are mostly the same as the others.
    cdef const Tally *pi = &tree.pi
    cdef limb middle = min(max(word_root(n), low), high)
    cdef Py_ssize_t q_start = count_up_to(pi, low), q_stop = count_up_to(pi, middle)
    if middle == high:
        return sum_pi(tree, n, q_start, q_stop)
    cdef Py_ssize_t r_start = count_up_to(pi, n // high)
    cdef Py_ssize_t r_stop = count_up_to(pi, n // (middle + 1))
    cdef limb total = r_start * count_up_to(pi, high) - r_stop * q_stop
    cdef Py_ssize_t shared = max(q_start, r_start)
    if shared >= r_stop:
        return total + sum_pi(tree, n, q_start, q_stop) + sum_pi(tree, n, r_start, r_stop)
    return (total + sum_pi(tree, n, min(q_start, r_start), shared)
            + 2 * sum_pi(tree, n, shared, r_stop) + sum_pi(tree, n, r_stop, q_stop))


cdef void add_easy_leaves_of(void *opaque, Py_ssize_t index, int worker) noexcept nogil:
    cdef const EasyJob *job = <EasyJob *>opaque
    cdef const Leaves *tree = job.tree
    cdef Py_ssize_t b = job.first + index
    cdef limb p = tree.primes[b], n = tree.x // p
    cdef limb low = min(max(p, tree.y // p, n // (p * p)), tree.y)
    cdef limb high = max(min(n // p, tree.y), low)
    cdef Py_ssize_t easy = count_up_to(&tree.pi, high) - count_up_to(&tree.pi, low)
    cdef limb total = tree.a - count_up_to(&tree.pi, high)
    if easy:
        total += sum_pi_folded(tree, n, low, high) - easy * (b - 1)
    job.totals[worker * TOTAL_STRIDE] += total


cdef Status add_easy_leaves(Context *context, Leaves *tree, limb cube_root,
                            int workers) noexcept nogil:
    # And the trivial ones, which are all that a prime above the cube root has.
    cdef EasyJob job = EasyJob(tree, PERIODIC, take(context, workers * TOTAL_STRIDE))
    cdef Py_ssize_t count, i, stop = max(count_up_to(&tree.pi, cube_root), <Py_ssize_t>PERIODIC)
    cdef limb reach
    if not job.totals:
        return FAILED
    clear(job.totals, workers * TOTAL_STRIDE)
    while job.first < stop:
        count = min(job.first + 250, stop - job.first)
        reach = min(word_root(tree.x // tree.primes[job.first]), tree.y)
        if run_tasks(context, add_easy_leaves_of, &job, count,
                     3 * count_up_to(&tree.pi, reach) + 300, workers):
            return FAILED
        job.first += count
    for i in range(workers):
        tree.total += job.totals[i * TOTAL_STRIDE]
    tree.total += (tree.a - stop) * (tree.a - stop - 1) // 2
    return OK


cdef inline Py_ssize_t count_at_most(const uint32_t *rising, Py_ssize_t n, limb m) noexcept nogil:
    cdef Py_ssize_t half, start = 0
    while n > 1:
        half = n >> 1
        start, n = start + half * (rising[start + half - 1] <= m), n - half
    return start + (n > 0 and rising[start] <= m)


cdef void read_leaves(const Leaves *tree, Segment *segment, const Tally *tally,
                      Py_ssize_t b) noexcept nogil:
    # Those of primes[b] that lie in the segment: low < m <= high.
    cdef limb p = tree.primes[b], n = tree.x // p
    cdef limb low = max(n // (segment.low + WORD_SPAN * segment.words), tree.y // p, p)
    cdef limb high = min(n // max(segment.low, <limb>1), tree.y), hard = min(high, n // (p * p))
    cdef Py_ssize_t start, count
    cdef const Composites *tier
    segment.weights[b] = 0
    if low < hard:
        start = count_up_to(&tree.pi, low)
        segment.weights[b] = count = count_up_to(&tree.pi, hard) - start
        segment.total += loops.sum_counts(tally, n, tree.primes + start, count)
    if max(low, p * p) < high:
        tier = &tree.tiers[word_bits(p)]
        start = count_at_most(tier.values, tier.count, low)
        segment.total += loops.sum_weighted(tally, n, tier.values + start,
                                            count_at_most(tier.values, tier.count, high) - start,
                                            tier.marks + start, p, &segment.weights[b])


cdef void sieve_segment(void *opaque, Py_ssize_t index, int worker) noexcept nogil:
    cdef const HardJob *job = <HardJob *>opaque
    cdef Segment *segment = &job.segments[index]
    cdef limb *words = job.rooms + worker * job.room + job.margin
    cdef uint32_t *before = <uint32_t *>(words + <int>SEGMENT_WORDS + job.margin)
    cdef Tally tally = Tally(words, before, segment.low)
    cdef Py_ssize_t b
    loops.presieve(<uint8_t *>words, 8 * segment.words, segment.low // 30, patterns, 1)
    for b in range(PERIODIC, segment.stop):
        segment.counts[b] = loops.fill_tally(&tally, segment.words, 0)
        read_leaves(job.tree, segment, &tally, b)
        strike_all(<uint8_t *>words, 8 * segment.words, segment.low // 30, job.tree.primes[b])


cdef inline Py_ssize_t hard_primes(const Leaves *tree, limb low) noexcept nogil:
    # How many primes may have a hard leaf from `low` on. For those, m > p.
    cdef limb root = word_root(tree.x // max(low, <limb>1))
    return count_up_to(&tree.pi, max(min(root, word_root(word_root(tree.x))), <limb>5))


cdef Status add_hard_leaves(Context *context, Leaves *tree, int workers) noexcept nogil:
    cdef Py_ssize_t i, b, count, words, most = hard_primes(tree, 0)
    cdef Py_ssize_t at_once = SEGMENTS_AT_ONCE * workers
    cdef Py_ssize_t margin = (tree.primes[most - 1] // 64 + 1) * 8
    cdef HardJob job = HardJob(tree, NULL, NULL, margin, 2 * margin + SEGMENT_WORDS * 3 // 2)
    job.segments = <Segment *>take(context, at_once * sizeof(Segment) // sizeof(limb))
    job.rooms = take(context, workers * job.room)
    cdef limb *below = take(context, (2 * at_once + 1) * most)  # the counts of earlier segments
    cdef limb *own
    cdef limb low = 0, last = tree.x // tree.y
    cdef int64_t work
    cdef Segment *segment
    if not job.segments or not job.rooms or not below:
        return FAILED
    clear(below, most)
    while low <= last:
        # Leaves crowd at the start, so segments begin short.
        count, words = 0, min(low // (4 * WORD_SPAN) + 256, <limb>SEGMENT_WORDS)
        work = hard_primes(tree, low) * (2 * words + min(tree.y, tree.x // (most * low + 1))
                                         * words // (low // WORD_SPAN + 16 * words))
        while count < at_once and low <= last:
            own = below + (2 * count + 1) * most
            job.segments[count] = Segment(low, min(<limb>words, (last - low) // WORD_SPAN + 1),
                                          hard_primes(tree, low), 0, <int64_t *>own, own + most)
            count, low = count + 1, low + WORD_SPAN * words
        if run_tasks(context, sieve_segment, &job, count, work, workers):
            return FAILED
        for i in range(count):
            segment = &job.segments[i]
            tree.total += segment.total
            for b in range(PERIODIC, segment.stop):
                tree.total += below[b] * segment.weights[b]
                below[b] += segment.counts[b]
    return OK
