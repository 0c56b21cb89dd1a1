"""Loops over the bits of a wheel. Byte i has a bit for each number from 30 * i to 30 * i + 29
that is prime to 30, least first. So a word covers 240 numbers.
"""
from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t

from _mparith.bits.word cimport limb


cdef enum:
    WORD_SPAN = 240
    PATTERN_RUN = 512  # bytes
    MOST_PATTERNS = 32

cdef struct Pattern:
    const uint8_t *bytes  # a period, and PATTERN_RUN more
    uint32_t period

cdef struct Tally:
    # The count at u is before[i], plus the bits of words[i] up to u, where i = (u - low) // 240.
    limb *words
    uint32_t *before
    limb low  # a multiple of 30

cdef struct SieveKernels:
    # z[:n] = the AND of the patterns, from their byte `first`. It rounds n up to whole runs.
    void (*presieve)(uint8_t *z, Py_ssize_t n, limb first, const Pattern *patterns,
                     int count) noexcept nogil
    limb (*count_bits)(const limb *words, Py_ssize_t n) noexcept nogil
    # Fill tally.before[:n], starting from `count`, and return the count after the last word.
    limb (*fill_tally)(const Tally *tally, Py_ssize_t n, limb count) noexcept nogil
    # z = the numbers whose bits are set, where words[:n] start at `low`. Returns how many.
    Py_ssize_t (*list_bits)(limb *z, const limb *words, Py_ssize_t n, limb low) noexcept nogil
    # The sum of the counts at x // d, for d in divisors[:n]. Needs each d, and each place in the
    # tally, below 2**31.
    int64_t (*sum_counts)(const Tally *tally, limb x, const uint32_t *divisors,
                          Py_ssize_t n) noexcept nogil
    # The same with weights, whose sum is added to `weight`: 1 where marks[i] > p, -1 where
    # marks[i] < -p, and 0 elsewhere.
    int64_t (*sum_weighted)(const Tally *tally, limb x, const uint32_t *divisors, Py_ssize_t n,
                            const int16_t *marks, int p, int64_t *weight) noexcept nogil


cdef inline limb spoke(limb bit) noexcept nogil:
    # The residue modulo 30 that a bit of a byte stands for.
    return 0x1D1713110D0B0701ULL >> 8 * bit & 255


cdef inline limb bit_of(limb residue) noexcept nogil:
    # The inverse of `spoke`.
    return residue * 8 // 30


cdef inline limb spokes_below(limb x) noexcept nogil:
    # How many numbers below x are prime to 30.
    return x // 30 * 8 + (0x7777776666554444ULL >> 4 * (x % 30 - 14) & 15 if x % 30 >= 14
                          else 0x33222211111100ULL >> 4 * (x % 30) & 15)
