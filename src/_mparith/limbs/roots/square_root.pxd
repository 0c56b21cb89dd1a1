from _mparith.bits.word cimport limb


# With n = (xn + 1) // 2: s[:n] = isqrt(x[:xn]) and, unless r is NULL, r[:n + 1] = x - s**2.
# Needs x trimmed and not zero.
cdef Status square_root(Context *context, limb *s, limb *r, const limb *x,
                        Py_ssize_t xn) noexcept nogil
