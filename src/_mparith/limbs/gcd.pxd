from _mparith.bits.word cimport limb
from _mparith.limbs.context cimport Context, Status


# g[:gn] = gcd(a, b), in at most bn limbs. Needs a and b trimmed, and b not zero.
# Unless s is NULL, s[:bn] becomes the s in [1, b / g] with a * s = g (mod b). s may be a.
cdef Status gcd(Context *context, limb *g, Py_ssize_t *gn, limb *s, const limb *a, Py_ssize_t an,
                const limb *b, Py_ssize_t bn) noexcept nogil
