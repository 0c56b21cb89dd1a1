"""Addition, subtraction and shifts, a vector of limbs at a time.

Lanes are added without carries. A lane that wrapped generates a carry and one that is all ones
propagates it, so one scalar addition of those two bit masks finds every lane that receives one.
Without mask registers that costs too much, so there a block is done in lanes only if none of its
limbs propagates.
"""
from cpython.pycapsule cimport PyCapsule_New

from _mparith.bits.word cimport LIMB_MAX, funnel_left, funnel_right, limb
from _mparith.kernels cimport kernels
from _mparith.kernels.carry_lanes cimport slide_up, where_below, where_equal
from _mparith.kernels.lanes cimport (
    LANES, add_where, end_streaming, lanes_below, lanes_equal, load_words, splat_word, store_words,
    stream_words, vword,
)
from _mparith.kernels.table cimport AND, OR, XOR, LinearKernels, Logic, Masks, apply_logic, fold_48


cdef enum:
    STREAMED_LIMBS = 900_000
    BLOCK = 4  # vectors
    CAREFUL_LIMBS = 256  # limbs that propagate come in runs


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


cdef inline Py_ssize_t by_masks(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb *carry,
                                bint subtract, bint streaming) noexcept nogil:
    # Returns the limbs done, as does `by_blocks`.
    cdef vword left, right, result, ones = splat_word(LIMB_MAX)
    cdef unsigned generates, propagates, carries = carry[0]
    cdef Py_ssize_t i = 0
    while i + LANES <= n:
        left, right = load_words(x + i), load_words(y + i)
        result = left - right if subtract else left + right
        generates = lanes_below(left, right) if subtract else lanes_below(result, left)
        propagates = lanes_equal(left, right) if subtract else lanes_equal(result, ones)
        carries += 2 * generates + propagates
        result = add_where(result, carries ^ propagates, ones if subtract else splat_word(1))
        put(z + i, result, streaming)
        carries >>= LANES
        i += LANES
    carry[0] = carries
    return i


cdef inline Py_ssize_t by_blocks(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb *carry,
                                 bint subtract, bint streaming) noexcept nogil:
    cdef vword ones = splat_word(LIMB_MAX), spill = splat_word(-carry[0]), left, right, propagates
    cdef vword results[BLOCK]
    cdef vword generates[BLOCK]
    cdef Py_ssize_t i = 0
    cdef int j
    while i + BLOCK * LANES <= n:
        propagates = splat_word(0)
        for j in range(BLOCK):
            left, right = load_words(x + i + j * LANES), load_words(y + i + j * LANES)
            results[j] = left - right if subtract else left + right
            generates[j] = where_below(left, right) if subtract else where_below(results[j], left)
            propagates |= where_equal(left, right) if subtract else where_equal(results[j], ones)
        if lanes_equal(propagates, ones):
            break
        for j in range(BLOCK):
            right = slide_up(generates[j], &spill)  # -1 for each carry
            put(z + i + j * LANES, results[j] + right if subtract else results[j] - right,
                streaming)
        i += BLOCK * LANES
    carry[0] = lanes_equal(spill, ones) & 1
    return i


cdef inline limb carry_pass(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb carry,
                            bint subtract, bint streaming) noexcept nogil:
    cdef Py_ssize_t i = 0, careful = -unaligned(z) & (LANES - 1)
    while True:
        careful = min(careful, n - i)
        carry = (kernels.sub_n if subtract else kernels.add_n)(z + i, x + i, y + i, careful, carry)
        i, careful = i + careful, CAREFUL_LIMBS
        if i == n:
            break
        if LANES == 8:
            i += by_masks(z + i, x + i, y + i, n - i, &carry, subtract, streaming)
        else:
            i += by_blocks(z + i, x + i, y + i, n - i, &carry, subtract, streaming)
    if streaming:
        end_streaming()
    return carry


cdef limb add_n(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb carry) noexcept nogil:
    if outgrows_cache(z, x, n):
        return carry_pass(z, x, y, n, carry, False, True)
    return carry_pass(z, x, y, n, carry, False, False)


cdef limb sub_n(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb borrow) noexcept nogil:
    if outgrows_cache(z, x, n):
        return carry_pass(z, x, y, n, borrow, True, True)
    return carry_pass(z, x, y, n, borrow, True, False)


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


include "scans.pxi"

cdef LinearKernels linear = LinearKernels(
    add_n, sub_n, shift_left, shift_right, low_run, high_run, any_logic, popcount, residue_48,
)
if LANES < 4:  # too few to beat the carry flag
    linear.add_n, linear.sub_n = kernels.add_n, kernels.sub_n
linear_table = PyCapsule_New(&linear, NULL, NULL)
