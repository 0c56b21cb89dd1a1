"""Choose a multiplication algorithm by the sizes of the operands."""
from _mparith.bits.contract cimport disjoint, require, unlikely
from _mparith.kernels.digit_table cimport LONGEST_IN_DIGITS


cdef enum:
    SCHOOLBOOK_PIECE = 1024  # limbs of a long operand that stay in the first-level cache


cdef Status multiply_in_pieces(Context *context, limb *z, const limb *x, Py_ssize_t xn,
                               const limb *y, Py_ssize_t yn, Py_ssize_t piece) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef limb *overlap = take(context, yn)
    cdef Py_ssize_t done = piece, n
    if not overlap or multiply(context, z, x, piece, y, yn):
        return FAILED
    while done < xn:
        n = min(piece, xn - done)
        copy(overlap, z + done, yn)
        if multiply(context, z + done, x + done, n, y, yn):
            return FAILED
        add(z + done, z + done, n + yn, overlap, yn)
        done += n
    release(context, mark)
    return OK


cdef Status multiply_above_zeros(Context *context, limb *z, const limb *x, Py_ssize_t xn,
                                 const limb *y, Py_ssize_t yn) noexcept nogil:
    cdef Py_ssize_t i = low_zero_limbs(x, xn), j = low_zero_limbs(y, yn)
    if i == xn or j == yn:
        return polled_clear(context, z, xn + yn)
    if polled_clear(context, z, i + j):
        return FAILED
    return multiply(context, z + i + j, x + i, xn - i, y + j, yn - j)


cdef Status multiply(Context *context, limb *z, const limb *x, Py_ssize_t xn,
                     const limb *y, Py_ssize_t yn) noexcept nogil:
    require(disjoint(z, xn + yn, x, xn) and disjoint(z, xn + yn, y, yn))
    if xn < yn:
        x, xn, y, yn = y, yn, x, xn
    if unlikely(yn == 0 or not x[0] or not y[0]):
        return multiply_above_zeros(context, z, x, xn, y, yn)
    cdef bint square = x == y and xn == yn
    if transform_pays(xn, yn, thresholds.fft_sqr if square else thresholds.fft_mul):
        return multiply_by_transform(context, z, x, xn, y, yn)
    if yn >= (thresholds.karatsuba_sqr if square else thresholds.karatsuba_mul):
        if xn == yn:
            return karatsuba(context, z, x, y, xn)
        return multiply_in_pieces(context, z, x, xn, y, yn, yn)
    if yn == 1 and y[0] == 1:
        z[xn] = 0
        return polled_copy(context, z, x, xn)
    cdef Py_ssize_t piece = LONGEST_IN_DIGITS if digits_pay(xn, yn) else SCHOOLBOOK_PIECE
    if xn > piece and not square:
        return multiply_in_pieces(context, z, x, xn, y, yn, piece)
    schoolbook_product(z, x, xn, y, yn)
    return charge(context, xn * yn)
