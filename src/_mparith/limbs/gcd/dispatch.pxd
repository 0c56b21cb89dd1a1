from _mparith.bits.word cimport limb


# gcd(a, b), for numbers of two limbs, high limb first. Needs both not zero.
cdef (limb, limb) gcd_of_pairs(limb a1, limb a0, limb b1, limb b0) noexcept nogil

# g[:bn] = gcd(a, b). Needs a and b trimmed, and b not zero. It is best for b to be the shorter.
# Unless s is NULL, s[:bn] and `negative` become the s of least magnitude with a * s = g (mod b),
# the positive one in a tie. g or s may be a.
cdef Status gcd(Context *context, limb *g, limb *s, bint *negative, const limb *a, Py_ssize_t an,
                const limb *b, Py_ssize_t bn) noexcept nogil
