"""The primes are the largest below 2**50 that have roots of unity of order 105 * 2**35."""
from libc.stdint cimport int64_t

from _mparith.bits.word cimport div64, mul64, trailing_zeros
from _mparith.kernels.ntt_table cimport TWO_ADIC_ORDER, Roots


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


cdef void make_roots(Roots *roots, int prime, bint inverse, const Shape *shape) noexcept nogil:
    cdef limb p = ntt_primes[prime], half = (p + 1) // 2, ahead = half, behind = half, block = 1
    cdef const limb *of_odd_order = unit_roots[prime][inverse][shape.odd // 2]
    cdef int k
    for k in range(TWO_ADIC_ORDER + 1):
        roots.of_order[k] = centered(unit_roots[prime][inverse][0][k], p)
    for k in range(shape.odd):
        roots.of_block[k] = centered(block, p)
        block = times(block, of_odd_order[trailing_zeros(shape.rows)], p)
    for k in range(shape.odd - 1):
        ahead = times(ahead, of_odd_order[0], p)
        behind = times(behind, unit_roots[prime][not inverse][shape.odd // 2][0], p)
        roots.halves[2 * k] = centered((ahead + behind) % p, p)
        roots.halves[2 * k + 1] = centered((ahead + p - behind) % p, p)


cdef void make_field(Field *field, int prime, const Shape *shape) noexcept nogil:
    field.p = <int64_t>ntt_primes[prime]
    make_roots(&field.forward, prime, False, shape)
    make_roots(&field.inverse, prime, True, shape)


cdef (double, double) row_roots(int prime, const Shape *shape, Py_ssize_t row) noexcept nogil:
    # With g of the length's order, row t of odd block k has g**(k + odd * reverse(t)).
    cdef int bit, levels = trailing_zeros(shape.rows), depth = trailing_zeros(shape.columns)
    cdef limb p = ntt_primes[prime]
    cdef limb root[2]
    cdef int inverse
    for inverse in range(2):
        root[inverse] = field_power(unit_roots[prime][inverse][shape.odd // 2][depth + levels],
                                    row >> levels, p)
        for bit in range(levels):
            if row >> bit & 1:
                root[inverse] = times(root[inverse], unit_roots[prime][inverse][0][depth + bit + 1],
                                      p)
    return centered(root[0], p), centered(root[1], p)


cdef void make_garner(Garner *garner, int count, const Shape *shape) noexcept nogil:
    # Digit i is (value - digit 0 - p0 * digit 1 - ...) / (p0 * p1 * ...), over the earlier primes.
    cdef limb p, weight, points = shape.odd * shape.rows * shape.columns
    cdef int i, j
    garner.primes = count
    for i in range(count):
        p, weight = ntt_primes[i], 1
        for j in range(i - 1, -1, -1):
            weight = times(weight, inverse_of[i][j], p)
            garner.weights[i][j] = centered(p - weight, p)
        garner.p[i] = <int64_t>p
        garner.weights[i][i] = centered(times(weight, p - (p - 1) // points, p), p)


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
