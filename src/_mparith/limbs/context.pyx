"""Scratch is a stack of blocks.

Fresh pages cost about as much as the arithmetic done on them. So small requests share one block
that outlives the call, and large ones are offered huge pages.
"""
from libc.stdlib cimport free, malloc


cdef extern from * nogil:
    """
    #include <sys/mman.h>
    #define swap_pointer(slot, value) __atomic_exchange_n(slot, value, __ATOMIC_ACQ_REL)
    #ifdef MADV_HUGEPAGE
    #define advise_huge_pages(start, bytes) madvise(start, bytes, MADV_HUGEPAGE)
    #else
    #define advise_huge_pages(start, bytes) ((void)0)
    #endif
    """
    Block *swap_pointer(Block **slot, Block *value)
    void advise_huge_pages(void *start, size_t bytes)

cdef enum:
    SHARED_BYTES = 12 << 20
    HEADER_BYTES = 128  # a Block, and room to align what follows it
    IDLE_SLOTS = 2
    HUGE_PAGE = 2 << 20

cdef Block *idle[IDLE_SLOTS]


cdef void offer_huge_pages(void *start, size_t bytes) noexcept nogil:
    cdef size_t skip = -<size_t>start & (HUGE_PAGE - 1)
    if bytes >= 2 * HUGE_PAGE:
        advise_huge_pages(<char *>start + skip, (bytes - skip) & <size_t>-HUGE_PAGE)


cdef Block *new_block(size_t bytes) noexcept nogil:
    cdef Block *block = NULL
    cdef int i
    if bytes == SHARED_BYTES:
        for i in range(IDLE_SLOTS):
            block = swap_pointer(&idle[i], NULL)
            if block:
                return block
    block = <Block *>malloc(bytes)
    if block:
        block.bytes = bytes
        offer_huge_pages(block, bytes)
    return block


cdef void drop_block(Block *block) noexcept nogil:
    cdef int i
    for i in range(IDLE_SLOTS):
        if block and block.bytes == SHARED_BYTES:
            block = swap_pointer(&idle[i], block)
    free(block)


cdef limb *take_from_heap(Context *context, Py_ssize_t n) noexcept nogil:
    cdef size_t needed = HEADER_BYTES + sizeof(limb) * <size_t>n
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
    cdef limb *start = <limb *>((<size_t>block + HEADER_BYTES) & <size_t>(-8 * ALIGNMENT))
    block.older = context.scratch.block
    context.scratch = Mark(start + ((n + ALIGNMENT - 1) & -ALIGNMENT),
                           <limb *>(<char *>block + block.bytes), block)
    return start


cdef void release_blocks(Context *context, Block *keep) noexcept nogil:
    cdef Block *block
    while context.scratch.block != keep:
        block = context.scratch.block
        context.scratch.block = block.older
        if not context.spare or context.spare.bytes < block.bytes:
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
