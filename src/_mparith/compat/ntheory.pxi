"""Number theory under gmpy2's names, with its result types and its exceptions."""
from libc.math cimport log2
from libc.stdint cimport int64_t

import _mparith.ntheory as core

from _mparith.bits.word cimport limb, mul64
from _mparith.integer cimport Operand, gcd_of, inverse, magnitude, power_mod, require_bits, view_of
from _mparith.python cimport pace, pace_objects

from _mparith.ntheory import Modulus


# Looking these up on each call would cost as much as a small case does.
cdef object core_isqrt = core.isqrt, core_isqrt_rem = core.isqrt_rem, core_iroot = core.iroot
cdef object core_gcd = core.gcd, core_gcdext = core.gcdext, core_lcm = core.lcm
cdef object core_divexact = core.divexact, core_remove = core.remove
cdef object core_factorial = core.factorial, core_comb = core.comb
cdef object core_fib = core.fib, core_lucas = core.lucas, core_kronecker = core.kronecker
cdef object core_is_square = core.is_square, core_is_power = core.is_power


cdef list integers(object items):
    cdef list values = []
    for item in items:
        values.append(integer_of(item))
        pace_objects(len(values))
    return values


def gcd(a: SupportsIndex = 0, b: SupportsIndex = 0, /, *more: SupportsIndex) -> mpz:
    """Return the greatest common divisor of any number of integers.

    >>> gcd(12, -18)
    mpz(6)
    """
    cdef Operand x, y
    if more:
        return adopted(core_gcd(*integers((a, b) + more)))
    _keep_a, _keep_b = read_integer(a, &x), read_integer(b, &y)
    return adopted(gcd_of(x.view, y.view))


def lcm(a: SupportsIndex = 1, b: SupportsIndex = 1, /, *more: SupportsIndex) -> mpz:
    """Return the least common multiple of any number of integers.

    >>> lcm(12, -18)
    mpz(36)
    """
    if more:
        return adopted(core_lcm(*integers((a, b) + more)))
    return adopted(core_lcm(integer_of(a), integer_of(b)))


def gcdext(a: SupportsIndex, b: SupportsIndex, /) -> tuple[mpz, mpz, mpz]:
    """Return (g, s, t) with g = gcd(a, b) = a * s + b * t.

    >>> gcdext(240, 46)
    (mpz(2), mpz(-9), mpz(47))
    """
    g, s, t = core_gcdext(integer_of(a), integer_of(b))
    return adopted(g), adopted(s), adopted(t)


def divexact(x: SupportsIndex, y: SupportsIndex, /) -> mpz:
    """Return x / y. Where gmpy2 gives nonsense because it is not whole, raise ValueError.

    >>> divexact(42, -6)
    mpz(-7)
    """
    return adopted(core_divexact(integer_of(x), integer_of(y)))


def remove(x: SupportsIndex, f: SupportsIndex, /) -> tuple[mpz, int]:
    """Return (rest, count), where x = rest * f**count and f does not divide the rest.

    >>> remove(-40, 2)
    (mpz(-5), 3)
    """
    x, f = as_mpz(x), as_mpz(f)
    if f < 2:
        raise ValueError("the factor must be greater than 1")
    if not x:
        return x, 0
    rest, count = core_remove(x, f)
    return adopted(rest), count


def powmod(x: SupportsIndex, y: SupportsIndex, m: SupportsIndex, /) -> mpz:
    """Return pow(x, y, m).

    >>> powmod(3, -1, 7)
    mpz(5)
    """
    cdef Operand base, exponent, modulus
    _keep_x, _keep_y = read_integer(x, &base), read_integer(y, &exponent)
    _keep_m = read_integer(m, &modulus)
    return power_mod(mpz_kind, base.view, exponent.view, modulus.view, NULL)


cdef list many_powers(object bases, object exponents, object m):
    m = as_mpz(m)
    if m <= 0:
        raise ValueError("the modulus must be positive")
    return [as_mpz(power) for power in Modulus(m).pow_many(bases, exponents)]


def powmod_base_list(base_lst: Iterable[SupportsIndex], exp: SupportsIndex,
                     mod: SupportsIndex, /) -> list[mpz]:
    """Return each base to one power, modulo `mod`.

    >>> powmod_base_list([2, 3], 5, 7)
    [mpz(4), mpz(5)]
    """
    return many_powers(integers(base_lst), as_mpz(exp), mod)


