"""A square root by the schoolbook method: each limb q is the remainder over twice the root so far,
s, and then q * (2s + q) is taken off.

The top of s never changes, so one reciprocal serves for every limb. And no estimate looks below
limb n - 1 of the remainder, so the products under limb n - 2 are left out: n**2 / 4 remain.
"""
from _mparith.bits.contract cimport require, stay_scalar, unlikely
from _mparith.bits.word cimport funnel_left, funnel_right
from _mparith.kernels cimport kernels
from _mparith.kernels.estimates cimport estimate_limb, wide_reciprocal
from _mparith.kernels.table cimport LONGEST_ROOT


cdef enum:
    LIMB_DOUBT = 256  # in units of 1 / B: above 50, and 1 for each row that is cut short


cdef Py_ssize_t root_rows(limb *s, limb *rest, Py_ssize_t n, limb *twice, limb v1,
                          limb v0) noexcept nogil:
    # rest[n - 2:2n - 1] is the remainder's complement, and twice[:n] is 2s without its top bit.
    cdef limb q, fraction
    cdef Py_ssize_t i = n - 3, first
    while True:
        q, fraction = estimate_limb(~funnel_right(rest[n + i + 1], rest[n + i], 1),
                                    ~funnel_right(rest[n + i], rest[n + i - 1], 1), v1, v0)
        if unlikely(fraction + LIMB_DOUBT < 2 * LIMB_DOUBT):
            s[0] = q + (fraction >> 63)
            return i + 1
        s[i] = twice[i] = q
        if i == 0:
            return 0
        first = max(i, n - 2 - i)
        rest[n + i] += q + kernels.addmul_1(rest + i + first, twice + first, n - first, q)
        twice[i], twice[i + 1] = q << 1, twice[i + 1] | q >> 63
        i -= 1


cdef Py_ssize_t long_root(limb *s, const limb *x, Py_ssize_t n, const limb *r,
                          limb *scratch) noexcept nogil:
    require(4 <= n <= LONGEST_ROOT and x[2 * n - 1] >> 62)
    cdef limb *rest = scratch + 2
    cdef limb v1, v0
    cdef Py_ssize_t i
    for i in range(n - 2, 2 * n - 4):
        rest[i] = ~x[i]
        stay_scalar()
    rest[2 * n - 4], rest[2 * n - 3], rest[2 * n - 2] = ~r[0], ~r[1], ~r[2]
    scratch[n - 1], scratch[n - 2] = funnel_left(s[n - 1], s[n - 2], 1), s[n - 2] << 1
    v1, v0 = wide_reciprocal(s[n - 1], s[n - 2])
    return (kernels.root_rows if kernels.root_rows else root_rows)(s, rest, n, scratch, v1, v0)
