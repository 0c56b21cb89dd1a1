"""Doubling the index takes two squares, and the last doubling a single product. With s = (-1)**k:

    F(2k - 1) = F(k)**2 + F(k - 1)**2        F(2k + 1) = 4 F(k)**2 - F(k - 1)**2 + 2s
    F(2k) = F(k) L(k)                        F(2k + 1) = F(k + 1) L(k) - s
    L(2k) = L(k)**2 - 2s                     L(2k + 1) = L(k + 1) L(k) - s
"""
from _mparith.limbs.context cimport FAILED, OK, Mark, release, take
from _mparith.limbs.linear cimport add_1, add_n, shift_left, sub_1, sub_n, trimmed
from _mparith.limbs.multiply cimport multiply


cdef enum:
    LAST_IN_A_WORD = 93

cdef limb table[LAST_IN_A_WORD + 1]

cdef struct Neighbours:
    limb *current
    limb *previous
    Py_ssize_t n  # the length of both


cdef inline void add_or_subtract(limb *z, Py_ssize_t n, limb amount, bint add) noexcept nogil:
    if add:
        add_1(z, z, n, amount)
    else:
        sub_1(z, z, n, amount)


cdef Status find_neighbours(Context *context, Neighbours *pair, limb k) noexcept nogil:
    # F(k) and F(k - 1), in scratch, with room for one more limb. Needs k >= 1.
    cdef Py_ssize_t n = 1, room = fibonacci_room(k)
    cdef limb *f = take(context, 2 * room)
    cdef Mark mark = context.scratch
    cdef limb *f_squared = take(context, 2 * room)
    if not f or not f_squared:
        return FAILED
    cdef limb *g = f + room
    cdef limb *g_squared = f_squared + room
    cdef int doublings = 0
    while k >> doublings > LAST_IN_A_WORD:
        doublings += 1
    f[0], g[0] = table[k >> doublings], table[(k >> doublings) - 1]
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
    if n > LAST_IN_A_WORD:
        return last_doubling(context, z, zn, n, False)
    z[0], zn[0] = table[n], 1
    return OK


cdef Status lucas(Context *context, limb *z, Py_ssize_t *zn, limb n) noexcept nogil:
    if n < LAST_IN_A_WORD:
        z[0], zn[0] = 2 * table[n + 1] - table[n], 1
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


cdef void fill_table() noexcept:
    cdef int i
    table[1] = 1
    for i in range(2, LAST_IN_A_WORD + 1):
        table[i] = table[i - 1] + table[i - 2]


fill_table()
