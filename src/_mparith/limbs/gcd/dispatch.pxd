from _mparith.bits.word cimport limb


# g[:bn] = gcd(a, b). Needs a and b trimmed, and b not zero. It is best for b to be the shorter.
# Unless s is NULL, s[:bn] and `negative` become the s of least magnitude with a * s = g (mod b),
# the positive one in a tie. g or s may be a.
cdef Status gcd(Context *context, limb *g, limb *s, bint *negative, const limb *a, Py_ssize_t an,
                const limb *b, Py_ssize_t bn) noexcept nogil
