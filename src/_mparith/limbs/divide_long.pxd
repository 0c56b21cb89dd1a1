from _mparith.bits.word cimport limb
from _mparith.limbs.context cimport Context, Status


# q[:qn] = u[:qn + dn] // d[:dn], leaving the remainder in u[:dn] and spoiling the rest of u.
# Needs dn >= 2, d's top bit set, and u[qn:] < d.
cdef Status divide_long(Context *context, limb *q, Py_ssize_t qn, limb *u,
                        const limb *d, Py_ssize_t dn) noexcept nogil

# The same without a remainder, for about half the work, and with q too large by less than 2**8.
cdef Status estimate_quotient(Context *context, limb *q, Py_ssize_t qn, limb *u,
                              const limb *d, Py_ssize_t dn) noexcept nogil
