"""The self-initialising quadratic sieve. Open it, gather or import relations until there are more
cycles than primes in the base, and combine them. After a failure it is good only for closing."""
from libc.stdint cimport int64_t, uint8_t, uint32_t

from _mparith.bits.word cimport limb
from _mparith.kernels.factor_table cimport FactorBase


cdef enum:
    SIEVED_LIMBS = 6  # the most in the number
    SIEVED_BITS = 368

cdef struct SieveSettings:
    # These change only the speed.
    Py_ssize_t primes  # in the base: a multiple of PRIME_GROUP, from 64 to 400,000
    Py_ssize_t tiny  # at most 256
    Py_ssize_t block  # a multiple of 256, up to BLOCK_BYTES
    Py_ssize_t blocks  # in the interval: up to 128
    double large  # the bound on a large prime, as a multiple of the base's greatest
    double double_large  # the bound on the product of two, as a power of that bound; or 1
    double slack  # how many bits a place may lack before the tiny primes are counted
    double q  # about how large the primes of A should be
    Py_ssize_t lanczos  # the fewest cycles for that method

cdef struct QuadraticSieve:
    limb divisor  # a prime that turned up in the making of the base, or 0. It leaves nothing to do.
    Relations relations
    FactorBase base
    int64_t family_size  # in polynomials
    # The rest is private.
    Context *keeper
    SieveSettings settings
    limb m[SIEVED_LIMBS]
    Py_ssize_t n
    limb discriminant[SIEVED_LIMBS + 1]
    double real_discriminant
    limb multiplier
    uint8_t *logs
    uint32_t *rows  # of the matrix, by `row_key`; 0 for what is not in the base
    limb greatest  # prime in the base
    limb large_bound
    limb rest_bound
    uint8_t start  # of each byte in the sieve
    double ideal_a
    int factors  # in A
    Py_ssize_t middle  # the index of a prime that has the right size for them

# The sieve lives until the keeper is closed. Both must be all zeros. Needs m[:n] trimmed and odd,
# of 40 to SIEVED_BITS bits, and neither a prime nor a power.
cdef Status open_quadratic_sieve(Context *context, Context *keeper, QuadraticSieve *sieve,
                                 const limb *m, Py_ssize_t n,
                                 const SieveSettings *settings) noexcept nogil

# Sieve the families of polynomials numbered from index[0] up to `stop`, or until there are that
# many cycles. index[0] becomes the first that was not begun.
cdef Status gather_relations(Context *context, QuadraticSieve *sieve, limb *index, limb stop,
                             Py_ssize_t cycles) noexcept nogil

# Take the records in words[:count] that are true and suit the base. They may be any words at all.
cdef Status import_relations(Context *context, QuadraticSieve *sieve, const uint32_t *words,
                             Py_ssize_t count) noexcept nogil

# divisor[:n] = a proper divisor of m, or 1 if more relations are needed.
cdef Status combine_relations(Context *context, QuadraticSieve *sieve, limb *divisor) noexcept nogil
