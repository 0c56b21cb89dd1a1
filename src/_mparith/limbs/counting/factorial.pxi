"""Quotients of factorials, without dividing long numbers.

Legendre's formula gives each prime's exponent. With P(i) the product of the primes whose exponent
has bit i set, the result is P(0) * (P(1) * (...)**2)**2, so most of the work is squaring. That
needs every prime up to n. When k is far below n, the k terms are multiplied instead, after the
primes of k! have been cancelled from them. A short result, of m limbs, is found modulo B**m, where
dividing by the odd part of k! is multiplying by a tabled inverse.

P. Borwein, "On the complexity of calculating factorials", J. Algorithms 6, 1985.
"""
from libc.math cimport sqrt

from _mparith.bits.contract cimport is_positive, require, stay_scalar
from _mparith.bits.pair cimport mul_add
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport LIMB_MAX, leading_zeros, mul64, trailing_zeros, word_bits
from _mparith.kernels cimport kernels


cdef enum:
    CACHED_TERMS = 1 << 16  # cancelling strides through more than these only slowly
    STRIDE = 7  # between tabled factorials: that many factors below 512 fit in a word
    LAST_TABLED = 73  # strides
    FACTORIAL_LIMBS = 2100  # in all of them
    INVERSE_LIMBS = 32

cdef struct Ratio:
    # n! / (a! * b!), where b is 0 or n - a.
    limb n
    limb a
    limb b

# (i * STRIDE)! from factorials[starts[i]] to the next start; and 1 over its odd part.
cdef limb factorials[FACTORIAL_LIMBS]
cdef Py_ssize_t starts[LAST_TABLED + 2]
cdef limb inverses[LAST_TABLED + 1][INVERSE_LIMBS]
cdef limb short_inverses[SHORT_CHOICES][SHORT_BINOMIAL]  # likewise for each k!
cdef unsigned char short_twos[SHORT_CHOICES]


cdef inline limb odd_part(limb x, limb *twos) noexcept nogil:
    twos[0] += trailing_zeros(x)
    return x >> trailing_zeros(x)


cdef inline limb twos_in_factorial(limb n) noexcept nogil:
    return n - count_ones(n)


cdef inline void append_twos(limb *z, Py_ssize_t *zn, limb twos) noexcept nogil:
    # The odd part, of zn[0] limbs, is already at z + twos // 64.
    cdef limb *odd = z + (twos >> 6)
    clear(z, twos >> 6)
    odd[zn[0]] = shift_left(odd, odd, zn[0], twos & 63)
    zn[0] += (twos >> 6) + 1


cdef inline (limb, limb) power_in(Ratio ratio, limb p, Py_ssize_t index) noexcept nogil:
    # The exponent of p, which has that index among the primes; and for a binomial, the power.
    # While n * p < B, a product by a tabled reciprocal gives each quotient exactly.
    cdef bint tabled = p < TABLE_END and ratio.n >> (64 - SMALL_PRIME_BITS) == 0
    cdef limb reciprocal = word_trials[index - 1].greatest_quotient + 1 if tabled else 0
    cdef limb n = ratio.n, a = ratio.a, b = ratio.b, exponent = 0, power = 1
    while n >= p:
        if tabled:
            n, a, b = mul64(n, reciprocal)[0], mul64(a, reciprocal)[0], mul64(b, reciprocal)[0]
        else:
            n, a, b = n // p, a // p, b // p
        exponent += n - a - b
        power *= (p - 1) * (n - a - b) + 1  # in a binomial, each term of the exponent is 0 or 1
    return exponent, power


