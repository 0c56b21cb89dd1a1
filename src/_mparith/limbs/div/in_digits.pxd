from _mparith.bits.word cimport limb
from _mparith.kernels.digit_table cimport LONGEST_IN_DIGITS


cdef enum:
    LONGEST_DIGIT_QUOTIENT = 512  # limbs, whose digits stay in the first-level cache

# As `divide_long`, in one call of a digit kernel. Needs `suits_digits`. Without `remainder`, all of
# u is spoiled; and then, unless `exact`, q may be 1 too large.
cdef Status divide_in_digits(Context *context, limb *q, Py_ssize_t qn, limb *u, const limb *d,
                             Py_ssize_t dn, bint remainder, bint exact) noexcept nogil


cdef inline bint suits_digits(Py_ssize_t qn, Py_ssize_t dn) noexcept nogil:
    # The reciprocal is repaid by many quotient limbs, and less so by a long divisor.
    cdef Py_ssize_t least = thresholds.digit_divide
    return (least <= 2 * min(qn, dn) and qn * (dn + 32) >= least * (least + 32)
            and dn <= LONGEST_IN_DIGITS and qn <= LONGEST_DIGIT_QUOTIENT)
