from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


# z[:n] = x[:xn] ** e[:en] % m[:n]. Needs e > 0 and m > 1, both trimmed. z may be x.
# `prepared` is m's ring, or NULL. It is only read, so threads may share it.
cdef Status powmod(Context *context, limb *z, const limb *x, Py_ssize_t xn, const limb *e,
                   Py_ssize_t en, const limb *m, Py_ssize_t n, const Ring *prepared) noexcept nogil

# The element z becomes z ** e, for the e of `bits` bits. Needs its top bit set.
cdef Status ring_power(Ring *ring, limb *z, const limb *e, int64_t bits) noexcept nogil

# Whether x ** e % m takes less work here than its share of `power_many`, which makes more of a base
# that is `shared`. Needs all three trimmed, and x < m.
cdef bint is_quicker_alone(const limb *x, Py_ssize_t xn, const limb *e, Py_ssize_t en,
                           const limb *m, Py_ssize_t n, bint shared) noexcept nogil
