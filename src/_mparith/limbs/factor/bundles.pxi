"""A ring whose elements are *bundles* of residues: one to a vector lane, or else just one.

In lanes, sums are not reduced. So `plus` and `minus` take only products, zero and `one`, and their
results go only into products.
"""
from libc.stdint cimport int64_t

from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.kernels.batch_table cimport DIGITS_PER_STRIP, BatchKernels, BatchModulus
from _mparith.kernels.factor_table cimport FUSED_DIGITS, SHORT_BATCH, BatchProduct


cdef enum:
    MOST_LANES = 8
    LONGEST_IN_LANES = 32  # limbs; beyond this, stage two would take much memory for little gain
    SPARE_BITS = 4  # which make R > 16m

cdef struct Bundles:
    Ring ring
    int lanes
    Py_ssize_t size  # of a bundle, in limbs
    limb *one
    limb *divisors  # n limbs for each lane: 1, until a residue there proves to have no inverse
    limb *residues  # room for two elements of the ring for each lane, and one more
    # The rest serve only lanes, whose unit is R.
    BatchModulus spread
    BatchProduct multiply
    limb *scratch
    limb *unit_squared  # as a bundle
    limb *adjustment  # the element that takes an inverse for the ring's unit to one for R

cdef const BatchKernels *strip_kernels = <const BatchKernels *>lanewise_table("batch")


cdef inline bint has_few_digits(const Bundles *ring) noexcept nogil:
    return ring.lanes > 1 and ring.spread.digits <= FUSED_DIGITS


