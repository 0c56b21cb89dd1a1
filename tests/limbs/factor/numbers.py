"""Numbers to factor, and a way to stop."""

import itertools
import random

import gmpy2


def prime_after(n):
    return int(gmpy2.next_prime(n))


# No search here could split this, and none is asked to.
HARD = prime_after(3**130) * prime_after(5**90)


def two_primes(bits, seed=0):
    """Rising, and with a product of exactly so many bits."""
    source = random.Random(bits + 1000 * seed)
    p = prime_after(source.randrange(2 ** (bits // 2 - 2), 2 ** (bits // 2 - 1)))
    return p, prime_after(source.randrange(2 ** (bits - 1) // p + 1, 2**bits * 15 // 16 // p))


class Stop(Exception):
    pass


def stop_after(steps):
    calls = itertools.count()

    def progress(*_):
        if next(calls) == steps:
            raise Stop

    return progress
