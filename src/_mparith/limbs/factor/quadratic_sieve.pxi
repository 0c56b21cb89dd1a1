"""Pomerance's quadratic sieve. Values y**2 - D are squares modulo m, and small, so some are
products of small primes. A set of those whose product is a square gives x**2 = z**2, and then gcd(x
- z, m) is a proper divisor at least half of the time.

C. Pomerance, "The Quadratic Sieve Factoring Algorithm", Eurocrypt 1984.
"""
from libc.math cimport log2, pow, sqrt
from libc.stdint cimport int64_t, uint32_t

from _mparith.bits.contract cimport is_positive, require


cdef extern from * nogil:
    """
    #define draw_ticket(counter) __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED)
    """
    limb draw_ticket(limb *counter)

cdef enum:
    WORK_PER_TURN = 40_000_000  # of one thread, between looks at what has been found
    MOST_SHARES = 8  # of that in a turn, which one processor may have to do alone

cdef struct Turn:
    # Threads draw on the same counts, so that they end together however fast each runs.
    Siever *sievers
    limb begun
    limb polynomials
    limb next_family
    limb stop


cdef Status open_quadratic_sieve(Context *context, Context *keeper, QuadraticSieve *sieve,
                                 const limb *m, Py_ssize_t n,
                                 const SieveSettings *settings) noexcept nogil:
    require(is_positive(m, n) and m[0] & 1 and 40 <= bit_length(m, n) <= SIEVED_BITS)
    open_context(keeper, sieve.m, 0, never_interrupted)
    copy(sieve.m, m, n)
    sieve.keeper, sieve.n, sieve.settings = keeper, n, settings[0]
    if make_factor_base(context, sieve):
        return FAILED
    if sieve.divisor:
        return OK
    plan_families(sieve)
    sieve.large_bound = <limb>min(settings.large * sieve.greatest, 4e9)
    sieve.rest_bound = max(<limb>min(pow(sieve.large_bound, settings.double_large), 1e18),
                           sieve.large_bound)
    cdef double top = log2(sieve.base.length * sqrt(sieve.real_discriminant / 32))
    sieve.start = 128 - <int>min(max(top - log2(sieve.rest_bound) - settings.slack, 0), 128)
    return open_relations(context, sieve.keeper, &sieve.relations, n,
                          settings.primes * (20 if settings.double_large > 1 else 8))


cdef void sieve_turn(void *job, Py_ssize_t index, int worker) noexcept nogil:
    cdef Turn *turn = <Turn *>job
    cdef Siever *siever = turn.sievers + index
    cdef Errand errand
    begin_errand(&errand)
    siever.words = 0
    while (siever.words < RECORD_ROOM // 2 and not siever.status
           and draw_ticket(&turn.begun) < turn.polynomials):
        if siever.done == siever.sieve.family_size:
            siever.family = draw_ticket(&turn.next_family)
            if siever.family >= turn.stop:
                break
            siever.done = 0
        siever.status = sieve_polynomial(&errand.context, siever)
    close_context(&errand.context)


cdef Status hand_in(Context *context, QuadraticSieve *sieve, const Siever *siever) noexcept nogil:
    cdef const uint32_t *record = siever.records
    if siever.status:
        return lack_of_memory(context)
    while record < siever.records + siever.words:
        if add_relation(context, sieve.keeper, &sieve.relations, record):
            return FAILED
        record += record_words(&sieve.relations, record)
    return OK


cdef Status gather_relations(Context *context, QuadraticSieve *sieve, limb *index, limb stop,
                             Py_ssize_t cycles) noexcept nogil:
    require(not sieve.divisor and index[0] < stop)
    cdef Mark mark = context.scratch
    cdef int64_t count = sieve.base.count, work = sieve.base.length + 10 * count
    # A short job has short turns, so as not to overshoot.
    cdef int64_t polynomials = min(WORK_PER_TURN // work + 1, count // 32 + count * count // 2**17)
    cdef int k, workers = workers_for(context, work * count // 8)
    workers = min(<limb>workers, stop - index[0])
    cdef Siever *sievers = <Siever *>take(context, workers * sizeof(Siever) // 8 + 1)
    if not workers or not sievers:
        return FAILED
    for k in range(workers):
        if open_siever(context, sievers + k, sieve, RECORD_ROOM):
            return FAILED
        sievers[k].done = sieve.family_size
    cdef Turn turn = Turn(sievers, 0, polynomials * min(workers, MOST_SHARES), index[0], stop)
    cdef bint busy = True
    while busy and sieve.relations.cycles < cycles:
        if run_tasks(context, sieve_turn, &turn, workers, work * polynomials, workers):
            return FAILED
        turn.begun, busy = 0, turn.next_family < stop
        for k in range(workers):
            busy |= sievers[k].done < sieve.family_size
            if hand_in(context, sieve, sievers + k):
                return FAILED
    index[0] = min(turn.next_family, stop)
    release(context, mark)
    return OK


cdef Status check_record(Context *context, const QuadraticSieve *sieve, bint *holds,
                         const uint32_t *record) noexcept nogil:
    cdef const uint32_t *primes = primes_in(&sieve.relations, record)
    cdef Product square, factors
    cdef bint negative = False
    cdef Py_ssize_t k
    holds[0] = False
    begin_product(&square)
    begin_product(&factors)
    for k in range(2):
        if not record[1 + k]:
            return OK
        if (times_root(context, sieve, &square, record)
                or times_factor(context, sieve, &factors, record[1 + k])):
            return FAILED
    for k in range(record[0]):
        if (primes[k] > sieve.greatest or primes[k] == 1 or primes[k] > 2 and not primes[k] & 1
                or not sieve.rows[row_key(primes[k])]):
            return OK
        negative ^= not primes[k]
        if times_factor(context, sieve, &factors, max(primes[k], 1U)):
            return FAILED
    if settle_product(context, sieve, &factors):
        return FAILED
    if negative:
        sub_n(factors.value, sieve.m, factors.value, sieve.n)
    holds[0] = not compare_n(square.value, factors.value, sieve.n)
    return OK


cdef Status import_relations(Context *context, QuadraticSieve *sieve, const uint32_t *words,
                             Py_ssize_t count) noexcept nogil:
    require(not sieve.divisor)
    cdef Py_ssize_t size
    cdef bint holds
    while count and words[0] <= MOST_IN_RECORD and record_words(&sieve.relations, words) <= count:
        if (charge(context, 3000) or check_record(context, sieve, &holds, words)
                or holds and add_relation(context, sieve.keeper, &sieve.relations, words)):
            return FAILED
        size = record_words(&sieve.relations, words)
        words, count = words + size, count - size
    return OK
