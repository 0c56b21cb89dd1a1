"""Sieving with logarithms, and finding again which primes struck a place.

No loop here ends on a root. A prime strikes a span at least span // p times and at most once more,
so that last stroke is always made, in the padding if need be; and neighbouring primes take the same
number of turns. Sparse primes mostly miss, so vectors pick out their hits first.
"""
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport trailing_zeros
from _mparith.kernels.factor_table cimport (
    MOST_CANDIDATES, MOST_DIVISORS, SIEVE_PADDING, FactorBase, Polynomial,
)
from _mparith.kernels.lanes cimport LANES, load_words, splat_word, store_words, vword
from _mparith.kernels.narrow_lanes cimport (
    add_items, append_below, items_at_most, items_equal, multiply_items, negative_items,
    splat_item, subtract_items, top_bits,
)


cdef enum:
    VECTOR_BYTES = 8 * LANES
    SPARSE_RUN = 512  # primes that share a list of hits, and a logarithm


cdef inline size_t item_at(const uint32_t *row, Py_ssize_t i, int size) noexcept nogil:
    return (<const uint16_t *>row)[i] if size == 2 else row[i]


cdef inline vword items_at(const uint32_t *row, Py_ssize_t i, int size) noexcept nogil:
    return load_words(<const char *>row + i * size)


cdef inline vword move_items(uint32_t *row, Py_ssize_t i, vword down, vword p,
                             int size) noexcept nogil:
    cdef vword x = subtract_items(items_at(row, i, size), down, size)
    x = add_items(x, negative_items(x, size) & p, size)
    store_words(<char *>row + i * size, x)
    return x


cdef inline vword descent(const uint32_t *steps, Py_ssize_t i, vword p, bint up,
                          int size) noexcept nogil:
    # A missing row is no step at all.
    cdef vword step = items_at(steps, i, size) if steps else splat_word(0)
    return subtract_items(p, step, size) if up else step


cdef inline void move_roots(const FactorBase *base, uint32_t *roots, const uint32_t *steps, bint up,
                            Py_ssize_t i, Py_ssize_t stop, int size) noexcept nogil:
    cdef const uint32_t *moduli = base.moduli
    cdef uint32_t *others = roots + base.count
    cdef vword p, down
    while i < stop:
        p = items_at(moduli, i, size)
        down = descent(steps, i, p, up, size)
        move_items(roots, i, down, p, size)
        move_items(others, i, down, p, size)
        i += VECTOR_BYTES // size


cdef inline void strike(const FactorBase *base, const uint32_t *roots, const uint8_t *logs,
                        uint8_t *sieve, size_t span, Py_ssize_t i, Py_ssize_t stop,
                        int size) noexcept nogil:
    cdef const uint32_t *moduli = base.moduli
    cdef const uint32_t *others = roots + base.count
    cdef size_t p, a, b, done
    cdef uint8_t log
    while i < stop and 5 * item_at(moduli, i, size) <= span:
        p, log, done = item_at(moduli, i, size), logs[i], 0
        a, b = item_at(roots, i, size), item_at(others, i, size)
        while done + 2 * p <= span:
            sieve[a] += log
            sieve[b] += log
            sieve[a + p] += log
            sieve[b + p] += log
            a, b, done = a + 2 * p, b + 2 * p, done + 2 * p
        if done + p <= span:
            sieve[a] += log
            sieve[b] += log
            a, b = a + p, b + p
        strike_last(sieve, a, b, span, i, log)
        i += 1
    i = strike_run(moduli, roots, others, logs, sieve, span, i, stop, 4, size)
    i = strike_run(moduli, roots, others, logs, sieve, span, i, stop, 3, size)
    i = strike_run(moduli, roots, others, logs, sieve, span, i, stop, 2, size)
    i = strike_run(moduli, roots, others, logs, sieve, span, i, stop, 1, size)
    strike_run(moduli, roots, others, logs, sieve, span, i, stop, 0, size)


