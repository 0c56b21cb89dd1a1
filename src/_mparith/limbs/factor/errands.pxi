"""A context for a task on the pool, which may not poll.

Its scratch is enough for the arithmetic of a few limbs, so only a checked build can see it fail.
"""

cdef struct Errand:
    Context context
    limb scratch[LOCAL_SCRATCH]


cdef inline Context *begin_errand(Errand *errand) noexcept nogil:
    open_context(&errand.context, errand.scratch, LOCAL_SCRATCH, never_interrupted)
    return &errand.context


cdef inline Status lack_of_memory(Context *context) noexcept nogil:
    # Passes on the failure of a context that cannot be cancelled.
    context.failure = NO_MEMORY
    return FAILED
