"""Scratch is a stack of blocks.

Fresh pages cost about as much as the arithmetic done on them. So small requests share one block
that outlives the call, and large ones are offered huge pages.
"""
from libc.stdlib cimport free, malloc

from _mparith.bits.contract cimport CHECKED


cdef extern from * nogil:
    """
    #include <sys/mman.h>
    #if __has_include(<sanitizer/asan_interface.h>)
    #include <sanitizer/asan_interface.h>
    #else
    #define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
    #endif
    #define add_to(counter, change) __atomic_add_fetch(counter, change, __ATOMIC_RELAXED)
    #define swap_pointer(slot, value) __atomic_exchange_n(slot, value, __ATOMIC_ACQ_REL)
    #ifdef MADV_HUGEPAGE
    #define advise_huge_pages(start, bytes) madvise(start, bytes, MADV_HUGEPAGE)
    #else
    #define advise_huge_pages(start, bytes) ((void)0)
    #endif
    """
    void forbid "ASAN_POISON_MEMORY_REGION"(const void *start, size_t bytes)
    int64_t add_to(int64_t *counter, int64_t change)
    Block *swap_pointer(Block **slot, Block *value)
    void advise_huge_pages(void *start, size_t bytes)

cdef enum:
    SHARED_BYTES = 12 << 20
    HEADER_BYTES = 128  # a Block, and room to align what follows it
    IDLE_SLOTS = 2
    HUGE_PAGE = 2 << 20

cdef Block *idle[IDLE_SLOTS]
cdef int64_t live_blocks = 0, requests_to_failure = 0  # kept by a checked build alone

checked = CHECKED


def fail_request(int64_t number) -> int:
    """In a checked build, refuse the number-th request for scratch from now; none, for 0.

    Return what was left of the last such count. That is at most 0 if its request was refused.
    """
    global requests_to_failure
    left, requests_to_failure = requests_to_failure, number
    return left


def blocks_in_use() -> int:
    """In a checked build, return how many blocks have been allocated and not freed."""
    return live_blocks


cdef void offer_huge_pages(void *start, size_t bytes) noexcept nogil:
    cdef size_t skip = -<size_t>start & (HUGE_PAGE - 1)
    if bytes >= 2 * HUGE_PAGE:
        advise_huge_pages(<char *>start + skip, (bytes - skip) & <size_t>-HUGE_PAGE)


cdef Block *new_block(size_t bytes) noexcept nogil:
    cdef Block *block = NULL
    cdef int i
    if bytes == SHARED_BYTES and not CHECKED:
        for i in range(IDLE_SLOTS):
            block = swap_pointer(&idle[i], NULL)
            if block:
                return block
    if CHECKED and add_to(&requests_to_failure, -1) == 0:
        return NULL
    block = <Block *>malloc(bytes)
    if block:
        if CHECKED:
            add_to(&live_blocks, 1)
        block.bytes = bytes
        offer_huge_pages(block, bytes)
    return block


cdef void drop_block(Block *block) noexcept nogil:
    cdef int i
    for i in range(IDLE_SLOTS):
        if block and block.bytes == SHARED_BYTES and not CHECKED:
            block = swap_pointer(&idle[i], block)
    if CHECKED and block:
        add_to(&live_blocks, -1)
    free(block)


cdef limb *take_from_heap(Context *context, Py_ssize_t n) noexcept nogil:
    cdef size_t needed = HEADER_BYTES + sizeof(limb) * <size_t>n, alignment = 8 * ALIGNMENT
    if needed >= SHARED_BYTES and not context.exact_blocks:
        # Small pages cost ten times as much to fetch, so leave none at either end.
        needed, alignment = needed + 2 * HUGE_PAGE, HUGE_PAGE
    cdef Block *block = context.spare
    context.spare = NULL
    if not block or block.bytes < needed or context.exact_blocks:
        drop_block(block)
        block = NULL
        if needed < SHARED_BYTES and not context.exact_blocks:
            block = new_block(SHARED_BYTES)
    if not block:
        block = new_block(needed)
    if not block:
        context.failure = NO_MEMORY
        return NULL
    cdef limb *start = <limb *>((<size_t>(block + 1) + alignment - 1) & -alignment)
    if CHECKED:
        forbid(block + 1, <char *>start - <char *>(block + 1))
        forbid(start + n, <char *>block + block.bytes - <char *>(start + n))
    block.older = context.scratch.block
    context.scratch = Mark(start + ((n + ALIGNMENT - 1) & -ALIGNMENT),
                           <limb *>(<char *>block + block.bytes), block)
    return start


cdef void release_blocks(Context *context, Block *keep) noexcept nogil:
    cdef Block *block
    while context.scratch.block != keep:
        block = context.scratch.block
        context.scratch.block = block.older
        if not CHECKED and (not context.spare or context.spare.bytes < block.bytes):
            block, context.spare = context.spare, block
        drop_block(block)


cdef void close_context(Context *context) noexcept nogil:
    release_blocks(context, NULL)
    drop_block(context.spare)
    context.spare = NULL


cdef Status poll(Context *context) noexcept nogil:
    context.credit = POLL_INTERVAL
    if context.interrupted(context):
        context.failure = CANCELLED
        return FAILED
    return OK
