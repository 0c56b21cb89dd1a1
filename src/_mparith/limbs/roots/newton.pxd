"""Approximate n-th roots, at a cost that follows the length of the root, not that of x."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


cdef enum:
    GUARD_BITS = 16

# With b the bits of the root of x[:xn], fill y[:(b + 63) // 64 + 2] so that y / B is within
# 2**-GUARD_BITS of that root. Needs x trimmed, and 2 <= n < x's bits.
cdef Status approximate_root(Context *context, limb *y, const limb *x, Py_ssize_t xn,
                             int64_t n) noexcept nogil
