"""Multiplicative functions of the words start + i * step, for i < count."""
from _mparith.bits.word cimport limb
from _mparith.limbs cimport Context, Status


cdef enum Function:
    MOBIUS  # a signed byte for each
    TOTIENT  # a limb for each
    DIVISOR_SUM  # of the divisors' `power`-th powers, in `width` limbs each, which must hold them

cdef struct Table:
    Function function
    limb power
    Py_ssize_t width
    limb start  # at least 1
    limb step  # at least 1
    Py_ssize_t count  # at least 1

# Whether `sieve_values` is likely to be quicker than factoring each number.
cdef bint sieving_pays(const Table *table) noexcept nogil

cdef Status sieve_values(Context *context, void *values, const Table *table) noexcept nogil
