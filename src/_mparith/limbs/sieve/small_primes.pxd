"""The first few primes, for calls too short to repay the opening of a sieve."""
from _mparith.bits.word cimport limb


cdef enum:
    SMALL_PRIME_BITS = 12
    SMALL_PRIME_COUNT = 564

# The primes below 2**SMALL_PRIME_BITS, and then that number.
cdef limb small_primes[SMALL_PRIME_COUNT + 1]

# As `open_sieve` from 0, but with a first batch ready. A batch must not be written to.
cdef Status first_primes(Context *context, Sieve *sieve, limb stop) noexcept nogil
