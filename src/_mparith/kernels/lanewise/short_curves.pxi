"""The two inner loops of limbs/factor/ecm.pxi, where a call would cost as much as a product."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport limb, trailing_zeros
from _mparith.kernels.batch_table cimport BatchModulus
from _mparith.kernels.factor_table cimport FUSED_DIGITS
from _mparith.kernels.lanes cimport vword


cdef inline void ladder_step(vword *doubled, vword *crossed, const vword *start, const vword *a24,
                             const BatchModulus *m, int n) noexcept nogil:
    cdef vword high[FUSED_DIGITS]
    cdef vword low[FUSED_DIGITS]
    cdef vword x[FUSED_DIGITS]
    cdef vword z[FUSED_DIGITS]
    fixed_sums(high, low, doubled, doubled + n, m, n, short_bits())
    fixed_sums(x, z, crossed, crossed + n, m, n, short_bits())
    fixed_product(x, x, low, m, n)
    fixed_product(z, z, high, m, n)
    fixed_product(high, high, high, m, n)
    fixed_product(low, low, low, m, n)
    fixed_sums(x, z, x, z, m, n, short_bits())
    fixed_product(crossed, x, x, m, n)
    fixed_product(z, z, z, m, n)
    fixed_product(doubled, high, low, m, n)
    fixed_sums(NULL, high, high, low, m, n, short_bits())
    fixed_product(x, high, a24, m, n)
    fixed_product(crossed + n, z, start, m, n)
    fixed_sums(low, NULL, low, x, m, n, short_bits())
    fixed_product(doubled + n, high, low, m, n)


cdef inline void fixed_ladder(vword *points, const vword *start, const limb *k, int64_t bits,
                              const BatchModulus *m, int n) noexcept nogil:
    cdef Py_ssize_t offset
    cdef int64_t i
    for i in range(bits - 1, -1, -1):
        offset = 2 * n * (k[i >> 6] >> (i & 63) & 1)
        ladder_step(points + offset, points + 2 * n - offset, start, start + 2 * n, m, n)


cdef void climb_ladder(limb *points, const limb *start, const limb *k, int64_t bits,
                       const BatchModulus *m) noexcept nogil:
    if m.digits == 1:
        fixed_ladder(<vword *>points, <const vword *>start, k, bits, m, 1)
    elif m.digits == 2:
        fixed_ladder(<vword *>points, <const vword *>start, k, bits, m, 2)
    else:
        fixed_ladder(<vword *>points, <const vword *>start, k, bits, m, FUSED_DIGITS)


cdef inline void fixed_gaps(vword *products, const vword *giant, const vword *babies, limb wanted,
                            const BatchModulus *m, int n) noexcept nogil:
    cdef vword gap[FUSED_DIGITS]
    cdef vword first[FUSED_DIGITS]
    cdef vword second[FUSED_DIGITS]
    cdef int j
    for j in range(n):
        first[j], second[j] = products[j], products[n + j]
    while wanted:
        fixed_sums(NULL, gap, giant, babies + 2 * n * trailing_zeros(wanted), m, n, short_bits())
        fixed_product(gap, gap, first, m, n)
        for j in range(n):
            first[j], second[j] = second[j], gap[j]
        wanted &= wanted - 1
    for j in range(n):
        products[j], products[n + j] = first[j], second[j]


cdef void multiply_gaps(limb *products, const limb *giant, const limb *babies, limb wanted,
                        const BatchModulus *m) noexcept nogil:
    if m.digits == 1:
        fixed_gaps(<vword *>products, <const vword *>giant, <const vword *>babies, wanted, m, 1)
    elif m.digits == 2:
        fixed_gaps(<vword *>products, <const vword *>giant, <const vword *>babies, wanted, m, 2)
    else:
        fixed_gaps(<vword *>products, <const vword *>giant, <const vword *>babies, wanted, m,
                   FUSED_DIGITS)
