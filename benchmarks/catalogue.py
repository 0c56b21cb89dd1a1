"""Every workload, by subject."""

from . import arithmetic, counting, draws, powers, primes, programs, rationals, shapes

SUBJECTS = {
    "small_operators": "+ - * // % & <<, up to 128 bits, with Integer or int",
    "medium_operators": "the same, 129 to 1,024 bits",
    "sums_and_shifts": "+ - << >>, above 1,024 bits",
    "conversions": "to and from int",
    "comparisons": "< == and hash",
    "small_products": "products of 1,024 to 8,000 bits",
    "medium_products": "products of 8,000 to 50,000 bits",
    "large_products": "products above 50,000 bits",
    "threaded_products": "products from 2**23 bits, on two threads",
    "quotients": "divmod and isqrt, 1,024 to 50,000 bits",
    "large_quotients": "the same, above 50,000 bits",
    "text": "to and from decimal text, up to 500,000 bits",
    "large_text": "the same, above 500,000 bits",
    "gcds": "gcd, gcdext and invert",
    "modular_powers": "pow(a, e, m)",
    "special_moduli": "the same, modulo 2**n - c and k * 2**n + 1",
    "batched_powers": "pow_many, against a loop",
    "bpsw": "is_prime of a prime, against the same test in gmpy2",
    "mersenne": "is_prime(2**p - 1), against Lucas-Lehmer on mpz",
    "primes": "is_prime, next_prime and prev_prime, against gmpy2's defaults",
    "counting": "factorial, comb and fib, with results up to 100,000 bits",
    "large_counting": "the same, above a million bits",
    "functions": "other functions that gmpy2 has a twin for, up to 100,000 bits",
    "totals": "sum and sumprod, against a loop over mpz",
    "rationals": "Rational, against mpq",
    "shapes": "every operation on operands such as 0, 2**n and 2**n - 1",
    "pi": "ten million digits of pi",
    "programs": "whole programs, against int too",
    "single_draws": "randrange, against random",
    "bulk_draws": "integers, against NumPy",
    "shuffles": "shuffle of an array against NumPy, and of a list against random",
    "weighted_draws": "Weights, against random.choices",
    "word_arrays": "mul64 and add64 on arrays, against NumPy",
}

WORKLOADS = [
    *arithmetic.WORKLOADS,
    *powers.WORKLOADS,
    *counting.WORKLOADS,
    *primes.WORKLOADS,
    *draws.WORKLOADS,
    *rationals.WORKLOADS,
    *programs.WORKLOADS,
    *shapes.WORKLOADS,
]
WORKLOADS.sort(key=lambda workload: list(SUBJECTS).index(workload.subject))
