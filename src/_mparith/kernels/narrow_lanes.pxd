"""The vectors of lanes.pxd, taken as unsigned items of `size` bytes: a constant, 2 or 4."""
from libc.stdint cimport uint32_t, uint64_t

from _mparith.kernels.lanes cimport vword
from _mparith.kernels.reals cimport vreal


cdef extern from "narrow_lanes.h" nogil:
    vword splat_item(uint32_t value, int size)
    vword add_items(vword x, vword y, int size)
    vword subtract_items(vword x, vword y, int size)
    vword multiply_items(vword x, vword y, int size)

    # All ones in each item for which it holds.
    vword items_at_most(vword x, vword y, int size)
    vword items_equal(vword x, vword y, int size)
    vword negative_items(vword x, int size)

    uint64_t top_bits(vword x)  # bit i is the top bit of byte i

    # Store side by side the 32-bit items that are below `limit`, and return their end. A whole
    # vector may be written. Needs items below 2**31, and the same limit in each.
    uint32_t *append_below(uint32_t *target, vword x, vword limit)

    # LANES integers, each below half the range of its item.
    vreal load_as_reals(const uint32_t *source)
    void store_as_items(void *target, vreal x, int size)

    vreal square_roots_of(vreal x)
