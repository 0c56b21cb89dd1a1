"""Vectors whose lanes are words of neighbouring entries of a matrix."""
from libc.stdint cimport int64_t, uint64_t

from _mparith.kernels.lanes cimport vword
from _mparith.kernels.reals cimport vreal


cdef extern from "gathers.h" nogil:
    # Lane i is the word at [i * step], for i < count. Needs count >= 1. Other lanes are read as
    # copies of the last, and are not written.
    vword gather_words(const uint64_t *source, int64_t step, int64_t count)
    void scatter_words(uint64_t *target, int64_t step, int64_t count, vword words)

    void store_pairs(uint64_t *target, vword first, vword second)  # a lane of each in turn
    vword load_once(const uint64_t *source)  # where the compiler would load for each use
    vreal load_singles(const float *source)
    void prefetch_far(const void *address)  # to the second-level cache

    # Those of both vectors, in some order, which is the same for the two.
    vword even_lanes(vword x, vword y)
    vword odd_lanes(vword x, vword y)
    uint64_t any_lane(vword x)  # the OR of them all

    vword multiply_narrow(vword x, vword y)  # of signed numbers that fit in 32 bits
    vword shift_signed(vword x, int count)  # to the right
    vword words_of(vreal x)  # in two's complement. Needs integers of at most 2**53.
    vreal reals_of(vword x)  # rounded. Needs x < 2**63.
