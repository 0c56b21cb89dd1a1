from _mparith.bits.word cimport limb


# If a[:n] has square roots modulo p[:n], z[:n] = the smaller; `found` is whether it has.
# Needs p a trimmed odd prime, 0 < a < p, and z disjoint from both.
cdef Status sqrtmod(Context *context, limb *z, bint *found, const limb *a, const limb *p,
                    Py_ssize_t n) noexcept nogil
