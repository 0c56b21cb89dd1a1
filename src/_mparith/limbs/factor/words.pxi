"""Factoring one word: division by a table of primes; then for a short one Hart's variant of
Fermat's method, and for the rest curves whose plans are ready made.

W. Hart, "A One Line Factoring Algorithm", J. Austral. Math. Soc. 92, 2012.
"""
from libc.math cimport sqrt
from libc.stdint cimport int64_t

from _mparith.bits.contract cimport require
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport LIMB_MAX, trailing_zeros, word_bits
from _mparith.kernels.factor_table cimport TRIAL_GROUP


cdef enum:
    TABLED_PRIMES = 3520  # enough to settle a word of TRIED_BITS
    TRIED_BITS = 30
    FIRST_TRIALS = 256  # on a longer word, before a test shows whether more could help
    HART_BITS = 45
    HART_MULTIPLIER = 1260  # its many divisors make small squares likelier
    HART_STEPS = 8192
    WORD_PLANS = 4
    UNLUCKY_BUNDLES = 3  # that catch every prime, after which the primes must be small

# The odd prime p divides x just if x * inverse <= limit, and that product is then the quotient.
cdef limb word_inverses[TABLED_PRIMES + TRIAL_GROUP]
cdef limb word_limits[TABLED_PRIMES + TRIAL_GROUP]
cdef double hart_roots[HART_STEPS + MOST_LANES]

cdef Stages word_plans[WORD_PLANS]
cdef int *word_bounds = [32, 70, 125, 205]
cdef int *word_plan_bits = [42, 50, 58, 64]  # the longest words for which each is the last
cdef Context plan_keeper


cdef Status prepare_words() noexcept nogil:
    cdef Errand errand
    cdef Context *context = begin_errand(&errand)
    cdef Py_ssize_t i
    cdef limb p
    for i in range(TABLED_PRIMES + TRIAL_GROUP):
        p = small_primes[i + 1]
        word_inverses[i], word_limits[i] = odd_inverse(p), LIMB_MAX // p
    for i in range(HART_STEPS + MOST_LANES):
        hart_roots[i] = sqrt(i)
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


cdef limb hart(limb m) noexcept nogil:
    # A proper divisor, or 1.
    cdef limb divisor, k = 1, x = HART_MULTIPLIER * m
    while k < HART_STEPS:
        divisor = word_gcd(factor_kernels.square_gap(x, sqrt(x), hart_roots, &k, HART_STEPS), m)
        if 1 < divisor < m:
            return divisor
    return 1


cdef Status split_word(Context *context, limb *divisor, limb m, int plan) noexcept nogil:
    # A proper divisor of an odd composite. Curves start with that plan, or the last that suits m.
    cdef limb index = 0, misses = 0
    cdef int last = 0
    divisor[0] = <limb>(sqrt(m) + 0.5)
    if divisor[0] * divisor[0] != m:
        divisor[0] = 1 if m >> HART_BITS else hart(m)
    while word_bits(m) > word_plan_bits[last]:
        last += 1
    while divisor[0] == 1 or divisor[0] == m:
        misses += divisor[0] == m
        if (try_curves(context, divisor, &m, 1, word_plans + min(plan, last), &index,
                       index + MOST_LANES) if misses < UNLUCKY_BUNDLES
                else rho(context, divisor, &m, 1, <int64_t>1 << 40, misses)):
            return FAILED
        plan += divisor[0] == 1
    return OK


cdef inline void note_prime(WordFactors *factors, limb p, int exponent) noexcept nogil:
    cdef int i = factors.count
    factors.count += 1
    while i and factors.primes[i - 1] > p:
        factors.primes[i], factors.exponents[i] = factors.primes[i - 1], factors.exponents[i - 1]
        i -= 1
    factors.primes[i], factors.exponents[i] = p, exponent


cdef inline Py_ssize_t divide_out(limb *x, Py_ssize_t i) noexcept nogil:
    # The exponent of the odd prime with that index.
    cdef Py_ssize_t exponent = 0
    while x[0] * word_inverses[i] <= word_limits[i]:
        x[0], exponent = x[0] * word_inverses[i], exponent + 1
    return exponent


cdef limb without_tabled(WordFactors *factors, limb x, Py_ssize_t i,
                         Py_ssize_t stop) noexcept nogil:
    # Tries the odd primes from index i up to `stop`; or once what is left is short, to its root.
    while True:
        i = factor_kernels.first_divisor(
            x, word_inverses, word_limits, i,
            stop if x >> TRIED_BITS else primes_up_to(<limb>sqrt(<int64_t>x)) - 1)
        if i < 0:
            return x
        note_prime(factors, small_primes[i + 1], divide_out(&x, i))
        i += 1


cdef Status factor_word(Context *context, WordFactors *factors, limb x) noexcept nogil:
    require(x != 0)
    cdef limb p, divisor, least = small_primes[FIRST_TRIALS + 1]
    cdef int exponent
    cdef bint prime
    factors.count = 0
    if not x & 1:
        note_prime(factors, 2, trailing_zeros(x))
    p = x = without_tabled(factors, x >> trailing_zeros(x), 0, FIRST_TRIALS)
    if not x >> TRIED_BITS:
        least = 1 << TRIED_BITS // 2
    while x > 1:
        # No prime below `least` divides p, unless p is that prime.
        prime = p < least * least
        if not prime and baillie_psw(context, &prime, &p, 1):
            return FAILED
        if prime:
            exponent = 0
            while x >= p and x % p == 0:
                x, exponent = x // p, exponent + 1
            note_prime(factors, p, exponent)
            p = x
        elif not least >> TRIED_BITS // 2:
            p = x = without_tabled(factors, x, FIRST_TRIALS, TABLED_PRIMES)
            least = 1 << TRIED_BITS // 2
        elif split_word(context, &divisor, p, 0):
            return FAILED
        else:
            p = min(divisor, p // divisor)
    return OK
