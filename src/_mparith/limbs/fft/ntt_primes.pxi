"""The primes are the largest below 2**50 that have roots of unity of order 105 * 2**35."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport div64, mul64, trailing_zeros
from _mparith.kernels.ntt_table cimport TWO_ADIC_ORDER, Roots, half_rows


cdef limb ORDER = <limb>105 << TWO_ADIC_ORDER
MULTIPLES_OF_ORDER = (312, 308, 304, 303)  # p - 1, in units of ORDER

# [prime][inverse][odd // 2][k] has order odd * 2**k. All are powers of one root.
cdef limb unit_roots[MOST_PRIMES][2][4][TWO_ADIC_ORDER + 1]
cdef limb inverse_of[MOST_PRIMES][MOST_PRIMES]  # [i][j] is 1 / prime j modulo prime i
cdef Py_ssize_t three_prime_terms


cdef inline limb times(limb x, limb y, limb p) noexcept nogil:
    cdef limb hi, lo
    hi, lo = mul64(x, y)
    return div64(hi, lo, p)[1]


cdef limb field_power(limb x, limb exponent, limb p) noexcept nogil:
    cdef limb result = 1
    while exponent:
        if exponent & 1:
            result = times(result, x, p)
        x, exponent = times(x, x, p), exponent >> 1
    return result


cdef inline double centered(limb x, limb p) noexcept nogil:
    return <int64_t>(x - p if x > p // 2 else x)


cdef int primes_needed(Py_ssize_t terms) noexcept nogil:
    return 3 if terms <= three_prime_terms else 4


cdef inline limb divided(limb x, limb divisor, limb p) noexcept nogil:
    # Needs a divisor of p - 1.
    return times(x % p, p - (p - 1) // divisor, p)


cdef void make_odd_weights(limb *w, int odd, limb g, limb p) noexcept nogil:
    # As the DFTs in kernels/residues.pxd want them, but not yet reduced.
    cdef limb halves[2][3]  # c and s there, of 1, 2 and 4
    cdef limb ahead = g, behind = field_power(g, odd - 1, p)
    cdef int j, k
    for j in range(3):
        halves[0][j] = divided(ahead + behind, 2, p)
        halves[1][j] = divided(ahead + p - behind, 2, p)
        ahead, behind = times(ahead, ahead, p), times(behind, behind, p)
    for k in range(2):
        w[4 * k + 3] = divided(halves[k][0] + halves[k][1] + halves[k][2], 3, p)
        for j in range(3):
            w[4 * k + j] = halves[k][j] + p - w[4 * k + 3]
    if odd == 3:
        w[0] = g
    elif odd == 5:
        w[0] = divided(halves[0][0] + halves[0][1], 2, p)
        w[1], w[2] = w[0] + p - halves[0][1], halves[1][1]
        w[3], w[4] = halves[1][0] + p - halves[1][1], halves[1][0] + halves[1][1]


cdef void make_roots(Roots *roots, int prime, bint inverse, int odd) noexcept nogil:
    cdef limb p = ntt_primes[prime]
    cdef const limb *of_order = unit_roots[prime][inverse][0]
    cdef limb level[8]
    cdef limb weights[8]
    cdef int k
    for k in range(TWO_ADIC_ORDER + 1):
        roots.of_order[k] = centered(of_order[k], p)
    make_odd_weights(weights, odd, unit_roots[prime][inverse][odd // 2][0], p)
    for k in range(8):
        level[k] = times(level[k & (k - 1)], of_order[trailing_zeros(k) + 2], p) if k else 1
        roots.of_level[k], roots.odd_weights[k] = centered(level[k], p), centered(weights[k] % p, p)


cdef void make_field(Field *field, int prime, const Shape *shape) noexcept nogil:
    field.p = <int64_t>ntt_primes[prime]
    make_roots(&field.forward, prime, False, shape.odd)
    make_roots(&field.inverse, prime, True, shape.odd)


cdef (double, double) row_roots(int prime, const Shape *shape, Py_ssize_t row) noexcept nogil:
    # The row is block t of the power of two, and output k of the odd DFT.
    cdef int bit, levels = trailing_zeros(shape.rows), depth = trailing_zeros(shape.columns)
    cdef Py_ssize_t k = (row >> levels) % shape.odd
    cdef Py_ssize_t t = (row >= half_rows(shape)) * shape.rows + (row & (shape.rows - 1))
    cdef limb p = ntt_primes[prime]
    cdef limb root[2]
    cdef int inverse
    for inverse in range(2):
        root[inverse] = field_power(unit_roots[prime][inverse][shape.odd // 2][depth], k, p)
        for bit in range(levels + 1):
            if t >> bit & 1:
                root[inverse] = times(root[inverse], unit_roots[prime][inverse][0][depth + bit + 1],
                                      p)
    return centered(root[0], p), centered(root[1], p)


cdef void make_garner(Garner *garner, int count, limb scale) noexcept nogil:
    # Digit i is (value - digit 0 - p0 * digit 1 - ...) / (p0 * p1 * ...), over the earlier primes.
    cdef limb p, weight
    cdef int i, j
    garner.primes = count
    for i in range(count):
        p, weight = ntt_primes[i], 1
        for j in range(i - 1, -1, -1):
            weight = times(weight, inverse_of[i][j], p)
            garner.weights[i][j] = centered(p - weight, p)
        garner.p[i] = <int64_t>p
        garner.weights[i][i] = centered(divided(weight, scale, p), p)


cdef void find_roots(int prime) noexcept nogil:
    cdef limb p = ntt_primes[prime], candidate = 1, root
    cdef int inverse, family, k
    while True:
        candidate += 1
        root = field_power(candidate, (p - 1) // ORDER, p)
        if (field_power(root, ORDER // 2, p) != 1 and field_power(root, ORDER // 3, p) != 1
                and field_power(root, ORDER // 5, p) != 1 and field_power(root, ORDER // 7,
                                                                          p) != 1):
            break
    for inverse in range(2):
        for family in range(4):
            candidate = field_power(root, 105 // (2 * family + 1), p)
            for k in range(TWO_ADIC_ORDER, -1, -1):
                unit_roots[prime][inverse][family][k] = candidate
                candidate = times(candidate, candidate, p)
        root = field_power(root, p - 2, p)


cdef int make_tables() except -1:
    global three_prime_terms
    cdef int i, j
    for i in range(MOST_PRIMES):
        ntt_primes[i] = MULTIPLES_OF_ORDER[i] * ORDER + 1
        find_roots(i)
        for j in range(i):
            inverse_of[i][j] = field_power(ntt_primes[j] % ntt_primes[i], ntt_primes[i] - 2,
                                           ntt_primes[i])
    three_prime_terms = (<object>ntt_primes[0] * ntt_primes[1] * ntt_primes[2]) >> 128
    return 0


make_tables()
