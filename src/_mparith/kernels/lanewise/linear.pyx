"""Addition, subtraction and shifts, a vector of limbs at a time.

Lanes are added without carries. A lane that wrapped generates a carry and one that is all ones
propagates it, so one scalar addition of those two bit masks finds every lane that receives one.
"""
from cpython.pycapsule cimport PyCapsule_New

from _mparith.bits.word cimport LIMB_MAX, funnel_left, funnel_right, limb
from _mparith.kernels.lanes cimport (
    LANES, add_where, end_streaming, lanes_below, lanes_equal, load_words, splat_word, store_words,
    stream_words, vword,
)
from _mparith.kernels.select cimport kernels
from _mparith.kernels.table cimport LinearKernels


cdef enum:
    STREAMED_LIMBS = 900_000


cdef inline Py_ssize_t unaligned(const limb *z) noexcept nogil:
    # How far z is past a vector boundary. A store across two cache lines costs double.
    return (<size_t>z >> 3) & (LANES - 1)


cdef inline bint outgrows_cache(const limb *z, const limb *x, Py_ssize_t n) noexcept nogil:
    # Then reading z in, only to overwrite it, would be a quarter or more of the traffic.
    return n >= STREAMED_LIMBS and z != x


cdef inline void put(limb *z, vword value, bint streaming) noexcept nogil:
    if streaming:
        stream_words(z, value)
    else:
        store_words(z, value)


cdef limb add_n(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb carry) noexcept nogil:
    cdef Py_ssize_t i = min(-unaligned(z) & (LANES - 1), n)
    cdef vword left, total
    cdef unsigned propagates
    cdef bint streaming = outgrows_cache(z, x, n)
    carry = kernels.add_n(z, x, y, i, carry)
    while i + LANES <= n:
        left = load_words(x + i)
        total = left + load_words(y + i)
        propagates = lanes_equal(total, splat_word(LIMB_MAX))
        carry += 2 * lanes_below(total, left) + propagates
        put(z + i, add_where(total, carry ^ propagates, splat_word(1)), streaming)
        carry >>= LANES
        i += LANES
    if streaming:
        end_streaming()
    return kernels.add_n(z + i, x + i, y + i, n - i, carry)


cdef limb sub_n(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb borrow) noexcept nogil:
    cdef Py_ssize_t i = min(-unaligned(z) & (LANES - 1), n)
    cdef vword left, right
    cdef unsigned propagates
    cdef bint streaming = outgrows_cache(z, x, n)
    borrow = kernels.sub_n(z, x, y, i, borrow)
    while i + LANES <= n:
        left, right = load_words(x + i), load_words(y + i)
        propagates = lanes_equal(left, right)
        borrow += 2 * lanes_below(left, right) + propagates
        put(z + i, add_where(left - right, borrow ^ propagates, splat_word(LIMB_MAX)), streaming)
        borrow >>= LANES
        i += LANES
    if streaming:
        end_streaming()
    return kernels.sub_n(z + i, x + i, y + i, n - i, borrow)


cdef inline vword straddle(const limb *x, int low_bits) noexcept nogil:
    # Lane i is the 64 bits from bit `low_bits` of x[i] on.
    return load_words(x) >> low_bits | load_words(x + 1) << (64 - low_bits)


cdef limb shift_left(limb *z, const limb *x, Py_ssize_t n, int count) noexcept nogil:
    cdef limb out = x[n - 1] >> (64 - count), lowest = x[0] << count
    cdef vword bottom, top
    cdef bint streaming = outgrows_cache(z, x, n)
    cdef Py_ssize_t i
    if n > LANES:
        # The two end vectors overlap the aligned ones, so they are read first and written last.
        bottom, top = straddle(x, 64 - count), straddle(x + n - LANES - 1, 64 - count)
        i = n - unaligned(z + n) - LANES
        while i > 0:
            put(z + i, straddle(x + i - 1, 64 - count), streaming)
            i -= LANES
        if streaming:
            end_streaming()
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
    cdef bint streaming = outgrows_cache(z, x, n)
    cdef Py_ssize_t i
    if n > LANES:
        bottom, top = straddle(x, count), straddle(x + n - LANES - 1, count)
        i = LANES - unaligned(z)
        while i + LANES < n:
            put(z + i, straddle(x + i, count), streaming)
            i += LANES
        if streaming:
            end_streaming()
        store_words(z, bottom)
        store_words(z + n - LANES - 1, top)
    else:
        for i in range(n - 1):
            z[i] = funnel_right(x[i + 1], x[i], count)
    z[n - 1] = highest
    return out


cdef LinearKernels linear = LinearKernels(add_n, sub_n, shift_left, shift_right)
if LANES < 4:  # too few to beat the carry flag
    linear.add_n, linear.sub_n = kernels.add_n, kernels.sub_n
table = PyCapsule_New(&linear, NULL, NULL)
