"""Workloads on primes."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any

from .arithmetic import exactly
from .libraries import integer_library
from .workload import OURS, Names, Workload

# Primes k * 2**e + 1 and 2**e - 1 would flatter both sides, so long ones are the first prime from
# a power of three. Finding them takes minutes: these are the exponents and the distances.
LONG_PRIMES = {16_384: (10_337, 13_538)}
# Of primes, since trial division settles most composites at once.
MERSENNE_EXPONENTS = (9941, 11_213, 19_937, 23_209, 44_497)
SEARCHES = 8  # in each statement, since their lengths vary widely
NAMES = ("is_prime", "is_strong_bpsw_prp", "next_prime", "prev_prime")


def functions(library: str) -> Names:
    return {name: value for name, value in integer_library(library).items() if name in NAMES}


@cache
def prime_after(start: int) -> int:
    return int(integer_library(OURS)["next_prime"](start))


def prime(library: str, size: int, source: Random) -> Names:
    if size in LONG_PRIMES:
        exponent, distance = LONG_PRIMES[size]
        p = 3**exponent + distance
    else:
        p = prime_after(exactly(size, source))
    return {"p": integer_library(library)["Z"](p)} | functions(library)


def odd_numbers(count: int) -> Callable[[str, int, Random], Names]:
    def prepare(library: str, size: int, source: Random) -> Names:
        kind = integer_library(library)["Z"]
        return {"xs": [kind(exactly(size, source) | 1) for _ in range(count)]} | functions(library)

    return prepare


def workload(
    subject: str,
    name: str,
    statement: str,
    prepare: Callable[[str, int, Random], Names],
    sizes: tuple[int, int],
    theirs: str = "",
) -> Workload:
    options = {"rivals": ("gmpy2",), "onlookers": {}, "statements": {"gmpy2": theirs or statement}}
    copies = 1 if sizes[1] > 512 else 16
    return Workload(subject, name, statement, prepare, sizes, most_copies=copies, **options)


def against_bpsw(name: str, sizes: tuple[int, int]) -> Workload:
    return workload("bpsw", name, "is_prime(p)", prime, sizes, "is_strong_bpsw_prp(p)")


def on_each(name: str, function: str, count: int, sizes: tuple[int, int]) -> Workload:
    return workload("primes", name, f"for x in xs: {function}(x)", odd_numbers(count), sizes)


def lucas_lehmer(m: Any) -> bool:
    """As a user of gmpy2 would write it."""
    p, s = m.bit_length(), type(m)(4)
    for _ in range(p - 2):
        s = s * s - 2
        s = (s & m) + (s >> p)
        if s >= m:
            s -= m
    return not s


def mersenne(library: str, size: int, source: Random) -> Names:
    m = integer_library(library)["Z"](2**size - 1)
    return {"m": m, "lucas_lehmer": lucas_lehmer} | functions(library)


WORKLOADS = [
    *(
        workload(
            "mersenne", f"is_prime(2**{p} - 1)", "is_prime(m)", mersenne, (p, p), "lucas_lehmer(m)"
        )
        for p in MERSENNE_EXPONENTS
    ),
    against_bpsw("is_prime", (256, 4096)),
    against_bpsw("is_prime (large)", (16_384, 16_384)),
    workload("primes", "is_prime (short primes)", "is_prime(p)", prime, (8, 512)),
    workload("primes", "is_prime (long primes)", "is_prime(p)", prime, (513, 4096)),
    on_each("is_prime (100 odd numbers)", "is_prime", 100, (8, 4096)),
    on_each("next_prime (8 short)", "next_prime", SEARCHES, (8, 512)),
    on_each("prev_prime (8 short)", "prev_prime", SEARCHES, (8, 512)),
    on_each("next_prime (long)", "next_prime", 1, (513, 4096)),
    on_each("prev_prime (long)", "prev_prime", 1, (513, 4096)),
]
