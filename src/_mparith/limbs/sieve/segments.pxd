"""The primes of a range of words, in rising order, a batch at a time.

    if open_sieve(context, &sieve, 0, n + 1):
        return FAILED
    while sieve.more:
        if next_batch(context, &sieve):
            return FAILED
        ...  # use sieve.primes[:sieve.count], which may be empty
"""
from libc.stdint cimport uint8_t, uint32_t

from _mparith.bits.word cimport limb


cdef enum:
    SIEVE_BITS = 56
    SEGMENT = 1 << 15  # odd numbers in a batch: a byte for each fits the first cache

cdef struct Sieve:
    limb *primes
    Py_ssize_t count
    bint more  # whether part of the range is left
    # The rest is private.
    limb low
    limb stop
    uint8_t *alive
    const uint32_t *strikers  # the odd primes up to the root of `stop`
    uint32_t *offsets  # for each, the index of the next odd number that it strikes out
    Py_ssize_t striker_count
    Py_ssize_t active  # those whose squares have been reached

# For the primes p with start <= p < stop. It lives in scratch, and takes O(sqrt(stop)) of it.
# Needs stop <= 2**SIEVE_BITS.
cdef Status open_sieve(Context *context, Sieve *sieve, limb start, limb stop) noexcept nogil

# Needs `sieve.more`. Takes no scratch.
cdef Status next_batch(Context *context, Sieve *sieve) noexcept nogil

# All primes below stop, in scratch, and their count; or NULL, on failure. Needs stop <= 2**32.
cdef uint32_t *list_primes(Context *context, limb stop, Py_ssize_t *count) noexcept nogil

# An upper bound on the number of primes below stop.
cdef Py_ssize_t most_primes(limb stop) noexcept nogil
