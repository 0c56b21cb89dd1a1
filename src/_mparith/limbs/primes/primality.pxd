"""Tests for primes. Each needs x[:n] trimmed.

A prime passes them all. No composite is known to pass `baillie_psw`, and none below B does.
"""
from _mparith.bits.word cimport limb


# Trial division, then `baillie_psw`, or a proof if the form of x allows one.
cdef Status is_prime(Context *context, bint *prime, const limb *x, Py_ssize_t n) noexcept nogil

# Whether both x and (x - 1) / 2 are prime.
cdef Status is_safe_prime(Context *context, bint *prime, const limb *x, Py_ssize_t n) noexcept nogil

# The rest need x odd and at least 3.

# Both tests below, with base 2.
cdef Status baillie_psw(Context *context, bint *passed, const limb *x, Py_ssize_t n) noexcept nogil

# Miller and Rabin's test. Needs 0 < base[:n] < x; NULL stands for 2.
cdef Status strong_test(Context *context, bint *passed, const limb *x, Py_ssize_t n,
                        const limb *base) noexcept nogil

# The strong Lucas test with Selfridge's parameters.
cdef Status lucas_test(Context *context, bint *passed, const limb *x, Py_ssize_t n) noexcept nogil
