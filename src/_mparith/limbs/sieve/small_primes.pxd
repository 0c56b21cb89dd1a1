"""The first few primes, for calls too short to repay the opening of a sieve."""
from libc.stdint cimport uint16_t

from _mparith.bits.word cimport limb


cdef extern from * nogil:
    int count_ones "__builtin_popcountll"(limb x)

cdef enum:
    SMALL_PRIME_BITS = 12  # for trial division
    SMALL_PRIME_COUNT = 564
    LISTED = 1 << 16
    LISTED_COUNT = 6542

cdef limb small_primes[LISTED_COUNT]  # those below LISTED
cdef limb odd_primes[LISTED >> 7]  # the same, as a bit for each odd number
cdef uint16_t primes_before[LISTED >> 7]  # each of those words, counting 2

# As `open_sieve` from 0, but with a first batch ready. A batch must not be written to.
cdef Status first_primes(Context *context, Sieve *sieve, limb stop) noexcept nogil


# Both need x < LISTED.

cdef inline bint is_listed_prime(limb x) noexcept nogil:
    return odd_primes[x >> 7] >> (x >> 1 & 63) & x & 1 | (x == 2)


cdef inline Py_ssize_t primes_up_to(limb x) noexcept nogil:
    if x < 2:
        return 0
    x -= 1
    return primes_before[x >> 7] + count_ones(odd_primes[x >> 7] << (63 - (x >> 1 & 63)))
