"""The sieve of Eratosthenes on odd numbers, in segments that stay in the cache.

C. Bays and R. Hudson, "The Segmented Sieve of Eratosthenes and Primes in Arithmetic Progressions
to 10^12", BIT 17, 1977.
"""
from libc.math cimport log, sqrt
from libc.string cimport memcpy, memset

from _mparith.bits.contract cimport require
from _mparith.bits.word cimport trailing_zeros


cdef enum:
    STRIKERS_AT_ONCE = 1 << 16  # between two charges
    PATTERN_PRIMES = 5
    PERIOD = 3 * 5 * 7 * 11 * 13

# The first primes strike most often, so their work is done once and copied.
cdef limb[PATTERN_PRIMES] pattern_primes = [3, 5, 7, 11, 13]
cdef uint8_t pattern[PERIOD]  # whether 2 * i + 1 is prime to them


cdef Py_ssize_t most_primes(limb stop) noexcept nogil:
    # Rosser and Schoenfeld, Illinois J. Math. 6, 1962, (3.6).
    return <Py_ssize_t>(1.25506 * stop / log(stop)) + 1 if stop > 2 else 0


cdef Status open_sieve(Context *context, Sieve *sieve, limb start, limb stop) noexcept nogil:
    require(stop <= <limb>1 << SIEVE_BITS)
    sieve.low, sieve.stop = max(start, <limb>2), stop
    sieve.count = sieve.striker_count = 0
    sieve.active = PATTERN_PRIMES
    sieve.more = sieve.low < stop
    if not sieve.more:
        return OK
    if stop > 17 * 17:
        # One more than the root, whichever way that was rounded.
        sieve.strikers = list_primes(context, <limb>sqrt(stop) + 2, &sieve.striker_count)
        if not sieve.strikers:
            return FAILED
        sieve.strikers += 1
        sieve.striker_count -= 1
    # At most 8 in 15 odd numbers are prime to 3 and 5. The spare places are for 2, 3 and 5, and
    # for an incomplete period.
    cdef Py_ssize_t odds = min((stop - sieve.low) // 2 + 1, <limb>SEGMENT)
    sieve.primes = take(context, odds * 8 // 15 + 12)
    sieve.alive = <uint8_t *>take(context, odds // 8 + 9)
    sieve.offsets = <uint32_t *>take(context, sieve.striker_count // 2 + 1)
    return OK if sieve.primes and sieve.alive and sieve.offsets else FAILED


cdef inline uint32_t first_offset(limb low, limb p) noexcept nogil:
    # The least i for which the odd number low + 2 * i is a multiple of p, and at least p**2.
    if p * p >= low:
        return (p * p - low) // 2
    return p - 1 - (low + p - 2) // 2 % p


cdef void copy_pattern(uint8_t *alive, limb low, size_t odds) noexcept nogil:
    cdef size_t done = 0, phase = low // 2 % PERIOD, n
    cdef int i
    while done < odds:
        n = min(odds - done, PERIOD - phase)
        memcpy(alive + done, pattern + phase, n)
        done, phase = done + n, 0
    for i in range(PATTERN_PRIMES):
        if low <= pattern_primes[i] < low + 2 * odds:
            alive[(pattern_primes[i] - low) // 2] = 1
    memset(alive + odds, 0, 64)  # for `survivors`


cdef inline limb survivors(const uint8_t *alive) noexcept nogil:
    # 64 bytes as bits. The product moves the low bit of byte j to bit 56 + j.
    cdef limb bits = 0
    cdef int i
    for i in range(8):
        bits |= (<const limb *>alive)[i] * 0x0102040810204080ULL >> 56 << 8 * i
    return bits


cdef Status strike(Context *context, Sieve *sieve, limb low, size_t odds) noexcept nogil:
    cdef uint8_t *alive = sieve.alive
    cdef size_t i, p
    cdef Py_ssize_t k
    copy_pattern(alive, low, odds)
    for k in range(PATTERN_PRIMES, sieve.striker_count):
        if k % STRIKERS_AT_ONCE == PATTERN_PRIMES and charge(context, 4 * odds + 8 * k):
            return FAILED
        p = sieve.strikers[k]
        if k < sieve.active:
            i = sieve.offsets[k]
        elif p * p < low + 2 * odds:
            i = first_offset(low, p)
            sieve.active += 1
        else:
            break
        while i + 3 * p < odds:
            alive[i] = alive[i + p] = alive[i + 2 * p] = alive[i + 3 * p] = 0
            i += 4 * p
        while i < odds:
            alive[i] = 0
            i += p
        sieve.offsets[k] = i - odds
    return OK


cdef Status next_batch(Context *context, Sieve *sieve) noexcept nogil:
    require(sieve.more)
    cdef limb low = sieve.low | 1, bits
    cdef size_t i, odds = min((sieve.stop + 1 - low) // 2, <limb>SEGMENT)
    cdef limb *primes = sieve.primes
    cdef const uint8_t *alive = sieve.alive
    cdef Py_ssize_t count = sieve.low == 2
    if strike(context, sieve, low, odds):
        return FAILED
    primes[0] = 2
    for i in range(0, odds, 64):
        bits = survivors(alive + i)
        while bits:
            primes[count] = low + 2 * (i + trailing_zeros(bits))
            count += 1
            bits &= bits - 1
    sieve.count, sieve.low = count, low + 2 * odds
    sieve.more = sieve.low < sieve.stop
    return OK


cdef uint32_t *list_primes(Context *context, limb stop, Py_ssize_t *count) noexcept nogil:
    require(stop <= <limb>1 << 32)
    cdef uint32_t *primes = <uint32_t *>take(context, most_primes(stop) // 2 + 1)
    cdef Mark mark = context.scratch
    cdef Sieve sieve
    cdef Py_ssize_t i
    if not primes or open_sieve(context, &sieve, 0, stop):
        return NULL
    count[0] = 0
    while sieve.more:
        if next_batch(context, &sieve):
            return NULL
        for i in range(sieve.count):
            primes[count[0] + i] = sieve.primes[i]
        count[0] += sieve.count
    release(context, mark)
    return primes


cdef void fill_pattern() noexcept:
    cdef limb p, i
    cdef int k
    memset(pattern, 1, PERIOD)
    for k in range(PATTERN_PRIMES):
        p = pattern_primes[k]
        for i in range(PERIOD // p):
            pattern[p // 2 + i * p] = 0


fill_pattern()
