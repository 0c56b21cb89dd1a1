"""Write t as a * k * 2**bits + r. Since k * 2**bits is -c or c modulo m, t folds to r - a * c or
r + a * c, which is about half as long. A few more folds of a limb or two finish the work.

R. Crandall and C. Pomerance, "Prime Numbers", 2nd edition, 2005, section 9.2.3.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport is_positive, require, unlikely
from _mparith.bits.pair cimport add_pair
from _mparith.bits.word cimport (
    LIMB_MAX, add64, funnel_right, leading_zeros, mul64, trailing_zeros,
)
from _mparith.kernels cimport kernels, linear_kernels


cdef bint find_special(Special *form, const limb *m, Py_ssize_t n) noexcept nogil:
    require(is_positive(m, n))
    if n < 3 or m[1] + 1 > 1 or not m[0]:
        return False
    cdef Py_ssize_t i = 1 + linear_kernels.low_run(m + 1, n - 1, m[1])
    if i < n - 2:
        return False
    form.minus = m[1] != 0
    form.c = -m[0] if form.minus else m[0]
    # The limbs from i up, with the borrow undone, are k times a power of two.
    cdef limb lo = (m[i] if i < n else 0) + form.minus, hi = m[n - 1] if i == n - 2 else 0
    cdef int twos = trailing_zeros(lo)
    form.k, form.bits, form.wrap = funnel_right(hi, lo, twos), 64 * i + twos, 0
    if form.k == 1 and form.minus and leading_zeros(form.c) >= 64 * n - form.bits:
        form.wrap = form.c << (64 * n - form.bits)
    return hi >> twos == 0


cdef inline void reduce_by_wrap(limb *z, limb *t, const limb *m, Py_ssize_t n,
                                const Special *form) noexcept nogil:
    # The first fold is at a whole limb. Its carry is at most c, so the second adds two limbs.
    cdef int free = 64 * n - form.bits
    cdef limb over = kernels.addmul_1(t, t + n, n, form.wrap), hi, lo, carry
    hi, lo = mul64(over, form.wrap)
    if free:
        hi, lo = add_pair(hi, lo, 0, (t[n - 1] >> (64 - free)) * form.c)
        t[n - 1] &= LIMB_MAX >> free
    z[0], carry = add64(t[0], lo, 0)
    z[1], carry = add64(t[1], hi, carry)
    if unlikely(add_1(z + 2, t + 2, n - 2, carry) or compare_n(z, m, n) >= 0):
        sub_n(z, z, m, n)


cdef Status reduce_special(Context *context, limb *z, limb *t, const limb *m, Py_ssize_t n,
                           const Special *form) noexcept nogil:
    if form.wrap and n < LONG_PASS:
        reduce_by_wrap(z, t, m, n, form)
        return charge(context, 3 * n)
    cdef Py_ssize_t low = form.bits >> 6, tn = 2 * n, an
    cdef int shift = form.bits & 63
    cdef limb *a = t + 2 * n + 2
    cdef limb rest = 0, carry
    cdef bint negative = False
    while True:
        an = tn - low
        if polled_shift_right(context, a, t + low, an, shift):
            return FAILED
        an = trimmed(a, an)
        if form.k > 1 and an and divide(context, a, &rest, a, an, &form.k, 1):
            return FAILED
        an = trimmed(a, an)
        if not an:
            break
        tn = max(an + 2, low + 3)
        t[low] = t[low] & ((<limb>1 << shift) - 1) | rest << shift
        t[low + 1] = rest >> 1 >> (63 - shift)
        clear(t + low + 2, tn - low - 2)
        if charge(context, 3 * an):
            return FAILED
        if form.minus:
            carry = kernels.addmul_1(t, a, an, form.c)
            add_1(t + an, t + an, tn - an, carry)
        elif sub_1(t + an, t + an, tn - an, kernels.submul_1(t, a, an, form.c)):
            negate(t, t, tn)
            negative = not negative
    # Now t < k * 2**bits, which is at most m + c.
    if negative and trimmed(t, n):
        sub_n(z, m, t, n)
    elif compare_n(t, m, n) >= 0:
        sub_n(z, t, m, n)
    else:
        copy(z, t, n)
    return OK
