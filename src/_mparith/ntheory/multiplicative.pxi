"""Multiplicative functions, of one number or of a range."""
from cpython.exc cimport PyErr_CheckSignals
from cpython.number cimport PyNumber_Index

from _mparith.integer cimport View, as_number, check_limit, view_of


cdef object positive(object n, str name):
    n = as_number(n)
    if view_of(n).size <= 0:
        raise ValueError(f"{name} is defined only for positive integers")
    return n


def totient(n: SupportsIndex | range, /) -> Integer | NDArray[Any]:
    """Return how many of 1 to n have no factor in common with n, which must be positive.

    A range gives an array: of int64 if every value fits, and otherwise of Integers.

    >>> totient(10**20), totient(range(1, 9))
    (Integer(40000000000000000000), array([1, 1, 2, 2, 4, 2, 6, 4]))
    """
    if type(n) is range:
        from _mparith.ntheory.sieves import totient_table
        return totient_table(n, totient)
    count = positive(n, "the totient")
    cdef dict factors = factors_of(count)
    if view_of(count).size > 2:
        return count // prod(factors) * prod([p - 1 for p in factors])
    for p in factors:
        count -= count // p
    return count


class SquareFound(Exception):
    pass


def stop_at_a_square(factors: dict[Integer, int], cofactor: Integer) -> None:
    if max(factors.values(), default=1) > 1 or cofactor > 1 and is_power(cofactor):
        raise SquareFound


def mobius(n: SupportsIndex | range, /) -> int | NDArray[np.int8]:
    """Return 0 if a square divides n, and otherwise -1 to the number of its primes. Needs n > 0.

    A range gives an int8 array.

    >>> mobius(30), mobius(range(1, 9))
    (-1, array([ 1, -1, -1,  0, -1,  1, -1,  0], dtype=int8))
    """
    if type(n) is range:
        from _mparith.ntheory.sieves import mobius_table
        return mobius_table(n, mobius)
    n = positive(n, "the Möbius function")
    cdef View x = view_of(n)
    cdef dict factors
    if x.limbs[0] % 4 == 0 or x.size == 1 and not (x.limbs[0] % 9 and x.limbs[0] % 25):
        return 0
    try:  # The rest of a long number may be out of reach.
        factors = factors_of(n) if x.size == 1 else factor(n, progress=stop_at_a_square)
    except SquareFound:
        return 0
    for exponent in factors.values():
        if exponent > 1:
            return 0
    return -1 if len(factors) & 1 else 1


def divisor_sigma(n: SupportsIndex | range, /, k: SupportsIndex = 1) -> Integer | NDArray[Any]:
    """Return the sum of the k-th powers of n's divisors, for n > 0. With k = 0, that counts them.

    A range gives an array: of int64 if every value fits, and otherwise of Integers.

    >>> divisor_sigma(28), divisor_sigma(range(1, 9), 0)
    (Integer(56), array([1, 2, 2, 3, 2, 4, 2, 4]))
    """
    k = PyNumber_Index(k)
    if k < 0:
        raise ValueError("k must not be negative")
    if type(n) is range:
        from _mparith.ntheory.sieves import divisor_sigma_table
        return divisor_sigma_table(n, k, divisor_sigma)
    n = positive(n, "the sum of divisors")
    if k > 1:
        check_limit((n.bit_length() - 1) * k)
    cdef list parts = []
    for p, exponent in factors_of(n).items():
        PyErr_CheckSignals()
        parts.append(geometric_sum(p if k == 1 else p**k, exponent) if k else exponent + 1)
    return prod(parts)


cdef object geometric_sum(object q, object exponent):
    # 1 + q + ... + q**exponent, with no longer number on the way.
    if exponent == 1:
        return q + 1
    top = q**exponent
    return top + (top - 1) // (q - 1)
