"""Linear passes over limb vectors. B is 2**64, and x[:n] is n limbs, lowest first.

Nothing here allocates or fails. Lengths may be 0, and z is an operand or disjoint from it.
"""
from libc.stdint cimport int64_t
from libc.string cimport memmove, memset

from _mparith.bits.contract cimport is_positive, likely, require, stay_scalar, unlikely
from _mparith.bits.word cimport (
    LIMB_MAX, add64, funnel_right, leading_zeros, limb, mul64, sub64, trailing_zeros,
)
from _mparith.kernels cimport kernels, linear_kernels


cdef inline void copy(limb *z, const limb *x, Py_ssize_t n) noexcept nogil:
    # Any overlap is allowed.
    require(n >= 0)
    if z != x and n:
        memmove(z, x, n * sizeof(limb))


cdef inline void clear(limb *z, Py_ssize_t n) noexcept nogil:
    require(n >= 0)
    if n:
        memset(z, 0, n * sizeof(limb))


cdef inline void fill_with_ones(limb *z, Py_ssize_t n) noexcept nogil:
    memset(z, 255, n * sizeof(limb))


cdef inline void copy_padded(limb *z, Py_ssize_t zn, const limb *x, Py_ssize_t xn) noexcept nogil:
    copy(z, x, xn)
    clear(z + xn, zn - xn)


cdef inline Py_ssize_t trimmed(const limb *x, Py_ssize_t n) noexcept nogil:
    # The length of x[:n] without its high zero limbs.
    while n and not x[n - 1]:
        n -= 1
        if unlikely(n > LONG_RUN and not x[n - 1]):
            return n - linear_kernels.high_run(x, n, 0)
    return n


cdef inline int64_t bit_length(const limb *x, Py_ssize_t n) noexcept nogil:
    # Needs x[:n] trimmed.
    require(n == 0 or x[n - 1] != 0)
    return 64 * n - leading_zeros(x[n - 1]) if n else 0


cdef inline Py_ssize_t low_zero_limbs(const limb *x, Py_ssize_t n) noexcept nogil:
    # At most n.
    return 0 if not n or likely(x[0] != 0) else linear_kernels.low_run(x, n, 0)


cdef inline int64_t low_zero_bits(const limb *x, Py_ssize_t n) noexcept nogil:
    # Needs x[:n] != 0.
    require(trimmed(x, n) != 0)
    cdef Py_ssize_t i = low_zero_limbs(x, n)
    return 64 * i + trailing_zeros(x[i])


cdef inline bint is_power_of_two(const limb *x, Py_ssize_t n) noexcept nogil:
    # Needs x[:n] trimmed and not zero.
    require(is_positive(x, n))
    return not x[n - 1] & (x[n - 1] - 1) and low_zero_limbs(x, n) == n - 1


cdef inline limb bits_at(const limb *x, Py_ssize_t n, int64_t position) noexcept nogil:
    # (x[:n] >> position) mod B. Needs position >= 0.
    require(position >= 0)
    cdef Py_ssize_t i = position >> 6
    cdef limb lo = x[i] if i < n else 0, hi = x[i + 1] if i + 1 < n else 0
    return lo >> (position & 63) | hi << 1 << (63 - (position & 63))


cdef inline Py_ssize_t differing(const limb *x, const limb *y, Py_ssize_t n) noexcept nogil:
    # The length of x[:n] and y[:n] without the high limbs that they share.
    if n and x[n - 1] != y[n - 1]:
        return n
    while n >= 4 and not ((x[n - 1] ^ y[n - 1]) | (x[n - 2] ^ y[n - 2])
                          | (x[n - 3] ^ y[n - 3]) | (x[n - 4] ^ y[n - 4])):
        n -= 4
    while n and x[n - 1] == y[n - 1]:
        n -= 1
    return n


cdef inline int compare_n(const limb *x, const limb *y, Py_ssize_t n) noexcept nogil:
    # The sign of x[:n] - y[:n].
    n = differing(x, y, n)
    return 0 if n == 0 else -1 if x[n - 1] < y[n - 1] else 1


cdef inline int compare(const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn) noexcept nogil:
    xn, yn = trimmed(x, xn), trimmed(y, yn)
    return compare_n(x, y, xn) if xn == yn else -1 if xn < yn else 1


# Sums and differences fill as many limbs as x has, and return the carry or borrow.

cdef inline limb add_n(limb *z, const limb *x, const limb *y, Py_ssize_t n) noexcept nogil:
    require(n >= 0)
    return (kernels.add_n if n < LANEWISE_CARRIES else linear_kernels.add_n)(z, x, y, n, 0)


