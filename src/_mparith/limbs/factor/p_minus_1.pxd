from _mparith.bits.word cimport limb


# divisor[:n] = a divisor of m[:n] made of primes p for which p - 1 is within the bounds of
# stages.pxd. It may be 1 or m. Needs m trimmed, above 1 and prime to 6.
cdef Status p_minus_1(Context *context, limb *divisor, const limb *m, Py_ssize_t n, limb B1,
                      limb B2) noexcept nogil
