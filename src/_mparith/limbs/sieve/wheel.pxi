"""The sieve of Eratosthenes on a wheel of 30, for primes below 2**16.

The least primes are struck by laying their periodic patterns over each other. Any other prime
p = 30a + r has eight multiples in each *turn* of p bytes, at places that are linear in a, and with
bits that depend only on r. So primes are grouped by r, and strike whole turns, which spill into
margins on either side. A span keeps no state from the last, so threads can take them in any order.
"""
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from _mparith.bits.contract cimport require
from _mparith.kernels cimport lanewise_table
from _mparith.kernels.sieve_table cimport (
    MOST_PATTERNS, PATTERN_RUN, Pattern, SieveKernels, bit_of, spoke,
)
from _mparith.limbs cimport (
    FAILED, LISTED, LISTED_COUNT, OK, Mark, release, run_tasks, small_primes, take, workers_for,
)


cdef enum:
    BLOCK = 1 << 15  # bytes, for the first cache
    SPAN = 1 << 19  # and for the second
    MARGIN = LISTED
    BLOCKWISE = 1 << 13  # primes below this strike a block at a time
    PATTERNED = 38  # primes, from 2 to 163
    LONGEST_PERIOD = 1 << 13
    PATTERN_BYTES = 48 << 10
    WORK_PER_BYTE = 12
    SPAN_LIMBS = (SPAN + 2 * MARGIN) // 8 + (LISTED_COUNT + 7 & -8)  # and a Striker for each prime

cdef struct Striker:
    int32_t thirties  # p // 30
    int32_t turn  # the byte at which its next turn starts

cdef struct Spans:
    uint8_t *bytes
    limb first
    Py_ssize_t n
    Py_ssize_t each
    limb depth
    limb *rooms

cdef const SieveKernels *loops = <const SieveKernels *>lanewise_table("sieve")
cdef Pattern patterns[MOST_PATTERNS]  # the first is of 7, 11 and 13
cdef int pattern_count = 0
cdef uint8_t pattern_bytes[PATTERN_BYTES]
cdef uint32_t by_spoke[LISTED_COUNT]  # the other primes, in eight rising lists
cdef Py_ssize_t spoke_starts[9]


cdef inline limb word_root(limb x) noexcept nogil:
    cdef limb root = min(<limb>sqrt(<double>x) + 1, 0xFFFFFFFFULL)
    while root * root > x:
        root -= 1
    return root


