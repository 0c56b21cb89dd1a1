from _mparith.bits.contract cimport require
from _mparith.bits.word cimport limb


cdef struct Pair:
    limb *value[2]  # a and b, both padded to n limbs
    Py_ssize_t n  # the length of the larger

# Take steps of Euclid's algorithm, recorded in m, that leave both numbers at least B**floor.
# Stops once pair.n <= target, or when no step is left: |a - b| < B**floor or a number is below
# B**floor already. With floor = 0, that means a = b = gcd; or that one number is 1 and the other
# is longer than a limb.
cdef Status lehmer(Context *context, Pair *pair, Matrix *m, Py_ssize_t floor,
                   Py_ssize_t target) noexcept nogil


cdef inline void trim_pair(Pair *pair) noexcept nogil:
    while not pair.value[0][pair.n - 1] | pair.value[1][pair.n - 1]:
        pair.n -= 1


cdef inline bint needs_division(const Pair *pair) noexcept nogil:
    # Whether the numbers are so near or so far apart that their tops predict little. Needs n >= 2.
    require(pair.n >= 2)
    cdef const limb *a = pair.value[0] + pair.n - 2
    cdef const limb *b = pair.value[1] + pair.n - 2
    return a[1] == b[1] and a[0] - b[0] + 1 <= 2 or not a[1] | a[0] or not b[1] | b[0]
