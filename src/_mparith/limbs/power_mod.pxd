from _mparith.bits.word cimport limb
from _mparith.limbs.context cimport Context, Status


# z[:n] = x[:n] ** e[:en] % m[:n]. Needs e > 0 and m > 1, both trimmed. z may be x.
cdef Status power_mod(Context *context, limb *z, const limb *x, const limb *e, Py_ssize_t en,
                      const limb *m, Py_ssize_t n) noexcept nogil
