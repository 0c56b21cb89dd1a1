"""Modular powers by a sliding window over the exponent."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport trailing_zeros
from _mparith.limbs.context cimport FAILED, OK, Mark, release, take
from _mparith.limbs.linear cimport bit_length, bits_at, copy
from _mparith.limbs.ring cimport Ring, enter_ring, leave_ring, make_ring, ring_multiply


cdef enum:
    TABLE_LIMBS = 1 << 22  # the table of powers stays below this, or holds one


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
    if width > 1 and ring_multiply(context, ring, z, z, z):
        return FAILED
    for i in range(1, 1 << (width - 1)):
        if ring_multiply(context, ring, odd_powers + i * n, odd_powers + (i - 1) * n, z):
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
            if ring_multiply(context, ring, z, z, z):
                return FAILED
        if window and ring_multiply(context, ring, z, z, odd_powers + window // 2 * n):
            return FAILED
    return OK


cdef Status power_mod(Context *context, limb *z, const limb *x, const limb *e, Py_ssize_t en,
                      const limb *m, Py_ssize_t n) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Ring ring
    if (make_ring(context, &ring, m, n, bit_length(e, en)) or enter_ring(context, &ring, z, x, n)
            or scan_exponent(context, &ring, z, e, en) or leave_ring(context, &ring, z, z)):
        return FAILED
    release(context, mark)
    return OK
