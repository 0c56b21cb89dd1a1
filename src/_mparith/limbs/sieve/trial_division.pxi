"""Primes are multiplied up to a limb, so that one pass over x serves several of them."""
from libc.stdint cimport uint32_t
from libc.string cimport memset

from _mparith.bits.contract cimport is_positive, require
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport LIMB_MAX, mul64


cdef enum:
    TABLE_END = 1 << SMALL_PRIME_BITS

cdef struct Trials:
    # Walks the primes in groups. After each step, `rest` is congruent to x modulo each of
    # primes[:count]; a count of 0 is the end.
    const limb *primes
    Py_ssize_t count
    limb rest
    Sieve sieve
    # The range for which no sieve is open yet. Most numbers fall to a prime from the table first.
    limb start
    limb stop


cdef struct WordTrial:
    # Multiplying by 1 / p mod B permutes the words, and takes each multiple of p to its quotient.
    limb inverse
    limb greatest_quotient
    limb square

# For each odd prime below TABLE_END, and then one more, which only ends a search.
cdef WordTrial word_trials[SMALL_PRIME_COUNT]


cdef void fill_word_trials() noexcept:
    cdef Py_ssize_t i
    cdef limb p
    for i in range(SMALL_PRIME_COUNT):
        p = small_primes[i + 1]
        word_trials[i] = WordTrial(odd_inverse(p), LIMB_MAX // p, p * p)


fill_word_trials()


cdef bint word_has_factor(limb x, limb bound) noexcept nogil:
    require(x & 1 and bound < TRIED_WORDS)
    cdef const WordTrial *trial = word_trials
    while trial.square <= bound:
        if x * trial.inverse <= trial.greatest_quotient:
            return True
        trial += 1
    return False


cdef Status open_trials(Context *context, Trials *trials, limb start, limb stop) noexcept nogil:
    cdef Sieve *sieve = &trials.sieve
    if first_primes(context, sieve, min(stop, <limb>TABLE_END)):
        return FAILED
    trials.primes, trials.count = sieve.primes, 0
    while trials.count < sieve.count and trials.primes[trials.count] < start:
        trials.count += 1
    trials.start, trials.stop = max(start, <limb>TABLE_END), stop
    return OK


cdef inline Status next_primes(Context *context, Trials *trials, limb *modulus) noexcept nogil:
    # The next group, and its product, but not `rest`.
    cdef Sieve *sieve = &trials.sieve
    cdef limb product = 1, over, longer
    trials.primes += trials.count
    trials.count = 0
    cdef Py_ssize_t left = sieve.primes + sieve.count - trials.primes
    while not left:
        if trials.start < trials.stop:
            if open_sieve(context, sieve, trials.start, trials.stop):
                return FAILED
            trials.start = trials.stop
        if not sieve.more:
            return OK
        if next_batch(context, sieve):
            return FAILED
        trials.primes, left = sieve.primes, sieve.count
    while trials.count < left:
        over, longer = mul64(product, trials.primes[trials.count])
        if over:
            break
        product = longer
        trials.count += 1
    modulus[0] = product
    return OK


cdef inline Status next_group(Context *context, Trials *trials, const limb *x,
                              Py_ssize_t n) noexcept nogil:
    cdef limb modulus = 1
    if next_primes(context, trials, &modulus):
        return FAILED
    return word_remainder(context, &trials.rest, x, n, modulus) if trials.count else OK


cdef inline bint has_tiny_factor(limb x) noexcept nogil:
    # Spelt out, since a compiler tests for a constant divisor with one product.
    return (x % 3 == 0 or x % 5 == 0 or x % 7 == 0 or x % 11 == 0 or x % 13 == 0 or x % 17 == 0
            or x % 19 == 0 or x % 23 == 0 or x % 29 == 0 or x % 31 == 0 or x % 37 == 0
            or x % 41 == 0 or x % 43 == 0 or x % 47 == 0 or x % 53 == 0)


cdef Status has_small_factor(Context *context, bint *found, const limb *x, Py_ssize_t n, limb depth,
                             bint or_predecessor) noexcept nogil:
    require(is_positive(x, n) and depth <= DEEPEST)
    cdef limb rest, tiny_primes = <limb>(3 * 5 * 7 * 11 * 13 * 17 * 19 * 23)
    tiny_primes *= <limb>(29 * 31 * 37) * <limb>(41 * 43 * 47 * 53)
    if word_remainder(context, &rest, x, n, tiny_primes):
        return FAILED
    found[0] = has_tiny_factor(rest) or or_predecessor and has_tiny_factor(rest - 1)
    if found[0] or depth <= TINY:
        return OK

    cdef Mark mark = context.scratch
    cdef Trials trials
    cdef Py_ssize_t i
    if open_trials(context, &trials, TINY, depth):
        return FAILED
    while not found[0]:
        if next_group(context, &trials, x, n):
            return FAILED
        if not trials.count:
            break
        for i in range(trials.count):
            found[0] |= trials.rest % trials.primes[i] <= <limb>or_predecessor
    release(context, mark)
    return OK


cdef Status factors_by_tree(Context *context, limb *found, Py_ssize_t *count, Py_ssize_t room,
                            const limb *x, Py_ssize_t n, Trials *trials) noexcept nogil:
    # A round takes n groups, whose product is about as long as x. Leaves scratch taken.
    cdef limb *words = take(context, 3 * n)
    cdef limb *rests = words + n
    cdef limb *ends = rests + n  # of each group, among the primes
    cdef Factor *moduli = NULL
    cdef uint32_t *primes = NULL
    cdef Py_ssize_t groups = n, i, k
    if words:
        moduli = <Factor *>take(context, (n + 1) * (sizeof(Factor) // sizeof(limb)))
    if moduli:
        primes = <uint32_t *>take(context, 3 * n + SMALL_PRIME_COUNT)  # a later group has at most 5
    if not primes:
        return FAILED
    while groups == n and count[0] < room:
        groups = k = moduli[0].start = 0
        while groups < n:
            if next_primes(context, trials, words + groups):
                return FAILED
            if not trials.count:
                break
            for i in range(trials.count):
                primes[k + i] = trials.primes[i]
            k += trials.count
            ends[groups], moduli[groups].limbs = k, words + groups
            groups += 1
            moduli[groups].start = groups
        if groups and reduce_by_each(context, rests, x, n, moduli, groups):
            return FAILED
        k = 0
        for i in range(groups):
            if charge(context, 100):
                return FAILED
            while k < <Py_ssize_t>ends[i]:
                if rests[i] % primes[k] == 0 and count[0] < room:
                    found[count[0]] = primes[k]
                    count[0] += 1
                k += 1
    return OK


cdef Status small_factors(Context *context, limb *found, Py_ssize_t *count, const limb *x,
                          Py_ssize_t n, limb start, limb stop) noexcept nogil:
    require(is_positive(x, n) and stop <= DEEPEST)
    cdef Mark mark = context.scratch
    cdef Trials trials
    cdef Py_ssize_t i, room = count[0]
    count[0] = 0
    if open_trials(context, &trials, start, stop):
        return FAILED
    if n >= thresholds.trial_tree:
        if factors_by_tree(context, found, count, room, x, n, &trials):
            return FAILED
        room = 0
    while count[0] < room:
        if next_group(context, &trials, x, n):
            return FAILED
        if not trials.count:
            break
        for i in range(trials.count):
            if trials.rest % trials.primes[i] == 0 and count[0] < room:
                found[count[0]] = trials.primes[i]
                count[0] += 1
    release(context, mark)
    return OK


cdef Status sift(Context *context, uint8_t *alive, size_t count, const limb *x, Py_ssize_t n,
                 limb depth) noexcept nogil:
    require(is_positive(x, n) and x[0] & 1 and depth <= DEEPEST)
    cdef Mark mark = context.scratch
    cdef Trials trials
    cdef Py_ssize_t k
    cdef limb i, p
    memset(alive, 1, count)
    if open_trials(context, &trials, 3, depth):
        return FAILED
    while True:
        if next_group(context, &trials, x, n):
            return FAILED
        if not trials.count:
            break
        for k in range(trials.count):
            p = trials.primes[k]
            # The distance to the next multiple, then to the next odd one that is not p.
            i = trials.rest % p
            i = p - i if i else 0
            i = (i + (p & -(i & 1))) // 2
            if n == 1 and x[0] <= p:
                i += p
            while i < count:
                alive[i] = 0
                i += p
    release(context, mark)
    return OK
