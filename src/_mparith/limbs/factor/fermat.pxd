from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


# divisor[:n] = a divisor of m[:n] that is within about sqrt(2 * steps) * m**(1/4) of its square
# root, or else 1. Needs m odd and trimmed.
cdef Status fermat(Context *context, limb *divisor, const limb *m, Py_ssize_t n,
                   int64_t steps) noexcept nogil
