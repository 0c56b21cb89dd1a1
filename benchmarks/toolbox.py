"""Workloads of sieves, logarithms and roots. `specialists` has the rivals that are not wheels."""

from random import Random

import mparith

from .arithmetic import exactly
from .libraries import integer_library
from .workload import OURS, Names, Workload

SMALL_PRIME_BITS = 12


def group_with_prime(bits: int, modulus_bits: int, source: Random) -> dict[str, int]:
    """A prime p whose n = p - 1 has a largest prime of that many bits, a generator g, and any a."""
    q = int(mparith.prev_prime(exactly(bits, source)))
    while True:
        n = 2 * q
        while n.bit_length() < modulus_bits:
            n *= source.randrange(2, 1 << min(SMALL_PRIME_BITS, modulus_bits + 1 - n.bit_length()))
        if n.bit_length() == modulus_bits and mparith.is_prime(n + 1):
            g = int(mparith.primitive_root(n + 1))
            return {"a": source.randrange(2, n), "g": g, "p": n + 1, "n": n}


def words(library: str, size: int, source: Random) -> Names:
    """Many, because the time to factor one is largely luck."""
    names = integer_library(library)
    ours = ("mobius", "divisor_sigma") if library == OURS else ()
    xs = [names["Z"](exactly(size, source)) for _ in range(500)]
    return {"xs": xs} | {name: names[name] for name in ours}


def against_flint(statement: str, theirs: str, sizes: tuple[int, int]) -> Workload:
    ours, theirs = (f"for x in xs: {each}" for each in (statement, theirs))
    options: Names = {"onlookers": {}, "statements": {"flint": theirs}, "most_copies": 1}
    return Workload("multiplicative", statement, ours, words, sizes, ("flint",), **options)


SUBJECTS = {"multiplicative": "mobius and divisor_sigma of words, against python-flint"}
WORKLOADS = [
    against_flint("mobius(x)", "x.moebius_mu()", (16, 64)),
    against_flint("divisor_sigma(x)", "x.divisor_sigma(1)", (16, 64)),
]
