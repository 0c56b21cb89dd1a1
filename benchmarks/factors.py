"""Workloads of factoring. benchmarks/factoring.py times longer numbers, and PARI too."""

from collections.abc import Callable
from random import Random

from mparith import config, factor

from .libraries import integer_library
from .workload import OURS, Names, Workload


def any_number(bits: int, source: Random) -> int:
    return source.randrange(2 ** (bits - 1), 2**bits)


def two_primes(bits: int, source: Random) -> int:
    before = integer_library(OURS)["prev_prime"]
    halves = bits // 2, bits - bits // 2
    p, q = (int(before(source.randrange(3 << half - 2, 1 << half))) for half in halves)
    return p * q


def workload(
    subject: str, function: str, draw: Callable[[int, Random], int], count: int, *sizes: int
) -> Workload:
    def prepare(library: str, size: int, source: Random) -> Names:
        names = integer_library(library)
        method = {"totient": "euler_phi"}.get(function, function)
        return {
            "xs": [names["Z"](draw(size, source)) for _ in range(count)],
            function: names.get(function) or getattr(names["Z"], method),
        }

    name, statement = f"{function} ({count} {subject})", f"for x in xs: {function}(x)"
    return Workload(
        subject, name, statement, prepare, (min(sizes), max(sizes)), ("flint",), {}, most_copies=1
    )


def on_threads() -> Workload:
    def prepare(library: str, size: int, source: Random) -> Names:
        xs = [two_primes(size, source) for _ in range(3)]
        return {"xs": xs, "factor": factor, "config": config}

    statement = "for x in xs: factor(x)"
    alone = {"one thread": f"with config(threads=1):\n    {statement}"}
    options: Names = {"onlookers": {}, "statements": alone, "threads": 2, "most_copies": 1}
    name, sizes = "factor (3 semiprimes)", (183, 216)
    return Workload("threaded_factors", name, statement, prepare, sizes, tuple(alone), **options)


SUBJECTS = {
    "semiprimes": "factor of two primes of one size, against python-flint",
    "threaded_factors": "the same from 55 digits on two threads, against one",
    "factored_words": "factor and totient of random numbers to 64 bits, against python-flint",
}
WORKLOADS = [
    on_threads(),
    workload("semiprimes", "factor", two_primes, 5, 30, 150),
    workload("factored_words", "factor", any_number, 1000, 8, 64),
    workload("factored_words", "totient", any_number, 1000, 8, 64),
]
