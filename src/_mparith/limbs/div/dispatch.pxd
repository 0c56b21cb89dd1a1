from _mparith.bits.word cimport limb


cdef struct Divisor:
    # What can be kept from one division to the next. It borrows d, and lives in scratch.
    const limb *d
    Py_ssize_t dn
    int shift
    const limb *normalized  # NULL if d is mostly low zeros, which `divide` does better to skip
    bint inverted
    Inverse inverse

# q[:xn - dn + 1], r[:dn] = divmod(x[:xn], d[:dn]). Needs xn >= dn >= 1 and d trimmed.
# Either output may be NULL, if it is not wanted, or may be x.
cdef Status divide(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                   const limb *d, Py_ssize_t dn) noexcept nogil

# r[:dn] = x[:xn] % d[:dn], for any xn >= 0. Needs d trimmed and not zero. r may be x.
cdef Status remainder(Context *context, limb *r, const limb *x, Py_ssize_t xn,
                      const limb *d, Py_ssize_t dn) noexcept nogil

# `divide` in two steps. The first is tuned for `uses` quotients of qn >= 1 limbs, but any will do.
cdef Status make_divisor(Context *context, Divisor *divisor, const limb *d, Py_ssize_t dn,
                         Py_ssize_t qn, Py_ssize_t uses) noexcept nogil
cdef Status divide_by(Context *context, limb *q, limb *r, const limb *x, Py_ssize_t xn,
                      const Divisor *divisor) noexcept nogil
