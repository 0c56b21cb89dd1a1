"""Lane operations for rejection sampling, on the vectors of lanes.pxd. All need LANES >= 4."""
from _mparith.kernels.lanes cimport multiply_halves, splat_word, vword


cdef extern from "compress.h" nogil:
    # LANES unsigned numbers of `size` bytes each, a constant from 1 to 4. It reads up to 32 bytes.
    vword load_pieces(const void *source, int size)

    # Store side by side the lanes of x where score > limit, as signed numbers, and return how many.
    # Up to LANES words may be written.
    int store_above(void *target, vword x, vword score, vword limit)


cdef inline vword multiply_high(vword x, vword y, vword *middle) noexcept nogil:
    # The high word of x * y. Bits 32 to 63 of the product are the low half of `middle`.
    # Neither sum wraps: (2**32 - 1)**2 + 2**32 - 1 < 2**64.
    cdef vword cross = multiply_halves(x >> 32, y) + (multiply_halves(x, y) >> 32)
    middle[0] = multiply_halves(x, y >> 32) + (cross & splat_word(0xFFFFFFFFU))
    return multiply_halves(x >> 32, y >> 32) + (cross >> 32) + (middle[0] >> 32)
