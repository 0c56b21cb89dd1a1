from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


# log2(x[:n]), to a relative error below 2**-48. Needs x trimmed and not zero.
cdef double log2_of(const limb *x, Py_ssize_t n) noexcept nogil

# The limbs that `power` needs for its result.
cdef Py_ssize_t power_room(const limb *x, Py_ssize_t n, int64_t exponent) noexcept nogil

# z[:zn] = x[:n] ** exponent. Needs x trimmed and not zero, exponent >= 1, zn from `power_room`,
# and z disjoint from x.
cdef Status power(Context *context, limb *z, Py_ssize_t zn, const limb *x, Py_ssize_t n,
                  int64_t exponent) noexcept nogil
