from _mparith.bits.contract cimport require
from _mparith.kernels cimport linear_kernels


cdef inline Py_ssize_t next_piece(Context *context, Py_ssize_t left) noexcept nogil:
    # 0 if the call was cancelled. No piece is cut so short that its stores would stop streaming.
    cdef Py_ssize_t n = left if left < LONG_PASS else LONG_PASS // 2
    return 0 if charge(context, 4 * n) else n


cdef Status carry_through(Context *context, bint adding, limb *z, limb *carry, const limb *x,
                          Py_ssize_t xn, const limb *y, Py_ssize_t yn) noexcept nogil:
    cdef Py_ssize_t done = 0, n
    carry[0] = 0
    while done < xn:
        n = next_piece(context, (yn if done < yn else xn) - done)
        if not n:
            return FAILED
        if done < yn:
            carry[0] = (linear_kernels.add_n if adding else linear_kernels.sub_n)(
                z + done, x + done, y + done, n, carry[0])
        elif adding:
            carry[0] = add_1(z + done, x + done, n, carry[0])
        else:
            carry[0] = sub_1(z + done, x + done, n, carry[0])
        done += n
    return OK


cdef Status long_add(Context *context, limb *z, const limb *x, Py_ssize_t xn,
                     const limb *y, Py_ssize_t yn) noexcept nogil:
    require(xn >= yn)
    return carry_through(context, True, z, z + xn, x, xn, y, yn)


cdef Status long_sub(Context *context, limb *z, const limb *x, Py_ssize_t xn,
                     const limb *y, Py_ssize_t yn) noexcept nogil:
    require(xn >= yn)
    cdef limb borrow
    return carry_through(context, False, z, &borrow, x, xn, y, yn)


cdef Status long_clear(Context *context, limb *z, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t piece
    while n:
        piece = next_piece(context, n)
        if not piece:
            return FAILED
        clear(z, piece)
        z, n = z + piece, n - piece
    return OK


cdef Status long_shift_left(Context *context, limb *z, const limb *x, Py_ssize_t n,
                            int count) noexcept nogil:
    require(0 <= count < 64)
    cdef Py_ssize_t piece
    cdef limb entering = 0, leaving
    while n:
        piece = next_piece(context, n)
        if not piece:
            return FAILED
        leaving = shift_left(z, x, piece, count)
        z[0] |= entering
        z, x, n, entering = z + piece, x + piece, n - piece, leaving
    z[0] = entering
    return OK


cdef Status long_shift_right(Context *context, limb *z, const limb *x, Py_ssize_t n,
                             int count) noexcept nogil:
    require(0 <= count < 64)
    cdef Py_ssize_t done = 0, piece
    cdef limb leaving
    while done < n:
        piece = next_piece(context, n - done)
        if not piece:
            return FAILED
        leaving = shift_right(z + done, x + done, piece, count)
        if done:
            z[done - 1] |= leaving
        done += piece
    return OK


cdef limb *odd_part_of(Context *context, const limb *x, Py_ssize_t *n,
                       int64_t *twos) noexcept nogil:
    twos[0] = low_zero_bits(x, n[0])
    cdef Py_ssize_t high = n[0] - (twos[0] >> 6)
    cdef limb *odd = take(context, high + 1)
    if not odd or polled_shift_right(context, odd, x + (twos[0] >> 6), high, twos[0] & 63):
        return NULL
    n[0] = trimmed(odd, high)
    return odd
