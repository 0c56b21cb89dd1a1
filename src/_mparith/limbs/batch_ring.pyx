from libc.stdint cimport int64_t

from _mparith.bits.word cimport PURE32
from _mparith.kernels.batch_table cimport DIGITS_PER_STRIP, BatchKernels
from _mparith.kernels.select cimport lanewise_table
from _mparith.limbs.context cimport FAILED, OK, charge, take
from _mparith.limbs.divide cimport remainder
from _mparith.limbs.linear cimport bit_length, bits_at, clear, compare_n, copy_padded
from _mparith.limbs.reciprocal cimport odd_inverse
from _mparith.limbs.ring cimport enter_ring, leave_ring, ring_multiply, share_ring
from _mparith.limbs.thresholds cimport thresholds


cdef const BatchKernels *lane_kernels = <const BatchKernels *>lanewise_table("batch")


cdef void put_residue(const BatchRing *batch, limb *z, int lane, const limb *x,
                      Py_ssize_t xn) noexcept nogil:
    cdef int bits = batch.modulus.digit_bits
    cdef Py_ssize_t j
    if batch.lanes == 1:
        copy_padded(z, batch.size, x, xn)
        return
    for j in range(batch.digits):
        z[j * batch.lanes + lane] = bits_at(x, xn, j * bits) & ((<limb>1 << bits) - 1)


cdef limb *in_every_lane(Context *context, const BatchRing *batch, const limb *x,
                         Py_ssize_t xn) noexcept nogil:
    cdef limb *z = take(context, batch.size)
    cdef int lane
    for lane in range(batch.lanes if z else 0):
        put_residue(batch, z, lane, x, xn)
    return z


cdef Status spread_over_lanes(Context *context, BatchRing *batch) noexcept nogil:
    cdef const limb *m = batch.ring.m
    cdef Py_ssize_t n = batch.ring.n
    cdef int64_t exponent = 2 * batch.digits * batch.modulus.digit_bits
    cdef limb *power = take(context, exponent // 64 + n + 1)
    cdef limb one = 1
    if not power:
        return FAILED
    clear(power, exponent // 64)
    power[exponent // 64] = <limb>1 << exponent % 64
    if remainder(context, power, power, exponent // 64 + 1, m, n):
        return FAILED
    batch.modulus.inverse = -odd_inverse(m[0])
    batch.modulus.m = in_every_lane(context, batch, m, n)
    batch.unit_squared = in_every_lane(context, batch, power, n)
    batch.plain_one = in_every_lane(context, batch, &one, 1)
    return OK if batch.modulus.m and batch.unit_squared and batch.plain_one else FAILED


cdef Status make_batch_ring(Context *context, BatchRing *batch, const Ring *ring,
                            Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t digits = DIGITS_PER_STRIP, n = ring.n
    cdef int bits = lane_kernels.digit_bits(digits)
    batch.ring, batch.lanes, batch.digits, batch.size = ring[0], 1, n, n
    batch.work = 2 * n * min(n, 200) + 20
    if PURE32 or not ring.m[0] & 1 or n >= thresholds.lanes_give_way or count < 3:
        return share_batch_ring(context, batch, batch)
    while bits and digits * bits < bit_length(ring.m, n) + 2:
        digits += DIGITS_PER_STRIP
        bits = lane_kernels.digit_bits(digits)
    if bits:
        batch.lanes, batch.digits = lane_kernels.lanes, digits
        batch.size = batch.lanes * digits
        batch.modulus.digits, batch.modulus.digit_bits = digits, bits
        batch.work = 2 * digits * digits + 50
        if spread_over_lanes(context, batch):
            return FAILED
    return share_batch_ring(context, batch, batch)


cdef Status share_batch_ring(Context *context, BatchRing *batch,
                             const BatchRing *original) noexcept nogil:
    batch[0] = original[0]
    batch.scratch = take(context, 2 * batch.size)
    return share_ring(context, &batch.ring, &batch.ring) if batch.scratch else FAILED


cdef Status batch_multiply(Context *context, BatchRing *batch, limb *z, const limb *x,
                           const limb *y) noexcept nogil:
    if batch.lanes == 1:
        return ring_multiply(context, &batch.ring, z, x, y)
    lane_kernels.multiply(z, x, y, &batch.modulus, batch.scratch)
    return charge(context, batch.work)


cdef Status enter_batch(Context *context, BatchRing *batch, limb *z) noexcept nogil:
    if batch.lanes == 1:
        return enter_ring(context, &batch.ring, z, z, batch.size)
    return batch_multiply(context, batch, z, z, batch.unit_squared)


cdef Status leave_batch(Context *context, BatchRing *batch, limb *z, limb *x,
                        int count) noexcept nogil:
    if batch.lanes == 1:
        return leave_ring(context, &batch.ring, z, x)
    if batch_multiply(context, batch, x, x, batch.plain_one):  # which leaves at most m
        return FAILED
    cdef Py_ssize_t j, n = batch.ring.n
    cdef int64_t position
    cdef limb digit
    cdef int lane
    for lane in range(count):
        clear(z, n)
        for j in range(batch.digits):
            digit, position = x[j * batch.lanes + lane], j * batch.modulus.digit_bits
            if digit:
                z[position >> 6] |= digit << (position & 63)
            if position & 63 and digit >> (-position & 63):
                z[(position >> 6) + 1] = digit >> (-position & 63)
        if compare_n(z, batch.ring.m, n) == 0:
            clear(z, n)
        z += n
    return OK
