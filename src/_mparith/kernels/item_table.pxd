"""Loops over arrays of items of n limbs.

Each does whole vectors of items from the start, and returns how many items that was: none, for a
length that it lacks. An operand that does not move is one item for all. z is an operand that moves,
or is disjoint from it.
"""
from _mparith.bits.word cimport limb


cdef enum:
    MOST_LANE_DIGITS = 8

cdef struct ItemModulus:
    # In digits of 52 bits, for an m of `bits` >= 2 bits.
    int n
    int digits  # from `digits_for`; 0 if lanes cannot serve
    int bits
    limb m[MOST_LANE_DIGITS]
    limb reciprocal[MOST_LANE_DIGITS]  # 2**(52 * digits + bits - 2) // m

cdef struct ItemKernels:
    int lanes
    # z = x + y or x - y. It stops before a vector in which an item overflows.
    Py_ssize_t (*add)(limb *z, const limb *x, bint x_moves, const limb *y, bint y_moves,
                      Py_ssize_t count, Py_ssize_t n, bint is_signed, bint subtract) noexcept nogil
    int (*digits_for)(int bits) noexcept nogil
    # z = x * y % m, for operands below m. Others are safe, though their results mean nothing.
    Py_ssize_t (*mulmod)(limb *z, const limb *x, bint x_moves, const limb *y, bint y_moves,
                         Py_ssize_t count, const ItemModulus *modulus) noexcept nogil