cdef inline void strike_last(uint8_t *sieve, size_t a, size_t b, size_t span, Py_ssize_t i,
                             uint8_t log) noexcept nogil:
    # Misses go to different bytes, so that they do not wait for each other.
    cdef size_t spare = span + (i & (SIEVE_PADDING - 1))
    sieve[min(a, spare)] += log
    sieve[min(b, spare ^ SIEVE_PADDING // 2)] += log


cdef inline Py_ssize_t strike_run(const uint32_t *moduli, const uint32_t *roots,
                                  const uint32_t *others, const uint8_t *logs, uint8_t *sieve,
                                  size_t span, Py_ssize_t i, Py_ssize_t stop, int sure,
                                  int size) noexcept nogil:
    # The primes from i on that are sure to strike so many times. Returns their end.
    cdef size_t p, a, b
    cdef uint8_t log
    while i < stop:
        p, log = item_at(moduli, i, size), logs[i]
        if sure and p > span // sure:
            break
        a, b = item_at(roots, i, size), item_at(others, i, size)
        for _ in range(sure):
            sieve[a] += log
            sieve[b] += log
            a, b = a + p, b + p
        strike_last(sieve, a, b, span, i, log)
        i += 1
    return i


cdef inline void strike_sparse(const FactorBase *base, const Polynomial *f, const uint32_t *steps,
                               bint up) noexcept nogil:
    cdef uint32_t hits[2 * SPARSE_RUN + 2 * LANES]
    cdef const uint32_t *moduli = base.moduli
    cdef uint32_t *roots = f.roots
    cdef uint32_t *others = roots + base.count
    cdef uint32_t *end
    cdef uint8_t *sieve = f.sieve
    cdef vword p, down, limit = splat_item(base.length, 4)
    cdef Py_ssize_t j, stop, i = base.dense
    cdef uint8_t log
    while i < base.count:
        stop, end = min(i + SPARSE_RUN, base.count), hits
        log = f.logs[(i + stop) // 2]
        while i < stop:
            p = items_at(moduli, i, 4)
            down = descent(steps, i, p, up, 4)
            end = append_below(end, move_items(roots, i, down, p, 4), limit)
            end = append_below(end, move_items(others, i, down, p, 4), limit)
            i += 2 * LANES
        store_words(end, limit)
        for j in range((end - hits + 3) >> 2):
            sieve[hits[4 * j]] += log
            sieve[hits[4 * j + 1]] += log
            sieve[hits[4 * j + 2]] += log
            sieve[hits[4 * j + 3]] += log


cdef void sieve_interval(const FactorBase *base, const Polynomial *f, int term, bint to_negative,
                         uint8_t start) noexcept nogil:
    cdef const uint32_t *steps = f.deltas + term * base.count if term >= 0 else NULL
    memset(f.sieve, start, base.length)
    move_roots(base, f.roots, steps, to_negative, 0, base.medium, 2)
    move_roots(base, f.roots, steps, to_negative, base.medium, base.dense, 4)
    strike_sparse(base, f, steps, to_negative)
    strike(base, f.roots, f.logs, f.sieve, base.length, base.medium, base.dense, 4)
    memcpy(f.offsets, f.roots, 2 * base.medium)
    memcpy(f.offsets + base.count, f.roots + base.count, 2 * base.medium)
    for _ in range(base.length // base.block - 1):
        move_roots(base, f.offsets, base.block_steps, False, 0, base.medium, 2)


cdef inline Py_ssize_t scan(const uint8_t *sieve, Py_ssize_t span, uint16_t *places) noexcept nogil:
    cdef Py_ssize_t i = 0, count = 0
    cdef uint64_t found
    cdef int k
    while i < span and count <= MOST_CANDIDATES - 128:
        found = 0
        for k in range(64 // VECTOR_BYTES):
            found |= top_bits(load_words(sieve + i + k * VECTOR_BYTES)) << k * VECTOR_BYTES
        while unlikely(found != 0):
            places[count] = i + trailing_zeros(found)
            count, found = count + 1, found & (found - 1)
        i += 64
    return count


cdef inline vword on_a_root(vword places, vword p, vword root, vword other, vword inverse,
                            vword limit, int size) noexcept nogil:
    places = add_items(places, p, size)
    root = multiply_items(subtract_items(places, root, size), inverse, size)
    other = multiply_items(subtract_items(places, other, size), inverse, size)
    return items_at_most(root, limit, size) | items_at_most(other, limit, size)


cdef inline vword each_lane(const uint32_t *row, Py_ssize_t i) noexcept nogil:
    return splat_item(item_at(row, i, 2), 2)


cdef Py_ssize_t sieve_block(const FactorBase *base, const Polynomial *f, uint32_t first,
                            uint16_t *places, uint16_t *tiny_logs) noexcept nogil:
    if first + base.block < base.length:
        move_roots(base, f.offsets, base.block_steps, True, 0, base.medium, 2)
    strike(base, f.offsets, f.logs, f.sieve + first, base.block, base.tiny, base.medium, 2)
    cdef Py_ssize_t i, j = 0, count = scan(f.sieve + first, base.block, places)
    cdef vword some, total, hit
    store_words(places + count, splat_word(0))
    while j < count:
        some, total = load_words(places + j), splat_word(0)
        for i in range(base.tiny):
            hit = on_a_root(some, each_lane(base.moduli, i), each_lane(f.offsets, i),
                            each_lane(f.offsets + base.count, i), each_lane(base.inverses, i),
                            each_lane(base.limits, i), 2)
            total = total + (hit & splat_item(f.logs[i], 2))
        store_words(tiny_logs + j, total)
        j += 4 * LANES
    return count


cdef inline Py_ssize_t list_hits(uint32_t *indices, Py_ssize_t count, Py_ssize_t i, vword hit,
                                 int size) noexcept nogil:
    cdef uint64_t found = top_bits(hit)
    while unlikely(found != 0) and count < MOST_DIVISORS:
        indices[count] = i + trailing_zeros(found) // size
        found ^= (found & -found) * ((1 << size) - 1)
        count += 1
    return count


cdef inline Py_ssize_t list_divisors(const FactorBase *base, const uint32_t *roots, uint32_t place,
                                     uint32_t *indices, Py_ssize_t count, Py_ssize_t i,
                                     Py_ssize_t stop, int size) noexcept nogil:
    cdef FactorBase rows = base[0]  # which no store can change
    cdef vword hit, places = splat_item(place, size)
    while i < stop:
        hit = on_a_root(places, items_at(rows.moduli, i, size), items_at(roots, i, size),
                        items_at(roots + rows.count, i, size), items_at(rows.inverses, i, size),
                        items_at(rows.limits, i, size), size)
        count = list_hits(indices, count, i, hit, size)
        i += VECTOR_BYTES // size
    return count


cdef Py_ssize_t find_divisors(const FactorBase *base, const Polynomial *f, uint32_t first,
                              uint32_t place, uint32_t *indices) noexcept nogil:
    cdef Py_ssize_t i = base.dense, stop = base.count
    cdef Py_ssize_t count = list_divisors(base, f.offsets, place, indices, 0, 0, base.medium, 2)
    cdef const uint32_t *roots = f.roots
    cdef vword hit, places = splat_item(first + place, 4)
    count = list_divisors(base, roots, first + place, indices, count, base.medium, i, 4)
    while i < stop:
        hit = (items_equal(items_at(roots, i, 4), places, 4)
               | items_equal(items_at(roots + stop, i, 4), places, 4))
        count = list_hits(indices, count, i, hit, 4)
        i += 2 * LANES
    return count
