"""The number of primes up to x, and its inverse."""
from _mparith.bits.word cimport limb
from _mparith.limbs cimport Context, Status


# Needs x <= 10**18.
cdef Status count_primes(Context *context, limb *count, limb x) noexcept nogil

# The k-th prime, from 1. Needs it to be at most 10**18.
cdef Status find_prime(Context *context, limb *prime, limb k) noexcept nogil
