"""The remainder by one limb, with no detour for a short dividend and polls in a long one."""
from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport limb


cdef inline Status word_remainder(Context *context, limb *rest, const limb *x, Py_ssize_t n,
                                  limb d) noexcept nogil:
    # rest[0] is congruent to x[:n] modulo d. If n is 1 it is x itself, and otherwise below d.
    if unlikely(n >= LONG_PASS or n > 1 and not d & (d - 1)):
        return remainder(context, rest, x, n, &d, 1)
    rest[0] = remainder_1(x, n, d) if n > 1 else x[0] if n else 0
    return charge(context, 50 + 4 * n)
