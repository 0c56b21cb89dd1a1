"""Divide-and-conquer radix conversion.

The chunks are cut into at most 2**levels leaves of one size, chosen so that the tree is nearly
balanced. Each level splits or joins neighbours with one power of the base, the square of the
power below it. The cost is that of a product times the number of levels.

R. Brent and P. Zimmermann, "Modern Computer Arithmetic", 2010, section 1.7.2.
"""
from _mparith.bits.contract cimport require
from _mparith.bits.pair cimport mul_add
from _mparith.kernels cimport kernels


cdef struct RadixPower:
    # base**chunks = limbs[:n] * B**zeros. An even base spares the arithmetic those zeros.
    Py_ssize_t chunks
    limb *limbs
    Py_ssize_t n
    Py_ssize_t zeros

cdef struct Tree:
    Py_ssize_t leaf
    int levels
    RadixPower powers[64]


cdef Status plan_tree(Context *context, Tree *tree, Py_ssize_t n, limb base,
                      Py_ssize_t threshold) noexcept nogil:
    tree.leaf, tree.levels = n, 0
    while tree.leaf >= threshold:
        tree.leaf, tree.levels = (tree.leaf + 1) // 2, tree.levels + 1
    cdef RadixPower power = RadixPower(tree.leaf, NULL, 1, 0)
    cdef limb *square
    cdef int level
    for level in range(tree.levels):
        if level == 0:
            power.limbs = take(context, tree.leaf + 1)
            if not power.limbs:
                return FAILED
            power.limbs[0] = 1
            for _ in range(tree.leaf):
                power.limbs[power.n] = kernels.mul_1(power.limbs, power.limbs, power.n, base)
                power.n = trimmed(power.limbs, power.n + 1)
        else:
            square = take(context, 2 * power.n)
            if not square or multiply(context, square, power.limbs, power.n, power.limbs, power.n):
                return FAILED
            power = RadixPower(2 * power.chunks, square, trimmed(square, 2 * power.n),
                               2 * power.zeros)
        while not power.limbs[0]:
            power = RadixPower(power.chunks, power.limbs + 1, power.n - 1, power.zeros + 1)
        tree.powers[level] = power
    return OK


cdef void split_leaf(limb *x, Py_ssize_t n, limb base) noexcept nogil:
    # Each remainder takes the place that the shrinking quotient leaves at the top.
    cdef Py_ssize_t i, size = n
    cdef limb chunk
    for i in range(n - 1, 0, -1):
        size = trimmed(x, min(size, i + 1))
        chunk = divide_1(x, x, size, base) if size else 0
        x[i] = chunk
    for i in range(n // 2):
        x[i], x[n - 1 - i] = x[n - 1 - i], x[i]


cdef void join_leaf(limb *x, Py_ssize_t n, limb base) noexcept nogil:
    # Horner's rule. The value so far lies just above the next chunk, and moves down over it.
    cdef Py_ssize_t i, j
    cdef limb carry
    for i in range(n - 2, -1, -1):
        carry = x[i]
        for j in range(i, n - 1):
            carry, x[j] = mul_add(x[j + 1], base, carry)
        x[n - 1] = carry


cdef inline Py_ssize_t nodes(Py_ssize_t n, const RadixPower *power) noexcept nogil:
    return (n + power.chunks - 1) // (2 * power.chunks)


cdef Status split_level(Context *context, limb *x, Py_ssize_t n,
                        const RadixPower *power) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef limb *quotient = take(context, 2 * power.chunks)
    cdef Py_ssize_t size, used
    cdef limb *upper
    cdef Divisor divisor
    cdef Py_ssize_t qn = min(power.chunks, n - power.chunks) + 1
    if not quotient or make_divisor(context, &divisor, power.limbs, power.n, qn, nodes(n, power)):
        return FAILED
    while n > power.chunks:
        size = min(n, 2 * power.chunks)
        upper, used = x + power.zeros, trimmed(x, size) - power.zeros
        if used >= power.n:
            if divide_by(context, quotient, upper, upper, used, &divisor):
                return FAILED
            clear(upper + power.n, used - power.n)
            copy(x + power.chunks, quotient, trimmed(quotient, used - power.n + 1))
        x, n = x + size, n - size
    release(context, mark)
    return OK


cdef Status join_level(Context *context, limb *x, Py_ssize_t n,
                       const RadixPower *power) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef limb *product = take(context, power.chunks + power.n)
    cdef Py_ssize_t size, high
    cdef Multiplier by_power
    if not product or make_multiplier(context, &by_power, power.limbs, power.n, power.chunks,
                                      nodes(n, power) > 1):
        return FAILED
    while n > power.chunks:
        size = min(n, 2 * power.chunks)
        high = trimmed(x + power.chunks, size - power.chunks)
        if multiply_by(context, product, x + power.chunks, high, &by_power):
            return FAILED
        clear(x + power.chunks, high)
        add(x + power.zeros, x + power.zeros, size - power.zeros, product, high + power.n)
        x, n = x + size, n - size
    release(context, mark)
    return OK


cdef Status convert_leaves(Context *context, limb *x, Py_ssize_t n, limb base, Py_ssize_t leaf,
                           void (*convert)(limb *, Py_ssize_t, limb) noexcept nogil) noexcept nogil:
    while n > 0:
        if charge(context, 4 * leaf * leaf):
            return FAILED
        convert(x, min(n, leaf), base)
        x, n = x + leaf, n - leaf
    return OK


cdef Status to_chunks(Context *context, limb *x, Py_ssize_t n, limb base) noexcept nogil:
    require(base >= 2)
    cdef Mark mark = context.scratch
    cdef Tree tree
    cdef int level
    if plan_tree(context, &tree, n, base, thresholds.recursive_to_radix):
        return FAILED
    for level in range(tree.levels - 1, -1, -1):
        if split_level(context, x, n, &tree.powers[level]):
            return FAILED
    release(context, mark)
    return convert_leaves(context, x, n, base, tree.leaf, split_leaf)


cdef Status from_chunks(Context *context, limb *x, Py_ssize_t n, limb base) noexcept nogil:
    require(base >= 2)
    cdef Mark mark = context.scratch
    cdef Tree tree
    cdef int level
    if (plan_tree(context, &tree, n, base, thresholds.recursive_from_radix)
            or convert_leaves(context, x, n, base, tree.leaf, join_leaf)):
        return FAILED
    for level in range(tree.levels):
        if join_level(context, x, n, &tree.powers[level]):
            return FAILED
    release(context, mark)
    return OK
