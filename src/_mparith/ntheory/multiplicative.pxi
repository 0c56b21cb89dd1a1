"""Multiplicative functions."""


def totient(n: SupportsIndex, /) -> Integer:
    """Return how many of 1 to n have no factor in common with n, which must be positive.

    >>> totient(10**20)
    Integer(40000000000000000000)
    """
    count = as_number(n)
    if count <= 0:
        raise ValueError("the totient is defined only for positive integers")
    primes = list(factors_of(count))
    return count // prod(primes) * prod([p - 1 for p in primes])
