from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


# divisor[:n] = a divisor of m[:n], from about `steps` steps of the walk that `increment` selects.
# It is 1 if no prime was caught, and m if all were at once. Needs m odd, trimmed and above 1.
cdef Status rho(Context *context, limb *divisor, const limb *m, Py_ssize_t n, int64_t steps,
                limb increment) noexcept nogil
