"""Striking by primes above 2**16, which meet a span too seldom for whole turns.

They are sieved afresh, a batch at a time, and so take no memory. Each prime of a batch strikes
once in a round, and is kept for the next only if it is still in range. That needs no branch, so the
misses of the cache overlap. Threads share out the primes, and each has bits of its own.
"""
from libc.stdint cimport int64_t, uint8_t

from _mparith.kernels.sieve_table cimport bit_of, spoke, spokes_below
from _mparith.limbs cimport FAILED, LISTED, OK, Mark, charge, fill_with_ones, release, run_tasks, take, workers_for


cdef enum:
    # A hit is one word: its byte, then p // 30, then the spokes of p and of the cofactor.
    BYTE_SHIFT = 34
    SHORTEST_CHUNK = 1 << 22  # bytes
    LONGEST_CHUNK = 1 << 25
    PRIVATE_BYTES = 1 << 27  # of all threads together
    BATCH_WORDS = 128
    BATCH = 64 * BATCH_WORDS
    SCATTER_LIMBS = (SPAN_LIMBS + BATCH + 8) // 8 * 8
    WORK_PER_SOURCE_BYTE = 40  # to find its primes, and their first hits
    TASK_WORK = 1 << 23

cdef struct Step:
    limb change  # to a hit, but for the part that grows with p
    limb gap  # between the cofactors, in the place of the byte less that of p // 30
    uint8_t mask

cdef struct Scatter:
    uint8_t *bytes
    limb first
    Py_ssize_t n
    limb *rooms
    Py_ssize_t room  # for each worker: SCATTER_LIMBS, and its bits
    limb source  # the byte of the first task's primes
    Py_ssize_t each
    limb source_stop

cdef Step steps[64]
cdef uint8_t next_spoke[30]


cdef Py_ssize_t first_hits(limb *hits, Py_ssize_t count, limb first, limb n) noexcept nogil:
    # Turn primes into hits, and return how many are in range.
    cdef limb p, cofactor, distance, bit, low = 30 * first
    cdef Py_ssize_t i, kept = 0
    if hits[0] > 15 * n and first:  # Most have no multiple in range, which is quicker to see.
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


cdef void strike_hits(uint8_t *bytes, limb n, limb *hits, Py_ssize_t count) noexcept nogil:
    # A step is below 6 * 2**32 / 30 bytes, so a hit does not wrap.
    cdef Py_ssize_t i, kept
    cdef const Step *step
    cdef limb hit
    while count:
        kept = 0
        for i in range(count):
            hit, step = hits[i], &steps[hits[i] & 63]
            bytes[hit >> BYTE_SHIFT] &= step.mask
            hit += (hit & 0x3FFFFFFC0ULL) * step.gap + step.change
            hits[kept] = hit
            kept += hit < n << BYTE_SHIFT
        count = kept


cdef void scatter_some(void *job, Py_ssize_t index, int worker) noexcept nogil:
    cdef const Scatter *scatter = <Scatter *>job
    cdef limb *room = scatter.rooms + worker * SCATTER_LIMBS
    cdef limb *hits = room + <int>SPAN_LIMBS
    cdef uint8_t *bytes = <uint8_t *>(scatter.rooms - worker * scatter.room) if worker else scatter.bytes
    cdef limb source = scatter.source + index * scatter.each
    cdef Py_ssize_t count, done = 0, n = min(<limb>scatter.each, scatter.source_stop - source)
    cdef const limb *words = <limb *>sieve_span(room, source, n, LISTED)
    n = (n + 7) >> 3
    while done < n:
        count = loops.list_bits(hits, words + done, min(n - done, <Py_ssize_t>BATCH_WORDS),
                                30 * source + 240 * done)
        if count:
            strike_hits(bytes, scatter.n, hits, first_hits(hits, count, scatter.first, scatter.n))
        done += BATCH_WORDS


cdef Status scatter_chunk(Context *context, limb *words, limb first, Py_ssize_t n,
                          limb depth) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Py_ssize_t i, k, size = (n + 7) >> 3
    cdef limb source = LISTED // 30, stop = min(depth, <limb>sqrt(30.0 * (first + n))) // 30 + 1
    if stop <= source:
        return OK
    stop = min(stop, (<limb>1 << 32) // 30 + 1)
    cdef int workers = workers_for(context, (stop - source) * WORK_PER_SOURCE_BYTE + 4 * n)
    workers = min(workers, PRIVATE_BYTES // n + 1)
    cdef limb *own = take(context, (workers - 1) * size + workers * SCATTER_LIMBS) if workers else NULL
    if not own:
        return FAILED
    for k in range(workers - 1):
        if charge(context, size):
            return FAILED
        fill_with_ones(own + k * size, size)
    cdef Scatter scatter = Scatter(<uint8_t *>words, first, n, own + (workers - 1) * size, size,
                                   0, 0, 0)
    cdef int64_t work
    while source < stop:
        # A byte has under three primes, and each strikes 8 * n / p times.
        scatter.source, scatter.source_stop = source, min(4 * source, stop)
        work = WORK_PER_SOURCE_BYTE + 3 * n // source
        k = ((scatter.source_stop - source) * work // (TASK_WORK * workers) + 1) * workers
        scatter.each = (scatter.source_stop - source - 1) // k + 1
        if run_tasks(context, scatter_some, &scatter,
                     (scatter.source_stop - source - 1) // scatter.each + 1, scatter.each * work,
                     workers):
            return FAILED
        source = scatter.source_stop
    for k in range(workers - 1):
        if charge(context, size):
            return FAILED
        for i in range(size):
            words[i] &= own[k * size + i]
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
                        ~(1 << bit_of(r * cofactor % 30)))
    for i in range(30):
        next_spoke[i] = spokes_below(i)


fill_steps()
