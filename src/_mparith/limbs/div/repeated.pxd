"""Remainders by one divisor of a few limbs, over and over."""
from _mparith.bits.word cimport limb


cdef struct Repeated:
    Py_ssize_t n
    limb d[REPEATED_LIMBS]
    limb reciprocal[REPEATED_LIMBS + 4]  # (B**(2n + 3) - 1) // d, in n + 4 limbs

# Needs 2 <= n <= REPEATED_LIMBS, and d trimmed.
cdef Status prepare_repeated(Context *context, Repeated *divisor, const limb *d,
                             Py_ssize_t n) noexcept nogil

# r[:n] = x[:xn] % d, unless this returns False, as it may if that is nearly 0 or nearly d.
# Needs n <= xn <= 2n + 1, and r disjoint from x.
cdef bint try_remainder(limb *r, const limb *x, Py_ssize_t xn,
                        const Repeated *divisor) noexcept nogil
