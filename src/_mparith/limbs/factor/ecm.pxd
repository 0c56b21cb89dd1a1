from _mparith.bits.word cimport limb


# Try curves, numbered from index[0] up to `stop`, with the bounds of stages.pxd. divisor[:n] = the
# proper divisor of m[:n] from the first curve that gives one, and index[0] = the next curve. If
# none does, it is m if some curve caught every prime, and otherwise 1.
# Needs m odd, trimmed and above 1, and stop <= 2**30.
cdef Status ecm(Context *context, limb *divisor, const limb *m, Py_ssize_t n, limb B1,
                limb B2, limb *index, limb stop) noexcept nogil
