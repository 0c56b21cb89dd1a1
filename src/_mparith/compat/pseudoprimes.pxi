"""Lucas sequences, and gmpy2's family of tests for probable primes.

The sequence U has U(0) = 0, U(1) = 1 and U(k + 1) = p * U(k) - q * U(k - 1); its companion is
V(k) = 2 * U(k + 1) - p * U(k). Doubling the index of the pair (U(k), U(k + 1)) needs no division,
so it works for any modulus.

R. Baillie and S. Wagstaff, "Lucas Pseudoprimes", Math. Comp. 35, 1980.
"""
from cpython.exc cimport PyErr_CheckSignals

from _mparith.integer cimport Call, View, begin, check_limit, end, gcd_of, may_exceed_limit, view_of
from _mparith.limbs cimport lucas_test
from _mparith.ntheory cimport is_prime_view

from _mparith.ntheory import is_square as has_root, isqrt as floor_root, log
from _mparith.ntheory import jacobi as jacobi_symbol


cdef class Sequence:
    # At some index k, modulo n unless that is None.
    cdef object p, q, n, u, next_u

    def __cinit__(self, p: mpz, q: mpz, k: mpz, n: mpz | None) -> None:
        cdef Py_ssize_t i
        self.p, self.q, self.n, self.u, self.next_u = p, q, n, as_mpz(0), as_mpz(1)
        for i in range(k.bit_length() - 1, -1, -1):
            self.double_index(bit_at(view_of(k), i))

    cdef object reduced(self, object x):
        return x if self.n is None else x % self.n

    cdef int double_index(self, bint plus_one) except -1:
        u, w = self.u, self.next_u
        odd = self.reduced(w * w - self.q * (u * u))
        if plus_one:
            self.u, self.next_u = odd, self.reduced(w * (self.p * w - self.q * (u + u)))
        else:
            self.u, self.next_u = self.reduced(u * (w + w - self.p * u)), odd
        return PyErr_CheckSignals()

    cdef object v(self):
        return self.reduced(self.next_u + self.next_u - self.p * self.u)

    cdef bint v_vanishes(self, Py_ssize_t steps) except -1:
        # At k, 2 * k, 4 * k and so on.
        for _ in range(steps):
            if not self.v():
                return True
            self.double_index(False)
        return False


cdef object discriminant(object p, object q):
    d = p * p - 4 * q
    if not d:
        raise ValueError("p * p - 4 * q must not be 0")
    return d


def _check_discriminant(p: mpz, q: mpz) -> None:
    discriminant(p, q)


def _term(p: mpz, q: mpz, k: mpz, n: mpz | None, of_v: bool) -> mpz:
    cdef Sequence terms = Sequence(p, q, k, n)
    return terms.v() if of_v else terms.u


