"""Searches for a k with g**k = h modulo m, in any group."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb
from _mparith.limbs cimport Context, Status


cdef enum:
    MOST_BABY_BITS = 20

cdef struct Equation:
    # Needs m[:n] trimmed and above 1; and g[:gn] and h[:hn] below it, and prime to it.
    const limb *g
    Py_ssize_t gn
    const limb *h
    Py_ssize_t hn
    const limb *m
    Py_ssize_t n

cdef struct Meeting:
    # h**walkers[0] * g**exponents[0] is most probably h**walkers[1] * g**exponents[1].
    limb walkers[2]  # they differ, and are small
    limb exponents[2][2]

cdef struct Walks:
    Equation equation
    int bits  # of the order of g, a prime; from 20 to 128, which stands for any more
    limb *state  # `walks_room` limbs, kept from one call to the next
    bint met  # in the last call
    Meeting meeting
    bint exhausted  # so long without a meeting that h is no power of g, but for odds of 2**-128
    limb points  # distinguished ones, so far

# The least k, if there is one below `bound`; else -1, or still the least. It takes about
# 2 * sqrt(bound) products. Needs 1 <= bound <= 4**MOST_BABY_BITS.
cdef Status baby_giant(Context *context, int64_t *k, const Equation *equation,
                       limb bound) noexcept nogil

cdef Py_ssize_t walks_room(Py_ssize_t n) noexcept nogil

# Needs the equation, the bits and the state's room.
cdef Status start_walks(Context *context, Walks *walks) noexcept nogil

# Go on for a fraction of a second, or until two walks meet, and say how many steps that was.
cdef Status continue_walks(Context *context, Walks *walks, limb *steps) noexcept nogil
