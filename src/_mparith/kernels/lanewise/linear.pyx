"""Addition, subtraction and shifts, a vector of limbs at a time.

Lanes are added without carries. A lane that wrapped generates a carry and one that is all ones
propagates it, so one scalar addition of those two bit masks finds every lane that receives one.
"""
from cpython.pycapsule cimport PyCapsule_New

from _mparith.bits.word cimport LIMB_MAX, add64, funnel_left, funnel_right, limb, sub64
from _mparith.kernels.lanes cimport (
    LANES, add_where, lanes_below, lanes_equal, load_words, splat_word, store_words, vword,
)
from _mparith.kernels.table cimport LinearKernels


cdef inline Py_ssize_t unaligned(const limb *z) noexcept nogil:
    # How far z is past a vector boundary. A store across two cache lines costs double.
    return (<size_t>z >> 3) & (LANES - 1)


cdef limb add_n(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb carry) noexcept nogil:
    cdef Py_ssize_t i = 0
    cdef vword left, total
    cdef unsigned propagates
    while i + LANES <= n:
        left = load_words(x + i)
        total = left + load_words(y + i)
        propagates = lanes_equal(total, splat_word(LIMB_MAX))
        carry += 2 * lanes_below(total, left) + propagates
        store_words(z + i, add_where(total, carry ^ propagates, splat_word(1)))
        carry >>= LANES
        i += LANES
    for i in range(i, n):
        z[i], carry = add64(x[i], y[i], carry)
    return carry


cdef limb sub_n(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb borrow) noexcept nogil:
    cdef Py_ssize_t i = 0
    cdef vword left, right
    cdef unsigned propagates
    while i + LANES <= n:
        left, right = load_words(x + i), load_words(y + i)
        propagates = lanes_equal(left, right)
        borrow += 2 * lanes_below(left, right) + propagates
        store_words(z + i, add_where(left - right, borrow ^ propagates, splat_word(LIMB_MAX)))
        borrow >>= LANES
        i += LANES
    for i in range(i, n):
        z[i], borrow = sub64(x[i], y[i], borrow)
    return borrow


cdef inline vword straddle(const limb *x, int low_bits) noexcept nogil:
    # Lane i is the 64 bits from bit `low_bits` of x[i] on.
    return load_words(x) >> low_bits | load_words(x + 1) << (64 - low_bits)


cdef limb shift_left(limb *z, const limb *x, Py_ssize_t n, int count) noexcept nogil:
    cdef limb out = x[n - 1] >> (64 - count), lowest = x[0] << count
    cdef vword bottom, top
    cdef Py_ssize_t i
    if n > 2 * LANES:
        # The two end vectors overlap the aligned ones, so they are read first and written last.
        bottom, top = straddle(x, 64 - count), straddle(x + n - LANES - 1, 64 - count)
        i = n - unaligned(z + n) - LANES
        while i > 0:
            store_words(z + i, straddle(x + i - 1, 64 - count))
            i -= LANES
        store_words(z + n - LANES, top)
        store_words(z + 1, bottom)
    else:
        for i in range(n - 1, 0, -1):
            z[i] = funnel_left(x[i], x[i - 1], count)
    z[0] = lowest
    return out


cdef limb shift_right(limb *z, const limb *x, Py_ssize_t n, int count) noexcept nogil:
    cdef limb out = x[0] << (64 - count), highest = x[n - 1] >> count
    cdef vword bottom, top
    cdef Py_ssize_t i
    if n > 2 * LANES:
        bottom, top = straddle(x, count), straddle(x + n - LANES - 1, count)
        i = LANES - unaligned(z)
        while i + LANES < n:
            store_words(z + i, straddle(x + i, count))
            i += LANES
        store_words(z, bottom)
        store_words(z + n - LANES - 1, top)
    else:
        for i in range(n - 1):
            z[i] = funnel_right(x[i + 1], x[i], count)
    z[n - 1] = highest
    return out


cdef LinearKernels kernels = LinearKernels(add_n, sub_n, shift_left, shift_right)
if LANES < 4:
    kernels.add_n = kernels.sub_n = NULL
table = PyCapsule_New(&kernels, NULL, NULL)
