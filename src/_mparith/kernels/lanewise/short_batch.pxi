"""Batches of so few digits that a whole product stays in registers; and sums of any batches."""
from _mparith.bits.word cimport limb
from _mparith.kernels.batch_table cimport BatchModulus
from _mparith.kernels.factor_table cimport SHORT_BATCH, BatchProduct
from _mparith.kernels.lanes cimport LANES, splat_word, vword


cdef extern from "digit_products.h" nogil:
    vword add_low(vword total, vword x, vword y)
    vword add_high(vword total, vword x, vword y)


cdef inline int short_bits() noexcept nogil:
    # Without IFMA, a column must hold 2 * SHORT_BATCH whole products.
    return 52 if LANES == 8 else 29


cdef inline void add_to_columns(vword *columns, vword x, vword y) noexcept nogil:
    columns[0], columns[1] = add_low(columns[0], x, y), add_high(columns[1], x, y)


cdef inline void fixed_product(vword *z, const vword *x, const vword *y,
                               const BatchModulus *modulus, int n) noexcept nogil:
    if LANES == 2:  # which lose to the limb kernels, so nothing calls this
        return
    cdef const vword *m = <const vword *>modulus.m
    cdef vword zero = splat_word(0), mask = splat_word((<limb>1 << short_bits()) - 1)
    cdef vword inverse = splat_word(modulus.inverse), carry = zero, q
    cdef vword t[2 * SHORT_BATCH]
    cdef int i, j
    for i in range(2 * n):
        t[i] = zero
    if n > 2 and x == y:
        for i in range(n):
            for j in range(i):
                add_to_columns(t + i + j, x[i], x[j])
        for i in range(2 * n):
            t[i] = t[i] + t[i]
        for i in range(n):
            add_to_columns(t + 2 * i, x[i], x[i])
    else:
        for i in range(n):
            for j in range(n):
                add_to_columns(t + i + j, x[i], y[j])
    for i in range(n):
        t[i] = t[i] + carry
        q = add_low(zero, t[i], inverse)
        if LANES != 8:
            q = q & mask
        for j in range(n):
            add_to_columns(t + i + j, q, m[j])
        carry = t[i] >> short_bits()
    for i in range(n):
        carry = carry + t[n + i]
        z[i], carry = carry & mask, carry >> short_bits()


cdef void product_1(limb *z, const limb *x, const limb *y, const BatchModulus *m,
                    limb *scratch) noexcept nogil:
    fixed_product(<vword *>z, <const vword *>x, <const vword *>y, m, 1)


cdef void product_2(limb *z, const limb *x, const limb *y, const BatchModulus *m,
                    limb *scratch) noexcept nogil:
    fixed_product(<vword *>z, <const vword *>x, <const vword *>y, m, 2)


cdef void product_3(limb *z, const limb *x, const limb *y, const BatchModulus *m,
                    limb *scratch) noexcept nogil:
    fixed_product(<vword *>z, <const vword *>x, <const vword *>y, m, 3)


cdef void product_4(limb *z, const limb *x, const limb *y, const BatchModulus *m,
                    limb *scratch) noexcept nogil:
    fixed_product(<vword *>z, <const vword *>x, <const vword *>y, m, 4)


cdef void product_5(limb *z, const limb *x, const limb *y, const BatchModulus *m,
                    limb *scratch) noexcept nogil:
    fixed_product(<vword *>z, <const vword *>x, <const vword *>y, m, 5)


cdef void product_6(limb *z, const limb *x, const limb *y, const BatchModulus *m,
                    limb *scratch) noexcept nogil:
    fixed_product(<vword *>z, <const vword *>x, <const vword *>y, m, 6)


cdef void product_7(limb *z, const limb *x, const limb *y, const BatchModulus *m,
                    limb *scratch) noexcept nogil:
    fixed_product(<vword *>z, <const vword *>x, <const vword *>y, m, 7)


cdef void product_8(limb *z, const limb *x, const limb *y, const BatchModulus *m,
                    limb *scratch) noexcept nogil:
    fixed_product(<vword *>z, <const vword *>x, <const vword *>y, m, 8)


cdef BatchProduct *short_products = [product_1, product_2, product_3, product_4, product_5,
                                     product_6, product_7, product_8]


cdef inline void fixed_sums(vword *total, vword *difference, const vword *x, const vword *y,
                            const BatchModulus *modulus, Py_ssize_t n, int bits) noexcept nogil:
    # The difference takes R - y, as its complement plus 1, and drops the last carry.
    cdef const vword *m = <const vword *>modulus.m
    cdef vword mask = splat_word((<limb>1 << bits) - 1), up = splat_word(0), down = splat_word(1)
    cdef Py_ssize_t i
    for i in range(n):
        up, down = up + (x[i] + y[i]), down + (x[i] + (y[i] ^ mask) + (m[i] + m[i]))
        if total:
            total[i] = up & mask
        if difference:
            difference[i] = down & mask
        up, down = up >> bits, down >> bits


cdef void add_and_subtract(limb *total, limb *difference, const limb *x, const limb *y,
                           const BatchModulus *modulus) noexcept nogil:
    fixed_sums(<vword *>total, <vword *>difference, <const vword *>x, <const vword *>y, modulus,
               modulus.digits, modulus.digit_bits)
