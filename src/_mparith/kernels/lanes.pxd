"""Vectors of LANES 64-bit words. Cython sees them as scalars, so operators apply lane by lane.

Give an operator two vectors, or a vector and a shift count: Cython would widen any other mix to a
scalar type. Loads and stores need no alignment.
"""
from libc.stdint cimport uint64_t


cdef extern from "lanes.h" nogil:
    enum: LANES
    ctypedef uint64_t vword

    vword load_words(const void *source)
    void store_words(void *target, vword value)
    # A store that bypasses the cache. Needs an aligned target, and `end_streaming` after the last.
    void stream_words(void *target, vword value)
    void end_streaming()
    vword splat_word(uint64_t value)
    vword multiply_halves(vword x, vword y)  # their low 32 bits

    # Bit i of a mask speaks of lane i; higher bits are ignored. Comparisons are unsigned.
    unsigned lanes_below(vword x, vword y)
    unsigned lanes_equal(vword x, vword y)
    vword add_where(vword x, unsigned mask, vword y)
