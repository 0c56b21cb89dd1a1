"""The Baillie-PSW test: a strong test to base 2, and a strong Lucas test.

The Lucas test takes the first D of 5, -7, 9, -11, ... with (D / x) = -1, and the roots a and b of
t**2 - t + Q, where Q = (1 - D) / 4. With x + 1 = d * 2**s and d odd, it asks whether U(d) = 0 or
V(d * 2**r) = 0 for some r < s. In terms of g = a / b and W(k) = g**k + g**-k, that is whether
g**d = +-1 or W(d * 2**r) = 0 for some r < s - 1. And W, which starts from W(1) = 1 / Q - 2, needs
no powers of Q.

R. Baillie and S. Wagstaff, "Lucas Pseudoprimes", Math. Comp. 35, 1980. Feitsma and Galway listed
the base-2 pseudoprimes below 2**64, and the Lucas test rejects them all.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport is_positive, require
from _mparith.kernels cimport kernels


cdef enum:
    SUSPECT_A_SQUARE = 17  # a square has no D, and few other numbers need one this large


cdef inline limb word_power_of_two(const Ring *ring, limb z, int64_t low) noexcept nogil:
    # A product is so short here that a mispredicted branch would cost more than a sum with zero.
    cdef limb m = ring.m[0], addend
    cdef int64_t i
    for i in range(bit_length(&m, 1) - 2, low - 1, -1):
        z = word_mulmod(z, z, m, ring.inverse[0])
        addend = z & -(m >> i & 1)
        short_addmod(&z, &z, &addend, &m, 1)
    return z


cdef Status power_of_two(Ring *ring, limb *z, int64_t low) noexcept nogil:
    # z = 2 ** (m >> low). Doubling is a sum, so this needs no table of powers.
    cdef int64_t i
    addmod(ring, z, ring.one, ring.one)
    if ring.n == 1:
        z[0] = word_power_of_two(ring, z[0], low)
        return OK
    for i in range(bit_length(ring.m, ring.n) - 2, low - 1, -1):
        mulmod(ring, z, z, z)
        if ring.m[i >> 6] >> (i & 63) & 1:
            addmod(ring, z, z, z)
        if settle(ring, 1):
            return FAILED
    return OK


cdef Status strong_test_in(Ring *ring, bint *passed, const limb *base) noexcept nogil:
    cdef Py_ssize_t n = ring.n, dn
    cdef limb *z = take(ring.context, 2 * n)
    if not z:
        return FAILED
    cdef limb *spare = z + n
    sub_1(spare, ring.m, n, 1)
    cdef int64_t s = low_zero_bits(spare, n)
    if base:
        dn = n - (s >> 6)
        shift_right(spare, spare + (s >> 6), dn, s & 63)
        if (to_ring(ring, z, base, n)
                or ring_power(ring, z, spare, bit_length(spare, trimmed(spare, dn)))):
            return FAILED
    elif power_of_two(ring, z, s):
        return FAILED

    cdef limb *minus_one = spare
    sub_n(minus_one, ring.m, ring.one, n)
    passed[0] = same(ring, z, ring.one) or same(ring, z, minus_one)
    while s > 1 and not passed[0]:
        mulmod(ring, z, z, z)
        if settle(ring, 1):
            return FAILED
        passed[0] = same(ring, z, minus_one)
        s -= 1
    return OK


cdef Status selfridge_q(Context *context, int64_t *q, bint *prime, const limb *x,
                        Py_ssize_t n) noexcept nogil:
    # q is 0 if the search itself settles whether x is `prime`.
    # Each D is 1 mod 4, so (D / x) = (x / |D|).
    cdef limb d = 5, rest
    cdef int symbol
    cdef bint square = False
    while True:
        if (remainder(context, &rest, x, n, &d, 1)
                or d == SUSPECT_A_SQUARE and is_square(context, &square, x, n)):
            return FAILED
        symbol = 0 if square else jacobi_of_words(rest, d)
        if symbol < 1:
            q[0] = 0 if symbol == 0 else <int64_t>(d // 4) + 1 if d & 2 else -<int64_t>(d // 4)
            prime[0] = n == 1 and x[0] == d and d != 9
            return OK
        d += 2


cdef Status small_inverse(Ring *ring, limb *z, int64_t q) noexcept nogil:
    # z[:n] = 1 / q, with room for one more limb. Add the multiple of m that makes the element 1
    # divisible by q. The search for q has met its odd prime factors, so it is prime to m.
    cdef Py_ssize_t n = ring.n
    cdef limb size = -q if q < 0 else q, rest, step, multiple = 0
    if (remainder(ring.context, &rest, ring.one, n, &size, 1)
            or remainder(ring.context, &step, ring.m, n, &size, 1)):
        return FAILED
    while rest:
        rest = (rest + step) % size
        multiple += 1
    copy(z, ring.one, n)
    z[n] = kernels.addmul_1(z, ring.m, n, multiple)
    if divide(ring.context, z, NULL, z, n + 1, &size, 1):
        return FAILED
    if q < 0:
        sub_n(z, ring.m, z, n)
    return OK


cdef Status lucas_test_in(Ring *ring, bint *passed) noexcept nogil:
    cdef Py_ssize_t n = ring.n
    cdef int64_t q
    cdef limb *w = take(ring.context, 5 * n + 2)
    if not w or selfridge_q(ring.context, &q, passed, ring.m, n):
        return FAILED
    if q == 0:
        return OK
    cdef limb *following = w + n
    cdef limb *two = w + 2 * n
    cdef limb *first = w + 3 * n
    cdef limb *order = first + n + 1
    order[n] = add_1(order, ring.m, n, 1)
    cdef int64_t s = low_zero_bits(order, n + 1)
    if small_inverse(ring, first, q):
        return FAILED
    submod(ring, first, first, ring.one)
    submod(ring, first, first, ring.one)
    if lucas_terms(ring, w, first, order, s, bit_length(order, trimmed(order, n + 1))):
        return FAILED

    # Two neighbouring terms fix a power of g: 2 and W(1) for 1, and their negatives for -1.
    cdef limb *total = order
    passed[0] = same(ring, w, two) and same(ring, following, first)
    addmod(ring, total, w, two)
    addmod(ring, following, following, first)
    passed[0] |= not trimmed(total, n) and not trimmed(following, n)
    while s > 1 and not passed[0]:
        passed[0] = not trimmed(w, n)
        mulmod(ring, w, w, w)
        submod(ring, w, w, two)
        if settle(ring, 1):
            return FAILED
        s -= 1
    return OK


cdef Status run_tests(Context *context, bint *passed, const limb *x, Py_ssize_t n, bint strong,
                      const limb *base, bint lucas) noexcept nogil:
    require(is_positive(x, n) and x[0] & 1 and (n > 1 or x[0] >= 3))
    cdef Mark mark = context.scratch
    cdef Ring ring
    passed[0] = True
    if (open_ring_with_one(context, &ring, x, n, 64 * n)
            or strong and strong_test_in(&ring, passed, base)
            or lucas and passed[0] and lucas_test_in(&ring, passed)):
        return FAILED
    release(context, mark)
    return OK


cdef Status strong_test(Context *context, bint *passed, const limb *x, Py_ssize_t n,
                        const limb *base) noexcept nogil:
    return run_tests(context, passed, x, n, True, base, False)


cdef Status lucas_test(Context *context, bint *passed, const limb *x, Py_ssize_t n) noexcept nogil:
    return run_tests(context, passed, x, n, False, NULL, True)


cdef Status baillie_psw(Context *context, bint *passed, const limb *x, Py_ssize_t n) noexcept nogil:
    return run_tests(context, passed, x, n, True, NULL, True)


cdef Status is_prime(Context *context, bint *prime, const limb *x, Py_ssize_t n) noexcept nogil:
    cdef bint divisible
    if n == 0 or x[0] % 2 == 0:
        prime[0] = n == 1 and x[0] == 2
        return OK
    if n == 1 and x[0] < TRIED_WORDS:
        prime[0] = x[0] > 1 and not word_has_factor(x[0], x[0])
        return OK
    if n > 1 and is_mersenne(x, n):
        return lucas_lehmer(context, prime, x, n)
    if n == 1:
        divisible = word_has_factor(x[0], WORD_DEPTH * WORD_DEPTH)
    elif has_small_factor(context, &divisible, x, n, trial_depth(bit_length(x, n), 1), False):
        return FAILED
    prime[0] = False
    if divisible:
        return OK
    return (proth_test if n > 1 and is_proth(x, n) else baillie_psw)(context, prime, x, n)


cdef Status is_safe_prime(Context *context, bint *prime, const limb *x,
                          Py_ssize_t n) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef limb *half = take(context, n)
    cdef bint divisible = False
    if not half:
        return FAILED
    shift_right(half, x, n, 1)
    cdef Py_ssize_t half_n = trimmed(half, n)
    if n == 1:
        if is_prime(context, prime, x, n) or prime[0] and is_prime(context, prime, half, half_n):
            return FAILED
    else:
        # Each small prime now rules out twice as many candidates.
        if x[0] % 4 == 3 and has_small_factor(context, &divisible, x, n,
                                              trial_depth(bit_length(x, n), 2), True):
            return FAILED
        prime[0] = x[0] % 4 == 3 and not divisible
        if (prime[0] and strong_test(context, prime, x, n, NULL)
                or prime[0] and baillie_psw(context, prime, half, half_n)
                or prime[0] and lucas_test(context, prime, x, n)):
            return FAILED
    release(context, mark)
    return OK
