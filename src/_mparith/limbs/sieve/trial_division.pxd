"""Division by small primes. Each routine needs x[:n] trimmed, and bounds of at most DEEPEST."""
from libc.stdint cimport int64_t, uint8_t

from _mparith.bits.word cimport limb


cdef enum:
    TINY = 59  # the odd primes below this have a product of one limb
    DEEPEST = 1 << 30
    TRIED_WORDS = 1 << 2 * SMALL_PRIME_BITS

# Whether an odd prime below `depth` divides x or, with `or_predecessor`, x - 1.
# Primes below TINY are always tried.
cdef Status has_small_factor(Context *context, bint *found, const limb *x, Py_ssize_t n, limb depth,
                             bint or_predecessor) noexcept nogil

# Whether the odd word x has a prime factor p with p**2 <= bound. Needs bound < TRIED_WORDS.
cdef bint word_has_factor(limb x, limb bound) noexcept nogil

# found[:count] = the first primes in [start, stop) that divide x. `count` is first the room there.
cdef Status small_factors(Context *context, limb *found, Py_ssize_t *count, const limb *x,
                          Py_ssize_t n, limb start, limb stop) noexcept nogil

# For each i < count, alive[i] = whether no prime below `depth` divides x + 2 * i, other than that
# number itself. Needs x odd.
cdef Status sift(Context *context, uint8_t *alive, size_t count, const limb *x, Py_ssize_t n,
                 limb depth) noexcept nogil


cdef inline limb trial_depth(int64_t bits, double candidates) noexcept nogil:
    # Dividing by p pays while it costs less than the primality tests that it saves, which are one
    # in p of the candidates. A test costs about as much as bits**2 / 128 divisions.
    return <limb>min(candidates * bits * bits / 128, <double>DEEPEST)
