"""Modular powers by a sliding window over the exponent.

For an odd modulus m of n limbs, residues are held times B**n. A product is then reduced by adding
the multiple of m that clears its low half, with no division.

P. Montgomery, "Modular Multiplication Without Trial Division", Math. Comp. 44, 1985.
"""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport trailing_zeros
from _mparith.kernels.select cimport kernels
from _mparith.limbs.context cimport FAILED, OK, Mark, release, take
from _mparith.limbs.divide cimport Divisor, divide_by, make_divisor
from _mparith.limbs.linear cimport add_n, bit_length, bits_at, clear, compare_n, copy, sub_n
from _mparith.limbs.multiply cimport multiply
from _mparith.limbs.reciprocal cimport odd_inverse


cdef enum:
    MONTGOMERY_LIMIT = 48  # limbs from which division beats the quadratic reduction
    TABLE_LIMBS = 1 << 22  # the table of powers stays below this, or holds one

cdef struct Ring:
    const limb *m
    Py_ssize_t n
    limb inverse  # -1 / m mod B for Montgomery's reduction, or 0 to divide
    Divisor divisor
    limb *wide  # 2n limbs, for a product on its way to being reduced


cdef Status reduce(Context *context, Ring *ring, limb *z) noexcept nogil:
    cdef Py_ssize_t i, n = ring.n
    cdef limb *wide = ring.wide
    if not ring.inverse:
        return divide_by(context, NULL, z, wide, 2 * n, &ring.divisor)
    for i in range(n):
        # The limb that this row clears keeps the row's carry, which belongs n limbs higher.
        wide[i] = kernels.addmul_1(wide + i, ring.m, n, wide[i] * ring.inverse)
    if add_n(z, wide + n, wide, n) or compare_n(z, ring.m, n) >= 0:
        sub_n(z, z, ring.m, n)
    return OK


cdef inline Status product(Context *context, Ring *ring, limb *z, const limb *x,
                           const limb *y) noexcept nogil:
    if multiply(context, ring.wide, x, ring.n, y, ring.n):
        return FAILED
    return reduce(context, ring, z)


cdef int window_width(int64_t bits, Py_ssize_t n) noexcept nogil:
    # Width w costs 2**(w - 1) products for the table and about bits / (w + 1) in the scan.
    cdef int w = 1
    while bits > (w + 1) * (w + 2) << (w - 1) and n << w <= TABLE_LIMBS:
        w += 1
    return w


cdef Status scan_exponent(Context *context, Ring *ring, limb *z, const limb *e,
                          Py_ssize_t en) noexcept nogil:
    # z = z ** e in the ring.
    cdef Py_ssize_t i, n = ring.n
    cdef int64_t left = bit_length(e, en)
    cdef int width = window_width(left, n), taken
    cdef limb *odd_powers = take(context, n << (width - 1))
    cdef limb window
    cdef bint started = False
    if not odd_powers:
        return FAILED
    copy(odd_powers, z, n)
    if width > 1 and product(context, ring, z, z, z):
        return FAILED
    for i in range(1, 1 << (width - 1)):
        if product(context, ring, odd_powers + i * n, odd_powers + (i - 1) * n, z):
            return FAILED

    while left:
        taken, window = 1, bits_at(e, en, left - 1) & 1
        if window:
            taken = min(width, left)
            window = bits_at(e, en, left - taken) & ((1 << taken) - 1)
            taken -= trailing_zeros(window)
            window >>= trailing_zeros(window)
        left -= taken
        if not started:
            copy(z, odd_powers + window // 2 * n, n)
            started = True
            continue
        for _ in range(taken):
            if product(context, ring, z, z, z):
                return FAILED
        if window and product(context, ring, z, z, odd_powers + window // 2 * n):
            return FAILED
    return OK


cdef Status power_mod(Context *context, limb *z, const limb *x, const limb *e, Py_ssize_t en,
                      const limb *m, Py_ssize_t n) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Ring ring
    ring.m, ring.n, ring.inverse, ring.wide = m, n, 0, take(context, 2 * n)
    cdef bint montgomery = m[0] & 1 and n < MONTGOMERY_LIMIT
    if not ring.wide or make_divisor(context, &ring.divisor, m, n, n + 1,
                                     1 if montgomery else bit_length(e, en)):
        return FAILED
    copy(z, x, n)
    if montgomery:
        clear(ring.wide, n)
        copy(ring.wide + n, x, n)
        if reduce(context, &ring, z):
            return FAILED
        ring.inverse = -odd_inverse(m[0])
    if scan_exponent(context, &ring, z, e, en):
        return FAILED
    if ring.inverse:
        copy(ring.wide, z, n)
        clear(ring.wide + n, n)
        reduce(context, &ring, z)
    release(context, mark)
    return OK
