"""The kernel's reciprocal comes from the divisor's top six limbs, by a short division."""
from _mparith.bits.contract cimport require, unlikely
from _mparith.kernels cimport digit_kernels
from _mparith.kernels.digit_table cimport RECIPROCAL_LIMBS, division_room, reciprocal_bits


cdef enum:
    TOP_LIMBS = RECIPROCAL_LIMBS - 1


cdef inline void digit_reciprocal(limb *v, const limb *d, Py_ssize_t dn) noexcept nogil:
    cdef limb power[RECIPROCAL_LIMBS + TOP_LIMBS]
    cdef Py_ssize_t n = min(dn, TOP_LIMBS), rows = RECIPROCAL_LIMBS
    cdef int bits = reciprocal_bits(dn)
    clear(power, RECIPROCAL_LIMBS + TOP_LIMBS)
    power[n + (bits >> 6)] = <limb>1 << (bits & 63)
    if bits < 64 * TOP_LIMBS - 1:
        rows, v[<int>TOP_LIMBS] = TOP_LIMBS, 0
    by_rows(v, rows, power, d + dn - n, n)
    # The limbs that were cut off are worth less than this.
    sub_1(v, v, RECIPROCAL_LIMBS, <limb>1 << max(bits + 2 - 64 * TOP_LIMBS, 0))


cdef Status divide_in_digits(Context *context, limb *q, Py_ssize_t qn, limb *u, const limb *d,
                             Py_ssize_t dn, bint remainder, bint exact) noexcept nogil:
    require(suits_digits(qn, dn) and dn >= 2 and d[dn - 1] >> 63 and compare_n(u + qn, d, dn) < 0)
    cdef Mark mark = context.scratch
    cdef limb *scratch = take(context, division_room(qn, dn))
    cdef limb v[RECIPROCAL_LIMBS]
    if not scratch or charge(context, qn * (dn + 20) // 2):
        return FAILED
    digit_reciprocal(v, d, dn)
    if unlikely(not digit_kernels.divide(q, qn, u, d, dn, v, remainder, scratch)):
        if exact and not remainder:
            digit_kernels.divide(q, qn, u, d, dn, v, True, scratch)
        if not exact:
            if add_1(q, q, qn, 1):
                fill_with_ones(q, qn)
        elif u[dn] or compare_n(u, d, dn) >= 0:
            sub_n(u, u, d, dn)
            add_1(q, q, qn, 1)
    release(context, mark)
    return OK
