"""The low half of a product: a full product of the low two thirds, and two shorter low ones.

T. Mulders, "On Short Multiplications and Divisions", AAECC 11, 2000.
"""
from _mparith.limbs.context cimport FAILED, OK, Mark, release, take
from _mparith.limbs.linear cimport add_n, clear, copy, negate
from _mparith.limbs.multiply cimport multiply
from _mparith.limbs.reciprocal cimport odd_inverse
from _mparith.limbs.thresholds cimport thresholds


cdef enum:
    FEWEST_TO_SPLIT = 17  # limbs


cdef Status low_product(Context *context, limb *z, const limb *x, const limb *y,
                        Py_ssize_t n) noexcept nogil:
    # A transform costs as much for two thirds and two corners as for the whole.
    cdef Py_ssize_t corner = n // 3 if FEWEST_TO_SPLIT <= n < 2 * thresholds.fft_mul else 0
    cdef Py_ssize_t whole = n - corner
    cdef Mark mark = context.scratch
    cdef limb *total = take(context, 2 * whole + corner)
    cdef limb *term = total + 2 * whole
    if not total or multiply(context, total, x, whole, y, whole):
        return FAILED
    if corner:
        if low_product(context, term, x + whole, y, corner):
            return FAILED
        add_n(total + whole, total + whole, term, corner)
        if x != y and low_product(context, term, x, y + whole, corner):
            return FAILED
        add_n(total + whole, total + whole, term, corner)
    copy(z, total, n)
    release(context, mark)
    return OK


cdef Status low_inverse(Context *context, limb *z, Py_ssize_t n, const limb *x,
                        Py_ssize_t xn) noexcept nogil:
    # Newton's step: if x * z = 1 + e * B**known, the next limbs of z are those of -e * z.
    if n == 1:
        z[0] = odd_inverse(x[0])
        return OK
    cdef Py_ssize_t known = (n + 1) // 2
    xn = min(xn, n)
    if low_inverse(context, z, known, x, xn):
        return FAILED
    cdef Mark mark = context.scratch
    cdef limb *product = take(context, known + n)
    if not product or multiply(context, product, x, xn, z, known):
        return FAILED
    clear(product + known + xn, n - xn)
    if low_product(context, z + known, product + known, z, n - known):
        return FAILED
    negate(z + known, z + known, n - known)
    release(context, mark)
    return OK
