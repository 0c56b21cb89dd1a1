"""Each function allocates by a quick upper bound, and refuses by a close lower one."""
from cpython.long cimport PyLong_CheckExact
from libc.math cimport M_LOG2E, exp2, log as ln, log1p, log2 as lg

cimport _mparith.limbs as natural
from _mparith.bits.pair cimport add_pair, scale_pair
from _mparith.bits.reciprocal cimport odd_inverse
from _mparith.bits.word cimport funnel_left, leading_zeros, limb, trailing_zeros, word_bits
from _mparith.integer cimport (
    Call, Operand, View, allocate, begin, check_limit, compare, end, finish, from_limbs, from_view,
    from_word, integer_kind, is_exact, limbs_of, may_exceed_limit, read_index, to_int, view_of,
)
from _mparith.limbs cimport (
    SHORT_BINOMIAL, SHORT_CHOICES, bit_length, distance, fibonacci_room, log2_of, short_binomial,
    trimmed, word_product,
)
from _mparith.python.ints cimport int_digits, int_length, int_negative


cdef enum:
    WORD_FACTORIALS = 21  # those that fit in a word
    FACTORIALS = 35  # and in two,
    PASCAL_ROWS = 132  # as do these
    PRIMORIALS = 103
    SHORT_TERMS = 185  # of Fibonacci's and Lucas's sequences

cdef struct Pair:
    limb hi
    limb lo

# A result below B**2 is found modulo B**2, where dividing by an odd number is a product.
cdef Pair odd_factorials[PASCAL_ROWS]
cdef Pair odd_inverses[PASCAL_ROWS]  # of those
cdef int factorial_twos[PASCAL_ROWS]
cdef Pair primorials[PRIMORIALS]
cdef Pair short_terms[2][SHORT_TERMS]

cdef double LOG2_PHI = 0.6942419136306173


cdef inline Pair times(Pair x, Pair y) noexcept:
    cdef limb hi, lo
    hi, lo = scale_pair(x.hi, x.lo, y.lo)
    return Pair(hi + x.lo * y.hi, lo)


cdef inline object shifted(Pair x, int twos):
    # Needs twos < 64.
    return from_limbs(integer_kind, 0, funnel_left(x.hi, x.lo, twos), x.lo << twos, False)


cdef inline object tabled_binomial(limb n, limb k):
    # Needs k <= n < PASCAL_ROWS. Kummer's theorem keeps the twos below 64.
    return shifted(times(times(odd_inverses[k], odd_inverses[n - k]), odd_factorials[n]),
                   factorial_twos[n] - factorial_twos[k] - factorial_twos[n - k])


cdef inline object read_natural(object x, Operand *operand, str name):
    keep_alive = read_index(x, operand)
    if operand.view.size < 0:
        raise ValueError(f"{name} must not be negative")
    return keep_alive


