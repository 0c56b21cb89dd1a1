"""Each value is drawn by the rule of bounded.pxd, with a piece in the place of the word.

A piece is as short as it can be without being rejected often. The rule holds at any width.
"""
from libc.string cimport memcpy, memmove

from _mparith.bits.contract cimport likely, unlikely
from _mparith.bits.word cimport LIMB_MAX, mul64, rem64
from _mparith.kernels cimport lanewise_table
from _mparith.kernels.draws cimport ScaleKernels, Scaling


cdef ScaleKernels scale_kernels = (<ScaleKernels *>lanewise_table("scale"))[0]


cdef inline limb greatest_top(int size) noexcept nogil:
    # The greatest top for which pieces of at most `size` bytes, from 1 to 8, are used.
    cdef int bits = 5 if size == 1 else 14 if size == 2 else 21 if size == 3 else 32
    return LIMB_MAX if size == 8 else (<limb>1 << bits) - 1


cdef inline int piece_size(limb top) noexcept nogil:
    cdef int size
    for size in range(1, 5):
        if top <= greatest_top(size):
            return size
    return 8


cdef inline limb piece_mask(int size) noexcept nogil:
    return LIMB_MAX >> (64 - 8 * size)


cdef inline limb threshold_for(limb top, int size) noexcept nogil:
    # 256**size mod (top + 1), which is (256**size - (top + 1)) mod (top + 1).
    return rem64(0, piece_mask(size) - top, top + 1) if top != LIMB_MAX else 0


cdef int restock(Queue *queue, Py_ssize_t needed) except -1 nogil:
    # Needs under 8 bytes in the queue, and fewer than are `needed`.
    cdef Py_ssize_t left = queue.stop - queue.start
    cdef Py_ssize_t words = min((needed - left + 7) >> 3, <Py_ssize_t>QUEUE_WORDS)
    memmove(queue.bytes + 8 - left, queue.bytes + queue.start, left)
    take_words(&queue.feed, queue.bytes + 8, words)
    queue.start, queue.stop = 8 - left, 8 + 8 * words
    return 0


cdef int draw_alike(Queue *queue, limb *z, Py_ssize_t n, limb top, limb offset) except -1 nogil:
    cdef int size = piece_size(top)
    cdef limb span = (top + 1) & piece_mask(size)
    cdef Scaling rule = Scaling(size, span, threshold_for(top, size), offset)
    cdef Py_ssize_t count, kept
    charge(&queue.feed, n)
    while n:
        if queue.stop - queue.start < size:
            restock(queue, n * size)
        count = min(n, (queue.stop - queue.start) // size)
        kept = scale_kernels.scale(z, queue.bytes + queue.start, count, rule)
        queue.start += count * size
        z, n = z + kept, n - kept
    return 0


cdef inline Py_ssize_t draw_run(Queue *queue, limb *z, Py_ssize_t n, int size) noexcept nogil:
    # Draw while pieces of this constant size are wanted and at hand. Returns how many values.
    cdef Py_ssize_t i = 0, start = queue.start, last = queue.stop - size
    cdef limb piece, top, value, rest
    cdef limb least = greatest_top(size - 1) + 1 if size > 1 else 0
    while i < n and start <= last and z[i] - least <= greatest_top(size) - least:
        memcpy(&piece, queue.bytes + start, 8)
        piece, top = piece & piece_mask(size), z[i]
        start += size
        value, rest = mul64(piece, top + 1)
        if size < 8:
            value, rest = rest >> (8 * size & 63), rest & piece_mask(size)
        elif unlikely(top == LIMB_MAX):
            value = piece
        if likely(rest > top) or rest >= threshold_for(top, size):
            z[i] = value
            i += 1
    queue.start = start
    return i


cdef int draw_each(Queue *queue, limb *z, Py_ssize_t n, Py_ssize_t later) except -1 nogil:
    cdef Py_ssize_t done
    cdef int size
    charge(&queue.feed, n)
    while n:
        size = piece_size(z[0])
        if queue.stop - queue.start < size:
            restock(queue, size + (n - 1) + later)
        if size == 1:
            done = draw_run(queue, z, n, 1)
        elif size == 2:
            done = draw_run(queue, z, n, 2)
        elif size == 3:
            done = draw_run(queue, z, n, 3)
        elif size == 4:
            done = draw_run(queue, z, n, 4)
        else:
            done = draw_run(queue, z, n, 8)
        z, n = z + done, n - done
    return 0
