"""The limb kernels, put together from the pieces of `emit_adx.py` or `emit_aarch64.py`."""
from cpython.pycapsule cimport PyCapsule_New

from _mparith.bits.word cimport limb
from _mparith.kernels.estimates cimport wide_reciprocal
from _mparith.kernels.table cimport Folding, LimbKernels, WordMatrix, reaches

ctypedef void (*Strip)(limb *z, const limb *x, Py_ssize_t n, const limb *y) noexcept nogil
ctypedef void (*Square)(limb *z, const limb *x) noexcept nogil
ctypedef Py_ssize_t (*Rows)(limb *q, limb *u, Py_ssize_t qn, const limb *d,
                            limb v1, limb v0) noexcept nogil
ctypedef void (*ClearingStrip)(limb *t, const limb *m, Py_ssize_t n, limb inverse) noexcept nogil
ctypedef void (*Reduction)(limb *z, limb *t, const limb *m, limb inverse) noexcept nogil
ctypedef void (*PowerStep)(limb *z, Py_ssize_t squarings, const limb *y, const limb *m,
                           limb inverse) noexcept nogil

cdef extern nogil:
    limb mparith_add_n(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb carry)
    limb mparith_sub_n(limb *z, const limb *x, const limb *y, Py_ssize_t n, limb borrow)
    limb mparith_mul_1(limb *z, const limb *x, Py_ssize_t n, limb y)
    limb mparith_addmul_1(limb *z, const limb *x, Py_ssize_t n, limb y)
    limb mparith_submul_1(limb *z, const limb *x, Py_ssize_t n, limb y)

    # [w - 1]: z[:n + w] = x[:n] * y[:w], plus z[:n] in a later strip. Needs n >= 1.
    Strip mparith_first_strips[]
    Strip mparith_later_strips[]
    # [STRIP * (n - 1) + w - 1]: a first strip without loops, for w <= n <= STRIP.
    Strip mparith_products[]
    # [n - 1]: z[:2n] = x[:n] ** 2, without loops.
    Square mparith_squares[]

    # z[1:n + STRIP] = the sum of x[i] * x[j] * B**(i + j) over j < STRIP and j < i < n, plus
    # z[1:n] in a later strip. Needs n > STRIP.
    void mparith_first_triangle_strip(limb *z, const limb *x, Py_ssize_t n)
    void mparith_later_triangle_strip(limb *z, const limb *x, Py_ssize_t n)
    # [n - 1]: a later triangle strip for n <= STRIP, which writes z[1:2n - 1].
    Square mparith_triangle_tips[]
    # z[:2n] = 2 * z[:2n] + the sum of x[i] ** 2 * B**(2i).
    void mparith_diagonal(limb *z, const limb *x, Py_ssize_t n)

    # [dn - 1]: quotient_rows, given the reciprocal.
    Rows mparith_quotient_rows[]
    void mparith_fold_quotient(limb *u, Py_ssize_t n, Folding *state)
    void mparith_times_matrix(limb *x, limb *y, Py_ssize_t n, const WordMatrix *w)
    void mparith_undo_matrix(limb *x, limb *y, Py_ssize_t n, const WordMatrix *w)

    # [w - 1]: add to t[:n] the multiple of m[:n] that clears t[:w], and leave the w limbs that this
    # carries out in t[:w]. Needs n >= w.
    ClearingStrip mparith_redc_strips[]
    # [n - 1]: `redc` without loops or branches.
    Reduction mparith_short_redcs[]

# Only x86-64 has these, and quotient rows for divisors longer than STRIP.
cdef extern nogil:
    # [n - 1]: `power_step`, with each product fused with its reduction.
    PowerStep mparith_power_steps[]
    Py_ssize_t mparith_root_rows(limb *s, limb *rest, Py_ssize_t n, limb *twice, limb v1, limb v0)

cdef extern from *:
    const bint X86 "MPARITH_X86"

cdef enum:
    STRIP = 8
    STRAIGHT_SQUARES = 16
    ROW_DIVISOR = 64


cdef inline Py_ssize_t strip_width(Py_ssize_t left) noexcept nogil:
    # The last two strips share what is left, since a narrow one pays more for each product.
    return left if left <= STRIP else (left + 1) >> 1 if left < 2 * STRIP else STRIP


cdef void mul(limb *z, const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn) noexcept nogil:
    if xn <= STRIP:
        mparith_products[STRIP * (xn - 1) + yn - 1](z, x, xn, y)
        return
    if yn == 1:
        z[xn] = mparith_mul_1(z, x, xn, y[0])
        return
    cdef Py_ssize_t width, done = strip_width(yn)
    mparith_first_strips[done - 1](z, x, xn, y)
    while done < yn:
        width = strip_width(yn - done)
        mparith_later_strips[width - 1](z + done, x, xn, y + done)
        done += width


cdef void sqr(limb *z, const limb *x, Py_ssize_t n) noexcept nogil:
    if n <= STRAIGHT_SQUARES:
        mparith_squares[n - 1](z, x)
        return
    cdef Py_ssize_t done = STRIP
    z[0] = z[2 * n - 1] = 0
    mparith_first_triangle_strip(z, x, n)
    while n - done > STRIP:
        mparith_later_triangle_strip(z + 2 * done, x + done, n - done)
        done += STRIP
    mparith_triangle_tips[n - done - 1](z + 2 * done, x + done)
    mparith_diagonal(z, x, n)


cdef Py_ssize_t quotient_rows(limb *q, Py_ssize_t qn, limb *u, const limb *d,
                              Py_ssize_t dn) noexcept nogil:
    cdef limb v1, v0
    v1, v0 = wide_reciprocal(d[dn - 1], d[dn - 2])
    return mparith_quotient_rows[dn - 1](q, u, qn, d, v1, v0)


cdef void redc(limb *z, limb *t, const limb *m, Py_ssize_t n, limb inverse) noexcept nogil:
    if n <= STRIP:
        mparith_short_redcs[n - 1](z, t, m, inverse)
        return
    cdef Py_ssize_t done = 0, width
    while done < n:
        width = strip_width(n - done)
        mparith_redc_strips[width - 1](t + done, m, n, inverse)
        done += width
    if mparith_add_n(z, t + n, t, n, 0) or reaches(z, m, n):
        mparith_sub_n(z, z, m, n, 0)


cdef inline void power_step(limb *z, int squarings, const limb *y, const limb *m, Py_ssize_t n,
                            limb inverse) noexcept nogil:
    mparith_power_steps[n - 1](z, squarings, y, m, inverse)


cdef LimbKernels kernels = LimbKernels(
    mparith_add_n, mparith_sub_n, mparith_mul_1, mparith_addmul_1, mparith_submul_1, mul, sqr,
    quotient_rows, mparith_fold_quotient, mparith_times_matrix, mparith_undo_matrix, redc,
    NULL, STRIP, NULL,
)
if X86:
    kernels.power_step = power_step
    kernels.row_divisor = ROW_DIVISOR
    kernels.root_rows = mparith_root_rows
table = PyCapsule_New(&kernels, NULL, NULL)
