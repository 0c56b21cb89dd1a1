"""Products in digits, a vector of columns at a time.

Vector j of x times vector l of y is a *block*, and the blocks with j + l = k form diagonal k. Along
a diagonal, the products with digit r of each y vector are summed in a register of their own. So
nothing moves between lanes until the diagonal ends, when that register slides up by r.

Montgomery's reduction is two half products, q = t * inverse mod R and the top of q * m. Unlike a
digit at a time, no product then waits for the one before it.
"""
from _mparith.bits.word cimport limb
from _mparith.kernels.digit_moves cimport slide_in
from _mparith.kernels.digit_products cimport add_high, add_low
from _mparith.kernels.digit_table cimport (
    LONGEST_IN_DIGITS, VECTOR_BITS, VECTOR_DIGITS, DigitModulus, vectors_for,
)
from _mparith.kernels.lanes cimport splat_word, vword


cdef enum:
    MOST_VECTORS = 64 * LONGEST_IN_DIGITS // VECTOR_BITS

cdef struct Diagonal:
    vword sums[VECTOR_DIGITS + 1]
    vword before[VECTOR_DIGITS + 1]  # the sums of the last diagonal
    vword spill


cdef inline void start_diagonals(Diagonal *d) noexcept nogil:
    cdef int r
    d.spill = splat_word(0)
    for r in range(VECTOR_DIGITS + 1):
        d.sums[r] = d.before[r] = splat_word(0)


cdef inline void add_blocks(Diagonal *d, const vword *x, const vword *y,
                            Py_ssize_t count) noexcept nogil:
    # x[0] * y[0], x[1] * y[-1], and so on.
    cdef const limb *digits = <const limb *>y
    cdef const vword *stop = x + count
    cdef vword factor
    cdef int r
    while x < stop:
        for r in range(VECTOR_DIGITS):
            factor = splat_word(digits[r])
            d.sums[r] = add_low(d.sums[r], x[0], factor)
            d.sums[r + 1] = add_high(d.sums[r + 1], x[0], factor)
        x, digits = x + 1, digits - <int>VECTOR_DIGITS


cdef inline vword end_diagonal(Diagonal *d) noexcept nogil:
    cdef vword parts[VECTOR_DIGITS]
    cdef int r
    parts[0] = d.sums[0] + d.before[<int>VECTOR_DIGITS]
    for r in range(1, VECTOR_DIGITS):
        parts[r] = slide_in(d.sums[r], d.before[r], r)
    for r in range(VECTOR_DIGITS + 1):
        d.before[r], d.sums[r] = d.sums[r], splat_word(0)
    for r in range(4):
        parts[r] = parts[2 * r] + parts[2 * r + 1]
    return carried((parts[0] + parts[1]) + (parts[2] + parts[3]), &d.spill)


cdef inline vword product_vector(Diagonal *d, Py_ssize_t k, const vword *x, Py_ssize_t xv,
                                 const vword *y, Py_ssize_t yv) noexcept nogil:
    cdef Py_ssize_t first = max(k - yv + 1, 0)
    add_blocks(d, x + first, y + k - first, min(k + 1, xv) - first)
    return end_diagonal(d)


cdef inline vword square_vector(Diagonal *d, Py_ssize_t k, const vword *x,
                                Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t first = max(k - n + 1, 0)
    cdef int r
    add_blocks(d, x + first, x + k - first, ((k + 1) >> 1) - first)
    for r in range(VECTOR_DIGITS + 1):
        d.sums[r] = d.sums[r] + d.sums[r]
    if not k & 1:
        add_blocks(d, x + (k >> 1), x + (k >> 1), 1)
    return end_diagonal(d)


cdef void mul(limb *z, const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn) noexcept nogil:
    cdef vword left[MOST_VECTORS]
    cdef vword right[MOST_VECTORS]
    cdef Py_ssize_t k, xv = vectors_for(64 * xn), yv = vectors_for(64 * yn)
    cdef Diagonal d
    unpack(left, xv, x, xn, 0)
    unpack(right, yv, y, yn, 0)
    start_diagonals(&d)
    for k in range(vectors_for(64 * (xn + yn))):
        pack_vector(z, xn + yn, k, product_vector(&d, k, left, xv, right, yv))


cdef void sqr(limb *z, const limb *x, Py_ssize_t n) noexcept nogil:
    cdef vword digits[MOST_VECTORS]
    cdef Py_ssize_t k, vectors = vectors_for(64 * n)
    cdef Diagonal d
    unpack(digits, vectors, x, n, 0)
    start_diagonals(&d)
    for k in range(vectors_for(128 * n)):
        pack_vector(z, 2 * n, k, square_vector(&d, k, digits, vectors))


cdef inline void add_high_half(vword *z, const vword *t, const vword *q, const vword *m,
                               Py_ssize_t n) noexcept nogil:
    # z = (t + q * m) / R, which is an integer. Below the top column of the low half, all comes to
    # less than one digit. So that column's carry is right if it is rounded up.
    cdef Diagonal d
    cdef Py_ssize_t k
    cdef vword below = splat_word(0)
    start_diagonals(&d)
    d.sums[0] = t[n - 1] + slide_in(digit_mask(), splat_word(0), VECTOR_DIGITS - 1)
    for k in range(n - 1):
        below = add_high(below, q[k], splat_word((<const limb *>(m + n - 2 - k))[7]))
    d.before[<int>VECTOR_DIGITS] = below
    product_vector(&d, n - 1, q, n, m, n)
    for k in range(n, 2 * n):
        d.sums[0] = t[k]
        z[k - n] = product_vector(&d, k, q, n, m, n)


cdef void mulmod(limb *z, const limb *x, const limb *y, const DigitModulus *modulus,
                 limb *scratch) noexcept nogil:
    cdef Py_ssize_t k, n = modulus.vectors
    cdef vword *t = <vword *>scratch
    cdef vword *q = t + 2 * n
    cdef Diagonal d
    start_diagonals(&d)
    if x == y:
        for k in range(2 * n):
            t[k] = square_vector(&d, k, <const vword *>x, n)
    else:
        for k in range(2 * n):
            t[k] = product_vector(&d, k, <const vword *>x, n, <const vword *>y, n)
    start_diagonals(&d)
    for k in range(n):
        q[k] = product_vector(&d, k, t, n, <const vword *>modulus.inverse, n)
    add_high_half(<vword *>z, t, q, <const vword *>modulus.m, n)
