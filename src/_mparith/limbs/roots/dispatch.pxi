"""An approximate root with a few bits of fraction nearly always shows both its integer part and
that it is not exact. Only a root very near an integer is raised to the power and compared.

So trying every prime exponent on x costs about as much as a few products of x's length.

D. Bernstein, "Detecting perfect powers in essentially linear time", Math. Comp. 67, 1998.
"""
from libc.math cimport exp2f, fabs, log2f, sqrt

from _mparith.bits.column cimport Column, add_three_limbs
from _mparith.bits.contract cimport disjoint, is_positive, require, unlikely
from _mparith.bits.pair cimport scale_pair, sub_pair
from _mparith.bits.word cimport (
    LIMB_MAX, funnel_left, leading_zeros, mul64, trailing_zeros, word_bits,
)
from _mparith.kernels cimport linear_kernels
from _mparith.kernels.table cimport RESIDUE_BLOCK, fold_48


cdef enum:
    SIEVING_MODULI = 5
    LOW_ROOT_BITS = 12

# Divisors of 2**48 - 1. About one non-square in 350 is a square modulo them all.
cdef int[SIEVING_MODULI] sieving_moduli = [63 * 65, 17 * 97, 241, 257, 673]
cdef char is_residue[SIEVING_MODULI][63 * 65]


