"""Products in digits, a vector of columns at a time.

Vector j of x times vector l of y is a *block*, and the blocks with j + l = k form diagonal k. Along
a diagonal, the products with digit r of each y vector are summed in a register of their own. So
nothing moves between lanes until the diagonal ends, when that register slides up by r.

Montgomery's reduction is two half products, q = t * inverse mod R and the top of q * m. Unlike a
digit at a time, no product then waits for the one before it.
"""
from _mparith.bits.word cimport limb
from _mparith.kernels.digit_table cimport DIGIT_BITS, LONGEST_IN_DIGITS, DigitModulus, vectors_for
from _mparith.kernels.digits cimport (
    DIGIT_MASK, HIGH_BIAS, LOW_BIAS, add_product, digits_of, enter_digit_mode, factor_of,
    leave_digit_mode, slide_in,
)
from _mparith.kernels.lanes cimport LANES, splat_word, vword
from _mparith.kernels.reals cimport FloatMode


cdef enum:
    MOST_VECTORS = 64 * LONGEST_IN_DIGITS // DIGIT_BITS // LANES

cdef struct Diagonal:
    vword sums[LANES + 1]
    vword before[LANES + 1]  # the sums of the last diagonal
    vword spill

# [i] cancels the biases of i / 2 blocks: in the first sum, in the inner ones, and in the last.
cdef limb unbiased[2 * MOST_VECTORS + 1][3]


cdef void fill_unbiased() noexcept nogil:
    cdef limb i
    for i in range(2 * MOST_VECTORS + 1):
        unbiased[i][0], unbiased[i][2] = -i * (LOW_BIAS >> 1), -i * (HIGH_BIAS >> 1)
        unbiased[i][1] = unbiased[i][0] + unbiased[i][2]


cdef inline void start_diagonals(Diagonal *d) noexcept nogil:
    cdef int r
    d.spill = splat_word(0)
    for r in range(LANES + 1):
        d.before[r] = splat_word(0)


cdef inline void start_diagonal(Diagonal *d, Py_ssize_t half_blocks) noexcept nogil:
    cdef int r
    for r in range(LANES + 1):
        d.sums[r] = splat_word(unbiased[half_blocks][(r > 0) + (r == LANES)] if LOW_BIAS else 0)


cdef inline void add_blocks(Diagonal *d, const vword *x, const vword *y,
                            Py_ssize_t count) noexcept nogil:
    # x[0] * y[0], x[1] * y[-1], and so on.
    cdef const limb *digits = <const limb *>y
    cdef const vword *stop = x + count
    cdef int r
    while x < stop:
        for r in range(LANES):
            add_product(d.sums + r, d.sums + r + 1, x[0], splat_word(digits[r]))
        x, digits = x + 1, digits - <int>LANES