def powmod_exp_list(base: SupportsIndex, exp_lst: Iterable[SupportsIndex],
                    mod: SupportsIndex, /) -> list[mpz]:
    """Return one base to each power, modulo `mod`.

    >>> powmod_exp_list(2, [3, -1], 7)
    [mpz(1), mpz(4)]
    """
    return many_powers(as_mpz(base), integers(exp_lst), mod)


def invert(x: SupportsIndex, m: SupportsIndex, /) -> mpz:
    """Return 1 / x modulo abs(m). If there is none, raise ZeroDivisionError.

    >>> invert(3, 7)
    mpz(5)
    """
    cdef Operand value, modulus
    _keep_x, _keep_m = read_integer(x, &value), read_integer(m, &modulus)
    if modulus.view.size:
        try:
            return inverse(mpz_kind, value.view, magnitude(modulus.view))
        except ValueError:
            pass
    raise ZeroDivisionError("there is no inverse for this modulus")


def _product_modulo(a: mpz, b: mpz, m: mpz) -> mpz:
    return a * b % m


def divm(a: SupportsIndex, b: SupportsIndex, m: SupportsIndex, /) -> mpz:
    """Return the least x with b * x = a modulo m. If there is none, raise ZeroDivisionError.

    >>> divm(6, 12, 14)
    mpz(4)
    """
    a, b, m = as_mpz(a), as_mpz(b), abs(as_mpz(m))
    shared = gcd(a, b, m)
    if shared != 1:
        a, b, m = a // shared, b // shared, m // shared
    return with_room(_product_modulo, (a, invert(b, m), m))


def isqrt(x: SupportsIndex, /) -> mpz:
    """Return the square root of x, rounded down.

    >>> isqrt(200)
    mpz(14)
    """
    return adopted(core_isqrt(integer_of(x)))


def isqrt_rem(x: SupportsIndex, /) -> tuple[mpz, mpz]:
    """Return (root, x - root**2), where root is isqrt(x).

    >>> isqrt_rem(200)
    (mpz(14), mpz(4))
    """
    root, rest = core_isqrt_rem(integer_of(x))
    return adopted(root), adopted(rest)


def iroot(x: SupportsIndex, n: SupportsIndex, /) -> tuple[mpz, bool]:
    """Return the n-th root of x, rounded down, and whether it is exact.

    >>> iroot(1000, 3)
    (mpz(10), True)
    """
    x = as_mpz(x)
    if view_of(x).size < 0:
        raise ValueError("the radicand must not be negative")
    root, exact = core_iroot(x, integer_of(n))
    return adopted(root), exact


def iroot_rem(x: SupportsIndex, n: SupportsIndex, /) -> tuple[mpz, mpz]:
    """Return (root, x - root**n), where root is the n-th root of x, rounded down.

    >>> iroot_rem(1001, 3)
    (mpz(10), mpz(1))
    """
    x, n = as_mpz(x), as_mpz(n)
    if n == 2 and view_of(x).size >= 0:
        return isqrt_rem(x)
    root, exact = iroot(x, n)
    return root, as_mpz(0) if exact else x - root**n


def jacobi(x: SupportsIndex, y: SupportsIndex, /) -> int:
    """Return the Jacobi symbol (x | y), for an odd y.

    >>> jacobi(1001, 9907)
    -1
    """
    x, y = integer_of(x), as_mpz(y)
    if not view_of(y).limbs[0] & 1:
        raise ValueError("the Jacobi symbol needs an odd y")
    return core_kronecker(x, y)


def legendre(x: SupportsIndex, y: SupportsIndex, /) -> int:
    """Return the Legendre symbol (x | y). That y is prime is not checked.

    >>> legendre(2, 7)
    1
    """
    return core.jacobi(integer_of(x), integer_of(y))


def kronecker(x: SupportsIndex, y: SupportsIndex, /) -> int:
    """Return the Kronecker symbol (x | y).

    >>> kronecker(5, 6)
    1
    """
    return core_kronecker(integer_of(x), integer_of(y))


def is_square(x: SupportsIndex, /) -> bool:
    """Return whether x is a square.

    >>> is_square(49)
    True
    """
    return core_is_square(integer_of(x))


def is_power(x: SupportsIndex, /) -> bool:
    """Return whether x is a square or a higher power.

    >>> is_power(-27)
    True
    """
    return core_is_power(integer_of(x))


