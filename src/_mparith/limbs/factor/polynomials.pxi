"""Polynomials g(x) = A x**2 + B x + C with discriminant D, so that (2Ax + B)**2 - D = 4A g(x).

A is a product of primes q of the base. B is a square root of D modulo A: a sum of terms, each zero
modulo all but one q. Every choice of their signs gives a polynomial of the same *family*, and in
the order of a Gray code, each follows from the last by one sum for each root.

S. Contini, "Factoring Integers with the Self-Initializing Quadratic Sieve", thesis, Georgia, 1997.
"""
from libc.math cimport ceil, log2, pow, sqrt
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from _mparith.bits.word cimport trailing_zeros
from _mparith.kernels.factor_table cimport (
    MOST_A_PRIMES, MOST_CANDIDATES, SIEVE_PADDING, FactorBase, Polynomial,
)


cdef enum:
    MOST_VARIED = 10  # larger families would save little, and make long steps
    ROOT_LIMBS = 4  # for 2Ax + B, in two's complement

cdef struct Siever:
    # One thread's family.
    const QuadraticSieve *sieve
    Polynomial f
    limb family
    int64_t done  # polynomials
    limb a[ROOT_LIMBS]
    limb b[ROOT_LIMBS]
    limb terms[MOST_A_PRIMES][ROOT_LIMBS]
    # g(x) is about real_a * (x + shift)**2 - depth.
    double real_a
    double shift
    double depth
    uint16_t *places
    uint16_t *tiny_logs
    uint32_t *records
    Py_ssize_t words
    Status status


cdef inline limb scramble(limb *state) noexcept nogil:
    # The top half of a linear congruence with Knuth's constants, folded into the bottom.
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return (state[0] ^ state[0] >> 32) * 6364136223846793005ULL


