"""Karatsuba's product: three products of half the size, so n**1.585 limb products in all.

With x = x1 * H + x0 and y = y1 * H + y0, the middle coefficient is
x0 * y0 + x1 * y1 - (x0 - x1) * (y0 - y1). Differences, unlike sums, need no extra limb.
"""
from _mparith.bits.contract cimport disjoint, require


cdef inline Status half_product(Context *context, limb *z, const limb *x, const limb *y,
                                Py_ssize_t n) noexcept nogil:
    if n >= (thresholds.karatsuba_sqr if x == y else thresholds.karatsuba_mul):
        return karatsuba(context, z, x, y, n)
    schoolbook_product(z, x, n, y, n)
    return charge(context, n * n)


cdef Status karatsuba(Context *context, limb *z, const limb *x, const limb *y,
                      Py_ssize_t n) noexcept nogil:
    require(n >= 1 and disjoint(z, 2 * n, x, n) and disjoint(z, 2 * n, y, n))
    cdef Py_ssize_t high = n // 2, low = n - high
    cdef Mark mark = context.scratch
    cdef limb *cross = take(context, 2 * low)
    if not cross:
        return FAILED

    # The differences wait in z, which is not needed until their product is made.
    cdef bint cross_negative = False
    cdef bint x_negative = distance(z, x, low, x + low, high)
    if x != y:
        cross_negative = x_negative != distance(z + low, y, low, y + low, high)
    if (half_product(context, cross, z, z if x == y else z + low, low)
            or half_product(context, z, x, y, low)
            or half_product(context, z + 2 * low, x + low, y + low, high)):
        return FAILED

    # In quarters, z is (a, b, c, d) and must become (a, a + b + c, b + c + d, d): b + c is shared.
    cdef limb shared_carry = add_n(z + 2 * low, z + 2 * low, z + low, low)
    cdef limb second_carry = shared_carry + add_n(z + low, z + 2 * low, z, low)
    cdef limb third_carry = shared_carry + add(z + 2 * low, z + 2 * low, low,
                                               z + 3 * low, 2 * high - low)
    cdef limb borrow = 0
    if cross_negative:
        third_carry += add_n(z + low, z + low, cross, 2 * low)
    else:
        borrow = sub_n(z + low, z + low, cross, 2 * low)
    # The product fits z, so whatever these carry out of it cancels.
    add_1(z + 2 * low, z + 2 * low, 2 * high, second_carry)
    add_1(z + 3 * low, z + 3 * low, 2 * high - low, third_carry)
    sub_1(z + 3 * low, z + 3 * low, 2 * high - low, borrow)
    release(context, mark)
    return OK
