"""Halving by length keeps each product balanced, so a level of a tree costs about one full product.

D. Bernstein, "Fast multiplication and its applications", Algorithmic Number Theory, 2008.
"""
from _mparith.bits.contract cimport require
from _mparith.kernels cimport kernels


cdef struct Node:
    const limb *limbs
    Py_ssize_t n
    Node *children  # two, or NULL
    Py_ssize_t count  # of the factors under it


cdef Status multiply_words(Context *context, limb *z, Py_ssize_t *zn, const limb *words,
                           Py_ssize_t count) noexcept nogil:
    require(count >= 1)
    cdef Py_ssize_t i, n = 1, m, half = count // 2
    if count <= WORDS_IN_A_ROW:
        z[0] = words[0]
        for i in range(1, count):
            z[n] = kernels.mul_1(z, z, n, words[i])
            n += z[n] != 0
        zn[0] = n
        return OK
    cdef Mark mark = context.scratch
    cdef limb *halves = take(context, count)
    if (not halves or multiply_words(context, halves, &n, words, half)
            or multiply_words(context, halves + n, &m, words + half, count - half)
            or multiply(context, z, halves, n, halves + n, m)):
        return FAILED
    zn[0] = trimmed(z, n + m)
    release(context, mark)
    return OK


cdef Py_ssize_t middle_of(const Factor *factors, Py_ssize_t count) noexcept nogil:
    # The cut nearest to half the total length. Needs count >= 2.
    require(count >= 2)
    cdef Py_ssize_t low = 1, high = count - 1, cut, ends = factors[0].start + factors[count].start
    while low < high:
        cut = (low + high) // 2
        if factors[cut].start + factors[cut + 1].start < ends:
            low = cut + 1
        else:
            high = cut
    return low


cdef inline Status borrow_product(Context *context, Node *node, const Factor *factors,
                                  Py_ssize_t count) noexcept nogil:
    # A lone factor as it is, and any other product in scratch.
    node[0] = Node(factors.limbs, total_length(factors, count), NULL, count)
    if count == 1:
        return OK
    cdef limb *z = take(context, node.n)
    node.limbs = z
    return multiply_factors(context, z, &node.n, factors, count) if z else FAILED


cdef Status multiply_factors(Context *context, limb *z, Py_ssize_t *zn, const Factor *factors,
                             Py_ssize_t count) noexcept nogil:
    require(count >= 1)
    if count == 1:
        zn[0] = total_length(factors, 1)
        copy(z, factors.limbs, zn[0])
        return OK
    cdef Mark mark = context.scratch
    cdef Py_ssize_t cut = middle_of(factors, count)
    cdef Node left, right
    if (borrow_product(context, &left, factors, cut)
            or borrow_product(context, &right, factors + cut, count - cut)
            or multiply(context, z, left.limbs, left.n, right.limbs, right.n)):
        return FAILED
    zn[0] = trimmed(z, left.n + right.n)
    release(context, mark)
    return OK


cdef Status grow(Context *context, Node *node, const Factor *factors,
                 Py_ssize_t count) noexcept nogil:
    # The tree lives in scratch.
    if count == 1 or total_length(factors, count) <= SHORT_DIVIDEND:
        return borrow_product(context, node, factors, count)
    cdef Py_ssize_t cut = middle_of(factors, count)
    cdef Node *pair = <Node *>take(context, 2 * sizeof(Node) // sizeof(limb))
    if (not pair or grow(context, &pair[0], factors, cut)
            or grow(context, &pair[1], factors + cut, count - cut)):
        return FAILED
    cdef limb *z = take(context, pair[0].n + pair[1].n)
    if not z or multiply(context, z, pair[0].limbs, pair[0].n, pair[1].limbs, pair[1].n):
        return FAILED
    node[0] = Node(z, trimmed(z, pair[0].n + pair[1].n), pair, count)
    return OK


cdef Status reduce_in_turn(Context *context, limb *r, const limb *x, Py_ssize_t xn,
                           const Factor *moduli, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i, n
    for i in range(count):
        n = total_length(moduli + i, 1)
        if (charge(context, 50 + n)
                or remainder(context, r + moduli[i].start, x, xn, moduli[i].limbs, n)):
            return FAILED
    return OK


cdef Status descend(Context *context, limb *r, const limb *x, Py_ssize_t xn, const Node *node,
                    const Factor *moduli) noexcept nogil:
    if node.count == 1:
        return reduce_in_turn(context, r, x, xn, moduli, 1)
    cdef Mark mark = context.scratch
    cdef limb *rest = take(context, node.n)
    cdef const Node *pair = node.children
    if not rest or remainder(context, rest, x, xn, node.limbs, node.n):
        return FAILED
    xn = trimmed(rest, node.n)
    if not pair:
        if reduce_in_turn(context, r, rest, xn, moduli, node.count):
            return FAILED
    elif (descend(context, r, rest, xn, &pair[0], moduli)
          or descend(context, r, rest, xn, &pair[1], moduli + pair[0].count)):
        return FAILED
    release(context, mark)
    return OK


cdef Status reduce_by_each(Context *context, limb *r, const limb *x, Py_ssize_t xn,
                           const Factor *moduli, Py_ssize_t count) noexcept nogil:
    require(count >= 1)
    if count == 1 or xn <= SHORT_DIVIDEND:
        return reduce_in_turn(context, r, x, xn, moduli, count)
    cdef Py_ssize_t cut
    if 3 * total_length(moduli, count) > 2 * xn:  # their product would shorten x too little
        cut = middle_of(moduli, count)
        if reduce_by_each(context, r, x, xn, moduli, cut):
            return FAILED
        return reduce_by_each(context, r, x, xn, moduli + cut, count - cut)
    cdef Mark mark = context.scratch
    cdef Node root
    if grow(context, &root, moduli, count) or descend(context, r, x, xn, &root, moduli):
        return FAILED
    release(context, mark)
    return OK
