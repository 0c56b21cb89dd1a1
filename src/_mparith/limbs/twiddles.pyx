"""Roots of unity in fixed point, so that their accuracy owes nothing to libm or the FPU's mode."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport LIMB_MAX, div64, mul64, word_bits
from _mparith.kernels.fft_table cimport ODD_CONSTANTS, pass_radix, twiddle_room


cdef enum:
    TERMS = 20  # (pi / 4)**20 / 20! is below 2**-68

cdef limb QUARTER_PI = 0xC90FDAA22168C235ULL  # times B, to nearest
cdef limb inverse_factorials[TERMS]  # times B, from 2! on


cdef limb alternating_tail(limb square, int first) noexcept nogil:
    # square / first! - square**2 / (first + 2)! + ..., within 3 / B. No partial sum is negative.
    cdef limb total = 0
    cdef int k
    for k in range(TERMS - 2 + first % 2, first - 1, -2):
        total = mul64(inverse_factorials[k] - total, square)[0]
    return total


cdef double nearest_double(limb fraction) noexcept nogil:
    # fraction / 2**63, rounded here so that the conversion is exact. Needs fraction <= 2**63.
    cdef int dropped = max(word_bits(fraction) - 53, 1)
    cdef int64_t kept = ((fraction >> (dropped - 1)) + 1) >> 1
    return kept * (<double>(1 << dropped) * 2.0 ** -63)


cdef void unit_root(double *z, limb turns, limb per_circle) noexcept nogil:
    # Reflect into the first eighth of the circle. The angle there is within 2 / B, and its sine
    # and cosine within 12 / B.
    cdef limb octant = 8 * turns // per_circle, part = 8 * turns % per_circle, hi, lo
    if octant & 1:
        part = per_circle - part
    hi, lo = mul64(part, QUARTER_PI)
    cdef limb angle = div64(hi, lo, per_circle)[0], square = mul64(angle, angle)[0]
    cdef double cosine = nearest_double((<limb>1 << 63) - (alternating_tail(square, 2) >> 1))
    cdef double sine = nearest_double((angle - mul64(angle, alternating_tail(square, 3))[0]) >> 1)
    if (octant + 1) & 2:
        cosine, sine = sine, cosine
    z[0] = -cosine if (octant + 2) & 4 else cosine
    z[1] = -sine if octant & 4 else sine


cdef Py_ssize_t block_count(Py_ssize_t n, int lanes) noexcept nogil:
    if n == lanes * lanes:
        return twiddle_room(lanes) + 2 * lanes * (lanes - 1)
    cdef int radix = pass_radix(n, lanes)
    return twiddle_room(radix) + radix * block_count(n // radix, lanes)


cdef Py_ssize_t twiddle_count(Py_ssize_t n, int lanes) noexcept nogil:
    return ODD_CONSTANTS + block_count(n, lanes)


cdef void fill_powers(double *z, int spacing, int radix, limb turns, limb per_circle) noexcept nogil:
    # The twiddles that split a block whose z is `turns` / `per_circle` of a circle.
    cdef double root[2]
    cdef int j
    for j in range(1, radix):
        unit_root(root, j * turns, radix * per_circle)
        z[(2 * j - 2) * spacing], z[(2 * j - 1) * spacing] = root[0], root[1]


cdef double *fill_block(double *z, Py_ssize_t n, int lanes, limb turns,
                        limb per_circle) noexcept nogil:
    cdef bint leaf = n == lanes * lanes
    cdef int k, radix = lanes if leaf else pass_radix(n, lanes)
    fill_powers(z, 1, radix, turns, per_circle)
    z += twiddle_room(radix)
    for k in range(radix):
        if leaf:
            fill_powers(z + k, lanes, lanes, turns + k * per_circle, radix * per_circle)
        else:
            z = fill_block(z, n // radix, lanes, turns + k * per_circle, radix * per_circle)
    return z + 2 * lanes * (lanes - 1) if leaf else z


cdef void fill_twiddles(double *table, Py_ssize_t n, int lanes) noexcept nogil:
    if n > lanes * lanes:
        fill_powers(table, 1, pass_radix(n, lanes), 1, 1)
    fill_block(table + <int>ODD_CONSTANTS, n, lanes, 1, 4)


cdef void fill_factorials() noexcept:
    cdef limb inverse = LIMB_MAX
    cdef int k
    for k in range(2, TERMS):
        inverse //= k
        inverse_factorials[k] = inverse


fill_factorials()
