"""Striking by primes above 2**16, which meet a span too seldom for whole turns.

They are sieved afresh, a batch at a time, and so take no memory. Each prime of a batch hits once in
a round, and is kept for the next only if it is still in range, which needs no branch. Hits wait in
a bucket for each region, until there are enough to repay bringing that into the cache. Threads
share out the primes, and each has bits and buckets of its own.
"""
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memset

from _mparith.bits.contract cimport unlikely
from _mparith.kernels.sieve_table cimport WORD_SPAN, bit_of, spoke, spokes_below
from _mparith.limbs cimport (
    FAILED, LISTED, OK, Mark, charge, release, run_tasks, take, workers_for,
)


cdef enum:
    # A hit is one word: its byte, then p // 30, then the spokes of p and of the cofactor.
    BYTE_SHIFT = 34
    REGION_BITS = 17
    REGION = 1 << REGION_BITS  # bytes
    BUCKET = 1 << 13  # hits
    BUCKET_STRIDE = BUCKET + 16  # so that buckets do not share a set of the cache
    SHORTEST_CHUNK = 1 << 22  # bytes
    LONGEST_CHUNK = 1 << 25
    MOST_REGIONS = LONGEST_CHUNK >> REGION_BITS
    PRIVATE_BYTES = 1 << 27  # of all threads together
    BATCH_WORDS = 128
    BATCH = 64 * BATCH_WORDS
    WORK_PER_SOURCE_BYTE = 40  # to find its primes, and their first hits
    TASK_WORK = 1 << 23

cdef struct Step:
    limb change  # to a hit, but for the part that grows with p
    uint32_t gap  # between the cofactors, in the place of the byte less that of p // 30
    uint32_t mask

cdef struct Source:
    # Lists the primes of a span, a batch at a time.
    limb room[SPAN_LIMBS]
    limb primes[BATCH]
    const limb *words
    limb low
    Py_ssize_t left  # words

cdef struct Scatterer:
    Source source
    uint8_t *bytes
    uint32_t *buckets  # an entry is a place in the region, above a mask
    uint32_t filled[MOST_REGIONS]

cdef struct Scatter:
    limb first
    Py_ssize_t n
    Scatterer *workers
    limb start  # the byte of the first task's primes
    Py_ssize_t each
    limb stop

cdef Step steps[64]
cdef uint8_t next_spoke[30]


cdef void open_source(Source *source, limb first, Py_ssize_t n) noexcept nogil:
    # Needs those bytes to hold no number from 65537**2 on.
    source.words = <limb *>sieve_span(source.room, first, n, LISTED)
    source.low, source.left = 30 * first, (n + 7) >> 3


cdef Py_ssize_t draw_primes(Source *source) noexcept nogil:
    cdef Py_ssize_t n = min(source.left, <Py_ssize_t>BATCH_WORDS)
    cdef Py_ssize_t count = loops.list_bits(source.primes, source.words, n, source.low)
    source.words, source.low = source.words + n, source.low + WORD_SPAN * n
    source.left -= n
    return count


