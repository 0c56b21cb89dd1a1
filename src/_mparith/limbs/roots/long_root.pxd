from _mparith.bits.word cimport limb


# s[:n] = isqrt(x[:2n]), given its top two limbs and their remainder r[:3]. Returns how many limbs
# are in doubt: with 1, s may be 1 too large, and with more it is of no use.
# Needs x >= B**2n / 4, 4 <= n <= LONGEST_ROOT, and 2n + 2 limbs of scratch.
cdef Py_ssize_t long_root(limb *s, const limb *x, Py_ssize_t n, const limb *r,
                          limb *scratch) noexcept nogil