cdef inline limb sub_n(limb *z, const limb *x, const limb *y, Py_ssize_t n) noexcept nogil:
    require(n >= 0)
    return (kernels.sub_n if n < LANEWISE_CARRIES else linear_kernels.sub_n)(z, x, y, n, 0)


cdef inline limb add_1(limb *z, const limb *x, Py_ssize_t n, limb y) noexcept nogil:
    cdef Py_ssize_t i = 0
    while y and i < n:
        z[i], y = add64(x[i], y, 0)
        i += 1
        if unlikely(y and i == LONG_RUN):
            i += linear_kernels.low_run(x + i, n - i, LIMB_MAX)
            clear(z + LONG_RUN, i - LONG_RUN)
    copy(z + i, x + i, n - i)
    return y


cdef inline limb sub_1(limb *z, const limb *x, Py_ssize_t n, limb y) noexcept nogil:
    cdef Py_ssize_t i = 0
    while y and i < n:
        z[i], y = sub64(x[i], y, 0)
        i += 1
        if unlikely(y and i == LONG_RUN):
            i += linear_kernels.low_run(x + i, n - i, 0)
            fill_with_ones(z + LONG_RUN, i - LONG_RUN)
    copy(z + i, x + i, n - i)
    return y


cdef inline limb add(limb *z, const limb *x, Py_ssize_t xn,
                     const limb *y, Py_ssize_t yn) noexcept nogil:
    require(xn >= yn)
    return add_1(z + yn, x + yn, xn - yn, add_n(z, x, y, yn))


cdef inline limb sub(limb *z, const limb *x, Py_ssize_t xn,
                     const limb *y, Py_ssize_t yn) noexcept nogil:
    require(xn >= yn)
    return sub_1(z + yn, x + yn, xn - yn, sub_n(z, x, y, yn))


cdef inline bint distance(limb *z, const limb *x, Py_ssize_t xn,
                          const limb *y, Py_ssize_t yn) noexcept nogil:
    # z[:xn] = |x - y|, returning whether x < y. Needs xn >= yn.
    require(xn >= yn)
    if trimmed(x + yn, xn - yn) or compare_n(x, y, yn) >= 0:
        sub(z, x, xn, y, yn)
        return False
    sub_n(z, y, x, yn)
    clear(z + yn, xn - yn)
    return True


cdef inline void complement(limb *z, const limb *x, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        z[i] = ~x[i]


cdef inline limb negate(limb *z, const limb *x, Py_ssize_t n) noexcept nogil:
    # z[:n] = -x[:n] mod B**n, returning the borrow.
    complement(z, x, n)
    return 1 - add_1(z, z, n, 1)


# Shifts by 0 <= count < 64 return the bits shifted out, placed as in the next limb.
# z may overlap x if it lies in the direction of the shift.

cdef inline limb shift_left(limb *z, const limb *x, Py_ssize_t n, int count) noexcept nogil:
    if count and n:
        return linear_kernels.shift_left(z, x, n, count)
    copy(z, x, n)
    return 0


cdef inline limb shift_right(limb *z, const limb *x, Py_ssize_t n, int count) noexcept nogil:
    if count and n:
        return linear_kernels.shift_right(z, x, n, count)
    copy(z, x, n)
    return 0


cdef inline limb scale_by_power(limb *z, const limb *x, Py_ssize_t n, limb power) noexcept nogil:
    # A product gives both parts of a shifted limb at once, and needs no count in a register.
    cdef limb spill = 0, hi, lo
    cdef Py_ssize_t i
    for i in range(n):
        hi, lo = mul64(x[i], power)
        z[i], spill = lo | spill, hi
        stay_scalar()
    return spill


# Shifts with no call where n is small, which also spares vector loads a stall on limbs that were
# just stored one by one. Both need n >= 1, and z to be x or disjoint from it.

cdef inline limb shift_up(limb *z, const limb *x, Py_ssize_t n, int count) noexcept nogil:
    if n > SHORT_PASS:
        return shift_left(z, x, n, count)
    return scale_by_power(z, x, n, <limb>1 << count)


cdef inline void shift_down(limb *z, const limb *x, Py_ssize_t n, int count) noexcept nogil:
    cdef Py_ssize_t i
    if n > SHORT_PASS:
        shift_right(z, x, n, count)
        return
    for i in range(n - 1):
        z[i] = funnel_right(x[i + 1], x[i], count)
        stay_scalar()
    z[n - 1] = x[n - 1] >> count