cdef inline vword end_diagonal(Diagonal *d) noexcept nogil:
    cdef vword parts[LANES]
    cdef int r
    parts[0] = d.sums[0] + d.before[<int>LANES]
    for r in range(1, LANES):
        parts[r] = slide_in(d.sums[r], d.before[r], r)
    for r in range(LANES + 1):
        d.before[r] = d.sums[r]
    for r in range(LANES // 2):
        parts[r] = parts[2 * r] + parts[2 * r + 1]
    for r in range(LANES // 4):
        parts[r] = parts[2 * r] + parts[2 * r + 1]
    return carried(parts[0] + parts[1] if LANES == 8 else parts[0], &d.spill)


cdef inline vword product_vector(Diagonal *d, Py_ssize_t k, const vword *x, Py_ssize_t xv,
                                 const vword *y, Py_ssize_t yv) noexcept nogil:
    cdef Py_ssize_t first = max(k - yv + 1, 0), count = min(k + 1, xv) - first
    start_diagonal(d, 2 * count)
    add_blocks(d, x + first, y + k - first, count)
    return end_diagonal(d)


cdef inline vword square_vector(Diagonal *d, Py_ssize_t k, const vword *x,
                                Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t first = max(k - n + 1, 0)
    cdef int r
    start_diagonal(d, k + 1 - 2 * first)
    add_blocks(d, x + first, x + k - first, ((k + 1) >> 1) - first)
    for r in range(LANES + 1):
        d.sums[r] = d.sums[r] + d.sums[r]
    if not k & 1:
        add_blocks(d, x + (k >> 1), x + (k >> 1), 1)
    return end_diagonal(d)


cdef void mul(limb *z, const limb *x, Py_ssize_t xn, const limb *y, Py_ssize_t yn) noexcept nogil:
    cdef vword left[MOST_VECTORS]
    cdef vword right[MOST_VECTORS]
    cdef Py_ssize_t k, xv = vectors_for(64 * xn, LANES), yv = vectors_for(64 * yn, LANES)
    cdef Diagonal d
    cdef FloatMode mode = enter_digit_mode()
    to_digits(<limb *>left, xv, x, xn)
    to_digits(<limb *>right, yv, y, yn)
    start_diagonals(&d)
    for k in range(vectors_for(64 * (xn + yn), LANES)):
        pack_vector(z, xn + yn, k, product_vector(&d, k, left, xv, right, yv))
    leave_digit_mode(mode)


cdef void sqr(limb *z, const limb *x, Py_ssize_t n) noexcept nogil:
    cdef vword digits[MOST_VECTORS]
    cdef Py_ssize_t k, vectors = vectors_for(64 * n, LANES)
    cdef Diagonal d
    cdef FloatMode mode = enter_digit_mode()
    to_digits(<limb *>digits, vectors, x, n)
    start_diagonals(&d)
    for k in range(vectors_for(128 * n, LANES)):
        pack_vector(z, 2 * n, k, square_vector(&d, k, digits, vectors))
    leave_digit_mode(mode)


cdef inline void add_high_half(vword *z, const vword *t, const vword *q, const vword *m,
                               Py_ssize_t n) noexcept nogil:
    # z = (t + q * m) / R, which is an integer. Below the top column of the low half, all comes to
    # less than one digit. So that column's carry is right if it is rounded up.
    cdef Diagonal d
    cdef Py_ssize_t k
    cdef vword below = splat_word((1 - n) * HIGH_BIAS + DIGIT_MASK), unused = below
    start_diagonals(&d)
    for k in range(n - 1):
        add_product(&unused, &below, q[k], splat_word((<const limb *>(m + n - 2 - k))[LANES - 1]))
    below = slide_in(slide_in(splat_word(0), below + digits_of(t[n - 1]), 1), splat_word(0),
                     LANES - 1)
    for k in range(n - 1, 2 * n):
        d.before[<int>LANES] = d.before[<int>LANES] + (digits_of(t[k]) if k >= n else below)
        z[max(k - n, 0)] = factor_of(product_vector(&d, k, q, n, m, n))


cdef void mulmod(limb *z, const limb *x, int squarings, const limb *y, const DigitModulus *modulus,
                 limb *scratch) noexcept nogil:
    cdef Py_ssize_t k, n = modulus.vectors
    cdef vword *t = <vword *>scratch
    cdef vword *q = t + 2 * n
    cdef Diagonal d
    cdef int step
    cdef FloatMode mode = enter_digit_mode()
    for step in range(squarings + (y != NULL)):
        start_diagonals(&d)
        if step < squarings:
            for k in range(2 * n):
                t[k] = factor_of(square_vector(&d, k, <const vword *>x, n))
        else:
            for k in range(2 * n):
                t[k] = factor_of(product_vector(&d, k, <const vword *>x, n, <const vword *>y, n))
        start_diagonals(&d)
        for k in range(n):
            q[k] = factor_of(product_vector(&d, k, t, n, <const vword *>modulus.inverse, n))
        add_high_half(<vword *>z, t, q, <const vword *>modulus.m, n)
        x = z
    leave_digit_mode(mode)


fill_unbiased()