cdef inline limb count_of(View k) except? 0:
    # For a k that makes a result of at least k / 2 bits. No limit allows 2**62.
    if k.size > 1 or k.size and k.limbs[0] >> 63:
        check_limit(to_int(k) // 2)
    return k.limbs[0] if k.size else 0


cdef inline bint read_word(object x, limb *value) noexcept:
    # Whether x is positive, and an int of one digit or an Integer of one limb, as most counts are.
    if PyLong_CheckExact(x) and int_length(x) == 1 and not int_negative(x):
        value[0] = int_digits(x)[0]
    elif is_exact(x) and view_of(x).size == 1:
        value[0] = limbs_of(x)[0]
    else:
        return False
    return True


cdef inline limb read_count(object n) except? 0:
    cdef Operand operand
    _keep_alive = read_natural(n, &operand, "n")
    return count_of(operand.view)


cdef inline Py_ssize_t room_for(double bits) noexcept:
    # What is cut off here is refused by every limit.
    return <Py_ssize_t>min(bits * ((1 + 2.0 ** -40) / 64), 2.0 ** 60) + 3


cdef int require_about(double bits) except -1:
    # For a lower bound that rounding may have raised a little.
    return check_limit(int(bits * (1 - 2.0 ** -30)))


cdef double least_falling_bits(View n, limb k) noexcept:
    # The integral of log2 from n - k to n, which falls short by less than log2(n).
    cdef double n_bits = log2_of(n.limbs, n.size)
    cdef double share = max(exp2(lg(k) - n_bits), 2.0 ** -60)
    cdef double rest = (1 - share) * log1p(-share) / share if share < 1 else 0
    return k * (n_bits - (1 + rest) * M_LOG2E)


cdef inline limb short_falling(View n, limb k) noexcept:
    # n! / (n - k)! if it surely fits in a word, and otherwise 0. Needs k <= n.
    if k == 0:
        return 1
    if n.size > 1 or k >= WORD_FACTORIALS or k * word_bits(n.limbs[0]) > 64:
        return 0
    return word_product(n.limbs[0], k)


cdef object falling(View n, limb k):
    cdef limb word = short_falling(n, k)
    if word:
        return from_word(integer_kind, word, False)
    cdef Py_ssize_t zn = room_for(<double>k * bit_length(n.limbs, n.size))
    cdef Call call
    if may_exceed_limit(zn):
        require_about(least_falling_bits(n, k))
    z = allocate(integer_kind, zn)
    end(&call, natural.falling_factorial(begin(&call), limbs_of(z), &zn, n.limbs, n.size, k))
    return finish(z, zn, False)


cdef inline object factorial_of(limb n):
    if n < FACTORIALS:
        return shifted(odd_factorials[n], factorial_twos[n])
    return falling(View(&n, 1), n)


def factorial(n: SupportsIndex, /) -> Integer:
    """Return n! = 1 * 2 * ... * n.

    >>> factorial(25)
    Integer(15511210043330985984000000)
    """
    return factorial_of(read_count(n))


def perm(n: SupportsIndex, k: SupportsIndex | None = None, /) -> Integer:
    """Return n! / (n - k)!, the number of ways to choose k of n items in order; 0 if k > n.

    Without k, return n!.

    >>> perm(10**10, 2)
    Integer(99999999990000000000)
    """
    if k is None:
        return factorial_of(read_count(n))
    cdef Operand items, chosen
    _keep_n, _keep_k = read_natural(n, &items, "n"), read_natural(k, &chosen, "k")
    if compare(chosen.view, items.view) > 0:
        return from_word(integer_kind, 0, False)
    return falling(items.view, count_of(chosen.view))


cdef inline object binomial_of_words(limb n, limb k):
    # Needs k <= n / 2. The result is below (e * n / k)**k.
    if n < PASCAL_ROWS:
        return tabled_binomial(n, k)
    if not 0 < k < SHORT_CHOICES:
        return binomial(View(&n, 1), k)
    cdef limb bits = k * (leading_zeros(k) - leading_zeros(n) + 2) + (k + 1) // 2
    if bits > 64 * SHORT_BINOMIAL:
        return binomial(View(&n, 1), k)
    z = allocate(integer_kind, SHORT_BINOMIAL)
    return finish(z, short_binomial(limbs_of(z), bits, n, k), False)


cdef object binomial(View n, limb k):
    # Needs k <= n / 2.
    if k == 0:
        return from_word(integer_kind, 1, False)
    if k == 1:
        return from_view(integer_kind, n)
    # The result is below (e * n / k)**k, and below 2**n.
    cdef double bits = k * (bit_length(n.limbs, n.size) - word_bits(k) + 2.45)
    cdef Py_ssize_t zn = room_for(min(bits, <double>n.limbs[0]) if n.size == 1 else bits)
    cdef Call call
    if may_exceed_limit(zn):
        require_about(least_falling_bits(n, k) - least_falling_bits(View(&k, 1), k) - word_bits(k)
                      - M_LOG2E)
    z = allocate(integer_kind, zn)
    end(&call, natural.binomial(begin(&call), limbs_of(z), &zn, n.limbs, n.size, k))
    return finish(z, zn, False)


def comb(n: SupportsIndex, k: SupportsIndex, /) -> Integer:
    """Return n! / (k! * (n - k)!), the number of ways to choose k of n items; 0 if k > n.

    >>> comb(100, 50)
    Integer(100891344545564193334812497256)
    """
    cdef limb top, bottom
    if read_word(n, &top) and read_word(k, &bottom) and bottom <= top:
        return binomial_of_words(top, min(bottom, top - bottom))
    cdef Operand first, second
    _keep_n, _keep_k = read_natural(n, &first, "n"), read_natural(k, &second, "k")
    cdef View items = first.view, chosen = second.view, others
    if compare(chosen, items) > 0:
        return from_word(integer_kind, 0, False)
    if chosen.size == 0 or chosen.size == 1 and items.size > 2:
        return binomial(items, chosen.limbs[0] if chosen.size else 0)
    if items.size == 1:
        top, bottom = items.limbs[0], chosen.limbs[0]
        return binomial_of_words(top, min(bottom, top - bottom))
    difference = allocate(integer_kind, items.size)
    distance(limbs_of(difference), items.limbs, items.size, chosen.limbs, chosen.size)
    others = View(limbs_of(difference), trimmed(limbs_of(difference), items.size))
    return binomial(items, count_of(others if compare(others, chosen) < 0 else chosen))


def primorial(n: SupportsIndex, /) -> Integer:
    """Return the product of the primes up to n.

    >>> primorial(12)
    Integer(2310)
    """
    # Its logarithm is below 1.01624 n (Rosser and Schoenfeld, 1962), and within 3.965 n / log(n)**2
    # of n (Dusart, 2010).
    cdef limb last = read_count(n)
    if last < PRIMORIALS:
        return shifted(primorials[last], 0)
    cdef Py_ssize_t zn = room_for(1.467 * last)
    cdef Call call
    if may_exceed_limit(zn):
        require_about(last * (1 - 3.965 / (ln(last) * ln(last))) * M_LOG2E)
    z = allocate(integer_kind, zn)
    end(&call, natural.primorial(begin(&call), limbs_of(z), &zn, last))
    return finish(z, zn, False)


cdef inline object term_of(object n, bint of_lucas):
    cdef limb index = read_count(n)
    if index < SHORT_TERMS:
        return shifted(short_terms[of_lucas][index], 0)
    cdef Py_ssize_t zn = fibonacci_room(index)
    cdef Call call
    if may_exceed_limit(zn):
        require_about(index * LOG2_PHI - 2)
    z = allocate(integer_kind, zn)
    if of_lucas:
        end(&call, natural.lucas(begin(&call), limbs_of(z), &zn, index))
    else:
        end(&call, natural.fibonacci(begin(&call), limbs_of(z), &zn, index))
    return finish(z, zn, False)


def fib(n: SupportsIndex, /) -> Integer:
    """Return the n-th Fibonacci number, counting from fib(0) = 0 and fib(1) = 1.

    >>> fib(100)
    Integer(354224848179261915075)
    """
    return term_of(n, False)


def lucas(n: SupportsIndex, /) -> Integer:
    """Return the n-th Lucas number, counting from lucas(0) = 2 and lucas(1) = 1.

    >>> lucas(100)
    Integer(792070839848372253127)
    """
    return term_of(n, True)


cdef void fill_tables() noexcept:
    cdef limb n, row
    cdef Pair odd, inverse, rest, last, before
    cdef bint prime
    odd_factorials[0] = odd_inverses[0] = primorials[0] = Pair(0, 1)
    for n in range(1, PASCAL_ROWS):
        odd = odd_factorials[n] = times(odd_factorials[n - 1], Pair(0, n >> trailing_zeros(n)))
        factorial_twos[n] = factorial_twos[n - 1] + trailing_zeros(n)
        inverse = Pair(0, odd_inverse(odd.lo))
        rest = times(odd, inverse)  # 1 + B * rest.hi
        odd_inverses[n] = Pair(-rest.hi * inverse.lo, inverse.lo)
    for n in range(1, PRIMORIALS):
        prime = n in (2, 3, 5, 7) or n % 2 and n % 3 and n % 5 and n % 7
        primorials[n] = times(primorials[n - 1], Pair(0, n if prime else 1))
    short_terms[0][1].lo, short_terms[1][0].lo, short_terms[1][1].lo = 1, 2, 1
    for row in range(2):
        for n in range(2, SHORT_TERMS):
            last, before = short_terms[row][n - 1], short_terms[row][n - 2]
            last.hi, last.lo = add_pair(last.hi, last.lo, before.hi, before.lo)
            short_terms[row][n] = last


fill_tables()