cdef Py_ssize_t first_hits(limb *hits, Py_ssize_t count, limb first, limb n) noexcept nogil:
    # Turn primes into hits, and return how many are in range.
    cdef limb p, cofactor, distance, bit, low = 30 * first
    cdef Py_ssize_t i, kept = 0
    if count and hits[0] > 30 * n and first:
        # Most have no multiple in range, which is quicker to see.
        for i in range(count):
            p = hits[kept] = hits[i]
            kept += p - (low - 1) % p <= 30 * n
        count, kept = kept, 0
    for i in range(count):
        p = hits[i]
        cofactor = max(low // p + 1, p)
        bit = next_spoke[cofactor % 30]
        distance = (cofactor // 30 * 30 + spoke(bit)) * p - low
        hits[kept] = distance // 30 << BYTE_SHIFT | p // 30 << 6 | bit_of(p % 30) << 3 | bit
        kept += distance < 30 * n
    return kept


cdef void empty_bucket(Scatterer *own, limb region, limb n) noexcept nogil:
    cdef uint8_t *bytes = own.bytes + (region << REGION_BITS)
    cdef const uint32_t *entries = own.buckets + region * BUCKET_STRIDE
    cdef limb i, count = own.filled[region]
    if count > BUCKET // 8:  # Lines come sooner in order. A mere prefetch would be dropped.
        for i in range(min(n - (region << REGION_BITS), <limb>REGION) // 64):
            (<volatile uint8_t *>bytes)[64 * i] &= 255
    for i in range(count):
        bytes[entries[i] >> 8] &= entries[i]
    own.filled[region] = 0


cdef void strike_hits(Scatterer *own, limb n, limb *hits, Py_ssize_t count) noexcept nogil:
    # A step is below 6 * 2**32 / 30 bytes, so a hit does not wrap.
    cdef uint32_t *buckets = own.buckets
    cdef Py_ssize_t i, kept
    cdef Step step
    cdef limb hit, region, filled
    while count:
        kept = 0
        for i in range(count):
            hit = hits[i]
            step, region = steps[hit & 63], hit >> (BYTE_SHIFT + REGION_BITS)
            filled = own.filled[region]
            buckets[region * BUCKET_STRIDE + filled] = (
                (hit >> BYTE_SHIFT & (REGION - 1)) << 8 | step.mask)
            own.filled[region] = filled + 1
            if unlikely(filled + 1 == BUCKET):
                empty_bucket(own, region, n)
            hit += (hit & 0x3FFFFFFC0ULL) * step.gap + step.change
            hits[kept] = hit
            kept += hit < n << BYTE_SHIFT
        count = kept


cdef void scatter_some(void *job, Py_ssize_t index, int worker) noexcept nogil:
    cdef const Scatter *scatter = <Scatter *>job
    cdef Scatterer *own = &scatter.workers[worker]
    cdef limb *hits = own.source.primes
    cdef limb start = scatter.start + index * scatter.each
    cdef Py_ssize_t count
    open_source(&own.source, start, min(<limb>scatter.each, scatter.stop - start))
    while own.source.left:
        count = first_hits(hits, draw_primes(&own.source), scatter.first, scatter.n)
        strike_hits(own, scatter.n, hits, count)


cdef Status open_scatterer(Context *context, Scatterer *own, limb *words,
                           Py_ssize_t n) noexcept nogil:
    # On these bits or, for NULL, on its own.
    cdef Py_ssize_t i, regions = ((n - 1) >> REGION_BITS) + 1
    own.buckets = <uint32_t *>take(context, regions * BUCKET_STRIDE // 2)
    own.bytes = <uint8_t *>(words if words else take(context, (n + 7) >> 3))
    if not own.buckets or not own.bytes:
        return FAILED
    for i in range(regions):
        own.filled[i] = 0
        if not words:
            memset(own.bytes + i * REGION, 255, min((n + 7 & -8) - i * REGION, <Py_ssize_t>REGION))
            if charge(context, REGION):
                return FAILED
    return OK


cdef Status close_scatterer(Context *context, Scatterer *own, limb *words,
                            Py_ssize_t n) noexcept nogil:
    cdef const limb *private = <limb *>own.bytes
    cdef Py_ssize_t i, j
    for i in range(((n - 1) >> REGION_BITS) + 1):
        if charge(context, min(n, <Py_ssize_t>REGION)):
            return FAILED
        empty_bucket(own, i, n)
        if private != words:
            for j in range(i << (REGION_BITS - 3), min((i + 1) << REGION_BITS, n + 7) >> 3):
                words[j] &= private[j]
    return OK


cdef Status scatter_chunk(Context *context, limb *words, limb first, Py_ssize_t n,
                          limb depth) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef limb start = LISTED // 30, stop = min(depth, <limb>sqrt(30.0 * (first + n))) // 30 + 1
    if stop <= start:
        return OK
    cdef int workers = min(workers_for(context, (stop - start) * WORK_PER_SOURCE_BYTE + 4 * n),
                           PRIVATE_BYTES // (n + sizeof(Scatterer)) + 1)
    if not workers:
        return FAILED
    cdef Scatter scatter = Scatter(first, n, NULL, 0, 0, start)
    cdef Py_ssize_t k, length
    cdef int64_t work
    scatter.workers = <Scatterer *>take(context, workers * sizeof(Scatterer) // sizeof(limb))
    if not scatter.workers:
        return FAILED
    for k in range(workers):
        if open_scatterer(context, &scatter.workers[k], NULL if k else words, n):
            return FAILED
    while scatter.stop < stop:
        # A byte has under three primes, and each hits 8 * n / p times.
        scatter.start, scatter.stop = scatter.stop, min(4 * scatter.stop, stop)
        work, length = WORK_PER_SOURCE_BYTE + 4 * n // scatter.start, scatter.stop - scatter.start
        scatter.each = (length - 1) // ((length * work // (TASK_WORK * workers) + 1) * workers) + 1
        if run_tasks(context, scatter_some, &scatter, (length - 1) // scatter.each + 1,
                     scatter.each * work, workers):
            return FAILED
    for k in range(workers):
        if close_scatterer(context, &scatter.workers[k], words, n):
            return FAILED
    release(context, mark)
    return OK


cdef inline Py_ssize_t chunk_bytes(limb depth) noexcept nogil:
    # Each chunk finds the primes anew, so it leaves the cache when they are many.
    return min(max(depth // 2, <limb>SHORTEST_CHUNK), <limb>LONGEST_CHUNK) & -8


cdef Status sift_window(Context *context, const Window *window, limb depth) noexcept nogil:
    # Keep the primes, and at most those composites that have no prime factor up to `depth`.
    cdef uint8_t *bytes = <uint8_t *>window.words
    cdef Py_ssize_t size, done = 0, n = window_bytes(window)
    cdef Py_ssize_t each = chunk_bytes(depth) if depth >= LISTED else n
    cdef limb first = window.low // 30
    window.words[window_words(window) - 1] = 0
    while done < n:
        size = min(n - done, each)
        if (sieve_spans(context, bytes + done, first + done, size, depth)
                or depth >= LISTED
                and scatter_chunk(context, window.words + done // 8, first + done, size, depth)):
            return FAILED
        done += size
    bytes[0] &= 255 << spokes_below(window.low % 30)
    bytes[n - 1] &= ~(255 << spokes_below(window.last % 30 + 1))
    return OK


cdef void fill_steps() noexcept:
    cdef limb i, r, cofactor, following
    for i in range(64):
        r, cofactor = spoke(i >> 3), spoke(i & 7)
        following = spoke((i & 7) + 1) if i & 7 < 7 else 31
        steps[i] = Step(((r * following // 30 - r * cofactor // 30) << BYTE_SHIFT)
                        + ((i + 1) & 7) - (i & 7), (following - cofactor) << (BYTE_SHIFT - 6),
                        255 ^ 1 << bit_of(r * cofactor % 30))
    for i in range(30):
        next_spoke[i] = spokes_below(i)


fill_steps()
