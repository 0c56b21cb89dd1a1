"""What the p - 1 and elliptic curve methods share.

Both catch a prime p when the order of an element g, in some group modulo p, has only prime powers
up to a first bound, save for one prime up to a second. Stage one raises g to all of the former.
Stage two writes each candidate for the latter as i * stride +- j. It uses a coordinate X with
X(g) = X(1 / g), so that one *gap*, X(g**(i * stride)) - X(g**j), serves for both signs.

P. Montgomery, "Speeding the Pollard and Elliptic Curve Methods of Factorization", Math. Comp. 48,
1987.
"""
from _mparith.bits.word cimport limb
from _mparith.limbs.context cimport Context, Status
from _mparith.limbs.odd_ring cimport OddRing


cdef enum:
    PIECE = 64  # limbs in each factor of stage one's exponent
    LEAST_BOUND = 15

cdef struct Stages:
    limb *exponent  # `pieces` factors, each padded to PIECE limbs
    Py_ssize_t pieces
    Py_ssize_t stride  # twice an odd number
    Py_ssize_t giants  # i runs from 1 to this
    Py_ssize_t babies  # how many j < stride / 2 are prime to the stride
    Py_ssize_t *baby_index  # at j // 2, for each odd j <= stride / 2: its rank among those, or -1
    limb *wanted  # for each i, `row` limbs with a bit for each baby: whether that gap is needed
    Py_ssize_t row

# It lives in scratch. Needs LEAST_BOUND <= first <= second < 2**40.
cdef Status plan_stages(Context *context, Stages *stages, limb first, limb second) noexcept nogil

# Multiply the wanted gaps of giant i into the two elements at work[:2n], spoiling work[2n:3n].
# `babies` holds the X of each baby, `spacing` limbs apart.
cdef Status gather_gaps(OddRing *ring, const Stages *stages, limb *work, Py_ssize_t i,
                        const limb *giant, const limb *babies, Py_ssize_t spacing) noexcept nogil
