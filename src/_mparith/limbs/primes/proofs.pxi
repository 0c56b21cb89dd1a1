"""For an odd prime p, 2**p - 1 is prime exactly if it divides term p - 2 of 4, 14, 194, ..., where
s goes to s**2 - 2. And if k < 2**s and (a / x) = -1, then x = k * 2**s + 1 is prime exactly if
a**((x - 1) / 2) = -1 modulo x. Each takes about one squaring for each bit, a third of Baillie-PSW.

R. Crandall and C. Pomerance, "Prime Numbers", 2nd edition, 2005, sections 4.1 and 4.2.
"""
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport require
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport div64, word_bits


cdef inline bint divides_mersenne(limb q, limb p) noexcept nogil:
    cdef limb inverse = odd_inverse(q), z = div64(1, 0, q)[1], one = z
    cdef int i
    for i in range(word_bits(p) - 1, -1, -1):
        z = word_mulmod(z, z, q, inverse)
        if p >> i & 1:
            short_addmod(&z, &z, &z, &q, 1)
    return z == one


cdef Status has_mersenne_factor(Context *context, bint *found, limb p) noexcept nogil:
    # Every factor is 2kp + 1, and is 1 or 7 modulo 8. The k-th is one with a chance near 1 / k, so
    # it is worth trying up to a small share of the test's own cost. Needs p prime, and above 64.
    cdef limb k, q = 1, most = <limb>min(<double>p * p / 4096, 2.0 ** 62 / p)
    found[0] = False
    for k in range(most):
        q += 2 * p
        if (q + 1) & 4 or not (q % 3 and q % 5 and q % 7 and q % 11 and q % 13):
            continue
        if charge(context, 300):
            return FAILED
        if divides_mersenne(q, p):
            found[0] = True
            break
    return OK


cdef Status lucas_lehmer(Context *context, bint *prime, const limb *x, Py_ssize_t n) noexcept nogil:
    require(n >= 2 and is_mersenne(x, n))
    cdef limb p = bit_length(x, n)
    cdef bint divisible = False
    if is_prime(context, prime, &p, 1) or prime[0] and has_mersenne_factor(context, &divisible, p):
        return FAILED
    if divisible or not prime[0]:
        prime[0] = False
        return OK
    cdef Mark mark = context.scratch
    cdef Ring ring
    cdef limb *s = take(context, 2 * n)
    cdef limb *two = s + n
    if not s or open_ring_with_one(context, &ring, x, n, p):
        return FAILED
    addmod(&ring, two, ring.one, ring.one)
    addmod(&ring, s, two, two)
    for _ in range(p - 2):
        mulmod(&ring, s, s, s)
        submod(&ring, s, s, two)
        if settle(&ring, 1):
            return FAILED
    prime[0] = not trimmed(s, n)
    release(context, mark)
    return OK


cdef Status proth_test(Context *context, bint *prime, const limb *x, Py_ssize_t n) noexcept nogil:
    require(n >= 2 and is_proth(x, n))
    cdef int64_t q
    if selfridge_q(context, &q, prime, x, n):
        return FAILED
    if q == 0:
        return OK
    cdef Mark mark = context.scratch
    cdef Ring ring
    cdef limb base = 4 * q - 1 if q > 0 else 1 - 4 * q  # |D|, as -1 is a square
    cdef limb *z = take(context, 2 * n)
    cdef limb *half = z + n
    if not z or open_ring_with_one(context, &ring, x, n, 64 * n) or to_ring(&ring, z, &base, 1):
        return FAILED
    shift_right(half, x, n, 1)
    if ring_power(&ring, z, half, bit_length(x, n) - 1):
        return FAILED
    addmod(&ring, z, z, ring.one)
    prime[0] = not trimmed(z, n)
    release(context, mark)
    return OK
