"""Doubling the index takes two squares, and the last doubling a single product. With s = (-1)**k:

    F(2k - 1) = F(k)**2 + F(k - 1)**2        F(2k + 1) = 4 F(k)**2 - F(k - 1)**2 + 2s
    F(2k) = F(k) L(k)                        F(2k + 1) = F(k + 1) L(k) - s
    L(2k) = L(k)**2 - 2s                     L(2k + 1) = L(k + 1) L(k) - s

The start is one pass over a tabled pair: G(m + j) = F(m) G(j + 1) + F(m - 1) G(j), for G = F or L.
"""
from _mparith.kernels cimport kernels


cdef enum:
    TERM_STRIDE = 92  # phi**STRIDE < B, so each stride adds at most a limb
    STRIDES = 36
    TABLED = TERM_STRIDE * STRIDES

cdef limb first_terms[2][TERM_STRIDE + 1]  # of F and of L
cdef limb pairs[STRIDES][2][STRIDES]  # F(m) and F(m - 1) for m = i * STRIDE, in i limbs

cdef struct Neighbours:
    limb *current
    limb *previous
    Py_ssize_t n  # the length of both


cdef inline void add_or_subtract(limb *z, Py_ssize_t n, limb amount, bint add) noexcept nogil:
    if add:
        add_1(z, z, n, amount)
    else:
        sub_1(z, z, n, amount)


cdef inline void from_pair(limb *z, Py_ssize_t i, limb j, bint of_lucas) noexcept nogil:
    # z[:i + 1] = the term at i * STRIDE + j. Needs j < STRIDE.
    if i == 0:
        z[0] = first_terms[of_lucas][j]
    else:
        z[i] = kernels.mul_1(z, pairs[i][0], i, first_terms[of_lucas][j + 1])
        z[i] += kernels.addmul_1(z, pairs[i][1], i, first_terms[of_lucas][j])


cdef Py_ssize_t tabled_term(limb *z, limb index, bint of_lucas) noexcept nogil:
    # Writes index // STRIDE + 1 limbs, and returns the trimmed length.
    from_pair(z, index // TERM_STRIDE, index % TERM_STRIDE, of_lucas)
    return trimmed(z, index // TERM_STRIDE + 1)


cdef Status find_neighbours(Context *context, Neighbours *pair, limb k) noexcept nogil:
    # F(k) and F(k - 1), in scratch, with room for one more limb. Needs k >= 1.
    cdef Py_ssize_t n, room = fibonacci_room(k)
    cdef limb *f = take(context, 2 * room)
    cdef Mark mark = context.scratch
    cdef limb *f_squared = take(context, 2 * room)
    if not f or not f_squared:
        return FAILED
    cdef limb *g = f + room
    cdef limb *g_squared = f_squared + room
    cdef int doublings = 0
    while k >> doublings >= TABLED:
        doublings += 1
    n = tabled_term(f, k >> doublings, False)
    g[n - 1] = 0
    tabled_term(g, (k >> doublings) - 1, False)
    while doublings:
        if multiply(context, f_squared, f, n, f, n) or multiply(context, g_squared, g, n, g, n):
            return FAILED
        n *= 2
        g[n] = add_n(g, f_squared, g_squared, n)
        f[n] = shift_left(f, f_squared, n, 2)
        f[n] -= sub_n(f, f, g_squared, n)
        add_or_subtract(f, n + 1, 2, not k >> doublings & 1)
        doublings -= 1
        sub_n(g if k >> doublings & 1 else f, f, g, n + 1)
        n = trimmed(f, n + 1)
    pair[0] = Neighbours(f, g, n)
    release(context, mark)
    return OK


cdef Status last_doubling(Context *context, limb *z, Py_ssize_t *zn, limb index,
                          bint of_lucas) noexcept nogil:
    # Needs an odd index for a Lucas number.
    cdef Mark mark = context.scratch
    cdef Neighbours pair
    if find_neighbours(context, &pair, index // 2):
        return FAILED
    cdef Py_ssize_t n = pair.n + 1
    cdef limb *other = pair.current
    cdef limb *middle = pair.previous  # becomes L(k) = F(k + 1) + F(k - 1)
    cdef limb *following = take(context, n)
    if not following:
        return FAILED
    other[n - 1] = middle[n - 1] = 0
    add_n(following, other, middle, n)
    add_n(middle, middle, following, n)
    if of_lucas:
        add_n(following, following, other, n)
        add_n(other, other, following, n)
    elif index & 1:
        other = following
    cdef Py_ssize_t m = trimmed(middle, n)
    n = trimmed(other, n)
    if multiply(context, z, other, n, middle, m):
        return FAILED
    add_or_subtract(z, n + m, index & 1, index >> 1 & 1)
    zn[0] = trimmed(z, n + m)
    release(context, mark)
    return OK


cdef Status fibonacci(Context *context, limb *z, Py_ssize_t *zn, limb n) noexcept nogil:
    if n >= TABLED:
        return last_doubling(context, z, zn, n, False)
    zn[0] = tabled_term(z, n, False)
    return OK


cdef Status lucas(Context *context, limb *z, Py_ssize_t *zn, limb n) noexcept nogil:
    if n < TABLED:
        zn[0] = tabled_term(z, n, True)
        return OK
    if n & 1:
        return last_doubling(context, z, zn, n, True)
    cdef Mark mark = context.scratch
    cdef limb *half = take(context, fibonacci_room(n // 2))
    cdef Py_ssize_t m
    if not half or lucas(context, half, &m, n // 2) or multiply(context, z, half, m, half, m):
        return FAILED
    add_or_subtract(z, 2 * m, 2, n >> 1 & 1)
    zn[0] = trimmed(z, 2 * m)
    release(context, mark)
    return OK


cdef void fill_terms() noexcept:
    cdef Py_ssize_t i, row
    first_terms[0][1], first_terms[1][0], first_terms[1][1] = 1, 2, 1
    for row in range(2):
        for i in range(2, TERM_STRIDE + 1):
            first_terms[row][i] = first_terms[row][i - 1] + first_terms[row][i - 2]
    for i in range(1, STRIDES):
        from_pair(pairs[i][0], i - 1, TERM_STRIDE - 2, False)
        from_pair(pairs[i][1], i - 1, TERM_STRIDE - 1, False)
        add_n(pairs[i][0], pairs[i][0], pairs[i][1], i)


fill_terms()
