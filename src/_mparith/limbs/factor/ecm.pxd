from _mparith.bits.word cimport limb


# Try curves, numbered from index[0] up to `stop`, with the bounds of `stages`, until one gives a
# divisor[:n] of m[:n] other than 1. That may be m. index[0] becomes the next to try.
# Needs m odd, trimmed and above 1, and stop < 2**31.
cdef Status ecm(Context *context, limb *divisor, const limb *m, Py_ssize_t n, limb B1,
                limb B2, limb *index, limb stop) noexcept nogil
