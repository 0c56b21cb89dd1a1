"""Exact numbers as ratios, and coins of exactly such a bias."""
from libc.string cimport memcpy

from _mparith.bits.word cimport limb


# Estimates decide only what exact arithmetic would decide alike. Tests turn them off, to show it.
cdef bint estimates_allowed

# Two integers, the second positive, not always in lowest terms. The name is for the message.
cdef tuple as_ratio(object x, str name)

# Whether x is a float, or an integer that a float holds; and if so, its value.
cdef bint read_double(object x, double *value) noexcept

# The first digit of p in base B, after checking that p is a probability. That of 1 is B - 1.
cdef limb first_digit(object p) except? MAYBE_RAISED

# Whether the real number that starts with p's own first digit, and goes on at random, is below p.
cdef bint break_tie(Reader *reader, object p) except -1

cdef bint bernoulli(Source source, object p) except -1


cdef inline limb bits_of(double x) noexcept nogil:
    # A processor that flushes tiny numbers to zero cannot tell them from it in any other way.
    cdef limb bits
    memcpy(&bits, &x, 8)
    return bits
