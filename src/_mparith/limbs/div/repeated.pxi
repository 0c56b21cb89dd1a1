"""Barrett's reduction, with a limb of fraction in place of a final correction.

The quotient is x times the reciprocal, from the column of weight B**-2 up. The next column has at
most n + 4 products, so all that is left out, with the reciprocal's own error, makes it too small by
less than (n + 6) / B. Unless the fraction is that near to 1, the integer part is right. Neither
operand is shifted, and no product waits for a digit as in long division.

P. Barrett, "Implementing the Rivest Shamir and Adleman Public Key Encryption Algorithm on a
Standard Digital Signal Processor", CRYPTO 1986.
"""
from _mparith.bits.column cimport Column, add_product, next_column
from _mparith.bits.contract cimport is_positive, require, stay_scalar
from _mparith.bits.word cimport LIMB_MAX, mul64, sub64


cdef Status prepare_repeated(Context *context, Repeated *divisor, const limb *d,
                             Py_ssize_t n) noexcept nogil:
    require(2 <= n <= REPEATED_LIMBS and is_positive(d, n))
    cdef limb ones[2 * REPEATED_LIMBS + 3]
    fill_with_ones(ones, 2 * n + 3)
    divisor.n = n
    copy(divisor.d, d, n)
    return divide(context, divisor.reciprocal, NULL, ones, 2 * n + 3, d, n)


cdef inline void add_terms(Column *column, const limb *x, const limb *y,
                           int count) noexcept nogil:
    # x[i] * y[-i] for each i < count.
    cdef int i
    for i in range(count):
        add_product(column, x[i], y[-i])


cdef inline limb last_column(const Column *column, const limb *x, const limb *y,
                             int count) noexcept nogil:
    # As `add_terms`, where nothing is carried on.
    cdef limb low = column.low
    cdef int i
    for i in range(count):
        low += mul64(x[i], y[-i])[1]
        stay_scalar()
    return low


cdef inline bint fixed_remainder(limb *r, const limb *x, const Repeated *divisor, int n,
                                 int xn) noexcept nogil:
    # Where the lengths are constants, the loops unroll. Only n limbs of the quotient matter.
    cdef limb q[REPEATED_LIMBS + 2]  # from weight B**-2 up
    cdef const limb *top = divisor.reciprocal + n + 3
    cdef limb borrow = 0
    cdef Column column = Column(0, 0, 0)
    cdef int k
    for k in range(n + 1):
        add_terms(&column, x + n - 2 + k, top, xn - n + 2 - k)
        q[k] = next_column(&column)
    q[n + 1] = last_column(&column, x + 2 * n - 1, top, xn - 2 * n + 1)
    column = Column(0, 0, 0)
    for k in range(n - 1):
        add_terms(&column, q + 2, divisor.d + k, k + 1)
        r[k], borrow = sub64(x[k], next_column(&column), borrow)
    r[n - 1] = x[n - 1] - borrow - last_column(&column, q + 2, divisor.d + n - 1, n)
    return q[1] < LIMB_MAX - (REPEATED_LIMBS + 6)


cdef inline bint by_dividend(limb *r, const limb *x, Py_ssize_t xn, const Repeated *divisor,
                             int n) noexcept nogil:
    # The lengths of a product of two remainders, and of a few such products.
    if xn == 2 * n:
        return fixed_remainder(r, x, divisor, n, 2 * n)
    if xn == 2 * n - 1:
        return fixed_remainder(r, x, divisor, n, 2 * n - 1)
    return fixed_remainder(r, x, divisor, n, 2 * n + 1)


cdef bint try_remainder(limb *r, const limb *x, Py_ssize_t xn,
                        const Repeated *divisor) noexcept nogil:
    require(divisor.n <= xn <= 2 * divisor.n + 1)
    if divisor.n > 4 or xn < 2 * divisor.n - 1:
        return fixed_remainder(r, x, divisor, divisor.n, xn)
    if divisor.n == 2:
        return by_dividend(r, x, xn, divisor, 2)
    if divisor.n == 3:
        return by_dividend(r, x, xn, divisor, 3)
    return by_dividend(r, x, xn, divisor, 4)
