"""The limb kernels for any processor, on the word primitives alone."""
from _mparith.bits.pair cimport add_pair, mul_add
from _mparith.bits.word cimport add64, limb, mul64, sub64


cdef limb add_n(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb carry) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        z[i], carry = add64(x[i], y[i], carry)
    return carry


cdef limb sub_n(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb borrow) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        z[i], borrow = sub64(x[i], y[i], borrow)
    return borrow


cdef limb mul_1(limb *z, const limb *x, Py_ssize_t n, limb y) noexcept nogil:
    cdef limb carry = 0
    cdef Py_ssize_t i
    for i in range(n):
        carry, z[i] = mul_add(x[i], y, carry)
    return carry


cdef limb addmul_1(limb *z, const limb *x, Py_ssize_t n, limb y) noexcept nogil:
    cdef limb carry = 0, hi, lo
    cdef Py_ssize_t i
    for i in range(n):
        # The carry comes in last, so that only one addition waits for it.
        hi, lo = mul_add(x[i], y, z[i])
        carry, z[i] = add_pair(hi, lo, 0, carry)
    return carry


cdef limb submul_1(limb *z, const limb *x, Py_ssize_t n, limb y) noexcept nogil:
    cdef limb borrow = 0, hi, lo
    cdef Py_ssize_t i
    for i in range(n):
        # z - p is the complement of ~z + p, and borrows what that sum carries.
        hi, lo = mul_add(x[i], y, ~z[i])
        borrow, lo = add_pair(hi, lo, 0, borrow)
        z[i] = ~lo
    return borrow


cdef void mul(limb *z, const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn) noexcept nogil:
    cdef Py_ssize_t i
    z[xn] = mul_1(z, x, xn, y[0])
    for i in range(1, yn):
        z[xn + i] = addmul_1(z + i, x, xn, y[i])


cdef void sqr(limb *z, const limb *x, Py_ssize_t n) noexcept nogil:
    # Sum each x[i] * x[j] with i < j once, then double that while adding the squares.
    cdef limb carry = 0, top_bit = 0, hi, lo, even, odd
    cdef Py_ssize_t i
    z[0] = z[2 * n - 1] = 0
    z[n] = mul_1(z + 1, x + 1, n - 1, x[0])
    for i in range(1, n - 1):
        z[n + i] = addmul_1(z + 2 * i + 1, x + i + 1, n - i - 1, x[i])
    for i in range(n):
        hi, lo = mul64(x[i], x[i])
        even, odd = z[2 * i], z[2 * i + 1]
        z[2 * i], carry = add64(even << 1 | top_bit, lo, carry)
        z[2 * i + 1], carry = add64(odd << 1 | even >> 63, hi, carry)
        top_bit = odd >> 63


cdef LimbKernels portable_kernels() noexcept:
    return LimbKernels(add_n, sub_n, mul_1, addmul_1, submul_1, mul, sqr)
