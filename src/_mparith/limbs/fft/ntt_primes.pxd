"""The NTT's primes, and the constants that its kernels need for a given length."""
from _mparith.bits.word cimport limb
from _mparith.kernels.ntt_table cimport MOST_PRIMES, Field, Garner, Shape


cdef limb ntt_primes[MOST_PRIMES]

# How many primes it takes to hold a sum of this many limb products.
cdef int primes_needed(Py_ssize_t terms) noexcept nogil

cdef void make_field(Field *field, int prime, const Shape *shape) noexcept nogil

# The root of a row, and its inverse.
cdef (double, double) row_roots(int prime, const Shape *shape, Py_ssize_t row) noexcept nogil

# For residues that are `scale` times too large. Needs a scale that divides 105 * 2**35.
cdef void make_garner(Garner *garner, int count, limb scale) noexcept nogil