cdef inline limb same_quotient(limb n, limb p, limb *last) noexcept nogil:
    # n // p. Lowers `last` to a divisor that still gives it.
    if p > n:
        return 0
    last[0] = min(last[0], n // (n // p))
    return n // p


cdef inline Py_ssize_t pack_run(Packer *levels, Ratio ratio, const Sieve *sieve,
                                Py_ssize_t start) noexcept nogil:
    # Pack the primes from `start` on that have its exponent, and return where they stop. Needs
    # their squares to exceed n.
    cdef limb p = sieve.primes[start], last = ratio.n
    cdef limb exponent = same_quotient(ratio.n, p, &last)
    exponent -= same_quotient(ratio.a, p, &last)
    exponent -= same_quotient(ratio.b, p, &last)
    cdef Py_ssize_t i, stop = primes_up_to(last) if last < LISTED else start
    cdef Packer packer
    while stop < sieve.count and sieve.primes[stop] <= last:
        stop += 1
    while exponent:
        packer = levels[trailing_zeros(exponent)]
        for i in range(start, stop):
            pack(&packer, sieve.primes[i])
        levels[trailing_zeros(exponent)] = packer
        exponent &= exponent - 1
    return stop


cdef Status sort_primes(Context *context, Packer *levels, Ratio ratio) noexcept nogil:
    # Pack each odd prime into the levels that the bits of its exponent name. In a binomial no
    # prime power exceeds n, so there each goes whole into the lowest level.
    cdef Mark mark = context.scratch
    cdef Sieve sieve
    cdef limb p, exponent, power, root = <limb>sqrt(ratio.n) + 1
    cdef Py_ssize_t i = 1
    cdef Packer lowest  # the busiest, in registers
    if first_primes(context, &sieve, ratio.n + 1):
        return FAILED
    while True:
        lowest = levels[0]
        while i < sieve.count and sieve.primes[i] <= RUNS_OF_PRIMES * root:
            p = sieve.primes[i]
            exponent, power = power_in(ratio, p, i)
            i += 1
            if ratio.b:
                pack(&lowest, power)
                continue
            pack(&lowest, (p - 1 & -(exponent & 1)) + 1)  # p or 1: a branch would be a toss-up
            while exponent > 1:
                pack(&levels[trailing_zeros(exponent & -2)], p)
                exponent &= exponent - 2
        levels[0] = lowest
        while i < sieve.count:
            i = pack_run(levels, ratio, &sieve, i)
        if not sieve.more:
            release(context, mark)
            return OK
        if next_batch(context, &sieve):
            return FAILED
        i = 0


cdef Status from_primes(Context *context, limb *z, Py_ssize_t *zn, Ratio ratio) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Packer levels[64]
    cdef int level, depth = 1 if ratio.b else word_bits(ratio.n // 2)  # no exponent exceeds n / 2
    cdef limb twos = (twos_in_factorial(ratio.n) - twos_in_factorial(ratio.a)
                      - twos_in_factorial(ratio.b))
    cdef limb *odd = z + (twos >> 6)
    cdef limb *square = take(context, zn[0] if depth > 1 else 0)
    cdef limb *words
    cdef Py_ssize_t n = 1, pn
    for level in range(depth):
        # P(i)**(2**i) divides the result; and its primes, to n / 2**i + 1, have 1.47 bits a unit.
        words = take(context, 2 * (min(<limb>zn[0], ratio.n // 43) >> level) + 4)
        if not words:
            return FAILED
        levels[level] = Packer(words, 0, 1)
    if not square or sort_primes(context, levels, ratio):
        return FAILED
    while depth > 1 and levels[depth - 1].pending == 1:
        depth -= 1
    if multiply_packed(context, odd, &n, &levels[depth - 1]):
        return FAILED
    for level in range(depth - 2, -1, -1):
        words = levels[level].words
        if (multiply_packed(context, words, &pn, &levels[level])
                or multiply(context, square, odd, n, odd, n)):
            return FAILED
        n = trimmed(square, 2 * n)
        if multiply(context, odd, square, n, words, pn):
            return FAILED
        n = trimmed(odd, n + pn)
    zn[0] = n
    append_twos(z, zn, twos)
    release(context, mark)
    return OK


cdef Status cancel_odd_primes(Context *context, limb *terms, limb n, limb k) noexcept nogil:
    # terms[i] is the odd part of n - i. k! has one p for each multiple of each power of p up to k,
    # and k numbers in a row hold no fewer such multiples. So every division here is exact.
    cdef Sieve sieve
    cdef limb p, inverse, power, overflow, i, stop
    cdef Py_ssize_t index, first = 1
    if first_primes(context, &sieve, k + 1):
        return FAILED
    while True:
        for index in range(first, sieve.count):
            power = p = sieve.primes[index]
            inverse, overflow = odd_inverse(p), 0
            while power <= k and not overflow:
                i = n % power
                stop = i + k - power
                while i <= stop:
                    terms[i] *= inverse
                    i += power
                    if charge(context, 4):
                        return FAILED
                overflow, power = mul64(power, p)
        if not sieve.more:
            return OK
        if next_batch(context, &sieve):
            return FAILED
        first = 0


cdef Status from_cancelled_terms(Context *context, limb *z, Py_ssize_t *zn, limb n,
                                 limb k) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef limb *terms = take(context, k)
    cdef limb i, twos = 0
    if not terms:
        return FAILED
    for i in range(k):
        terms[i] = odd_part(n - i, &twos)
        if i & 1023 == 1023 and charge(context, 4096):
            return FAILED
    twos -= twos_in_factorial(k)
    if cancel_odd_primes(context, terms, n, k):
        return FAILED
    cdef Packer packer = Packer(terms, 0, terms[0])
    for i in range(1, k):
        pack(&packer, terms[i])
        if i & 1023 == 1023 and charge(context, 4096):
            return FAILED
    if multiply_packed(context, z + (twos >> 6), zn, &packer):
        return FAILED
    append_twos(z, zn, twos)
    release(context, mark)
    return OK


cdef inline void scale_short(limb *z, const limb *x, limb y, int zn) noexcept nogil:
    cdef limb carry = 0
    cdef int i
    for i in range(zn):
        carry, z[i] = mul_add(x[i], y, carry)
        stay_scalar()


cdef inline void fixed_binomial(limb *z, int zn, limb n, limb k) noexcept nogil:
    # As `from_inverse`, with a constant zn and no calls.
    cdef const limb *value = short_inverses[k]
    cdef limb word = n, full = LIMB_MAX >> 1 >> (63 - leading_zeros(n)), last = n - k + 1
    cdef limb twos = -<limb>short_twos[k]
    while n != last:
        n -= 1
        if word > full:
            scale_short(z, value, odd_part(word, &twos), zn)
            value, word = z, 1
        word *= n
    scale_short(z, value, odd_part(word, &twos), zn)
    scale_short(z, z, <limb>1 << twos, zn)


cdef Py_ssize_t short_binomial(limb *z, limb bits, limb n, limb k) noexcept nogil:
    require(1 <= k < SHORT_CHOICES and k <= n and bits <= 64 * SHORT_BINOMIAL)
    if bits <= 128:
        fixed_binomial(z, 2, n, k)
        return 2
    if bits <= 192:
        fixed_binomial(z, 3, n, k)
        return 3
    fixed_binomial(z, SHORT_BINOMIAL, n, k)
    return SHORT_BINOMIAL


cdef void from_inverse(limb *z, Py_ssize_t zn, limb n, limb k) noexcept nogil:
    # The binomial coefficient modulo B**zn. Its twos are fewer than n's bits.
    cdef limb index = (k + STRIDE - 1) // STRIDE, group = 64 // word_bits(n), twos = 0
    kernels.mul_1(z, inverses[index], zn,
                  odd_part(word_product(index * STRIDE, index * STRIDE - k), &twos))
    while k:
        group = min(group, k)
        kernels.mul_1(z, z, zn, odd_part(word_product(n, group), &twos))
        n, k = n - group, k - group
    kernels.mul_1(z, z, zn, <limb>1 << (twos - twos_in_factorial(index * STRIDE)))


cdef Status from_terms(Context *context, limb *z, Py_ssize_t *zn, limb n, limb k) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef limb group = 64 // word_bits(n), twos = 0
    cdef limb *words = take(context, k // group + 1)
    cdef Py_ssize_t count = 0
    if not words:
        return FAILED
    while k:
        group = min(group, k)
        words[count] = odd_part(word_product(n, group), &twos)
        n, k, count = n - group, k - group, count + 1
        if charge(context, 10):
            return FAILED
    if multiply_words(context, z + (twos >> 6), zn, words, count):
        return FAILED
    append_twos(z, zn, twos)
    release(context, mark)
    return OK


cdef inline Py_ssize_t from_table(limb *z, limb index, limb n) noexcept nogil:
    # n!, from the entry at `index`. Returns the length written.
    cdef Py_ssize_t size = starts[index + 1] - starts[index]
    z[size] = kernels.mul_1(z, factorials + starts[index], size,
                            word_product(n, n - index * STRIDE))
    return size + 1


cdef Status beyond_table(Context *context, limb *z, Py_ssize_t *zn, limb n) noexcept nogil:
    # n!, from the last entry and the terms above it.
    cdef Mark mark = context.scratch
    cdef Py_ssize_t size = starts[LAST_TABLED + 1] - starts[LAST_TABLED]
    cdef limb *terms = take(context, zn[0])
    if (not terms or from_terms(context, terms, zn, n, n - LAST_TABLED * STRIDE)
            or multiply(context, z, factorials + starts[LAST_TABLED], size, terms,
                        trimmed(terms, zn[0]))):
        return FAILED
    zn[0] = size + trimmed(terms, zn[0])
    release(context, mark)
    return OK


cdef Status from_long_terms(Context *context, limb *z, Py_ssize_t *zn, const limb *n,
                            Py_ssize_t nn, limb k) noexcept nogil:
    cdef Mark mark = context.scratch
    cdef Factor *factors = <Factor *>take(context, (k + 1) * (sizeof(Factor) // sizeof(limb)))
    cdef limb *term = take(context, k * nn)
    cdef limb i
    if not factors or not term:
        return FAILED
    factors[0].start = 0
    for i in range(k):
        if charge(context, 20 + nn):
            return FAILED
        sub_1(term, n, nn, i)
        factors[i].limbs, factors[i + 1].start = term, factors[i].start + trimmed(term, nn)
        term += nn
    if multiply_factors(context, z, zn, factors, k):
        return FAILED
    release(context, mark)
    return OK


cdef Status falling_factorial(Context *context, limb *z, Py_ssize_t *zn, const limb *n,
                              Py_ssize_t nn, limb k) noexcept nogil:
    require(is_positive(n, nn) and k >= 1 and (nn > 1 or k <= n[0]))
    if nn > 1:
        return from_long_terms(context, z, zn, n, nn, k)
    if n[0] == k and k <= LAST_TABLED * STRIDE:
        zn[0] = from_table(z, k // STRIDE, k)
        return OK
    if n[0] == k and k <= LAST_TABLED * STRIDE + FEW_TERMS // 2:
        return beyond_table(context, z, zn, k)
    if k <= FEW_TERMS or n[0] // SPARSE >= k:
        return from_terms(context, z, zn, n[0], k)
    return from_primes(context, z, zn, Ratio(n[0], n[0] - k, 0))


cdef Status binomial(Context *context, limb *z, Py_ssize_t *zn, const limb *n, Py_ssize_t nn,
                     limb k) noexcept nogil:
    require(is_positive(n, nn) and k >= 1 and (nn > 1 or k <= n[0] // 2))
    if nn == 1:
        if k <= LAST_TABLED * STRIDE and zn[0] - 2 <= INVERSE_LIMBS:
            zn[0] -= 2
            from_inverse(z, zn[0], n[0], k)
            return OK
        if (k * k < SPARSE_IF_LISTED * n[0] if n[0] < LISTED
                else n[0] // (SPARSE if k <= CACHED_TERMS else 4 * SPARSE) >= k):
            return from_cancelled_terms(context, z, zn, n[0], k)
        return from_primes(context, z, zn, Ratio(n[0], n[0] - k, k))
    cdef Mark mark = context.scratch
    cdef Py_ssize_t xn = k * nn + 2, dn = k * word_bits(k) // 64 + 3
    cdef limb *x = take(context, xn)
    cdef limb *d = take(context, dn)
    if not x or not d or falling_factorial(context, d, &dn, &k, 1, k):
        return FAILED
    dn = trimmed(d, dn)
    if from_long_terms(context, x, &xn, n, nn, k) or divide(context, z, NULL, x, xn, d, dn):
        return FAILED
    zn[0] = xn - dn + 1
    release(context, mark)
    return OK


cdef void fill_tables() noexcept:
    cdef limb twos = 0
    cdef limb *entry
    cdef Py_ssize_t i
    factorials[0] = inverses[0][0] = starts[1] = 1
    for i in range(1, LAST_TABLED + 1):
        entry = factorials + starts[i]
        starts[i + 1] = starts[i] + trimmed(entry, from_table(entry, i - 1, i * STRIDE))
        require(starts[i + 1] < FACTORIAL_LIMBS)
        divide_from_below(inverses[i], inverses[i - 1], INVERSE_LIMBS,
                          odd_part(word_product(i * STRIDE, STRIDE), &twos))
    short_inverses[0][0] = 1
    for i in range(1, SHORT_CHOICES):
        divide_from_below(short_inverses[i], short_inverses[i - 1], SHORT_BINOMIAL,
                          odd_part(i, &twos))
        short_twos[i] = twos_in_factorial(i)


fill_tables()
