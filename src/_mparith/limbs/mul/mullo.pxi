"""The low half of a product: a full product of the low two thirds, and two shorter low ones.

T. Mulders, "On Short Multiplications and Divisions", AAECC 11, 2000.
"""
from _mparith.bits.contract cimport disjoint, require
from _mparith.bits.reciprocal cimport odd_inverse


cdef Status mullo(Context *context, limb *z, const limb *x, const limb *y,
                  Py_ssize_t n) noexcept nogil:
    cdef limb full[2 * MULLO_SPLIT]
    if n < MULLO_SPLIT:
        schoolbook_product(full, x, n, y, n)
        copy(z, full, n)
        return charge(context, n * n)
    # A transform costs as much for two thirds and two corners as for the whole.
    require(n >= 1)
    cdef Py_ssize_t corner = n // 3 if n < 2 * thresholds.fft_mul else 0
    cdef Py_ssize_t whole = n - corner
    cdef Mark mark = context.scratch
    cdef limb *total = take(context, 2 * whole + corner)
    cdef limb *term = total + 2 * whole
    if not total or multiply(context, total, x, whole, y, whole):
        return FAILED
    if corner:
        if mullo(context, term, x + whole, y, corner):
            return FAILED
        add_n(total + whole, total + whole, term, corner)
        if x != y and mullo(context, term, x, y + whole, corner):
            return FAILED
        add_n(total + whole, total + whole, term, corner)
    copy(z, total, n)
    release(context, mark)
    return OK


cdef Status binvert(Context *context, limb *z, Py_ssize_t n, const limb *x,
                    Py_ssize_t xn) noexcept nogil:
    # Newton's step: if x * z = 1 + e * B**known, the next limbs of z are those of -e * z.
    require(n >= 1 and x[0] & 1 and disjoint(z, n, x, xn))
    if n == 1:
        z[0] = odd_inverse(x[0])
        return OK
    cdef Py_ssize_t known = (n + 1) // 2
    xn = min(xn, n)
    if binvert(context, z, known, x, xn):
        return FAILED
    cdef Mark mark = context.scratch
    cdef limb *product = take(context, known + n)
    if not product or multiply(context, product, x, xn, z, known):
        return FAILED
    clear(product + known + xn, n - xn)
    if mullo(context, z + known, product + known, z, n - known):
        return FAILED
    negate(z + known, z + known, n - known)
    release(context, mark)
    return OK
