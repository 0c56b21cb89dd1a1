"""Cycles are counted as relations arrive, by union and find.

A. Lenstra and M. Manasse, "Factoring with Two Large Primes", Math. Comp. 63, 1994.
"""
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset


cdef enum:
    RECORD_CHUNK = 1 << 15  # words


cdef inline uint32_t *take_words(Context *context, Py_ssize_t count) noexcept nogil:
    return <uint32_t *>take(context, (count + 1) // 2)


cdef inline const uint32_t *primes_in(const Relations *relations,
                                      const uint32_t *record) noexcept nogil:
    return record + RECORD_HEAD + relations.root_words


cdef inline size_t first_slot(const Relations *relations, uint32_t key) noexcept nogil:
    return <limb><uint32_t>(key * 0x9E3779B1U) * (2 * relations.room) >> 32


cdef inline size_t next_slot(const Relations *relations, size_t slot) noexcept nogil:
    return slot + 1 if slot + 1 < <size_t>(2 * relations.room) else 0


cdef uint32_t vertex_of(Relations *relations, uint32_t large) noexcept nogil:
    cdef size_t slot = first_slot(relations, large)
    while relations.large[slot] != large:
        if relations.large[slot]:
            slot = next_slot(relations, slot)
        else:
            relations.large[slot], relations.parents[slot] = large, slot
            relations.vertex_count += 1
    return slot


cdef inline uint32_t part_of(Relations *relations, uint32_t large) noexcept nogil:
    cdef uint32_t *parents = relations.parents
    cdef uint32_t vertex = vertex_of(relations, large)
    while parents[vertex] != vertex:
        parents[vertex] = parents[parents[vertex]]
        vertex = parents[vertex]
    return vertex


cdef bint link_record(Relations *relations, const uint32_t *record) noexcept nogil:
    # False for a root that has been seen: different polynomials may take the same value.
    cdef size_t slot = first_slot(relations, record[RECORD_HEAD])
    cdef const uint32_t *other
    while relations.by_root[slot]:
        other = relations.records[relations.by_root[slot] - 1] + RECORD_HEAD
        if other[0] == record[RECORD_HEAD] and other[1] == record[RECORD_HEAD + 1]:
            return False
        slot = next_slot(relations, slot)
    relations.records[relations.count] = record
    relations.count += 1
    relations.by_root[slot] = relations.count
    cdef uint32_t first = part_of(relations, record[1]), second = part_of(relations, record[2])
    relations.parents[second] = first
    relations.cycles += first == second
    relations.loops += record[1] == record[2]
    return True


cdef Status grow_tables(Context *context, Context *keeper, Relations *relations,
                        Py_ssize_t room) noexcept nogil:
    cdef const uint32_t **records = relations.records
    cdef Py_ssize_t i, count = relations.count
    cdef limb *tables = take(keeper, 4 * room)
    if not tables:
        return lack_of_memory(context)
    relations.large, relations.by_root = <uint32_t *>tables, <uint32_t *>(tables + room)
    relations.parents = <uint32_t *>(tables + 2 * room)
    relations.records, relations.room = <const uint32_t **>(tables + 3 * room), room
    relations.count = relations.loops = relations.cycles = relations.vertex_count = 0
    if polled_clear(context, tables, 2 * room):
        return FAILED
    for i in range(count):
        if charge(context, 500):
            return FAILED
        link_record(relations, records[i])
    return OK


cdef Status open_relations(Context *context, Context *keeper, Relations *relations, Py_ssize_t n,
                           Py_ssize_t expected) noexcept nogil:
    memset(relations, 0, sizeof(Relations))
    relations.root_words = 2 * n
    return grow_tables(context, keeper, relations, expected)


cdef Status add_relation(Context *context, Context *keeper, Relations *relations,
                         const uint32_t *record) noexcept nogil:
    cdef Py_ssize_t words = record_words(relations, record)
    if ((relations.count == relations.room or 2 * relations.vertex_count > 3 * relations.room)
            and grow_tables(context, keeper, relations, 2 * relations.room)):
        return FAILED
    if relations.free_end - relations.free < words:
        relations.free = relations.free_end = take_words(keeper, RECORD_CHUNK)
        if not relations.free:
            return lack_of_memory(context)
        relations.free_end += RECORD_CHUNK
    memcpy(relations.free, record, 4 * words)
    if link_record(relations, relations.free):
        relations.free += words
    return charge(context, 500)
