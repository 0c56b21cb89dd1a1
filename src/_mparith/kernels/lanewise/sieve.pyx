"""Loops over the bits of a wheel, which gain from vectors or from an instruction to count bits."""
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t

from _mparith.bits.word cimport limb, trailing_zeros
from _mparith.kernels.lanes cimport LANES, load_words, splat_word, store_words, vword
from _mparith.kernels.sieve_table cimport (
    MOST_PATTERNS, WORD_SPAN, Pattern, SieveKernels, Tally, spoke, spokes_below,
)


cdef extern from "places.h" nogil:
    # divmod(x // d - low, 240) for LANES divisors. Needs x < 2**51, so that no rounding mode can
    # take a quotient up to the next integer.
    void locate_quotients(uint32_t *words, uint32_t *offsets, double x, double low,
                          const uint32_t *divisors)
    int count_ones "__builtin_popcountll"(limb x)

cdef enum:
    VECTORS = 8  # in a run of a pattern
    LOCATED = 64  # quotients at a time
    LISTED_AT_ONCE = 4

cdef limb up_to[WORD_SPAN]  # the bits of a word, as far as each offset
cdef limb offset_of[64]


cdef void presieve(uint8_t *z, Py_ssize_t n, limb first, const Pattern *patterns,
                   int count) noexcept nogil:
    cdef uint32_t phases[MOST_PATTERNS]
    cdef uint32_t steps[MOST_PATTERNS]
    cdef vword run[VECTORS]
    cdef uint8_t *stop = z + n
    cdef uint32_t phase
    cdef int j, k
    for k in range(count):
        phases[k] = first % patterns[k].period
        steps[k] = <uint32_t>(8 * LANES * VECTORS) % patterns[k].period
    while z < stop:
        for j in range(VECTORS):
            run[j] = ~splat_word(0)
        for k in range(count):
            for j in range(VECTORS):
                run[j] &= load_words(patterns[k].bytes + phases[k] + 8 * LANES * j)
            phase = phases[k] + steps[k]
            phases[k] = min(phase, phase - patterns[k].period)
        for j in range(VECTORS):
            store_words(z + 8 * LANES * j, run[j])
        z += 8 * LANES * VECTORS


cdef limb count_bits(const limb *words, Py_ssize_t n) noexcept nogil:
    cdef limb count = 0
    cdef Py_ssize_t i
    for i in range(n):
        count += count_ones(words[i])
    return count


cdef limb fill_tally(const Tally *tally, Py_ssize_t n, limb count) noexcept nogil:
    cdef const limb *words = tally.words
    cdef uint32_t *before = tally.before
    cdef Py_ssize_t i
    for _ in range(n >> 3):
        for i in range(8):
            before[i] = count
            count += count_ones(words[i])
        words, before = words + 8, before + 8
    for i in range(n & 7):
        before[i] = count
        count += count_ones(words[i])
    return count


cdef Py_ssize_t list_bits(limb *z, const limb *words, Py_ssize_t n, limb low) noexcept nogil:
    # Few branches, at the price of some spare numbers that later ones overwrite.
    cdef Py_ssize_t i, k, count = 0, stop, safe = n
    cdef limb bits
    while safe and count < LISTED_AT_ONCE:
        safe -= 1
        count += count_ones(words[safe])
    count = 0
    for i in range(safe):
        bits = words[i]
        stop = count + count_ones(bits)
        while count < stop:
            for k in range(LISTED_AT_ONCE):
                z[count + k] = low + offset_of[trailing_zeros(bits | <limb>1 << 63)]
                bits &= bits - 1
            count += LISTED_AT_ONCE
        count, low = stop, low + WORD_SPAN
    for i in range(safe, n):
        bits = words[i]
        while bits:
            z[count] = low + offset_of[trailing_zeros(bits)]
            count, bits = count + 1, bits & (bits - 1)
        low += WORD_SPAN
    return count


cdef inline int64_t count_at(const Tally *tally, limb word, limb offset) noexcept nogil:
    return tally.before[word] + count_ones(tally.words[word] & up_to[offset])


cdef inline int64_t sum_at_quotients(Tally tally, limb x, const uint32_t *divisors, Py_ssize_t n,
                                     bint weighted, const int16_t *marks, int p,
                                     int64_t *weight) noexcept nogil:
    cdef uint32_t words[LOCATED]
    cdef uint32_t offsets[LOCATED]
    cdef Py_ssize_t i = 0, j, k, groups
    cdef int64_t total = 0, weights = 0, sign = 1
    cdef limb place
    while i + LANES <= n and not x >> 51:
        groups = min(n - i, <Py_ssize_t>LOCATED) // LANES
        for j in range(groups):
            locate_quotients(words + j * LANES, offsets + j * LANES, <int64_t>x, <int64_t>tally.low,
                             divisors + i + j * LANES)
        for j in range(groups):
            for k in range(LANES):
                if weighted:
                    sign = (marks[i + k] > p) - (marks[i + k] < -p)
                total += sign * count_at(&tally, words[j * LANES + k], offsets[j * LANES + k])
                weights += sign
            i += LANES
    for k in range(i, n):
        if weighted:
            sign = (marks[k] > p) - (marks[k] < -p)
        place = x // divisors[k] - tally.low
        total += sign * count_at(&tally, place // WORD_SPAN, place % WORD_SPAN)
        weights += sign
    if weighted:
        weight[0] += weights
    return total


cdef int64_t sum_counts(const Tally *tally, limb x, const uint32_t *divisors,
                        Py_ssize_t n) noexcept nogil:
    return sum_at_quotients(tally[0], x, divisors, n, False, NULL, 0, NULL)


cdef int64_t sum_weighted(const Tally *tally, limb x, const uint32_t *divisors, Py_ssize_t n,
                          const int16_t *marks, int p, int64_t *weight) noexcept nogil:
    return sum_at_quotients(tally[0], x, divisors, n, True, marks, p, weight)


cdef void fill_tables() noexcept:
    cdef limb i
    for i in range(64):
        offset_of[i] = 30 * (i >> 3) + spoke(i & 7)
    for i in range(1, WORD_SPAN):
        up_to[i] = ~<limb>0 >> (64 - spokes_below(i + 1))


fill_tables()
cdef SieveKernels sieve_kernels = SieveKernels(presieve, count_bits, fill_tally, list_bits,
                                               sum_counts, sum_weighted)
sieve_table = PyCapsule_New(&sieve_kernels, NULL, NULL)
