"""Batches: elements that hold one residue for each vector lane, or just one.

Digit j of a batch's residue l is at [j * lanes + l]. With one lane, digits are limbs and a batch is
an ordinary element.
"""
from libc.stdint cimport int64_t

from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport limb
from _mparith.kernels cimport lanewise_table
from _mparith.kernels.batch_table cimport DIGITS_PER_STRIP, BatchKernels


cdef struct Units:
    # As batches. A product with the first enters a ring in lanes, and one with the second leaves.
    const limb *squared
    const limb *plain

cdef const BatchKernels *lane_kernels = <const BatchKernels *>lanewise_table("batch")


cdef inline int64_t product_work(const Ring *ring) noexcept nogil:
    if ring.form == IN_LANES:
        return 2 * ring.spread.digits * ring.spread.digits + 50
    return 2 * ring.n * min(ring.n, 200) + 20


cdef void put_residue(const Ring *ring, limb *z, int lane, const limb *x,
                      Py_ssize_t xn) noexcept nogil:
    # Write x[:xn] < m to a lane of z; then, once each lane is written, `enter_batch`.
    cdef Py_ssize_t j
    if ring.form != IN_LANES:
        copy_padded(z, ring.n, x, xn)
        return
    cdef int bits = ring.spread.digit_bits
    for j in range(ring.spread.digits):
        z[j * ring.lanes + lane] = bits_at(x, xn, j * bits) & ((<limb>1 << bits) - 1)


cdef limb *in_every_lane(const Ring *ring, const limb *x, Py_ssize_t xn) noexcept nogil:
    cdef limb *z = take(ring.context, ring.size)
    cdef int lane
    for lane in range(ring.lanes if z else 0):
        put_residue(ring, z, lane, x, xn)
    return z


cdef Status spread_over_lanes(Ring *ring, Units *units, Py_ssize_t count) noexcept nogil:
    # Change the ring's form, if that pays for `count` residues in all. Share it before any use.
    cdef Py_ssize_t digits = DIGITS_PER_STRIP, n = ring.n
    cdef int bits = lane_kernels.digit_bits(digits)
    if not ring.m[0] & 1 or n >= thresholds.lanes_give_way or count < FEWEST_IN_LANES:
        return OK
    while bits and digits * bits < bit_length(ring.m, n) + 2:
        digits += DIGITS_PER_STRIP
        bits = lane_kernels.digit_bits(digits)
    if not bits:
        return OK
    ring.form, ring.lanes, ring.size = IN_LANES, lane_kernels.lanes, lane_kernels.lanes * digits
    ring.spread.digits, ring.spread.digit_bits, ring.room = digits, bits, 4 * ring.size
    cdef int64_t exponent = 2 * digits * bits
    cdef limb *power = take(ring.context, exponent // 64 + n + 1)
    cdef limb one = 1
    if not power:
        return FAILED
    clear(power, exponent // 64)
    power[exponent // 64] = <limb>1 << exponent % 64
    if remainder(ring.context, power, power, exponent // 64 + 1, ring.m, n):
        return FAILED
    ring.spread.inverse, ring.spread.m = -odd_inverse(ring.m[0]), in_every_lane(ring, ring.m, n)
    units.squared, units.plain = in_every_lane(ring, power, n), in_every_lane(ring, &one, 1)
    return OK if ring.spread.m and units.squared and units.plain else FAILED


cdef Status enter_batch(Ring *ring, const Units *units, limb *z) noexcept nogil:
    if ring.form != IN_LANES:
        return to_ring(ring, z, z, ring.n)
    return long_mulmod(ring, z, z, units.squared)


cdef Status leave_batch(Ring *ring, const Units *units, limb *z, limb *x, int count) noexcept nogil:
    # z[:count * n] = the residues in the first `count` lanes of x, which is spoiled.
    if ring.form != IN_LANES:
        return from_ring(ring, z, x)
    if long_mulmod(ring, x, x, units.plain):  # which leaves at most m
        return FAILED
    cdef Py_ssize_t j, n = ring.n
    cdef int64_t position
    cdef limb digit
    cdef int lane
    for lane in range(count):
        clear(z, n)
        for j in range(ring.spread.digits):
            digit, position = x[j * ring.lanes + lane], j * ring.spread.digit_bits
            if digit:
                z[position >> 6] |= digit << (position & 63)
            if position & 63 and digit >> (-position & 63):
                z[(position >> 6) + 1] = digit >> (-position & 63)
        if compare_n(z, ring.m, n) == 0:
            clear(z, n)
        z += n
    return OK
