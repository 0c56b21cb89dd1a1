"""Factoring one word: division by a table of primes, and then curves whose plans are ready made."""
from _mparith.bits.contract cimport require, unlikely
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport LIMB_MAX, trailing_zeros, word_bits


cdef enum:
    WORD_PLANS = 4
    RHO_BITS = 32  # up to here, a walk ends before a curve would
    TRIALS_AT_ONCE = 4

cdef struct WordDivisor:
    # p divides x just if x * inverse <= limit, and that product is then the quotient.
    limb inverse
    limb limit

cdef WordDivisor word_divisors[SMALL_PRIME_COUNT]  # for the odd primes
cdef limb proved_below = small_primes[SMALL_PRIME_COUNT + 1] * small_primes[SMALL_PRIME_COUNT + 1]

cdef Stages word_plans[WORD_PLANS]
cdef int *word_bounds = [32, 70, 125, 205]
cdef int *word_plan_bits = [42, 50, 58, 64]  # the longest words for which each is the last
cdef Context plan_keeper


cdef Status prepare_words() noexcept nogil:
    cdef Errand errand
    cdef Context *context = begin_errand(&errand)
    cdef Py_ssize_t i
    cdef limb p
    for i in range(SMALL_PRIME_COUNT):
        p = small_primes[i + 1]
        word_divisors[i] = WordDivisor(odd_inverse(p), LIMB_MAX // p)
    use_exact_blocks(context)
    for i in range(WORD_PLANS):
        if plan_stages(context, word_plans + i, word_bounds[i], (25 + 5 * i) * word_bounds[i]):
            close_context(context)
            return FAILED
    hand_over_scratch(context, &plan_keeper)
    close_context(context)
    return OK


if prepare_words():
    raise MemoryError("no memory for the tables of factoring")


cdef Status split_word(Context *context, limb *divisor, limb m, int plan) noexcept nogil:
    # A proper divisor of an odd composite. Curves start with that plan, or the last that suits m.
    cdef limb rest[2]
    cdef limb pair[2]
    cdef limb index = 0, walks = 0
    cdef int last = 0
    pair[0], pair[1] = m, 0
    divisor[0] = short_square_root(rest, pair)
    if not rest[0]:
        return OK
    while word_bits(m) > word_plan_bits[last]:
        last += 1
    divisor[0] = 1 if m >> RHO_BITS else m
    while divisor[0] == 1:
        if try_curves(context, divisor, &m, 1, word_plans + min(plan, last), &index,
                      index + MOST_LANES):
            return FAILED
        plan += 1
    while divisor[0] == m:  # The primes are small, or a curve was unlucky.
        walks += 1
        if rho(context, divisor, &m, 1, <int64_t>1 << 40, walks):
            return FAILED
    return OK


cdef inline void note_prime(WordFactors *factors, limb p, int exponent) noexcept nogil:
    cdef int i = factors.count
    factors.count += 1
    while i and factors.primes[i - 1] > p:
        factors.primes[i], factors.exponents[i] = factors.primes[i - 1], factors.exponents[i - 1]
        i -= 1
    factors.primes[i], factors.exponents[i] = p, exponent


cdef inline limb without_small_primes(WordFactors *factors, limb x) noexcept nogil:
    # What is left is 1, a prime, or free of all the table's primes.
    cdef const WordDivisor *trial
    cdef Py_ssize_t i = 0, j
    cdef int exponent
    while i < SMALL_PRIME_COUNT and small_primes[i + 1] * small_primes[i + 1] <= x:
        for j in range(TRIALS_AT_ONCE):
            trial = word_divisors + i + j
            if unlikely(x * trial.inverse <= trial.limit):
                exponent = 0
                while x * trial.inverse <= trial.limit:
                    x, exponent = x * trial.inverse, exponent + 1
                note_prime(factors, small_primes[i + j + 1], exponent)
        i += TRIALS_AT_ONCE
    return x


cdef Status factor_word(Context *context, WordFactors *factors, limb x) noexcept nogil:
    require(x != 0 and SMALL_PRIME_COUNT % TRIALS_AT_ONCE == 0)
    cdef limb p, divisor
    cdef int exponent
    cdef bint prime
    factors.count = 0
    if not x & 1:
        note_prime(factors, 2, trailing_zeros(x))
    p = x = without_small_primes(factors, x >> trailing_zeros(x))
    while x > 1:
        prime = p < proved_below
        if not prime and baillie_psw(context, &prime, &p, 1):
            return FAILED
        if prime:
            exponent = 0
            while x >= p and x % p == 0:
                x, exponent = x // p, exponent + 1
            note_prime(factors, p, exponent)
            p = x
        elif split_word(context, &divisor, p, 0):
            return FAILED
        else:
            p = min(divisor, p // divisor)
    return OK
