from _mparith.bits.word cimport limb
from _mparith.kernels.table cimport REGISTER_DIVISOR


cdef enum:
    FEW_DIVIDEND_LIMBS = 18

# q[:qn] = u[:qn + dn] // d[:dn], leaving the remainder in u[:dn] and spoiling the rest of u.
# Needs dn >= 2, d's top bit set, and u[qn:] < d.
cdef Status divide_long(Context *context, limb *q, Py_ssize_t qn, limb *u,
                        const limb *d, Py_ssize_t dn) noexcept nogil

# The same without a remainder, for about half the work, and with q too large by less than 2**8.
cdef Status estimate_quotient(Context *context, limb *q, Py_ssize_t qn, limb *u,
                              const limb *d, Py_ssize_t dn) noexcept nogil

# q[:xn - dn + 1], r[:dn] = divmod(x[:xn], d[:dn]), with no context. Needs `is_few`, and d trimmed.
# Either output may be NULL, or may be x.
cdef void divide_few(limb *q, limb *r, const limb *x, Py_ssize_t xn,
                     const limb *d, Py_ssize_t dn) noexcept nogil


cdef inline bint is_few(Py_ssize_t xn, Py_ssize_t dn) noexcept nogil:
    return 3 <= dn <= REGISTER_DIVISOR and dn <= xn <= FEW_DIVIDEND_LIMBS
