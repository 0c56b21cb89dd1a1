"""The context that goes down through every algorithm: scratch, cancellation and threads.

A routine that returns a Status may stop early with FAILED. Its outputs are then undefined, the
cause is in `Context.failure`, and it need not release scratch: `close_context` frees all of it.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport CHECKED, likely
from _mparith.bits.word cimport limb


cdef enum Status:
    OK = 0
    FAILED = 1

cdef enum Failure:
    NO_MEMORY = 1
    CANCELLED = 2

cdef enum:
    ALIGNMENT = 8  # limbs in a cache line
    LOCAL_SCRATCH = 1024  # limbs that a call gets without the heap
    POLL_INTERVAL = 100_000  # work between polls, in processor cycles, roughly

cdef struct Block:
    Block *older
    size_t bytes

cdef struct Mark:
    limb *top
    limb *end
    Block *block

cdef struct Context:
    Mark scratch
    Block *spare  # a released block, kept for the next request
    int64_t credit  # work left before the next poll
    bint (*interrupted)(Context *context) noexcept nogil
    int threads  # the most that may work on this call; `interrupted` may raise it
    bint exact_blocks
    Failure failure

# Ask the system to back a fresh allocation with huge pages, if it is large enough.
cdef void offer_huge_pages(void *start, size_t bytes) noexcept nogil

cdef limb *take_from_heap(Context *context, Py_ssize_t n) noexcept nogil
cdef void release_blocks(Context *context, Block *keep) noexcept nogil
cdef void close_context(Context *context) noexcept nogil
cdef Status poll(Context *context) noexcept nogil


cdef inline void open_context(Context *context, limb *scratch, Py_ssize_t n,
                              bint (*interrupted)(Context *) noexcept nogil) noexcept nogil:
    # scratch[:n] is used before the heap is.
    context.scratch.top = scratch + (-(<size_t>scratch >> 3) & (ALIGNMENT - 1))
    context.scratch.end = scratch + n
    context.scratch.block = context.spare = NULL
    context.credit = POLL_INTERVAL
    context.interrupted = interrupted
    context.threads = 1
    context.exact_blocks = CHECKED


cdef inline bint never_interrupted(Context *context) noexcept nogil:
    return False


cdef inline void use_exact_blocks(Context *context) noexcept nogil:
    # On a fresh context: give each request a block of its own, so that scratch can be kept.
    context.scratch.end = context.scratch.top
    context.exact_blocks = True


cdef inline void hand_over_scratch(Context *context, Context *keeper) noexcept nogil:
    # What has been taken now lives until the keeper, which must be all zeros, is closed.
    keeper.scratch.block = context.scratch.block
    context.scratch = Mark(NULL, NULL, NULL)


cdef inline limb *take(Context *context, Py_ssize_t n) noexcept nogil:
    # n limbs of scratch, aligned to a cache line; or NULL, and then the caller must fail.
    # A checked build gives each request a block of its own, for the address sanitizer to guard.
    cdef limb *start = context.scratch.top
    cdef Py_ssize_t rounded = (n + ALIGNMENT - 1) & -ALIGNMENT
    if likely(rounded < context.scratch.end - start) and not CHECKED:
        context.scratch.top = start + rounded
        return start
    return take_from_heap(context, n)


cdef inline void release(Context *context, Mark mark) noexcept nogil:
    # Give back all scratch taken since `mark` was copied from `context.scratch`.
    if context.scratch.block != mark.block:
        release_blocks(context, mark.block)
    context.scratch = mark


cdef inline Status charge(Context *context, int64_t work) noexcept nogil:
    # Announce work before doing it. No one piece should take over a few milliseconds.
    context.credit -= work
    return OK if likely(context.credit >= 0) else poll(context)
