"""Random pieces of 1 to 8 bytes scaled to a range, with the rejected ones squeezed out.

Nothing branches on a piece, so a range that rejects often costs no mispredictions.
"""
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from _mparith.bits.word cimport LIMB_MAX, limb, mul64
from _mparith.kernels.draws cimport ScaleKernels, Scaling
from _mparith.kernels.lanes cimport LANES, splat_word, vword
from _mparith.kernels.sieve cimport load_pieces, multiply_halves, store_above


cdef enum:
    UNROLLED = 16


cdef inline limb piece_at(const uint8_t *pieces, Py_ssize_t i, int size) noexcept nogil:
    cdef limb piece = 0
    memcpy(&piece, pieces + size * i, size)
    return piece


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


cdef inline Py_ssize_t scale_sized(limb *z, const uint8_t *pieces, Py_ssize_t n, Scaling rule,
                                   int size) noexcept nogil:
    # `size` is rule.size as a constant.
    cdef Py_ssize_t i = 0, j, kept = 0
    if rule.span == 0:
        for i in range(n):
            z[i] = rule.offset + piece_at(pieces, i, size)
        return n
    while i + UNROLLED <= n:
        # Vectors have no 64-bit product with a high half.
        if size == 8 or LANES < 4:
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
    if rule.size == 4:
        return scale_sized(z, pieces, n, rule, 4)
    return scale_sized(z, pieces, n, rule, 8)


cdef ScaleKernels kernels = ScaleKernels(scale)
table = PyCapsule_New(&kernels, NULL, NULL)