cdef Py_ssize_t index_near(const FactorBase *base, double value) noexcept nogil:
    # The first medium prime that is not below it, or else the last.
    cdef Py_ssize_t middle, low = 0, high = base.medium - 1
    while low < high:
        middle = (low + high) // 2
        if base.primes[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


cdef void plan_families(QuadraticSieve *sieve) noexcept nogil:
    # With this A, values are as large in the middle of the interval as at its ends.
    cdef const FactorBase *base = &sieve.base
    sieve.ideal_a = sqrt(2 * sieve.real_discriminant) / base.length
    cdef double q = min(sieve.settings.q, <double>base.primes[base.medium * 2 // 3])
    sieve.factors = min(max(<int>ceil(log2(sieve.ideal_a) / log2(q)), 2), <int>MOST_A_PRIMES)
    sieve.middle = index_near(base, pow(sieve.ideal_a, 1.0 / sieve.factors))
    sieve.family_size = 1 << min(sieve.factors - 1, <int>MOST_VARIED)


cdef Py_ssize_t claim_prime(Siever *siever, Py_ssize_t i) noexcept nogil:
    # The first medium prime from index i on, going round, that has two roots and is not yet in A.
    cdef const FactorBase *base = &siever.sieve.base
    while not (siever.f.logs[i] and base.square_roots[i]):
        i = (i + 1) % base.medium
    siever.f.logs[i] = 0
    siever.real_a *= base.primes[i]
    return i


cdef void choose_a(Siever *siever, Py_ssize_t *indices) noexcept nogil:
    # All but the last are drawn from a window, which widens so that later families are new too.
    cdef const QuadraticSieve *sieve = siever.sieve
    cdef Py_ssize_t reach = 4 + 2 * sieve.factors + <Py_ssize_t>sqrt(siever.family) // 2
    cdef Py_ssize_t low = max(sieve.middle - reach, sieve.middle // 3)
    cdef limb width = min(sieve.middle + reach, sieve.base.medium) - low, state = siever.family
    cdef int j
    memcpy(siever.f.logs, sieve.logs, sieve.base.count)
    siever.real_a = 1
    for j in range(sieve.factors - 1):
        indices[j] = claim_prime(siever, low + ((scramble(&state) >> 32) * width >> 32))
    indices[sieve.factors - 1] = claim_prime(
        siever, index_near(&sieve.base, sieve.ideal_a / siever.real_a))


cdef inline uint32_t inverse_modulo(uint32_t x, uint32_t q) noexcept nogil:
    # Needs a prime q < 2**16.
    cdef uint32_t z = 1, exponent = q - 2
    while exponent:
        z = z * (x if exponent & 1 else 1) % q
        x, exponent = x * x % q, exponent >> 1
    return z


cdef void begin_family(Siever *siever) noexcept nogil:
    cdef const QuadraticSieve *sieve = siever.sieve
    cdef Polynomial *f = &siever.f
    cdef Py_ssize_t indices[MOST_A_PRIMES]
    cdef uint32_t q, gamma
    cdef int j
    choose_a(siever, indices)
    set_one(siever.a, ROOT_LIMBS)
    for j in range(f.factors):
        f.q[j] = sieve.base.primes[indices[j]]
        kernels.mul_1(siever.a, siever.a, ROOT_LIMBS, f.q[j])
    # Each term is even, and A is added if D is odd. So B**2 = D modulo 4 too.
    kernels.mul_1(siever.b, siever.a, ROOT_LIMBS, f.odd)
    siever.shift, siever.depth = f.odd / 2.0, sieve.real_discriminant / (4 * siever.real_a)
    for j in range(f.factors):
        q = f.q[j]
        divide_1(siever.terms[j], siever.a, ROOT_LIMBS, q)
        gamma = inverse_modulo(remainder_1(siever.terms[j], ROOT_LIMBS, q), q)
        gamma = gamma * sieve.base.square_roots[indices[j]] % q
        f.gamma[j] = q - gamma if gamma & 1 else gamma
        kernels.mul_1(siever.terms[j], siever.terms[j], ROOT_LIMBS, f.gamma[j])
        add_n(siever.b, siever.b, siever.terms[j], ROOT_LIMBS)
        siever.shift += f.gamma[j] / (2.0 * q)
    factor_kernels.find_roots(&sieve.base, f)


cdef void next_polynomial(Siever *siever) noexcept nogil:
    # Also starts its sieve.
    cdef int term = trailing_zeros(siever.done) if siever.done else -1
    cdef bint to_negative = not siever.done >> (term + 1) & 1
    if term < 0:
        begin_family(siever)
    elif to_negative:
        kernels.submul_1(siever.b, siever.terms[term], ROOT_LIMBS, 2)
        siever.shift -= <double>siever.f.gamma[term] / siever.f.q[term]
    else:
        kernels.addmul_1(siever.b, siever.terms[term], ROOT_LIMBS, 2)
        siever.shift += <double>siever.f.gamma[term] / siever.f.q[term]
    siever.done += 1
    factor_kernels.sieve_interval(&siever.sieve.base, &siever.f, term, to_negative,
                                  siever.sieve.start)


cdef Status open_siever(Context *context, Siever *siever, const QuadraticSieve *sieve,
                        Py_ssize_t record_room) noexcept nogil:
    cdef Polynomial *f = &siever.f
    cdef Py_ssize_t count = sieve.base.count
    siever.sieve, siever.status = sieve, OK
    f.factors, f.varied = sieve.factors, trailing_zeros(sieve.family_size)
    f.odd = sieve.discriminant[0] & 1
    f.sieve = <uint8_t *>take(context, (sieve.base.length + SIEVE_PADDING + count) // 8)
    f.roots = take_words(context, (4 + f.varied) * count + MOST_CANDIDATES)
    siever.records = take_words(context, record_room)
    if not (f.sieve and f.roots and siever.records):
        return FAILED
    f.logs = f.sieve + sieve.base.length + SIEVE_PADDING
    f.offsets, f.deltas = f.roots + 2 * count, f.roots + 4 * count
    siever.places = <uint16_t *>(f.deltas + f.varied * count)
    siever.tiny_logs = siever.places + <int>MOST_CANDIDATES
    return OK
