"""The primes that linear algebra uses: those below PRIME_CAP, from the largest down."""
from _mparith.bits.word cimport limb
from _mparith.kernels.matrix_table cimport Modulo, Planes


cdef enum:
    LISTED_PRIMES = 2048  # each has over 23.49 bits
    # A bound of this many bits, and a divisor of as many, leave primes above 2**21 to spare.
    MOST_BOUND_BITS = 6_000_000

cdef struct Supply:
    # Start from zeros.
    Py_ssize_t taken
    limb last

ctypedef Planes Basis  # a row of numbers that planes of reduced coefficients combine, in digits

cdef Modulo listed_primes[LISTED_PRIMES]


cdef inline Py_ssize_t width_for_primes(Py_ssize_t count) noexcept nogil:
    # Holds their product, with a sign and a limb to spare.
    return signed_width(47 * count // 2 + 1) + 1
