"""Moves of 52-bit digits, for sets of eight lanes."""
from libc.stdint cimport uint64_t

from _mparith.kernels.lanes cimport vword


cdef extern from "digit_moves.h" nogil:
    # `high` moved up by `count` lanes, with the top lanes of `low` below it. Needs 0 <= count <= 8.
    vword slide_in(vword high, vword low, int count)
    vword splat_lane(vword x, int lane)
    unsigned lanes_sharing_bits(vword x, vword y)

    # Between eight digits and the first 52 of 64 bytes. Bit i of `wanted` says whether byte i may
    # be touched. One that may not is read as zero; one past the 52nd that may is spoiled.
    vword unpack_digits(const void *source, uint64_t wanted)
    void pack_digits(void *target, uint64_t wanted, vword digits)
