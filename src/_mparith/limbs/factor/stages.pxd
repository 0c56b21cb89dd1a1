"""What the p - 1 and elliptic curve methods share.

Both catch a prime p when the order of an element g, in some group modulo p, has only prime powers
up to a bound B1, save for one prime up to a bound B2. Stage one raises g to all of the former.
Stage two writes each candidate for the latter as i * stride +- j. It uses a coordinate X with
X(g) = X(1 / g), so that one *gap*, X(g**(i * stride)) - X(g**j), serves for both signs.

P. Montgomery, "Speeding the Pollard and Elliptic Curve Methods of Factorization", Math. Comp. 48,
1987.
"""
from _mparith.bits.word cimport limb


cdef enum:
    EXPONENT_LIMBS = 64  # limbs in each factor of stage one's exponent
    LEAST_BOUND = 15

cdef struct Stages:
    limb *exponent  # `exponents` factors, each padded to EXPONENT_LIMBS limbs
    Py_ssize_t exponents
    Py_ssize_t stride  # twice an odd number
    Py_ssize_t giants  # i runs from 1 to this
    Py_ssize_t babies  # how many j < stride / 2 are prime to the stride
    Py_ssize_t *baby_index  # at j // 2, for each odd j <= stride / 2: its rank among those, or -1
    limb *wanted  # for each i, `row` limbs with a bit for each baby: whether that gap is needed
    Py_ssize_t row

# It lives in scratch. Needs LEAST_BOUND <= B1 <= B2 < 2**40.
cdef Status plan_stages(Context *context, Stages *stages, limb B1, limb B2) noexcept nogil

# Multiply the wanted gaps of giant i into the two elements at work[:2n], spoiling work[2n:3n].
# `babies` holds the X of each baby, `spacing` limbs apart.
cdef Status gather_gaps(Ring *ring, const Stages *stages, limb *work, Py_ssize_t i,
                        const limb *giant, const limb *babies, Py_ssize_t spacing) noexcept nogil