cdef inline void mul_all(Bundles *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    if ring.lanes > 1:
        ring.multiply(z, x, y, &ring.spread, ring.scratch)
    else:
        single_product(&ring.ring, z, x, y)


cdef void single_product(Ring *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    mulmod(ring, z, x, y)


cdef inline void plus_and_minus(const Bundles *ring, limb *total, limb *difference, const limb *x,
                                const limb *y) noexcept nogil:
    # Either may be NULL. If neither is, only the difference may be an operand.
    if ring.lanes > 1:
        factor_kernels.add_and_subtract(total, difference, x, y, &ring.spread)
    else:
        single_sums(&ring.ring, total, difference, x, y)


cdef void single_sums(const Ring *ring, limb *total, limb *difference, const limb *x,
                      const limb *y) noexcept nogil:
    if total:
        addmod(ring, total, x, y)
    if difference:
        submod(ring, difference, x, y)


cdef inline void plus(const Bundles *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    plus_and_minus(ring, z, NULL, x, y)


cdef inline void minus(const Bundles *ring, limb *z, const limb *x, const limb *y) noexcept nogil:
    plus_and_minus(ring, NULL, z, x, y)


cdef void write_lane(const Bundles *ring, limb *z, int lane, const limb *x,
                     Py_ssize_t xn) noexcept nogil:
    cdef int bits = ring.spread.digit_bits
    cdef Py_ssize_t j
    for j in range(ring.spread.digits):
        z[j * ring.lanes + lane] = bits_at(x, xn, j * bits) & ((<limb>1 << bits) - 1)


cdef void write_lanes(const Bundles *ring, limb *z, const limb *x) noexcept nogil:
    cdef Py_ssize_t j
    cdef int lane
    write_lane(ring, z, 0, x, ring.ring.n)
    for j in range(ring.spread.digits):
        for lane in range(1, ring.lanes):
            z[j * ring.lanes + lane] = z[j * ring.lanes]


cdef void read_lane(const Bundles *ring, limb *z, const limb *x, int lane) noexcept nogil:
    # z[:n] = that lane of a product, reduced. Needs room for two more limbs.
    cdef Py_ssize_t j, n = ring.ring.n
    cdef int64_t position
    cdef limb digit
    clear(z, n + 2)
    for j in range(ring.spread.digits):
        digit, position = x[j * ring.lanes + lane], j * ring.spread.digit_bits
        if digit:
            z[position >> 6] |= digit << (position & 63)
            z[(position >> 6) + 1] = digit >> 1 >> (63 - (position & 63))
    if z[n] or compare_n(z, ring.ring.m, n) >= 0:
        sub_n(z, z, ring.ring.m, n)


cdef int lanes_for(const Ring *ring) noexcept nogil:
    if (factor_kernels.lanes == 2 or ring.n > LONGEST_IN_LANES
            or ring.n >= thresholds.lanes_give_way
            or ring.form == SPECIAL and ring.n >= thresholds.special_modulus):
        return 1
    return factor_kernels.lanes


cdef Status spread_bundles(Bundles *ring) noexcept nogil:
    cdef Context *context = ring.ring.context
    cdef const limb *m = ring.ring.m
    cdef Py_ssize_t n = ring.ring.n
    cdef int bits = factor_kernels.short_bits
    cdef Py_ssize_t digits = (bit_length(m, n) + SPARE_BITS - 1) // bits + 1
    if digits <= SHORT_BATCH:
        ring.multiply = factor_kernels.short_products[digits - 1]
    else:
        bits, ring.multiply = strip_kernels.digit_bits(digits), strip_kernels.multiply
        digits = ((bit_length(m, n) + SPARE_BITS - 1) // bits | DIGITS_PER_STRIP - 1) + 1
    ring.size = digits * ring.lanes
    cdef int64_t exponent = digits * bits
    cdef Py_ssize_t length = exponent // 64 + 1
    cdef limb *room = take(context, 7 * ring.size + n + 2 * length)
    if not room:
        return FAILED
    ring.spread = BatchModulus(digits, bits, -odd_inverse(m[0]), room)
    ring.one, ring.unit_squared = room + ring.size, room + 2 * ring.size
    ring.scratch, ring.adjustment = room + 3 * ring.size, room + 7 * ring.size
    write_lanes(ring, room, m)
    cdef limb *power = ring.adjustment + n
    cdef int k
    for k in range(2, 0, -1):
        clear(power, 2 * length)
        power[k * exponent // 64] = <limb>1 << k * exponent % 64
        if remainder(context, ring.adjustment, power, k * exponent // 64 + 1, m, n):
            return FAILED
        write_lanes(ring, room + k * ring.size, ring.adjustment)
    single_product(&ring.ring, ring.adjustment, ring.adjustment, ring.adjustment)
    return OK


cdef Status open_bundles(Context *context, Bundles *ring, const limb *m, Py_ssize_t n,
                         int64_t products, bint in_lanes) noexcept nogil:
    if open_ring_with_one(context, &ring.ring, m, n, products):
        return FAILED
    ring.lanes, ring.size, ring.one = lanes_for(&ring.ring) if in_lanes else 1, n, ring.ring.one
    ring.divisors = take(context, (3 * ring.lanes + 1) * n + 2)
    if not ring.divisors:
        return FAILED
    ring.residues = ring.divisors + ring.lanes * n
    return spread_bundles(ring) if ring.lanes > 1 else OK


cdef Status bundle_of_words(Bundles *ring, limb *z, const limb *words) noexcept nogil:
    cdef limb word, m = ring.ring.m[0]
    cdef int lane
    if ring.lanes == 1:
        return to_ring(&ring.ring, z, words, 1)
    for lane in range(ring.lanes):
        word = words[lane] % m if ring.ring.n == 1 and words[lane] >= m else words[lane]
        write_lane(ring, z, lane, &word, 1)
    mul_all(ring, z, z, ring.unit_squared)
    return OK


cdef inline bint is_caught(const Bundles *ring, int lane) noexcept nogil:
    return not is_one(ring.divisors + lane * ring.ring.n, ring.ring.n)


cdef Status invert_bundle(Bundles *ring, limb *x) noexcept nogil:
    # Of a product. A lane that has no inverse is *caught*, and from then on holds nonsense.
    cdef Ring *single = &ring.ring
    cdef Py_ssize_t n = single.n
    cdef limb *residues = ring.residues
    cdef limb *prefixes = residues + ring.lanes * n
    cdef limb *running = prefixes + ring.lanes * n
    cdef int lane
    if ring.lanes == 1:
        return OK if is_caught(ring, 0) else try_invert(single, ring.divisors, x)
    copy(running, single.one, n)
    for lane in range(ring.lanes):
        read_lane(ring, residues + lane * n, x, lane)
        if is_caught(ring, lane):
            copy(residues + lane * n, single.one, n)
    for lane in range(ring.lanes):
        copy(prefixes + lane * n, running, n)
        single_product(single, running, running, residues + lane * n)
    if try_invert(single, ring.scratch, running):
        return FAILED
    if not is_one(ring.scratch, n):
        for lane in range(ring.lanes):
            if (not is_caught(ring, lane)
                    and common_divisor(single, ring.divisors + lane * n, residues + lane * n)):
                return FAILED
        return invert_bundle(ring, x)
    single_product(single, running, running, ring.adjustment)
    for lane in range(ring.lanes - 1, -1, -1):
        single_product(single, prefixes + lane * n, prefixes + lane * n, running)
        single_product(single, running, running, residues + lane * n)
        write_lane(ring, x, lane, prefixes + lane * n, n)
    return single.status
