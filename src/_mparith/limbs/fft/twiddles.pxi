"""Roots of unity in fixed point, so that their accuracy owes nothing to libm or the FPU's mode."""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport require
from _mparith.bits.word cimport LIMB_MAX, div64, mul64, word_bits
from _mparith.kernels.fft_table cimport (
    ODD_CONSTANTS, ROW_POINTS, TWIST_ROOM, TWIST_STEP, pass_radix, twiddle_room,
)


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
    require(turns < per_circle and per_circle >> 60 == 0)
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


cdef Py_ssize_t room_for_passes(Py_ssize_t parts, int lanes) noexcept nogil:
    if parts == 1:
        return 0
    cdef int radix = pass_radix(parts, lanes)
    return twiddle_room(radix) + radix * room_for_passes(parts // radix, lanes)


cdef Py_ssize_t twiddle_count(Py_ssize_t n, int lanes) noexcept nogil:
    cdef Py_ssize_t leaves = n // (lanes * lanes)
    return (ODD_CONSTANTS + room_for_passes(leaves, lanes)
            + leaves * (twiddle_room(lanes) + 2 * lanes * (lanes - 1)))


cdef Py_ssize_t matrix_twiddle_count(Py_ssize_t rows, int lanes) noexcept nogil:
    return rows * TWIST_ROOM + ODD_CONSTANTS + room_for_passes(rows, lanes)


# From here on, a block's z is `turns` / `per_circle` of a circle.

cdef void fill_powers(double *z, int spacing, int radix, limb turns,
                      limb per_circle) noexcept nogil:
    cdef double root[2]
    cdef int j
    for j in range(1, radix):
        unit_root(root, j * turns, radix * per_circle)
        z[(2 * j - 2) * spacing], z[(2 * j - 1) * spacing] = root[0], root[1]


cdef double *fill_leaf(double *z, int lanes, limb turns, limb per_circle) noexcept nogil:
    cdef int k
    fill_powers(z, 1, lanes, turns, per_circle)
    z += twiddle_room(lanes)
    for k in range(lanes):
        fill_powers(z + k, lanes, lanes, turns + k * per_circle, lanes * per_circle)
    return z + 2 * lanes * (lanes - 1)


cdef void fill_twist(double *z, int lanes, limb turns, limb per_circle) noexcept nogil:
    cdef double root[2]
    cdef int j, place
    turns = (turns + 3 * per_circle // 4) % per_circle
    for j in range(TWIST_STEP):
        unit_root(root, j * turns, ROW_POINTS * per_circle)
        place = 2 * j - j % lanes
        z[place], z[place + lanes] = root[0], root[1]
    for j in range(ROW_POINTS // TWIST_STEP):
        unit_root(z + 2 * (TWIST_STEP + j), j * TWIST_STEP * turns, ROW_POINTS * per_circle)


cdef double *fill_block(double *z, Py_ssize_t parts, double *twists, int lanes, limb turns,
                        limb per_circle) noexcept nogil:
    # The parts are rows if there are twists to fill, else leaves. Returns the end of the block's.
    if parts == 1 and twists:
        fill_twist(twists, lanes, turns, per_circle)
        return z
    if parts == 1:
        return fill_leaf(z, lanes, turns, per_circle)
    cdef int k, radix = pass_radix(parts, lanes)
    fill_powers(z, 1, radix, turns, per_circle)
    z, parts = z + twiddle_room(radix), parts // radix
    for k in range(radix):
        z = fill_block(z, parts, twists + k * parts * TWIST_ROOM if twists else NULL, lanes,
                       turns + k * per_circle, radix * per_circle)
    return z


cdef void fill_table(double *table, Py_ssize_t parts, double *twists, int lanes) noexcept nogil:
    if parts > 1:
        fill_powers(table, 1, pass_radix(parts, lanes), 1, 1)
    fill_block(table + <int>ODD_CONSTANTS, parts, twists, lanes, 1, 4)


cdef void fill_twiddles(double *table, Py_ssize_t n, int lanes) noexcept nogil:
    fill_table(table, n // (lanes * lanes), NULL, lanes)


cdef void fill_matrix_twiddles(double *table, Py_ssize_t rows, int lanes) noexcept nogil:
    fill_table(table + rows * TWIST_ROOM, rows, table, lanes)


cdef void fill_factorials() noexcept:
    cdef limb inverse = LIMB_MAX
    cdef int k
    for k in range(2, TERMS):
        inverse //= k
        inverse_factorials[k] = inverse


fill_factorials()
