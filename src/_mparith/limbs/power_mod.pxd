from _mparith.bits.word cimport limb
from _mparith.limbs.context cimport Context, Status
from _mparith.limbs.ring cimport Ring


# z[:n] = x[:n] ** e[:en] % m[:n]. Needs x < m, and e > 0 and m > 1 trimmed. z may be x.
cdef Status power_mod(Context *context, limb *z, const limb *x, const limb *e, Py_ssize_t en,
                      const limb *m, Py_ssize_t n) noexcept nogil

# The same, for a modulus that already has a ring. That is only read, so threads may share it.
cdef Status power_mod_with(Context *context, limb *z, const limb *x, const limb *e, Py_ssize_t en,
                           const Ring *ring) noexcept nogil

# Whether x ** e % m takes less work here than its share of `power_many`, which makes more of a base
# that is `shared`. Needs all three trimmed, and x < m.
cdef bint is_quicker_alone(const limb *x, Py_ssize_t xn, const limb *e, Py_ssize_t en,
                           const limb *m, Py_ssize_t n, bint shared) noexcept nogil
