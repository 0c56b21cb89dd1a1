"""The limb kernels for any processor, on the word primitives alone."""
from _mparith.bits.pair cimport add_pair, mul_add
from _mparith.bits.word cimport add64, limb, mul64, sub64
from _mparith.kernels.table cimport Folding, WordMatrix, reaches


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


cdef void fold_quotient(limb *u, Py_ssize_t n, Folding *state) noexcept nogil:
    cdef limb r1 = state.r1, r0 = u[n - 1], q2, q1 = 0, q0, hi, lo, wrapped
    cdef Py_ssize_t i, j
    for i in range(n - 2, -1, -1):
        # (r1, r0, u[i]) = (B + v) * r1 * d + r1 * fold + (r0, u[i]).
        hi, lo = mul_add(r1, state.fold, u[i])
        q2, q0 = mul64(r1, state.v)
        q2, q1 = add_pair(0, q1, 0, q2)
        q2, q1 = add_pair(q2, q1, 0, r1)
        r1, wrapped = add64(hi, r0, 0)
        # hi <= d, so taking d * B off a sum that wrapped makes it fit.
        r1, r0 = r1 - (-wrapped & state.d), lo
        q2, u[i + 1] = add_pair(q2, q1, 0, wrapped)
        for j in range(i + 2, n):
            u[j], q2 = add64(u[j], q2, 0)
            if not q2:
                break
        q1 = q0
    u[0], state.r1, state.r0 = q1, r1, r0


cdef inline (limb, limb) dot(limb x, limb u, limb y, limb v, limb carry) noexcept nogil:
    cdef limb x1, x0, y1, y0
    x1, x0 = mul64(x, u)
    y1, y0 = mul_add(y, v, carry)
    return add_pair(x1, x0, y1, y0)


cdef void times_matrix(limb *x, limb *y, Py_ssize_t n, const WordMatrix *w) noexcept nogil:
    cdef limb x_carry = 0, y_carry = 0, a, b
    cdef Py_ssize_t i
    for i in range(n):
        a, b = x[i], y[i]
        x_carry, x[i] = dot(a, w.m00, b, w.m10, x_carry)
        y_carry, y[i] = dot(a, w.m01, b, w.m11, y_carry)
    x[n], y[n] = x_carry, y_carry


cdef void undo_matrix(limb *x, limb *y, Py_ssize_t n, const WordMatrix *w) noexcept nogil:
    # -y * m is ~y * m + m.
    cdef limb x_carry = w.m01, y_carry = w.m10, a, b
    cdef Py_ssize_t i
    for i in range(n):
        a, b = x[i], y[i]
        x_carry, x[i] = dot(a, w.m11, ~b, w.m01, x_carry)
        y_carry, y[i] = dot(b, w.m00, ~a, w.m10, y_carry)


cdef void redc(limb *z, limb *t, const limb *m, Py_ssize_t n, limb inverse) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        # The limb that this row clears keeps the row's carry, which belongs n limbs higher.
        t[i] = addmul_1(t + i, m, n, t[i] * inverse)
    if add_n(z, t + n, t, n, 0) or reaches(z, m, n):
        sub_n(z, z, m, n, 0)


cdef LimbKernels portable_kernels() noexcept:
    return LimbKernels(add_n, sub_n, mul_1, addmul_1, submul_1, mul, sqr, NULL, fold_quotient,
                       times_matrix, undo_matrix, redc, NULL, 0, NULL)
