"""The roots of a new polynomial modulo every prime of the base, a prime to each lane.

They are (+-sqrt(D) - B) / 2A. Residues are doubles from -p to p, so their products are exact, in
any rounding mode. 1 / A comes from Fermat's little theorem, which takes the same steps in each
lane.
"""
from libc.stdint cimport uint16_t, uint32_t

from _mparith.bits.word cimport word_bits
from _mparith.kernels.factor_table cimport MOST_A_PRIMES, FactorBase, Polynomial
from _mparith.kernels.lanes cimport LANES, splat_word, vword
from _mparith.kernels.narrow_lanes cimport load_as_reals, store_as_items
from _mparith.kernels.reals cimport (
    bits_of, mul_add_real, real_of, splat_real, sub_mul_real, vreal, where_negative,
)


cdef enum:
    CHAINS = 4  # vectors at once, since each product waits for the last

cdef struct PrimeLanes:
    vreal p
    vreal reciprocal


cdef inline vreal reduced(vreal x, const PrimeLanes *primes) noexcept nogil:
    cdef vreal rounder = splat_real(6755399441055744.0)  # 3 * 2**51, which leaves no fraction
    return sub_mul_real(mul_add_real(x, primes.reciprocal, rounder) - rounder, primes.p, x)


cdef inline void store_in_row(const FactorBase *base, uint32_t *row, Py_ssize_t i, vreal x,
                              const PrimeLanes *primes) noexcept nogil:
    x = reduced(x, primes)
    x = x + where_negative(x, primes.p) - primes.p
    x = x + where_negative(x, primes.p)
    if i < base.medium:
        store_as_items(<uint16_t *>row + i, x, 2)
    else:
        store_as_items(row + i, x, 4)


cdef inline void invert_lanes(vreal *x, const PrimeLanes *primes, int bits) noexcept nogil:
    cdef vreal power[CHAINS]
    cdef vword exponent[CHAINS]
    cdef vword wanted, one = bits_of(splat_real(1))
    cdef int k
    for k in range(CHAINS):
        power[k], x[k] = x[k], real_of(one)
        exponent[k] = bits_of(primes[k].p + splat_real(4503599627370494.0))  # 2**52 + p - 2
    for _ in range(bits):
        for k in range(CHAINS):
            wanted, exponent[k] = -(exponent[k] & splat_word(1)), exponent[k] >> 1
            x[k] = reduced(x[k] * real_of((bits_of(power[k]) ^ one) & wanted ^ one), primes + k)
            power[k] = reduced(power[k] * power[k], primes + k)


cdef inline void find_some_roots(const FactorBase *base, const Polynomial *f,
                                 Py_ssize_t i) noexcept nogil:
    cdef PrimeLanes primes[CHAINS]
    cdef vreal inverse[CHAINS]
    cdef vreal spread[CHAINS]
    cdef vreal total[CHAINS]
    cdef vreal before[MOST_A_PRIMES][CHAINS]
    cdef vreal delta, half, centre
    cdef int j, k
    for k in range(CHAINS):
        primes[k].p = load_as_reals(base.primes + i + k * LANES)
        primes[k].reciprocal = splat_real(1) / primes[k].p
        inverse[k], total[k] = splat_real(1), splat_real(f.odd)
    for j in range(f.factors):
        for k in range(CHAINS):
            before[j][k] = inverse[k]
            inverse[k] = reduced(inverse[k] * splat_real(f.q[j]), primes + k)
    invert_lanes(inverse, primes, word_bits(base.primes[i + CHAINS * LANES - 1]))
    for k in range(CHAINS):
        spread[k] = reduced(inverse[k] * load_as_reals(base.square_roots + i + k * LANES),
                            primes + k)
    for j in range(f.factors - 1, -1, -1):
        for k in range(CHAINS):
            delta = reduced(inverse[k] * before[j][k], primes + k) * splat_real(f.gamma[j])
            inverse[k] = reduced(inverse[k] * splat_real(f.q[j]), primes + k)
            total[k] = total[k] + delta
            if j < f.varied:
                store_in_row(base, f.deltas + j * base.count, i + k * LANES, delta, primes + k)
    for k in range(CHAINS):
        half = (primes[k].p + splat_real(1)) * splat_real(0.5)
        centre = sub_mul_real(reduced(total[k], primes + k), half, splat_real(base.length // 2))
        store_in_row(base, f.roots, i + k * LANES, centre + spread[k] * half, primes + k)
        store_in_row(base, f.roots + base.count, i + k * LANES, centre - spread[k] * half,
                     primes + k)


cdef void find_roots(const FactorBase *base, const Polynomial *f) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(base.count // (CHAINS * LANES)):
        find_some_roots(base, f, i * CHAINS * LANES)
