# Passes with no carries: runs, logic, and sums.

cdef extern from * nogil:
    int count_ones "__builtin_popcountll"(limb x)


cdef inline bint block_is(const limb *x, limb value) noexcept nogil:
    cdef vword others = splat_word(0)
    cdef int j
    for j in range(BLOCK):
        others |= load_words(x + j * LANES) ^ splat_word(value)
    return lanes_equal(others, splat_word(0)) == (1 << LANES) - 1


cdef Py_ssize_t low_run(const limb *x, Py_ssize_t n, limb value) noexcept nogil:
    cdef Py_ssize_t i = 0
    while i + BLOCK * LANES <= n and block_is(x + i, value):
        i += BLOCK * LANES
    while i < n and x[i] == value:
        i += 1
    return i


cdef Py_ssize_t high_run(const limb *x, Py_ssize_t n, limb value) noexcept nogil:
    cdef Py_ssize_t i = n
    while i >= BLOCK * LANES and block_is(x + i - BLOCK * LANES, value):
        i -= BLOCK * LANES
    while i and x[i - 1] == value:
        i -= 1
    return n - i


cdef inline void fixed_logic(Logic logic, limb *z, const limb *x, const limb *y, Py_ssize_t n,
                             Masks masks) noexcept nogil:
    cdef vword a, b
    while n >= LANES:
        a, b = load_words(x) ^ splat_word(masks.x), load_words(y) ^ splat_word(masks.y)
        store_words(z, splat_word(masks.z)
                    ^ (a & b if logic == AND else a | b if logic == OR else a ^ b))
        z, x, y, n = z + LANES, x + LANES, y + LANES, n - LANES
    while n:
        n -= 1
        z[n] = apply_logic(logic, x[n] ^ masks.x, y[n] ^ masks.y) ^ masks.z


cdef void any_logic(Logic logic, limb *z, const limb *x, const limb *y, Py_ssize_t n,
                    const Masks *masks) noexcept nogil:
    if logic == AND:
        fixed_logic(AND, z, x, y, n, masks[0])
    elif logic == OR:
        fixed_logic(OR, z, x, y, n, masks[0])
    else:
        fixed_logic(XOR, z, x, y, n, masks[0])


cdef Py_ssize_t popcount(const limb *x, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t i, count = 0
    for i in range(n):
        count += count_ones(x[i])
    return count


cdef limb residue_48(const limb *x, Py_ssize_t n) noexcept nogil:
    # B is 2**16 and B**3 is 1. Sums of high halves give back what sums of whole limbs lose.
    cdef vword wrapped[3]
    cdef vword highs[3]
    cdef limb sums[2][3 * LANES]
    cdef limb total = 0
    cdef int j
    for j in range(3):
        wrapped[j] = highs[j] = splat_word(0)
    while n >= 3 * LANES:
        for j in range(3):
            wrapped[j] += load_words(x + j * LANES)
            highs[j] += load_words(x + j * LANES) >> 32
        x, n = x + 3 * LANES, n - 3 * LANES
    for j in range(3):
        store_words(&sums[0][j * LANES], wrapped[j] - (highs[j] << 32))
        store_words(&sums[1][j * LANES], highs[j])
    for j in range(3, 3 * LANES):
        sums[0][j % 3] += sums[0][j]
        sums[1][j % 3] += sums[1][j]
    for j in range(3):
        total += fold_48(sums[0][j], 16 * j) + fold_48(sums[1][j], (j + 2) % 3 * 16)
    return total
