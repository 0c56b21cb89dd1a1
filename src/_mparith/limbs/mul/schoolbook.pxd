"""Short products, by one kernel call: on limbs, or on digits where those are quicker."""
from _mparith.bits.word cimport limb
from _mparith.kernels cimport digit_kernels, kernels
from _mparith.kernels.digit_table cimport LONGEST_IN_DIGITS


cdef inline bint digits_pay(Py_ssize_t xn, Py_ssize_t yn) noexcept nogil:
    # Converting costs about xn + yn, and saves a share of xn * yn.
    return 2 * xn * yn >= thresholds.digit_mul * (xn + yn)


cdef inline void schoolbook_product(limb *z, const limb *x, Py_ssize_t xn, const limb *y,
                                    Py_ssize_t yn) noexcept nogil:
    # z[:xn + yn] = x * y, as a square if they are the same vector. Needs xn >= yn >= 1, and z
    # disjoint from both.
    if x == y and xn == yn:
        (digit_kernels.sqr if thresholds.digit_sqr <= xn <= LONGEST_IN_DIGITS
         else kernels.sqr)(z, x, xn)
    else:
        (digit_kernels.mul if digits_pay(xn, yn) and xn <= LONGEST_IN_DIGITS
         else kernels.mul)(z, x, xn, y, yn)
