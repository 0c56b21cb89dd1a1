from libc.math cimport sqrt

from _mparith.bits.contract cimport require
from _mparith.bits.word cimport trailing_zeros


cdef enum:
    EXPONENT_LIMBS = 64  # limbs in each factor of stage one's exponent

cdef struct Stages:
    # It lives in scratch.
    limb *exponent  # `exponents` factors, each padded to EXPONENT_LIMBS limbs
    Py_ssize_t exponents
    Py_ssize_t stride  # twice an odd number
    Py_ssize_t giants  # i runs from 1 to this
    Py_ssize_t babies  # how many j < stride / 2 are prime to the stride
    Py_ssize_t *baby_index  # at j // 2, for each odd j <= stride / 2: its rank among those, or -1
    limb *wanted  # for each i, `row` limbs with a bit for each baby: whether that gap is needed
    Py_ssize_t row


cdef Status plan_exponent(Context *context, Stages *stages, limb bound) noexcept nogil:
    # The least common multiple of 1 to `bound` has under 1.5 * bound bits (Rosser and Schoenfeld).
    stages.exponent = take(context,
                           EXPONENT_LIMBS * (3 * bound // (128 * (EXPONENT_LIMBS - 1)) + 1))
    stages.exponents = 1
    cdef Mark mark = context.scratch
    cdef Sieve sieve
    cdef limb *exponent = stages.exponent
    cdef Py_ssize_t k, length = 1
    cdef limb p, power
    if not exponent or open_sieve(context, &sieve, 2, bound + 1):
        return FAILED
    set_one(exponent, EXPONENT_LIMBS)
    while sieve.more:
        if next_batch(context, &sieve):
            return FAILED
        for k in range(sieve.count):
            if length == EXPONENT_LIMBS:
                exponent, length = exponent + EXPONENT_LIMBS, 1
                set_one(exponent, EXPONENT_LIMBS)
                stages.exponents += 1
            power = p = sieve.primes[k]
            while power <= bound // p:
                power *= p
            exponent[length] = kernels.mul_1(exponent, exponent, length, power)
            length += exponent[length] != 0
    release(context, mark)
    return OK


cdef Py_ssize_t choose_stride(limb B1, limb B2) noexcept nogil:
    # Babies cost about 2 products for each unit of the stride, and giants 10 each. Small prime
    # factors leave fewer babies, so that more primes share a gap. With stride / 2 <= B1, every
    # candidate is prime to the stride and has i >= 1.
    cdef limb best = min(<limb>sqrt(6.0 * B2), 2 * B1)
    cdef limb unit = 2310 if best >= 1500 and B1 >= 1155 else 210 if best >= 210 else 30
    return unit * (max(best // unit, <limb>1) - 1 | 1)


cdef Status plan_stages(Context *context, Stages *stages, limb B1, limb B2) noexcept nogil:
    require(LEAST_BOUND <= B1 <= B2)
    cdef Py_ssize_t stride = choose_stride(B1, B2), half = stride // 2, i, j, k
    stages.stride, stages.giants, stages.babies = stride, (B2 + half) // stride, 0
    stages.baby_index = <Py_ssize_t *>take(context, half // 2 + 1)
    if not stages.baby_index or plan_exponent(context, stages, B1):
        return FAILED
    for j in range(1, half + 1, 2):
        stages.baby_index[j // 2] = stages.babies if gcd_of_pairs(0, j, 0, half)[1] == 1 else -1
        stages.babies += stages.baby_index[j // 2] >= 0
    stages.row = (stages.babies + 63) // 64
    stages.wanted = take(context, stages.giants * stages.row)

    cdef Mark mark = context.scratch
    cdef Sieve sieve
    if not stages.wanted or open_sieve(context, &sieve, B1 + 1, B2 + 1):
        return FAILED
    for i in range(stages.giants):
        if charge(context, stages.row):
            return FAILED
        clear(stages.wanted + i * stages.row, stages.row)
    cdef limb *row = stages.wanted
    cdef Py_ssize_t giant = stride
    while sieve.more:
        if next_batch(context, &sieve):
            return FAILED
        for k in range(sieve.count):
            while <Py_ssize_t>sieve.primes[k] > giant + half:
                row, giant = row + stages.row, giant + stride
            j = <Py_ssize_t>sieve.primes[k] - giant
            j = stages.baby_index[max(j, -j) // 2]
            row[j >> 6] |= <limb>1 << (j & 63)
    release(context, mark)
    return OK


cdef Status gather_gaps(Bundles *ring, const Stages *stages, limb *work, Py_ssize_t i,
                        const limb *giant, const limb *babies, Py_ssize_t spacing) noexcept nogil:
    # Multiply the wanted gaps of giant i into the two bundles at `work`, spoiling a third. They
    # take turns, so that neither waits for its last step. The X of the babies are `spacing` limbs
    # apart, which in lanes is a point.
    cdef limb *product = work
    cdef limb *other = work + ring.size
    cdef limb *gap = work + 2 * ring.size
    cdef limb wanted
    cdef Py_ssize_t k
    for k in range(stages.row):
        wanted = stages.wanted[(i - 1) * stages.row + k]
        if has_few_digits(ring):
            factor_kernels.multiply_gaps(work, giant, babies + 64 * k * spacing, wanted,
                                         &ring.spread)
            wanted = 0
        while wanted:
            minus(ring, gap, giant, babies + (64 * k + trailing_zeros(wanted)) * spacing)
            mul_all(ring, product, product, gap)
            product, other = other, product
            wanted &= wanted - 1
        if settle(&ring.ring, 32):
            return FAILED
    return OK
