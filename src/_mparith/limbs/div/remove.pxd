from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb


# Divide x[:xn[0]] by f[:fn] as often as it can be, in place, and count how often. xn[0] becomes the
# new length. Needs x > 0 and f > 1, both trimmed.
cdef Status remove_factor(Context *context, limb *x, Py_ssize_t *xn, int64_t *count,
                          const limb *f, Py_ssize_t fn) noexcept nogil