def is_prime(x: SupportsIndex, n: SupportsIndex = 25, /) -> bool:
    """Return what mparith.is_prime does. Each of n beyond 25 adds a Miller-Rabin test.

    >>> is_prime(2**61 - 1)
    True
    """
    return as_mpz(x).is_prime(n)


def is_probab_prime(x: SupportsIndex, n: SupportsIndex = 25, /) -> int:
    """Return 2 for a proved prime, 1 for a probable one, and otherwise 0.

    >>> is_probab_prime(7), is_probab_prime(2**89 - 1)
    (2, 1)
    """
    return as_mpz(x).is_probab_prime(n)


def next_prime(x: SupportsIndex, /) -> mpz:
    """Return the least prime above x.

    >>> next_prime(100)
    mpz(101)
    """
    return adopted(core.next_prime(integer_of(x)))


def prev_prime(x: SupportsIndex, /) -> mpz:
    """Return the greatest prime below x.

    >>> prev_prime(100)
    mpz(97)
    """
    return adopted(core.prev_prime(integer_of(x)))


def fac(n: SupportsIndex, /) -> mpz:
    """Return the factorial of n.

    >>> fac(10)
    mpz(3628800)
    """
    return adopted(core_factorial(as_count(n)))


cdef int check_multi_fac(limb top, limb step) except -1:
    # There are at least top // step terms, and the geometric mean of those is over top / e.
    cdef double bits = (top // step) * (log2(top) - 1.4427) * (1 - 2.0 ** -40) if top > step else 0
    return require_bits(<int64_t>min(max(bits, 0), 2.0 ** 61))


def _odd_double_fac(n: int, half: int) -> mpz:
    return adopted(core.perm(n, half + 1) >> half)


def double_fac(n: SupportsIndex, /) -> mpz:
    """Return n * (n - 2) * (n - 4) and so on, over the positive terms.

    >>> double_fac(7)
    mpz(105)
    """
    cdef limb count = as_count(n), half = count >> 1
    check_multi_fac(count, 2)
    if count & 1:
        return with_room(_odd_double_fac, (count, half))
    return adopted(core_factorial(half) << half)


def multi_fac(n: SupportsIndex, m: SupportsIndex, /) -> mpz:
    """Return n * (n - m) * (n - 2 * m) and so on, over the positive terms.

    >>> multi_fac(10, 3)
    mpz(280)
    """
    cdef limb top = as_count(n), step = as_count(m) or max(top, <limb>1)
    if step <= 2:
        return fac(top) if step == 1 else double_fac(top)
    check_multi_fac(top, step)
    cdef list words = []
    cdef limb word = 1
    while top:
        if mul64(word, top)[0]:
            words.append(word)
            word = 1
            pace(len(words))
        word, top = word * top, top - min(step, top)
    words.append(word)
    return adopted(core.prod(words))


def primorial(n: SupportsIndex, /) -> mpz:
    """Return the product of the primes up to n.

    >>> primorial(10)
    mpz(210)
    """
    return adopted(core.primorial(as_count(n)))


def comb(n: SupportsIndex, k: SupportsIndex, /) -> mpz:
    """Return the binomial coefficient of n over k, where n may be negative.

    >>> comb(5, 2), comb(-5, 2)
    (mpz(10), mpz(15))
    """
    n, k = as_mpz(n), as_count(k)
    if view_of(n).size >= 0:
        return adopted(core_comb(n, k))
    return adopted(-core_comb(k - n - 1, k) if k & 1 else core_comb(k - n - 1, k))


def fib(n: SupportsIndex, /) -> mpz:
    """Return the n-th Fibonacci number.

    >>> fib(10)
    mpz(55)
    """
    return adopted(core_fib(as_count(n)))


def fib2(n: SupportsIndex, /) -> tuple[mpz, mpz]:
    """Return (fib(n), fib(n - 1)).

    >>> fib2(10)
    (mpz(55), mpz(34))
    """
    cdef limb index = as_count(n)
    return fib(index), fib(index - 1) if index else as_mpz(1)


def lucas(n: SupportsIndex, /) -> mpz:
    """Return the n-th Lucas number.

    >>> lucas(10)
    mpz(123)
    """
    return adopted(core_lucas(as_count(n)))


def lucas2(n: SupportsIndex, /) -> tuple[mpz, mpz]:
    """Return (lucas(n), lucas(n - 1)).

    >>> lucas2(10)
    (mpz(123), mpz(76))
    """
    cdef limb index = as_count(n)
    return lucas(index), lucas(index - 1) if index else as_mpz(-1)
