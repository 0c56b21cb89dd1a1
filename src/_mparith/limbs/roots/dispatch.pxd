"""Integer roots, and tests for exact powers. Each needs x[:xn] trimmed and not zero."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


# s[:root_length(xn, n)] = the n-th root of x, rounded down; `exact` is whether s**n = x.
# Needs n >= 1, and s disjoint from x.
cdef Status nth_root(Context *context, limb *s, bint *exact, const limb *x, Py_ssize_t xn,
                     int64_t n) noexcept nogil

# isqrt(x[:2]), with its remainder in r[:2].
cdef limb short_square_root(limb *r, const limb *x) noexcept nogil

cdef Status is_square(Context *context, bint *square, const limb *x, Py_ssize_t xn) noexcept nogil

# Its two halves: a sieve that few other numbers pass, which needs no context, and the root.
cdef bint may_be_square(const limb *x, Py_ssize_t xn) noexcept nogil
cdef Status root_is_exact(Context *context, bint *square, const limb *x,
                          Py_ssize_t xn) noexcept nogil

# The least prime `exponent` >= `least` for which x is an exact power, with base[:(xn + 1) // 2] as
# its root. If there is none, `exponent` is 1 and `base` is spoiled. Needs x > 1, and base disjoint.
cdef Status prime_root(Context *context, limb *base, int64_t *exponent, const limb *x,
                       Py_ssize_t xn, int64_t least) noexcept nogil

# base[:xn] ** exponent = x with the greatest exponent, which is 1 if x is no perfect power.
# Needs x > 1. base may be x.
cdef Status perfect_power(Context *context, limb *base, int64_t *exponent, const limb *x,
                          Py_ssize_t xn) noexcept nogil


cdef inline Py_ssize_t root_length(Py_ssize_t xn, int64_t n) noexcept nogil:
    return (xn - 1) // n + 1
