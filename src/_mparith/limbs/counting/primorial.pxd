from _mparith.bits.word cimport limb


# The product of the primes up to n. Takes in zn[0] the room in z, which must exceed the result's
# length by 2, and leaves there the length written.
cdef Status primorial(Context *context, limb *z, Py_ssize_t *zn, limb n) noexcept nogil
