"""The discriminant D, and the primes modulo which it is a square.

D is k m or 4 k m, whichever is a discriminant. The multiplier k is the one with which small primes
give the most, on average, to the logarithm of a value (Knuth and Schroeppel).
"""
from libc.math cimport ldexp, log2
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.kernels.factor_table cimport PRIME_GROUP, FactorBase


cdef enum:
    MULTIPLIERS = 128  # k is below this
    SCORED_PRIMES = 128

# For each of the first odd primes, whether each k is a square modulo it: 1, -1 or 0.
cdef signed char multiplier_symbols[SCORED_PRIMES][MULTIPLIERS]
cdef float multiplier_costs[MULTIPLIERS]  # in bits of a value
cdef float prime_gains[SCORED_PRIMES]  # from each root


cdef void prepare_multipliers() noexcept nogil:
    cdef Py_ssize_t i
    cdef limb k, p, square
    for k in range(1, MULTIPLIERS):
        multiplier_costs[k] = log2(k) / 2
        for p in range(2, 12):
            multiplier_costs[k] += 100 * (k % (p * p) == 0)
    for i in range(SCORED_PRIMES):
        p, square = small_primes[i + 1], 0
        prime_gains[i] = log2(p) / (p - 1)
        for k in range(1, MULTIPLIERS):
            multiplier_symbols[i][k] = -1
        for k in range(p // 2):
            square += 2 * k + 1
            square -= p if square >= p else 0
            if square < MULTIPLIERS:
                multiplier_symbols[i][square] = 1
        for k in range(p, MULTIPLIERS):
            multiplier_symbols[i][k] = multiplier_symbols[i][k - p]


prepare_multipliers()


cdef limb choose_multiplier(const limb *m, Py_ssize_t n, Py_ssize_t primes) noexcept nogil:
    cdef float scores[MULTIPLIERS]
    cdef float gain
    cdef Py_ssize_t i, k, best = 1
    cdef limb p, low
    for k in range(MULTIPLIERS):
        # Twos give 2 bits, or none; or half of one, where D is 4 k m and values twice as large.
        low = k * m[0] & 7
        scores[k] = (2 if low == 1 else 0 if low == 5 else -0.5) - multiplier_costs[k]
    for i in range(min(primes, SCORED_PRIMES)):
        # A prime has 1 + (k m | p) roots.
        p = small_primes[i + 1]
        gain = prime_gains[i] * jacobi_of_words(remainder_1(m, n, p), p)
        for k in range(MULTIPLIERS):
            scores[k] += gain * multiplier_symbols[i][k]
        for k in range(1, (MULTIPLIERS - 1) // p + 1):
            scores[k * p] -= prime_gains[i] / p  # Its square divides no value.
    for k in range(2, MULTIPLIERS):
        best = k if scores[k] > scores[best] else best
    return best


cdef Status consider_prime(Context *context, QuadraticSieve *sieve, limb p) noexcept nogil:
    cdef FactorBase *base = &sieve.base
    cdef limb root = 0, rest = remainder_1(sieve.discriminant, sieve.n + 1, p)
    cdef bint found
    if not rest and not remainder_1(sieve.m, sieve.n, p):
        sieve.divisor = p
    elif jacobi_of_words(rest, p) >= 0:
        if rest and sqrtmod(context, &root, &found, &rest, &p, 1):
            return FAILED
        base.primes[base.count], base.square_roots[base.count] = p, root
        base.count += 1
    return charge(context, 1000)


cdef Status collect_primes(Context *context, QuadraticSieve *sieve) noexcept nogil:
    # Half of all primes will do, and this range has several times as many as that needs.
    cdef Mark mark = context.scratch
    cdef Py_ssize_t k, wanted = sieve.settings.primes
    cdef Sieve primes
    if first_primes(context, &primes, min(100 * wanted, 1 << 24)):
        return FAILED
    while True:
        for k in range(primes.count):
            if sieve.base.count == wanted or sieve.divisor:
                break
            if primes.primes[k] > 2 and consider_prime(context, sieve, primes.primes[k]):
                return FAILED
        if sieve.base.count == wanted or sieve.divisor or not primes.more:
            break
        if next_batch(context, &primes):
            return FAILED
    sieve.base.count -= sieve.base.count % PRIME_GROUP
    release(context, mark)
    return OK


cdef inline size_t row_key(uint32_t prime) noexcept nogil:
    return (<size_t>prime + 1) // 2


cdef void fill_rows(QuadraticSieve *sieve) noexcept nogil:
    cdef FactorBase *base = &sieve.base
    cdef Py_ssize_t i
    cdef uint32_t p
    base.block, base.length = sieve.settings.block, sieve.settings.block * sieve.settings.blocks
    base.medium = 2 * PRIME_GROUP  # at least, for A to draw on
    while base.medium < base.count and base.primes[base.medium + PRIME_GROUP - 1] < base.block:
        base.medium += PRIME_GROUP
    base.tiny = min(sieve.settings.tiny, base.medium)
    base.dense = base.medium
    while base.dense < base.count and base.primes[base.dense] < base.length:
        base.dense += PRIME_GROUP
    # Row 0 stays empty, so that 0 can mean none.
    sieve.rows[row_key(0)], sieve.rows[row_key(2)] = 1, 2
    for i in range(base.count):
        p = base.primes[i]
        sieve.rows[row_key(p)], sieve.logs[i] = i + 3, word_bits(<limb>p * p) // 2
        if i < base.medium:
            (<uint16_t *>base.moduli)[i], (<uint16_t *>base.block_steps)[i] = p, base.block % p
            (<uint16_t *>base.inverses)[i] = <uint16_t>odd_inverse(p)
            (<uint16_t *>base.limits)[i] = 0xFFFFU // p
        else:
            base.moduli[i], base.inverses[i] = p, <uint32_t>odd_inverse(p)
            base.limits[i] = 0xFFFFFFFFU // p


cdef Status make_factor_base(Context *context, QuadraticSieve *sieve) noexcept nogil:
    cdef FactorBase *base = &sieve.base
    cdef Py_ssize_t i, n = sieve.n, count = sieve.settings.primes
    sieve.multiplier = choose_multiplier(sieve.m, n, count // 2)
    cdef limb scale = sieve.multiplier if sieve.multiplier * sieve.m[0] & 3 == 1 else (
        4 * sieve.multiplier)
    sieve.discriminant[n] = kernels.mul_1(sieve.discriminant, sieve.m, n, scale)
    for i in range(n + 1):
        sieve.real_discriminant += ldexp(sieve.discriminant[i], 64 * i)
    base.primes = take_words(sieve.keeper, 7 * count)
    if not base.primes:
        return lack_of_memory(context)
    base.square_roots, base.moduli = base.primes + count, base.primes + 2 * count
    base.inverses, base.limits = base.primes + 3 * count, base.primes + 4 * count
    base.block_steps, sieve.logs = base.primes + 5 * count, <uint8_t *>(base.primes + 6 * count)
    if collect_primes(context, sieve):
        return FAILED
    if sieve.divisor:
        return OK
    sieve.greatest = base.primes[base.count - 1]
    cdef Py_ssize_t limbs = row_key(sieve.greatest) // 2 + 1
    sieve.rows = <uint32_t *>take(sieve.keeper, limbs)
    if not sieve.rows:
        return lack_of_memory(context)
    if polled_clear(context, <limb *>sieve.rows, limbs):
        return FAILED
    fill_rows(sieve)
    return OK
