"""The batched stream: a source's words as a queue of bytes, of which a value takes 1 to 8.

A range is given by its *top*, the greatest value, so that one of 2**64 values fits a word. Words
are taken ahead only when they are sure to be needed: how a job is cut into calls changes nothing.
"""
from libc.stdint cimport uint8_t

from _mparith.bits.word cimport limb


cdef enum:
    QUEUE_WORDS = 992
    BATCH = 2048  # values to a call, for callers that pass them through a buffer

cdef struct Queue:
    Feed feed
    Py_ssize_t start, stop  # bytes[start:stop] are unused
    uint8_t bytes[8 + 8 * QUEUE_WORDS + 32]  # a cut piece, new words, and room to overread

# Fill z[:n] with offset + a value from 0 to top, modulo B.
cdef int draw_alike(Queue *queue, limb *z, Py_ssize_t n, limb top, limb offset) except -1 nogil

# Replace each top in z[:n] with a value from 0 to it. The caller is sure to draw `later` more.
cdef int draw_each(Queue *queue, limb *z, Py_ssize_t n, Py_ssize_t later) except -1 nogil


cdef inline void open_queue(Queue *queue, Source source, Py_ssize_t steps) noexcept:
    open_feed(&queue.feed, source, steps)
    queue.start = queue.stop = 0