cdef limb short_square_root(limb *r, const limb *x) noexcept nogil:
    require(x[1] != 0)
    cdef int shift = leading_zeros(x[1]) & ~1
    cdef limb scaled[2]
    scaled[1], scaled[0] = funnel_left(x[1], x[0], shift), x[0] << shift
    cdef limb s = root_of_pair(scaled) >> (shift // 2), hi, lo
    hi, lo = mul64(s, s)
    r[1], r[0] = sub_pair(x[1], x[0], hi, lo)
    return s


cdef Status exact_square_root(Context *context, limb *s, bint *exact, const limb *x,
                              Py_ssize_t xn) noexcept nogil:
    # Scaling by a power of 4 keeps a square a square, so the remainder need not be scaled back.
    cdef Mark mark = context.scratch
    cdef Py_ssize_t n = root_length(xn, 2), odd = xn & 1
    cdef int bits = leading_zeros(x[xn - 1]) & ~1
    cdef limb *scaled = take(context, 2 * n + 1)
    if not scaled:
        return FAILED
    scaled[0] = 0
    if xn <= SHORT_PASS:
        shift_up(scaled + odd, x, xn, bits)
    elif polled_shift_left(context, scaled + odd, x, xn, bits):
        return FAILED
    if normalized_root(context, s, scaled, n, True):
        return FAILED
    exact[0] = trimmed(scaled, n + 1) == 0
    shift_down(s, s, n, bits // 2 + 32 * odd)
    release(context, mark)
    return OK


cdef inline limb wrapped_power(limb x, int64_t n) noexcept nogil:
    cdef limb result = 1
    while n:
        result *= x if n & 1 else 1
        x, n = x * x, n >> 1
    return result


cdef inline limb low_root(bint *exact, limb hi, limb lo, int64_t n) noexcept nogil:
    # The n-th root of a pair, if it has at most LOW_ROOT_BITS. Single precision then finds it to a
    # relative 2**-16, even with a C library that is 8 ulps off. Halving keeps a float finite.
    cdef float estimate = exp2f((log2f(hi * 2.0 ** 63 + lo * 0.5) + 1) / n)
    cdef int64_t nearest = <int64_t>(estimate + 0.5)
    cdef limb p1 = 0, p0 = 1
    exact[0] = False
    if fabs(estimate - nearest) > estimate * 2.0 ** -15:
        return <int64_t>estimate
    for _ in range(n):
        p1, p0 = scale_pair(p1, p0, nearest)
    hi, lo = sub_pair(hi, lo, p1, p0)  # so small that its sign survives any wrapping
    exact[0] = not hi | lo
    return nearest - (hi >> 63)


cdef Status higher_root(Context *context, limb *s, bint *exact, const limb *x, Py_ssize_t xn,
                        int64_t n, bint only_if_exact) noexcept nogil:
    # Needs 2 <= n < x's bits. With `only_if_exact`, an inexact root may be 1 too large.
    if xn <= 2 and bit_length(x, xn) <= LOW_ROOT_BITS * n:
        s[0] = low_root(exact, x[1] if xn == 2 else 0, x[0], n)
        return OK
    cdef Mark mark = context.scratch
    cdef Py_ssize_t sn = root_length(xn, n), room
    cdef limb *y = take(context, sn + 2)
    cdef limb *check
    cdef limb margin = <limb>1 << (64 - GUARD_BITS)
    cdef int order = -1
    if not y or approximate_root(context, y, x, xn, n):
        return FAILED
    add_1(y, y, sn + 2, margin)
    if y[0] <= 2 * margin and (not only_if_exact or wrapped_power(y[1], n) == x[0]):
        room = power_room(y + 1, trimmed(y + 1, sn + 1), n)
        check = take(context, room)
        if not check or power(context, check, room, y + 1, trimmed(y + 1, sn + 1), n):
            return FAILED
        order = compare(check, room, x, xn)
    sub_1(s, y + 1, sn, order > 0)
    exact[0] = order == 0
    release(context, mark)
    return OK


cdef Status exact_root(Context *context, limb *s, bint *exact, const limb *x, Py_ssize_t xn,
                       int64_t n) noexcept nogil:
    # As `nth_root` for n >= 2, but s is spoiled unless it is exact. Low zeros need no arithmetic.
    cdef Py_ssize_t zeros = low_zero_limbs(x, xn) // n if not x[0] else 0
    x, xn = x + zeros * n, xn - zeros * n
    exact[0] = False
    if n >= bit_length(x, xn):
        s[zeros], exact[0] = 1, xn == 1 == x[0]
    elif n > 2:
        if charge(context, 200) or higher_root(context, s + zeros, exact, x, xn, n, True):
            return FAILED
    elif may_be_square(x, xn) and exact_square_root(context, s + zeros, exact, x, xn):
        return FAILED
    return polled_clear(context, s, zeros) if exact[0] else OK


cdef Status nth_root(Context *context, limb *s, bint *exact, const limb *x, Py_ssize_t xn,
                     int64_t n) noexcept nogil:
    require(is_positive(x, xn) and n >= 1 and disjoint(s, root_length(xn, n), x, xn))
    if n == 1:
        copy(s, x, xn)
        exact[0] = True
        return OK
    if n >= bit_length(x, xn):
        s[0], exact[0] = 1, xn == 1 and x[0] == 1
        return OK
    if not x[0] and low_zero_limbs(x, xn) >= xn - xn // 4:
        if exact_root(context, s, exact, x, xn, n):
            return FAILED
        if exact[0]:
            return OK
    if n > 2:
        return higher_root(context, s, exact, x, xn, n, False)
    if may_be_square(x, xn):
        return exact_square_root(context, s, exact, x, xn)
    exact[0] = False
    return square_root(context, s, NULL, x, xn)


cdef inline limb residue_48(const limb *x, Py_ssize_t n) noexcept nogil:
    # Congruent to x modulo 2**48 - 1, in which B is 2**16 and B**3 is 1.
    cdef limb total = 0
    cdef Column rest = Column(0, 0, 0)
    cdef Py_ssize_t piece
    while n >= LANEWISE_RESIDUE:
        piece = min(n // RESIDUE_BLOCK, 1 << 20) * RESIDUE_BLOCK
        total = fold_48(total, 0) + linear_kernels.residue_48(x, piece)
        x, n = x + piece, n - piece
    while n >= 12:
        for piece in range(4):
            add_three_limbs(&rest, x + 3 * piece, &total)
        x, n = x + 12, n - 12
    while n >= 3:
        add_three_limbs(&rest, x, &total)
        x, n = x + 3, n - 3
    total += fold_48(rest.low, 0) + fold_48(rest.middle, 16) + fold_48(rest.high, 32)
    return total + fold_48(x[0] if n else 0, 0) + fold_48(x[1] if n == 2 else 0, 16)


cdef inline bint is_square_modulo(int i, limb modulus, limb r) noexcept nogil:
    # The fraction of r / modulus errs by less than r / B, so it shows the remainder if r < 2**52.
    return is_residue[i][mul64(r * (LIMB_MAX // modulus + 1), modulus)[0]]


cdef bint may_be_square(const limb *x, Py_ssize_t xn) noexcept nogil:
    cdef Py_ssize_t zeros
    if unlikely(not x[0]):
        zeros = low_zero_limbs(x, xn)
        x, xn = x + zeros, xn - zeros  # B is a square
    cdef int twos = trailing_zeros(x[0])
    if twos & 1 | x[0] >> twos & 6:
        return False
    cdef limb r = fold_48(residue_48(x, xn), 0)
    # The moduli are spelled out, so that their reciprocals are constants.
    return (is_square_modulo(0, 63 * 65, r) and is_square_modulo(1, 17 * 97, r)
            & is_square_modulo(2, 241, r) & is_square_modulo(3, 257, r)
            & is_square_modulo(4, 673, r))


cdef Status is_square(Context *context, bint *square, const limb *x, Py_ssize_t xn) noexcept nogil:
    square[0] = False
    return root_is_exact(context, square, x, xn) if xn == 1 or may_be_square(x, xn) else OK


cdef Status root_is_exact(Context *context, bint *square, const limb *x,
                          Py_ssize_t xn) noexcept nogil:
    require(is_positive(x, xn))
    cdef limb nearest
    cdef Py_ssize_t zeros = low_zero_limbs(x, xn)
    x, xn = x + zeros, xn - zeros
    if xn == 1:
        nearest = <int64_t>(sqrt(<double>x[0]) + 0.5)
        square[0] = nearest * nearest == x[0]
        return OK
    cdef Mark mark = context.scratch
    cdef limb *s = take(context, root_length(xn, 2))
    if not s or exact_square_root(context, s, square, x, xn):
        return FAILED
    release(context, mark)
    return OK


cdef Status least_multiplicity(Context *context, int64_t *count, const limb *x, Py_ssize_t xn,
                               limb stop) noexcept nogil:
    # How often x is divided by the first odd prime that divides it; 0 if none below `stop` does.
    cdef const limb *primes = &small_primes[1]
    cdef limb modulus, rest, p = 0
    cdef Py_ssize_t i, group
    count[0] = 0
    while not p:
        modulus, group = 1, 0
        while primes[group] < stop and not mul64(modulus, primes[group])[0]:
            modulus, group = modulus * primes[group], group + 1
        if not group:
            return OK
        if word_remainder(context, &rest, x, xn, modulus):
            return FAILED
        for i in range(group):
            if rest % primes[i] == 0:
                p = primes[i]
                break
        primes += group
    count[0] = 1
    if word_remainder(context, &rest, x, xn, p * p):
        return FAILED
    if rest % (p * p):
        return OK
    cdef limb *cofactor = take(context, xn)
    if not cofactor:
        return FAILED
    copy(cofactor, x, xn)
    return remove_factor(context, cofactor, &xn, count, &p, 1)


cdef Status try_exponent(Context *context, limb *base, int64_t *exponent, const limb *x,
                         Py_ssize_t xn, int64_t n) noexcept nogil:
    # Sets `exponent` to n if that fits.
    cdef bint exact
    if exact_root(context, base, &exact, x, xn, n):
        return FAILED
    if exact:
        clear(base + root_length(xn, n), root_length(xn, 2) - root_length(xn, n))
        exponent[0] = n
    return OK


cdef Status try_exponents(Context *context, limb *base, int64_t *exponent, const limb *x,
                          Py_ssize_t xn, limb start, limb stop) noexcept nogil:
    cdef Sieve sieve
    cdef Py_ssize_t i
    if first_primes(context, &sieve, stop):
        return FAILED
    while True:
        for i in range(sieve.count):
            if sieve.primes[i] >= start:
                if try_exponent(context, base, exponent, x, xn, sieve.primes[i]):
                    return FAILED
                if exponent[0] > 1:
                    return OK
        if not sieve.more:
            return OK
        if next_batch(context, &sieve):
            return FAILED


cdef Status prime_root(Context *context, limb *base, int64_t *exponent, const limb *x,
                       Py_ssize_t xn, int64_t least) noexcept nogil:
    # The exponent divides each prime's multiplicity. And if no prime is small, nor is the base.
    require(is_positive(x, xn) and (xn > 1 or x[0] > 1))
    cdef int64_t bits = bit_length(x, xn), count = low_zero_bits(x, xn), n = 2
    cdef int trial_bits = min(max(word_bits(bits) - 2, 5), SMALL_PRIME_BITS)
    cdef Mark mark = context.scratch
    exponent[0] = 1
    cdef int64_t odd_count = 0
    if count != 1 and least_multiplicity(context, &odd_count, x + (count >> 6), xn - (count >> 6),
                                         1 << (5 if count else trial_bits)):
        return FAILED
    while odd_count:
        count, odd_count = odd_count, count % odd_count
    if not count and try_exponents(context, base, exponent, x, xn, least, bits // trial_bits + 1):
        return FAILED
    while count > 1 and exponent[0] == 1:
        while count % n:
            n = n + 1 if n * n < count else count
        while count % n == 0:
            count //= n
        if n >= least and try_exponent(context, base, exponent, x, xn, n):
            return FAILED
    release(context, mark)
    return OK


cdef Status perfect_power(Context *context, limb *base, int64_t *exponent, const limb *x,
                          Py_ssize_t xn) noexcept nogil:
    require(is_positive(x, xn) and (xn > 1 or x[0] > 1))
    cdef Mark mark = context.scratch
    cdef limb *smaller = take(context, root_length(xn, 2))
    cdef int64_t prime = 2
    if not smaller:
        return FAILED
    copy(base, x, xn)
    exponent[0] = 1
    while True:
        if prime_root(context, smaller, &prime, base, xn, prime):
            return FAILED
        if prime == 1:
            release(context, mark)
            return OK
        exponent[0] *= prime
        copy_padded(base, xn, smaller, root_length(xn, 2))
        xn = trimmed(base, xn)


cdef void mark_residues() noexcept:
    cdef int i, root
    for i in range(SIEVING_MODULI):
        for root in range(sieving_moduli[i] // 2 + 1):
            is_residue[i][root * root % sieving_moduli[i]] = True


mark_residues()
