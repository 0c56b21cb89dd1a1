"""Digits are short enough for a column of products to be summed without carrying.

As in the limb kernels, a strip of one operand stays in registers while the other streams past it.
"""
from cpython.pycapsule cimport PyCapsule_New

from _mparith.bits.word cimport limb, word_bits
from _mparith.kernels.batch_table cimport DIGITS_PER_STRIP, BatchKernels, BatchModulus
from _mparith.kernels.digits cimport (
    HIGH_BIAS, LOW_BIAS, WIDE_DIGITS, add_product, enter_digit_mode, factor_of, leave_digit_mode,
)
from _mparith.kernels.lanes cimport LANES, splat_word, vword
from _mparith.kernels.reals cimport FloatMode


cdef enum:
    STRIP = DIGITS_PER_STRIP


cdef int digit_bits(Py_ssize_t digits) noexcept nogil:
    # A column holds a carry and 2 * digits products, or twice as many halves.
    if WIDE_DIGITS:
        return 52 if 4 * digits < 1 << 12 else 0
    return (64 - word_bits(2 * digits)) // 2


cdef inline void accumulate(vword *columns, vword x, vword y) noexcept nogil:
    add_product(columns, columns + 1, x, y)


cdef inline void add_strip(vword *t, const vword *start, const vword *x, Py_ssize_t n,
                           const vword *y, bint fresh) noexcept nogil:
    # t[:n + STRIP] += x[:n] * y[:STRIP], with `start` in place of t[:STRIP]. If `fresh`, t is 0.
    cdef vword window[STRIP + 1]
    cdef vword strip[STRIP]
    cdef Py_ssize_t i
    cdef int k
    for k in range(STRIP):
        window[k], strip[k] = splat_word(0) if fresh else start[k], y[k]
    for i in range(n):
        window[STRIP] = splat_word(0) if fresh else t[i + STRIP]
        for k in range(STRIP):
            accumulate(window + k, x[i], strip[k])
        t[i] = window[0]
        for k in range(STRIP):
            window[k] = window[k + 1]
    for k in range(STRIP):
        t[n + k] = window[k]


cdef inline void product(vword *t, const vword *x, const vword *y, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i = STRIP
    cdef int k
    add_strip(t, t, x, n, y, True)
    while i < n:
        for k in range(STRIP):
            t[n + i + k] = splat_word(0)
        add_strip(t + i, t + i, x, n, y + i, False)
        i += STRIP


cdef inline void square(vword *t, const vword *x, Py_ssize_t n) noexcept nogil:
    # Each strip meets the digits above it. The columns of its own square are then complete, so
    # they are doubled at once.
    cdef vword own[2 * STRIP]
    cdef Py_ssize_t i = 0
    cdef int j, k
    while i < n:
        for k in range(STRIP):
            t[n + i + k if i else k] = splat_word(0)
        add_strip(t + 2 * i + <int>STRIP, t + 2 * i + <int>STRIP, x + i + <int>STRIP, n - i - STRIP,
                  x + i, i == 0)
        for k in range(2 * STRIP):
            own[k] = t[2 * i + k]
        for j in range(STRIP):
            for k in range(j):
                accumulate(own + j + k, x[i + j], x[i + k])
        for k in range(2 * STRIP):
            own[k] = own[k] + own[k]
        for k in range(STRIP):
            accumulate(own + 2 * k, x[i + k], x[i + k])
        for k in range(2 * STRIP):
            t[2 * i + k] = own[k]
        i += STRIP


cdef inline void reduce_strips(vword *z, vword *t, const vword *m,
                               const BatchModulus *modulus) noexcept nogil:
    # The biases of a column are those of its products: two more than in the column below, up to
    # the middle, and then two fewer.
    cdef Py_ssize_t i, n = modulus.digits
    cdef int j, k, bits = 52 if WIDE_DIGITS else modulus.digit_bits
    cdef vword mask = splat_word((<limb>1 << bits) - 1), carry = splat_word(0), digit, unused
    cdef vword inverse = factor_of(splat_word(modulus.inverse) & mask)
    cdef vword bias = splat_word(2 * LOW_BIAS), growth = splat_word(2 * (LOW_BIAS + HIGH_BIAS))
    cdef vword head[2 * STRIP]
    cdef vword q[STRIP]
    for _ in range(n // STRIP):
        for k in range(2 * STRIP):
            head[k] = t[k]
        for k in range(STRIP):
            head[k], bias = head[k] - bias + carry, bias + growth
            digit = unused = splat_word(0)
            q[k] = factor_of(head[k] & mask) if LOW_BIAS else head[k]
            add_product(&digit, &unused, q[k], inverse)
            q[k] = digit if WIDE_DIGITS and not LOW_BIAS else factor_of(digit & mask)
            for j in range(STRIP):
                accumulate(head + k + j, q[k], m[j])
            carry = head[k] >> bits
        t += STRIP
        add_strip(t, head + <int>STRIP, m + <int>STRIP, n - STRIP, q, False)
    bias = bias - splat_word(4 * LOW_BIAS)
    for i in range(n):
        carry, bias = carry + (t[i] - bias), bias - growth
        z[i], carry = carry & mask, carry >> bits


cdef inline const vword *as_factors(vword *z, const limb *x, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i
    if not LOW_BIAS:
        return <const vword *>x
    for i in range(n):
        z[i] = factor_of((<const vword *>x)[i])
    return z


cdef void multiply(limb *z, const limb *x, const limb *y, const BatchModulus *modulus,
                   limb *scratch) noexcept nogil:
    cdef Py_ssize_t n = modulus.digits
    cdef vword *t = <vword *>scratch
    cdef FloatMode mode = enter_digit_mode()
    if x == y:
        square(t, as_factors(t + 2 * n, x, n), n)
    else:
        product(t, as_factors(t + 2 * n, x, n), as_factors(t + 3 * n, y, n), n)
    reduce_strips(<vword *>z, t, as_factors(t + 2 * n, modulus.m, n), modulus)
    leave_digit_mode(mode)


cdef BatchKernels batch_kernels = BatchKernels(LANES, digit_bits, multiply)
batch_table = PyCapsule_New(&batch_kernels, NULL, NULL)
