"""Lane operations for rejection sampling, on the vectors of lanes.pxd. All need LANES >= 4."""
from _mparith.kernels.lanes cimport vword


cdef extern from "sieve.h" nogil:
    # LANES unsigned numbers of `size` bytes each, a constant 1, 2 or 4.
    vword load_pieces(const void *source, int size)

    # x * y, for lanes below 2**32.
    vword multiply_halves(vword x, vword y)

    # Store side by side the lanes of x where score > limit, as signed numbers, and return how many.
    # Up to LANES words may be written.
    int store_above(void *target, vword x, vword score, vword limit)
