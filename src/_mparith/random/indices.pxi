"""Indices drawn without replacement: the first k steps of Fisher and Yates's shuffle of 0 to n - 1.

Partners are drawn a batch ahead of the swaps, so that their memory can be fetched early.
"""
from cpython.mem cimport PyMem_Free
from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from _mparith.bits.contract cimport prefetch
from _mparith.bits.word cimport limb, word_bits
from _mparith.python cimport next_piece, pace
from _mparith.python.ndarray cimport data_of


cdef enum:
    PARTNERS = 128
    DENSE = 8  # places for each draw, up to which all of them take no more room than a hash table
    CACHED_DENSE = 64  # or up to which clearing them costs less than probing, while they are few
    CACHED_PLACES = 1 << 21

cdef struct Moved:
    limb place  # 0, which is never a later place, if the slot is empty
    limb index


cdef inline limb slot_of(limb place, int bits) noexcept nogil:
    return place * 0x9E3779B97F4A7C15ULL >> (64 - bits)  # B over the golden ratio


cdef inline void swap_dense(uint32_t *changes, limb *z, limb first, const limb *partners,
                            Py_ssize_t count) noexcept nogil:
    # A place holds its own index xor its change, so the table starts as zeros.
    cdef limb i, j
    for i in range(first, first + count):
        j = partners[i - first]
        z[i], changes[j] = changes[j] ^ j, changes[i] ^ i ^ j


cdef inline void swap_sparse(Moved *moved, int bits, limb *z, limb k, limb first,
                             const limb *partners, Py_ssize_t count) noexcept nogil:
    # The first k places are in z.
    cdef limb i, j, slot
    for i in range(first, first + count):
        j = partners[i - first]
        if j < k:
            z[i], z[j] = z[j], z[i]
            continue
        slot = slot_of(j, bits)
        while moved[slot].place and moved[slot].place != j:
            slot = (slot + 1) & ((<limb>1 << bits) - 1)
        z[i], moved[slot] = moved[slot].index if moved[slot].place else j, Moved(j, z[i])


cdef int draw_distinct(Source source, limb *z, Py_ssize_t k, limb n) except -1:
    # Needs k <= n.
    cdef limb most_places = CACHED_DENSE if n < CACHED_PLACES else DENSE
    cdef bint is_dense = n // most_places <= <limb>k and not n >> 32
    cdef int bits = word_bits(k + (k >> 1) + 1)
    cdef limb partners[PARTNERS]
    cdef Py_ssize_t done = 0, count, i
    cdef Reader reader
    for i in range(0 if is_dense else k):
        z[i] = i
        pace(i)
    cdef void *room = (room_for(n, sizeof(uint32_t), True) if is_dense
                       else room_for(<Py_ssize_t>1 << bits, sizeof(Moved), True))
    open_reader(&reader, source, 8 * k)
    try:
        while done < k:
            count = min(k - done, <Py_ssize_t>PARTNERS)
            charge(&reader.feed, 16 * count)
            for i in range(count):
                reader.later = k - done - i - 1
                partners[i] = done + i + read_below(&reader, n - done - i)
                if is_dense:
                    prefetch(<uint32_t *>room + partners[i])
                else:
                    prefetch(<Moved *>room + slot_of(partners[i], bits))
            if is_dense:
                swap_dense(<uint32_t *>room, z, done, partners, count)
            else:
                swap_sparse(<Moved *>room, bits, z, k, done, partners, count)
            done += count
        return close_feed(&reader.feed)
    finally:
        PyMem_Free(room)


cdef int draw_reservoir(Source source, limb *z, Py_ssize_t k, Py_ssize_t n) except -1:
    # What a reservoir of k holds after the indices 0 to n - 1. Needs k <= n.
    cdef Py_ssize_t i, j
    cdef Reader reader
    open_reader(&reader, source, n)
    for i in range(n if k else 0):
        reader.later = n - i - 1
        j = read_below(&reader, i + 1)
        if j < i < k:
            z[i] = z[j]
        if j < k:
            z[j] = i
    return close_feed(&reader.feed)


cdef inline void copy_rows(char *target, Rows rows, const limb *indices, Py_ssize_t n,
                           Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        if i + LOOK_AHEAD < n:
            prefetch(rows.first + <Py_ssize_t>indices[i + LOOK_AHEAD] * rows.stride)
        memcpy(target + i * size, rows.first + <Py_ssize_t>indices[i] * rows.stride, size)


def take_rows(result: object, array: object, indices: object) -> None:
    """result[...] = array[indices], where rows are dense and hold no objects."""
    cdef Rows rows = Rows(data_of(array), len(array), result[:1].nbytes, array.strides[0])
    cdef const limb *chosen = <const limb *>data_of(indices)
    cdef char *target = data_of(result)
    cdef Py_ssize_t n = len(indices), batch = LONG_ROW // (rows.size + 8) + 1, count
    while n:
        count = next_piece(n, batch)
        with nogil:
            if rows.size == 8:
                copy_rows(target, rows, chosen, count, 8)
            elif rows.size == 4:
                copy_rows(target, rows, chosen, count, 4)
            else:
                copy_rows(target, rows, chosen, count, rows.size)
        target, chosen, n = target + count * rows.size, chosen + count, n - count


cdef Tree tree_for(object weights, object size, object k, bint replace):
    cdef Tree tree = tree_of(weights, not replace)
    if tree.shares.count != size:
        raise ValueError("the number of weights does not match the population")
    if not replace and k > tree.shares.positives:
        raise ValueError("the sample is larger than the number of items of positive weight")
    return tree


def fill_distinct(Source source not None, indices: object, limb n) -> None:
    draw_distinct(source, <limb *>data_of(indices), indices.size, n)


def fill_weighted(Source source not None, indices: object, n: int, weights: object,
                  bint replace) -> None:
    tree = tree_for(weights, n, indices.size, replace)
    invert_many(tree, source, <limb *>data_of(indices), indices.size)
