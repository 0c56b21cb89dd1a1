"""Random pieces of 1 to 8 bytes scaled to a range, with the rejected ones squeezed out.

Squeezing does not branch, so a range that rejects often costs no mispredictions. Where rejection is
rare, each block is first done as if there were none.
"""
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from _mparith.bits.contract cimport likely, unlikely
from _mparith.bits.word cimport LIMB_MAX, limb, mul64
from _mparith.kernels.compress cimport load_pieces, multiply_high, store_above
from _mparith.kernels.draws cimport ScaleKernels, Scaling
from _mparith.kernels.lanes cimport (
    LANES, lanes_below, load_words, multiply_halves, splat_word, store_words, vword,
)


cdef enum:
    UNROLLED = 16


cdef inline limb piece_at(const uint8_t *pieces, Py_ssize_t i, int size) noexcept nogil:
    cdef limb piece
    memcpy(&piece, pieces + size * i, 8)
    return piece & LIMB_MAX >> (64 - 8 * size)


cdef inline bint scale_one(limb *z, limb piece, Scaling rule, int size) noexcept nogil:
    cdef limb hi, lo
    hi, lo = mul64(piece, rule.span)
    z[0] = rule.offset + (hi if size == 8 else lo >> (8 * size & 63))
    return lo & LIMB_MAX >> (64 - 8 * size) >= rule.threshold


cdef inline int scale_lanes(limb *z, const uint8_t *pieces, Scaling rule, int size) noexcept nogil:
    cdef vword product = multiply_halves(load_pieces(pieces, size), splat_word(rule.span))
    return store_above(
        z, (product >> (8 * size & 63)) + splat_word(rule.offset),
        product & splat_word(LIMB_MAX >> (64 - 8 * size)), splat_word(rule.threshold - 1),
    )


cdef inline bint scale_all(limb *z, const uint8_t *pieces, Scaling rule, int size) noexcept nogil:
    # Scale a block, and return True only if none of it is to be rejected.
    cdef vword span = splat_word(rule.span), offset = splat_word(rule.offset), low, value
    cdef vword slack = splat_word(0)  # negative in a lane that may have fallen short
    cdef int i
    # A 64-bit product costs vectors four multiplications, so the scalar units take a share.
    cdef int vectors = 2 if size == 8 else UNROLLED // LANES
    for i in range(vectors):
        if size == 8:
            value = multiply_high(load_words(pieces + 8 * LANES * i), span, &low)
            slack |= (low & splat_word(LIMB_MAX >> 32)) - splat_word((rule.threshold >> 32) + 1)
        else:
            low = multiply_halves(load_pieces(pieces + size * LANES * i, size), span)
            value = low >> (8 * size & 63)
            slack |= (low & splat_word(LIMB_MAX >> (64 - 8 * size))) - splat_word(rule.threshold)
        store_words(z + LANES * i, value + offset)
    for i in range(LANES * vectors, UNROLLED):
        if unlikely(not scale_one(z + i, piece_at(pieces, i, size), rule, size)):
            return False
    return not lanes_below(splat_word(LIMB_MAX >> 1), slack)


cdef inline Py_ssize_t scale_sized(limb *z, const uint8_t *pieces, Py_ssize_t n, Scaling rule,
                                   int size) noexcept nogil:
    # `size` is rule.size as a constant.
    cdef Py_ssize_t i = 0, j, kept = 0
    cdef bint rare = rule.threshold >> (8 * size - 8) == 0
    if rule.span == 0:
        for i in range(n):
            z[i] = rule.offset + piece_at(pieces, i, size)
        return n
    while i + UNROLLED <= n:
        if LANES >= 4 and rare and likely(scale_all(z + kept, pieces + size * i, rule, size)):
            kept += UNROLLED
        elif size == 8 or LANES < 4:
            for j in range(UNROLLED):
                kept += scale_one(z + kept, piece_at(pieces, i + j, size), rule, size)
        else:
            for j in range(UNROLLED // LANES):
                kept += scale_lanes(z + kept, pieces + size * (i + j * LANES), rule, size)
        i += UNROLLED
    for i in range(i, n):
        kept += scale_one(z + kept, piece_at(pieces, i, size), rule, size)
    return kept


cdef Py_ssize_t scale(limb *z, const uint8_t *pieces, Py_ssize_t n, Scaling rule) noexcept nogil:
    if rule.size == 1:
        return scale_sized(z, pieces, n, rule, 1)
    if rule.size == 2:
        return scale_sized(z, pieces, n, rule, 2)
    if rule.size == 3:
        return scale_sized(z, pieces, n, rule, 3)
    if rule.size == 4:
        return scale_sized(z, pieces, n, rule, 4)
    return scale_sized(z, pieces, n, rule, 8)


cdef ScaleKernels scale_kernels = ScaleKernels(scale)
scale_table = PyCapsule_New(&scale_kernels, NULL, NULL)
