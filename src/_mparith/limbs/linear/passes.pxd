"""The passes of `vectors`, for operands so long that they must poll on the way.

z is an operand or disjoint from it, but a right shift may also move limbs down. A caller that has
no context open yet should use these only from LONG_PASS limbs up.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport unlikely
from _mparith.bits.word cimport limb


cdef enum:
    LONG_PASS = 1 << 21

# z[:xn + 1] = x + y, and z[:xn] = x - y. Both need xn >= yn, and the second x >= y.
cdef Status long_add(Context *context, limb *z, const limb *x, Py_ssize_t xn,
                     const limb *y, Py_ssize_t yn) noexcept nogil
cdef Status long_sub(Context *context, limb *z, const limb *x, Py_ssize_t xn,
                     const limb *y, Py_ssize_t yn) noexcept nogil

cdef Status long_clear(Context *context, limb *z, Py_ssize_t n) noexcept nogil

# z[:n + 1] = x[:n] << count, and z[:n] = x[:n] >> count, for 0 <= count < 64.
cdef Status long_shift_left(Context *context, limb *z, const limb *x, Py_ssize_t n,
                            int count) noexcept nogil
cdef Status long_shift_right(Context *context, limb *z, const limb *x, Py_ssize_t n,
                             int count) noexcept nogil

# x[:n[0]] without its twos, which are counted, in scratch with a limb to spare; or NULL, on
# failure. n[0] becomes its trimmed length. Needs x != 0.
cdef limb *odd_part_of(Context *context, const limb *x, Py_ssize_t *n,
                       int64_t *twos) noexcept nogil


# The passes at any length, with no call where it is short.

cdef inline Status polled_clear(Context *context, limb *z, Py_ssize_t n) noexcept nogil:
    if unlikely(n >= LONG_PASS):
        return long_clear(context, z, n)
    clear(z, n)
    return OK


cdef inline Status polled_copy(Context *context, limb *z, const limb *x,
                               Py_ssize_t n) noexcept nogil:
    if unlikely(n >= LONG_PASS):
        return long_shift_right(context, z, x, n, 0)
    copy(z, x, n)
    return OK


cdef inline Status polled_shift_left(Context *context, limb *z, const limb *x, Py_ssize_t n,
                                     int count) noexcept nogil:
    if unlikely(n >= LONG_PASS):
        return long_shift_left(context, z, x, n, count)
    z[n] = shift_left(z, x, n, count)
    return OK


cdef inline Status polled_shift_right(Context *context, limb *z, const limb *x, Py_ssize_t n,
                                      int count) noexcept nogil:
    if unlikely(n >= LONG_PASS):
        return long_shift_right(context, z, x, n, count)
    shift_right(z, x, n, count)
    return OK
