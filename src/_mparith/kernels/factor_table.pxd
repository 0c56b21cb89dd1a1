"""The inner loops of factoring: for words, for elliptic curves, and for the quadratic sieve."""
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from _mparith.bits.word cimport limb
from _mparith.kernels.batch_table cimport BatchModulus


cdef enum:
    TRIAL_GROUP = 16
    SHORT_BATCH = 8  # the most digits for `short_products`
    FUSED_DIGITS = 3  # and for `climb_ladder` and `multiply_gaps`

    PRIME_GROUP = 32  # each class of primes has a multiple of this many
    BLOCK_BYTES = 1 << 15  # fits the first cache, and a place plus a medium prime fits 16 bits
    SIEVE_PADDING = 64
    MOST_A_PRIMES = 24
    MOST_CANDIDATES = 2048  # in a block
    MOST_DIVISORS = 128

cdef struct FactorBase:
    # Odd primes below 2**24, in rising order. The *medium* ones are below BLOCK_BYTES. Then come
    # *dense* ones, and *sparse* ones, which are above `length`. These are where the classes end.
    Py_ssize_t medium
    Py_ssize_t dense
    Py_ssize_t count
    Py_ssize_t tiny  # the first few medium ones, which are not sieved with
    uint32_t length  # of the interval: a multiple of `block`
    uint32_t block  # a multiple of 256, and at most BLOCK_BYTES
    uint32_t *square_roots  # of the discriminant
    # A *row* has 32 bits of room for each prime. The medium ones use 16, and lie side by side.
    uint32_t *primes  # not a row, but these three are
    uint32_t *moduli
    uint32_t *inverses  # p divides x just if x * inverse <= limit, in so many bits
    uint32_t *limits
    uint32_t *block_steps  # `block` modulo each medium prime, as a row

cdef struct Polynomial:
    # A x**2 + B x + C, where A is the product of some primes q, and B / A is `odd` plus the sum of
    # +-gamma / q. Place i of the interval stands for x = i - length / 2.
    int factors
    uint32_t q[MOST_A_PRIMES]
    uint32_t gamma[MOST_A_PRIMES]
    bint odd
    int varied  # the first so many terms may change their signs
    uint32_t *roots  # two rows: the first places at which each prime divides the value
    uint32_t *deltas  # `varied` rows: what such a change does to the roots
    uint8_t *logs  # of each prime, but 0 for a q, whose roots mean nothing
    uint8_t *sieve  # `length` bytes, and SIEVE_PADDING more
    uint32_t *offsets  # two rows: the medium roots, counted from the start of the current block

ctypedef void (*BatchProduct)(limb *z, const limb *x, const limb *y, const BatchModulus *modulus,
                              limb *scratch) noexcept nogil

cdef struct FactorKernels:
    int lanes

    # The first index from i on with x * inverse <= limit, modulo B; or -1 if there is none before
    # `stop`. It may look at TRIAL_GROUP more, and return one of those.
    Py_ssize_t (*first_divisor)(limb x, const limb *inverses, const limb *limits, Py_ssize_t i,
                                Py_ssize_t stop) noexcept nogil
    # Look for a k with a**2 - k x = b**2, where a is the root of k x rounded up. Return a - b, with
    # k[0] just past it; or else 1. `roots` has that of each k, to a vector beyond `stop`. Doubles
    # decide this, so it may overlook a k or mistake one.
    limb (*square_gap)(limb x, double root, const double *roots, limb *k, limb stop) noexcept nogil

    # As `multiply` in batch_table.pxd, for 1 to SHORT_BATCH digits of `short_bits` bits. They need
    # no scratch. With R > 16m, these and that take operands up to 4m.
    int short_bits
    const BatchProduct *short_products
    # total = x + y, and difference = x - y + 2m. Either may be NULL, or an operand.
    void (*add_and_subtract)(limb *total, limb *difference, const limb *x, const limb *y,
                             const BatchModulus *modulus) noexcept nogil
    # Take the two points of Montgomery's ladder through the low `bits` of k. `start` has the x of
    # their difference, a batch that is not read, and (a + 2) / 4.
    void (*climb_ladder)(limb *points, const limb *start, const limb *k, int64_t bits,
                         const BatchModulus *modulus) noexcept nogil
    # For each bit j of `wanted`, multiply one of two products by giant - the x of the j-th point.
    void (*multiply_gaps)(limb *products, const limb *giant, const limb *babies, limb wanted,
                          const BatchModulus *modulus) noexcept nogil

    # Fill in `roots` and `deltas`, with every sign positive.
    void (*find_roots)(const FactorBase *base, const Polynomial *f) noexcept nogil
    # Give a term the other sign, unless it is -1. Then set the sieve to `start`, and add the logs
    # of all but the medium primes.
    void (*sieve_interval)(const FactorBase *base, const Polynomial *f, int term, bint to_negative,
                           uint8_t start) noexcept nogil
    # Add the medium ones to the block from place `first`, which spoils later blocks: so go from the
    # last to the first. List its places whose bytes reach 128, with the logs of the tiny primes
    # that divide each, and return how many. Both lists need room for MOST_CANDIDATES.
    Py_ssize_t (*sieve_block)(const FactorBase *base, const Polynomial *f, uint32_t first,
                              uint16_t *places, uint16_t *tiny_logs) noexcept nogil
    # List the indices of the primes with a root at first + place, in the block just sieved.
    Py_ssize_t (*find_divisors)(const FactorBase *base, const Polynomial *f, uint32_t first,
                                uint32_t place, uint32_t *indices) noexcept nogil
