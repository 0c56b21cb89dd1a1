"""Time number theory against PARI, primecount and primesieve: python -m benchmarks.specialists

It needs `gp` and the two shared libraries. Rounds alternate between the sides, on the same inputs
and one thread, and each side's best counts. PARI times itself, in a loop of its own.
"""

import argparse
import ctypes
import itertools
import math
import re
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from ctypes.util import find_library
from functools import cache, partial
from random import Random
from typing import NamedTuple

import mparith
from mparith import Integer, Rational

from .arithmetic import exactly
from .libraries import integer_library
from .report import duration
from .toolbox import group_with_prime
from .workload import OURS

Timer = Callable[[int], float]  # loops -> seconds
UINT64_PRIMES = 13  # in primesieve.h


class Case(NamedTuple):
    label: str
    ours: Timer
    theirs: Timer


@cache
def library(name: str) -> ctypes.CDLL:
    loaded = ctypes.CDLL(find_library(name) or name)
    getattr(loaded, f"{name}_set_num_threads")(1)
    return loaded


@cache
def calculator() -> "subprocess.Popen[str]":
    command = ["gp", "-q", "-f", "-s", "2G", "-D", "nbthreads=1"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def gp(line: str) -> str:
    process = calculator()
    assert process.stdin and process.stdout
    print(
        f'print(iferr({line}, error, Str("failed: ", errname(error))))',
        file=process.stdin,
        flush=True,
    )
    return process.stdout.readline()


def against_pari(label: str, ours: str, theirs: str, rows: list[dict[str, int]]) -> Case:
    """Each statement runs once for each row, which gives values to its names."""
    names = ", ".join(rows[0])
    values = [tuple(map(Integer, row.values())) for row in rows]
    scope = integer_library(OURS) | {"rows": values, "Rational": Rational}
    gp(f"rows = {[[int(x) for x in row] for row in values]}; 0")
    for i, name in enumerate(rows[0], 1):
        theirs = re.sub(rf"\b{name}\b", f"row[{i}]", theirs)

    def time_pari(loops: int) -> float:
        loop = f"for(loop = 1, {loops}, foreach(rows, row, {theirs}))"
        return int(gp(f"start = getabstime(); {loop}; getabstime() - start")) / 1000

    return Case(
        label, timeit.Timer(f"for {names}, in rows: {ours}", globals=scope).timeit, time_pari
    )


def counts() -> Iterator[Case]:
    for n in (10**10, 7 * 10**10, 4 * 10**11, 3 * 10**12, 2 * 10**13, 15 * 10**13, 10**15):
        theirs = partial(library("primecount").primecount_pi, ctypes.c_int64(n))
        yield Case(
            f"{n:.2g}",
            timeit.Timer(partial(mparith.prime_count, n)).timeit,
            timeit.Timer(theirs).timeit,
        )


def generate_primes(start: int, stop: int) -> None:
    sieve, size = library("primesieve"), ctypes.c_size_t()
    sieve.primesieve_generate_primes.restype = ctypes.c_void_p
    bounds = ctypes.c_uint64(start), ctypes.c_uint64(stop - 1)
    found = sieve.primesieve_generate_primes(*bounds, ctypes.byref(size), UINT64_PRIMES)
    sieve.primesieve_free(ctypes.c_void_p(found))


def arrays() -> Iterator[Case]:
    ranges = [(0, 4), (0, 6), (0, 7), (0, 8), (0, 9), (10, 8), (12, 6), (12, 8), (12, 9), (14, 7)]
    for low, length in (*ranges, (15, 8), (15, 9), (17, 6), (17, 8), (19, 4), (19, 7)):
        bounds = 10**low, 10**low + 10**length
        timers = (
            timeit.Timer(partial(f, *bounds)).timeit for f in (mparith.prime_array, generate_primes)
        )
        yield Case(f"1e{length} from 1e{low}", *timers)


def logarithms() -> Iterator[Case]:
    for bits, count in ((30, 20), (33, 12), (37, 8), (41, 4), (44, 2), (48, 1)):
        rows = [group_with_prime(bits, 256, Random(seed)) for seed in range(count)]
        yield against_pari(
            f"{bits} bits", "discrete_log(a, g, p, n)", "znlog(a, Mod(g, p), n)", rows
        )


def others() -> Iterator[Case]:
    source = Random(1)

    def numbers(bits: int, count: int = 50) -> list[dict[str, int]]:
        return [{name: source.getrandbits(bits) | 1 for name in "ab"} for _ in range(count)]

    for bits in (60, 500, 10_000, 300_000):
        rows = numbers(bits, 1 + 20_000 // bits)
        yield against_pari(
            f"continued_fraction, {bits} bits",
            "continued_fraction(Rational(a, b))",
            "contfrac(a / b)",
            rows,
        )
        yield against_pari(
            f"perfect_power, {bits} bits", "perfect_power(a)", "ispower(a, , &r)", rows
        )
        yield against_pari(
            f"perfect_power of a power, {5 * bits} bits",
            "perfect_power(a)",
            "ispower(a, , &r)",
            [{"a": row["a"] ** 5} for row in rows],
        )
        yield against_pari(f"log2, {bits} bits", "log2(a)", "log(a) / log(2)", rows)
        m = 3 ** int(bits / math.log2(3))
        rows = [
            {"a": row["a"] * pow(3 * row["b"] + 1, -1, m) % m, "m": m}
            for row in numbers(bits // 2 - 4, len(rows))
        ]
        yield against_pari(
            f"rational_reconstruct, {bits} bits",
            "rational_reconstruct(a, m)",
            "bestappr(Mod(a, m))",
            rows,
        )
    for n in (20, 2000):
        yield against_pari(
            f"convergents, {n} terms",
            "list(convergents(range(1, n)))",
            "contfracpnqn([1..n - 1], n)",
            [{"n": n}],
        )
    for bits in (20, 60, 256, 2048):
        for k in (2, 3):
            p = next(p for p in mparith.primes(exactly(bits, source), 2 << bits) if p % 12 == 1)
            rows = [{"a": int(pow(row["a"], k, p)), "p": int(p)} for row in numbers(bits, 8)]
            yield against_pari(
                f"roots_mod, k = {k}, {bits} bits",
                f"roots_mod(a, {k}, p)",
                f"sqrtn(Mod(a, p), {k}, &z)",
                rows,
            )
    rows = [{"a": row["a"] ** 2 % 5**4000 * 5 + 1, "m": 5**4000} for row in numbers(9000, 4)]
    yield against_pari(
        "roots_mod, modulo 5**4000", "roots_mod(a, 2, m)", "issquare(Mod(a, m), &r)", rows
    )
    for bits in (12, 20, 32, 48):
        primes = [mparith.next_prime(row["a"]) for row in numbers(bits, 20)]
        rows = [
            {"a": source.randrange(1, p), "g": int(mparith.primitive_root(p)), "p": int(p)}
            for p in primes
        ]
        yield against_pari(
            f"discrete_log, {bits}-bit primes", "discrete_log(a, g, p)", "znlog(a, Mod(g, p))", rows
        )
    for k in (10**3, 10**6, 10**8):
        yield against_pari(f"nth_prime, {k:.0e}", "nth_prime(k)", "prime(k)", [{"k": k + 12345}])
    for a, b in itertools.product((2, 10**12), (10**3, 10**7)):
        yield against_pari(
            f"primes, {b:.0e} from {a:.0e}",
            "all(primes(a, b))",
            "forprime(p = a, b, )",
            [{"a": a, "b": a + b}],
        )


def functions() -> Iterator[Case]:
    twins = {
        "mobius({})": "moebius({})",
        "totient({})": "eulerphi({})",
        "divisor_sigma({})": "sigma({})",
        "divisor_sigma({}, 3)": "sigma({}, 3)",
    }
    source = Random(1)
    for ours, theirs in twins.items():
        for bits in (16, 32, 62):
            rows = [{"a": source.getrandbits(bits) + 1} for _ in range(300)]
            yield against_pari(
                ours.format(f"{bits} bits"), ours.format("a"), theirs.format("a"), rows
            )
        for low, length in ((0, 6), (12, 5), (19, 3)):
            loop = (
                f"forfactored(n = a, b, {theirs.format('n')})"
                if length > 3
                else f"for(n = a, b, {theirs.format('n')})"
            )
            rows = [{"a": 10**low, "b": 10**low + 10**length}]
            yield against_pari(
                ours.format(f"1e{length} from 1e{low}"), ours.format("range(a, b + 1)"), loop, rows
            )


SUBJECTS = {
    subject.__name__: subject for subject in (counts, arrays, logarithms, functions, others)
}


def measure(case: Case, rounds: int) -> float:
    timers = case.ours, case.theirs
    loops, best = [1, 1], [math.inf, math.inf]
    for _, side in itertools.product(range(rounds), range(2)):
        while (seconds := timers[side](loops[side])) < 0.02:  # PARI counts milliseconds
            loops[side] *= 4
        best[side] = min(best[side], seconds / loops[side])
    print(
        f"  {case.label:42} {duration(best[0])} {duration(best[1])} {best[1] / best[0]:8.2f}",
        flush=True,
    )
    return best[1] / best[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--subjects", nargs="+", choices=SUBJECTS, default=list(SUBJECTS))
    parser.add_argument("--match", default="", help="a pattern for the cases' labels")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    mparith.set_defaults(threads=1)
    for subject in options.subjects:
        print(f"{subject}: our time, the rival's, and their ratio")
        cases = (case for case in SUBJECTS[subject]() if re.search(options.match, case.label))
        if ratios := [measure(case, options.rounds) for case in cases]:
            print(f"  median {statistics.median(ratios):.2f}, worst {min(ratios):.2f}")


if __name__ == "__main__":
    main()
