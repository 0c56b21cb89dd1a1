"""From the places that stand out in the sieve, to relations.

Nothing long is divided. The kernels tell which primes divide a value, and doubles how large the
*rest* is. If that fits a word, it is an exact quotient, which the low words alone give.
"""
from libc.math cimport fabs
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

from _mparith.bits.pair cimport add_pair, scale_pair, sub_pair
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport funnel_right, mul64, trailing_zeros, word_bits
from _mparith.kernels.factor_table cimport MOST_DIVISORS, FactorBase


cdef enum:
    # The twos are under 64, and so are the odd primes that the rest repeats.
    MOST_IN_RECORD = MOST_A_PRIMES + MOST_DIVISORS + 128
    LONGEST_RECORD = RECORD_HEAD + 2 * SIEVED_LIMBS + MOST_IN_RECORD
    RECORD_ROOM = 1 << 16  # words that one task may find
    ROUNDING_BITS = 2  # allowed for the sieve's whole logarithms, and for powers of primes

cdef struct Value:
    # Of the polynomial at x.
    int64_t x
    double real
    int twos  # in 4A g(x)
    limb odd_part  # the low word of that of 4A |g(x)|


cdef inline bint evaluate_at(const Siever *siever, Value *value, int64_t x) noexcept nogil:
    cdef const QuadraticSieve *sieve = siever.sieve
    cdef limb hi, lo, square_hi, square_lo
    hi, lo = scale_pair(siever.a[1], siever.a[0], 2 * x)
    hi, lo = add_pair(hi - (siever.a[0] if x < 0 else 0), lo, siever.b[1], siever.b[0])
    square_hi, square_lo = mul64(lo, lo)
    hi, lo = sub_pair(square_hi + 2 * hi * lo, square_lo, sieve.discriminant[1],
                      sieve.discriminant[0])
    if not lo:
        return False
    value.x, value.twos = x, trailing_zeros(lo)
    value.real = siever.real_a * (x + siever.shift) * (x + siever.shift) - siever.depth
    value.odd_part = funnel_right(hi, lo, value.twos)
    if value.real < 0:
        value.odd_part = -value.odd_part
    return True


cdef inline int whole_log(double x) noexcept nogil:
    cdef limb bits
    memcpy(&bits, &x, 8)
    return <int>(bits >> 52 & 0x7FF) - 1023


cdef Status split_rest(Context *context, const QuadraticSieve *sieve, uint32_t *large,
                       limb rest) noexcept nogil:
    # large[:2] = factors within the bound; or else large[0] = 0.
    cdef limb divisor = 1
    cdef bint prime = True
    if sieve.greatest * sieve.greatest < rest <= sieve.rest_bound and rest > sieve.large_bound:
        if (strong_test(context, &prime, &rest, 1, NULL)
                or not prime and split_word(context, &divisor, rest, WORD_PLANS)):
            return FAILED
        rest //= divisor
    large[0], large[1] = divisor if max(divisor, rest) <= sieve.large_bound else 0, rest
    return OK


cdef void finish_record(Siever *siever, uint32_t *record, uint32_t *end,
                        const Value *value) noexcept nogil:
    # Its odd primes from the sieve are in place, up to `end`.
    cdef const Relations *relations = &siever.sieve.relations
    cdef limb root[SIEVED_LIMBS]
    cdef int j
    for j in range(value.twos):
        end[j] = 2
    memcpy(end + value.twos, siever.f.q, 4 * siever.f.factors)
    end += value.twos + siever.f.factors
    end[0] = 0
    record[0] = end + (value.real < 0) - primes_in(relations, record)
    copy_padded(root, SIEVED_LIMBS, siever.b, ROOT_LIMBS)
    if value.x < 0:
        kernels.submul_1(root, siever.a, ROOT_LIMBS, -2 * value.x)
    else:
        kernels.addmul_1(root, siever.a, ROOT_LIMBS, 2 * value.x)
    if root[ROOT_LIMBS - 1] >> 63:
        negate(root, root, ROOT_LIMBS)
    if trimmed(root, ROOT_LIMBS) <= siever.sieve.n:
        memcpy(record + RECORD_HEAD, root, 4 * relations.root_words)
        siever.words += record_words(relations, record)


cdef Status examine(Context *context, Siever *siever, const Value *value, uint32_t first,
                    uint32_t place) noexcept nogil:
    cdef const QuadraticSieve *sieve = siever.sieve
    cdef uint32_t indices[MOST_DIVISORS]
    cdef Py_ssize_t i, count = 0
    cdef uint32_t *record = siever.records + siever.words
    cdef uint32_t *primes = <uint32_t *>primes_in(&sieve.relations, record)
    cdef limb p, product = siever.a[0]
    cdef double real_product = <limb>1 << value.twos - 2
    for i in range(factor_kernels.find_divisors(&sieve.base, &siever.f, first, place, indices)):
        if siever.f.logs[indices[i]]:
            primes[count] = p = sieve.base.primes[indices[i]]
            product, real_product, count = product * p, real_product * <int64_t>p, count + 1
    cdef limb rest = value.odd_part * odd_inverse(product)
    cdef double estimate = fabs(value.real) / real_product
    if not fabs(<int64_t>rest - estimate) < estimate / 1024:
        return OK
    cdef uint32_t *end = primes + count
    for i in range(count):
        if primes[i] >> SMALL_PRIME_BITS:
            break
        for _ in range(divide_out(&rest, primes_up_to(primes[i]) - 2)):
            end[0] = primes[i]
            end += 1
    if split_rest(context, sieve, record + 1, rest):
        return FAILED
    if record[1]:
        finish_record(siever, record, end, value)
    return OK


cdef Status sieve_polynomial(Context *context, Siever *siever) noexcept nogil:
    cdef const QuadraticSieve *sieve = siever.sieve
    cdef const FactorBase *base = &sieve.base
    cdef int single = word_bits(sieve.large_bound) + ROUNDING_BITS, lacking
    cdef int least_double = 2 * word_bits(sieve.greatest) - ROUNDING_BITS
    cdef int most = word_bits(sieve.rest_bound) + ROUNDING_BITS
    cdef uint32_t place, first = base.length
    cdef Py_ssize_t i
    cdef Value value
    next_polynomial(siever)
    while first:
        first -= base.block
        for i in range(factor_kernels.sieve_block(base, &siever.f, first, siever.places,
                                                  siever.tiny_logs)):
            place = siever.places[i]
            if not evaluate_at(siever, &value, <int64_t>(first + place) - base.length // 2):
                continue
            lacking = (whole_log(value.real) + 3 - value.twos - siever.tiny_logs[i]
                       - (siever.f.sieve[first + place] - sieve.start))
            if ((lacking <= single or least_double <= lacking <= most)
                    and siever.words <= RECORD_ROOM - LONGEST_RECORD
                    and examine(context, siever, &value, first, place)):
                return FAILED
    return OK
