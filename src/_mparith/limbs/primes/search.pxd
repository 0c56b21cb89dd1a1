from _mparith.bits.word cimport limb


# Move x[:n] up, or down, to the first prime from x on. Needs x odd and at least 3, and n large
# enough for that prime.
cdef Status seek_prime(Context *context, limb *x, Py_ssize_t n, bint upward) noexcept nogil
