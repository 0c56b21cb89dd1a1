from _mparith.bits.word cimport limb
from _mparith.limbs.context cimport Context, Status


# q[:xn - dn + 1], r[:dn] = divmod(x[:xn], d[:dn]). Needs xn >= dn >= 1 and d trimmed.
# Either output may be NULL, if it is not wanted, or may be x.
cdef Status divide(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                   const limb *d, Py_ssize_t dn) noexcept nogil

# r[:dn] = x[:xn] % d[:dn], for any xn >= 0. Needs d trimmed and not zero. r may be x.
cdef Status remainder(Context *context, limb *r, const limb *x, Py_ssize_t xn,
                      const limb *d, Py_ssize_t dn) noexcept nogil