def _least_bits(p: mpz, q: mpz, k: mpz, of_v: bool) -> int:
    # A lower bound on a term's length, or -1 if the term is 0.
    d, square = discriminant(p, q), p * p
    # Where the ratio of the roots of x*x - p*x + q is a root of unity, terms vanish in turn.
    period = 2 if not p else 3 if square == q else 4 if square == 2 * q else 6 * (square == 3 * q)
    if period and 2 * (k % period) == period * of_v:
        return -1
    if k < 64:
        return 0
    # Real roots make a term at least half the larger to the power k - 2. Others have the size
    # sqrt(q), and a margin covers how near their powers come to cancelling.
    growth = log(abs(q), 2) / 2 if d < 0 or not p else log((abs(p) << 32) + floor_root(d << 64),
                                                           2) - 33
    return max((int(k) - 64) * int(growth * 2**20) // 2**20 - 64, 0)


cdef object term(object p, object q, object k, object n, bint of_v):
    p, q, k = as_mpz(p), as_mpz(q), as_mpz(k)
    with_room(_check_discriminant, (p, q))
    if k < 0:
        raise ValueError("the index must not be negative")
    if n is not None and n <= 0:
        raise ValueError("the modulus must be positive")
    # No step adds more bits than p and q have.
    if n is None and may_exceed_limit(min(k * (p.bit_length() + q.bit_length()) >> 6, 2**60)):
        bits = with_room(_least_bits, (p, q, k, of_v))
        if bits < 0:
            return as_mpz(0)
        check_limit(bits)
    return with_room(_term, (p, q, k, n, of_v))


def lucasu(p: SupportsIndex, q: SupportsIndex, k: SupportsIndex, /) -> mpz:
    """Return term k of the Lucas sequence U(p, q).

    >>> lucasu(1, -1, 10)
    mpz(55)
    """
    return term(p, q, k, None, False)


def lucasu_mod(p: SupportsIndex, q: SupportsIndex, k: SupportsIndex, n: SupportsIndex, /) -> mpz:
    """Return lucasu(p, q, k) modulo n.

    >>> lucasu_mod(1, -1, 10, 7)
    mpz(6)
    """
    return term(p, q, k, as_mpz(n), False)


def lucasv(p: SupportsIndex, q: SupportsIndex, k: SupportsIndex, /) -> mpz:
    """Return term k of the Lucas sequence V(p, q).

    >>> lucasv(1, -1, 10)
    mpz(123)
    """
    return term(p, q, k, None, True)


def lucasv_mod(p: SupportsIndex, q: SupportsIndex, k: SupportsIndex, n: SupportsIndex, /) -> mpz:
    """Return lucasv(p, q, k) modulo n.

    >>> lucasv_mod(1, -1, 10, 7)
    mpz(4)
    """
    return term(p, q, k, as_mpz(n), True)


cdef bint is_trivial(object n) except -1:
    # Whether n is 1 or even. Every test then says whether it is 2.
    if view_of(n).size <= 0:
        raise ValueError("n must be positive")
    return not view_of(n).limbs[0] & 1 or n == 1


cdef bint needs_no_base(object n, object a) except -1:
    if a < 2:
        raise ValueError("the base must be at least 2")
    if is_trivial(n):
        return True
    if gcd_of(view_of(n), view_of(a)) != 1:
        raise ValueError("the base must have no factor in common with n")
    return False


def is_fermat_prp(n: SupportsIndex, a: SupportsIndex, /) -> bool:
    """Return whether a**(n - 1) is 1 modulo n.

    >>> is_fermat_prp(341, 2)
    True
    """
    n, a = as_mpz(n), as_mpz(a)
    return n == 2 if needs_no_base(n, a) else pow(a, n - 1, n) == 1


def is_euler_prp(n: SupportsIndex, a: SupportsIndex, /) -> bool:
    """Return whether a**((n - 1) / 2) is the Jacobi symbol (a | n), modulo n.

    >>> is_euler_prp(561, 2)
    True
    """
    n, a = as_mpz(n), as_mpz(a)
    return n == 2 if needs_no_base(n, a) else pow(a, n >> 1, n) == jacobi_symbol(a, n) % n


def is_strong_prp(n: SupportsIndex, a: SupportsIndex, /) -> bool:
    """Return whether n passes the Miller-Rabin test to the base a.

    >>> is_strong_prp(2047, 2), is_strong_prp(2047, 3)
    (True, False)
    """
    n, a = as_mpz(n), as_mpz(a)
    if needs_no_base(n, a):
        return n == 2
    minus_one = n - 1
    twos = minus_one.trailing_zeros()
    power = pow(a, minus_one >> twos, n)
    if power == 1:
        return True
    for _ in range(twos):
        if power == minus_one:
            return True
        power = pow(power, 2, n)
        PyErr_CheckSignals()
    return False


def is_fibonacci_prp(n: SupportsIndex, p: SupportsIndex, q: SupportsIndex, /) -> bool:
    """Return whether lucasv(p, q, n) is p modulo n. p is positive, and q is 1 or -1.

    >>> is_fibonacci_prp(705, 1, -1)
    True
    """
    n, p, q = as_mpz(n), as_mpz(p), as_mpz(q)
    with_room(_check_discriminant, (p, q))
    if p <= 0 or abs(q) != 1:
        raise ValueError("p must be positive, and q must be 1 or -1")
    return n == 2 if is_trivial(n) else term(p, q, n, n, True) == p % n


cdef enum Strength:
    PLAIN
    STRONG
    EXTRA_STRONG


cdef bint passes_lucas(object n, object p, object q, Strength strength) except -1:
    return with_room(_passes_lucas, (n, p, q, strength))


def _passes_lucas(n: mpz, p: mpz, q: mpz, Strength strength) -> bool:
    d = discriminant(p, q)
    if is_trivial(n):
        return n == 2
    product = q * d
    shared = gcd_of(view_of(n), view_of(product))
    if shared != 1 and shared != n:
        raise ValueError("q * (p * p - 4 * q) must have no factor in common with n")
    index = n - jacobi_symbol(d, n)
    cdef Py_ssize_t twos = 0 if strength == PLAIN else index.trailing_zeros()
    cdef Sequence terms = Sequence(p, q, index >> twos, n)
    if strength != EXTRA_STRONG:
        return not terms.u or terms.v_vanishes(twos)
    return not terms.u and terms.v() in (2, n - 2) or terms.v_vanishes(twos - 1)


cdef bint passes_selfridge(object n, Strength strength) except -1:
    cdef View x = view_of(n)
    cdef Call call
    cdef bint passed
    if is_trivial(n):
        return n == 2
    if strength == STRONG and n >> 32:
        end(&call, lucas_test(begin(&call), &passed, x.limbs, x.size))
        return passed
    if has_root(n):
        return False
    d = as_mpz(5)
    while jacobi_symbol(d, n) == 1:
        d = 2 - d if d < 0 else -2 - d
    if jacobi_symbol(d, n) == 0:
        return abs(d) == n
    return passes_lucas(n, as_mpz(1), (1 - d) >> 2, strength)


def is_lucas_prp(n: SupportsIndex, p: SupportsIndex, q: SupportsIndex, /) -> bool:
    """Return whether n passes the Lucas test with the parameters p and q.

    >>> is_lucas_prp(323, 1, -1)
    True
    """
    return passes_lucas(as_mpz(n), as_mpz(p), as_mpz(q), PLAIN)


def is_strong_lucas_prp(n: SupportsIndex, p: SupportsIndex, q: SupportsIndex, /) -> bool:
    """Return whether n passes the strong Lucas test with the parameters p and q.

    >>> is_strong_lucas_prp(323, 1, -1)
    False
    """
    return passes_lucas(as_mpz(n), as_mpz(p), as_mpz(q), STRONG)


def is_extra_strong_lucas_prp(n: SupportsIndex, p: SupportsIndex, /) -> bool:
    """Return whether n passes the extra strong Lucas test with the parameters p and 1.

    >>> is_extra_strong_lucas_prp(989, 4)
    True
    """
    return passes_lucas(as_mpz(n), as_mpz(p), as_mpz(1), EXTRA_STRONG)


def is_selfridge_prp(n: SupportsIndex, /) -> bool:
    """Return whether n passes the Lucas test with Selfridge's parameters.

    >>> is_selfridge_prp(323)
    True
    """
    return passes_selfridge(as_mpz(n), PLAIN)


def is_strong_selfridge_prp(n: SupportsIndex, /) -> bool:
    """Return whether n passes the strong Lucas test with Selfridge's parameters.

    >>> is_strong_selfridge_prp(5459)
    True
    """
    return passes_selfridge(as_mpz(n), STRONG)


def is_bpsw_prp(n: SupportsIndex, /) -> bool:
    """Return whether n passes both is_strong_prp(n, 2) and is_selfridge_prp(n).

    >>> is_bpsw_prp(2047)
    False
    """
    n = as_mpz(n)
    return is_strong_prp(n, 2) and (passes_selfridge(n, STRONG) or passes_selfridge(n, PLAIN))


def is_strong_bpsw_prp(n: SupportsIndex, /) -> bool:
    """Return whether n passes both is_strong_prp(n, 2) and is_strong_selfridge_prp(n).

    >>> is_strong_bpsw_prp(2**127 - 1)
    True
    """
    n = as_mpz(n)
    return n == 2 if is_trivial(n) else is_prime_view(view_of(n))