cdef inline void strike_turns(uint8_t *bytes, Py_ssize_t n, Striker *strikers, Py_ssize_t count,
                              limb r) noexcept nogil:
    cdef Py_ssize_t k, a
    cdef uint8_t *turn
    cdef uint8_t *stop = bytes + n
    cdef limb j
    for k in range(count):
        a, turn = strikers[k].thirties, bytes + strikers[k].turn
        while turn < stop:
            for j in range(8):
                turn[a * (spoke(j) - 1) + r * spoke(j) // 30] &= ~(1 << bit_of(r * spoke(j) % 30))
            turn += 30 * a + r
        strikers[k].turn = turn - bytes


cdef void strike(uint8_t *bytes, Py_ssize_t n, Striker *strikers, Py_ssize_t count,
                 limb bit) noexcept nogil:
    # Each turn that starts below n, for primes on one spoke.
    if bit == 0:
        strike_turns(bytes, n, strikers, count, 1)
    elif bit == 1:
        strike_turns(bytes, n, strikers, count, 7)
    elif bit == 2:
        strike_turns(bytes, n, strikers, count, 11)
    elif bit == 3:
        strike_turns(bytes, n, strikers, count, 13)
    elif bit == 4:
        strike_turns(bytes, n, strikers, count, 17)
    elif bit == 5:
        strike_turns(bytes, n, strikers, count, 19)
    elif bit == 6:
        strike_turns(bytes, n, strikers, count, 23)
    else:
        strike_turns(bytes, n, strikers, count, 29)


cdef inline Striker striker_at(limb p, limb first) noexcept nogil:
    # With the last turn that starts before byte `first`.
    return Striker(p // 30, -1 - <int32_t>((first + p - 1 - p // 30) % p))


cdef void strike_all(uint8_t *bytes, Py_ssize_t n, limb first, limb p) noexcept nogil:
    # Every multiple of p, itself included. Needs margins of p bytes.
    cdef Striker striker = striker_at(p, first)
    strike(bytes, n, &striker, 1, bit_of(p % 30))


cdef uint8_t *sieve_span(limb *room, limb first, Py_ssize_t n, limb depth) noexcept nogil:
    # The n bytes from `first`, without the composites that a prime up to `depth` divides. They lie
    # in room[:SPAN_LIMBS], with zeros to the end of their last word.
    require(0 < n <= SPAN)
    cdef uint8_t *bytes = <uint8_t *>room + <int>MARGIN
    cdef Striker *strikers = <Striker *>(bytes + <int>SPAN + <int>MARGIN)
    cdef Py_ssize_t blockwise[8]
    cdef Py_ssize_t counts[8]
    cdef Py_ssize_t bit, k, done = 0
    cdef limb p
    depth = min(depth, <limb>sqrt(30.0 * (first + n)) + 1)
    for bit in range(8):
        blockwise[bit] = counts[bit] = 0
        for k in range(spoke_starts[bit], spoke_starts[bit + 1]):
            p = by_spoke[k]
            if p > depth:
                break
            if p // 30 * (p + 1) >= first:  # the turn that holds its square
                strikers[k] = Striker(p // 30, p // 30 * (p + 1) - first)
            else:
                strikers[k] = striker_at(p, first)
            blockwise[bit] += p < BLOCKWISE
            counts[bit] += 1
    loops.presieve(bytes, n, first, patterns, pattern_count)
    while done < n:
        done = min(done + BLOCK, n)
        for bit in range(8):
            strike(bytes, done, strikers + spoke_starts[bit], blockwise[bit], bit)
    for bit in range(8):
        strike(bytes, n, strikers + spoke_starts[bit] + blockwise[bit],
               counts[bit] - blockwise[bit], bit)
    for k in range(3, PATTERNED if 30 * first < small_primes[PATTERNED] else 0):
        if small_primes[k] // 30 >= first:
            bytes[small_primes[k] // 30 - first] |= 1 << bit_of(small_primes[k] % 30)
    if not first:
        bytes[0] &= 254  # 1 is no prime
    memset(bytes + n, 0, 8)
    return bytes


cdef void sieve_one_span(void *job, Py_ssize_t index, int worker) noexcept nogil:
    cdef const Spans *spans = <Spans *>job
    cdef Py_ssize_t start = index * spans.each, n = min(spans.each, spans.n - start)
    memcpy(spans.bytes + start,
           sieve_span(spans.rooms + worker * SPAN_LIMBS, spans.first + start, n,
                      spans.depth), n)


cdef Status sieve_spans(Context *context, uint8_t *bytes, limb first, Py_ssize_t n,
                        limb depth) noexcept nogil:
    # As `sieve_span`, for any n.
    cdef Mark mark = context.scratch
    cdef int workers = workers_for(context, n * WORK_PER_BYTE)
    cdef limb *rooms = take(context, workers * SPAN_LIMBS) if workers else NULL
    if not rooms:
        return FAILED
    cdef Py_ssize_t count = ((n - 1) // (SPAN * workers) + 1) * workers
    cdef Spans spans = Spans(bytes, first, n, (n - 1) // count + 1, depth, rooms)
    if run_tasks(context, sieve_one_span, &spans, (n - 1) // spans.each + 1,
                 spans.each * WORK_PER_BYTE, workers):
        return FAILED
    release(context, mark)
    return OK


cdef void lay_patterns() noexcept:
    global pattern_count
    cdef uint8_t *bytes = pattern_bytes
    cdef limb period, p, multiple, i, j
    cdef Py_ssize_t start, k = 3
    while k < PATTERNED:
        start, period = k, 1
        while k < PATTERNED and period * small_primes[k] <= LONGEST_PERIOD:
            period, k = period * small_primes[k], k + 1
        require(pattern_count < MOST_PATTERNS
                and bytes - pattern_bytes + period + PATTERN_RUN <= PATTERN_BYTES)
        memset(bytes, 255, period + PATTERN_RUN)
        for p in small_primes[start:k]:
            for j in range(8):
                multiple = p * spoke(j)
                i = multiple // 30
                while i < period + PATTERN_RUN:
                    bytes[i] &= ~(1 << bit_of(multiple % 30))
                    i += p
        patterns[pattern_count] = Pattern(bytes, period)
        bytes += period + PATTERN_RUN
        pattern_count += 1


cdef void group_by_spoke() noexcept:
    cdef Py_ssize_t bit, count = 0
    cdef limb p
    for bit in range(8):
        for p in small_primes[<int>PATTERNED:<int>LISTED_COUNT]:
            by_spoke[count] = p
            count += p % 30 == spoke(bit)
        spoke_starts[bit + 1] = count


lay_patterns()
group_by_spoke()
