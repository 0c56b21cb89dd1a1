"""Find the RSA moduli that share a prime with another, without comparing every pair.

With P the product of them all, gcd(n, P / n) is what n has in common with the rest, and
P / n mod n is (P mod n**2) / n. One remainder tree gives that for every n.
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import SupportsIndex

from mparith import Integer, gcd, prod, remainders
from mparith.random import Generator, default_rng


def batch_gcd(moduli: list[Integer]) -> list[Integer]:
    """Return the gcd of each modulus with the product of the others."""
    residues = remainders(prod(moduli), [n * n for n in moduli])
    return [gcd(residue // n, n) for residue, n in zip(residues, moduli, strict=True)]


def shared_factors(moduli: Iterable[SupportsIndex]) -> dict[Integer, Integer]:
    """Map each modulus that another one splits to a proper factor of it."""
    distinct = list(dict.fromkeys(Integer(n.__index__()) for n in moduli))
    if any(n < 2 for n in distinct):
        raise ValueError("a modulus must be at least 2")
    weak = {n: g for n, g in zip(distinct, batch_gcd(distinct), strict=True) if g > 1}
    factors = {}
    for n, common in weak.items():
        # If all of n is shared, it takes a single other modulus to tell its primes apart.
        candidates = [common] if common < n else (gcd(n, other) for other in weak)
        if factor := next((g for g in candidates if 1 < g < n), None):
            factors[n] = factor
    return factors


def careless_moduli(count: int, bits: int, generator: Generator) -> list[Integer]:
    """Return moduli from a key maker that now and then uses a prime again."""
    primes: list[Integer] = []
    for index in range(2 * count):
        again = index % 100 == 20
        primes.append(generator.choice(primes) if again else Integer(generator.prime(bits // 2)))
    return [p * q for p, q in zip(primes[::2], primes[1::2], strict=True)]


def read_moduli(path: Path) -> list[Integer]:
    moduli = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), start=1):
        if text := line.strip().removeprefix("Modulus="):
            try:
                moduli.append(Integer(text, 16))
            except ValueError:
                raise ValueError(f"line {number} of {path} is not a hexadecimal number") from None
    return moduli


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        help="a modulus a line, in hexadecimal; by default, 500 are made up",
    )
    path = parser.parse_args().file
    try:
        moduli = read_moduli(path) if path else careless_moduli(500, 512, default_rng(1))
        factors = shared_factors(moduli)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    for n, factor in factors.items():
        print(f"{n:x} = {factor:x} * {n // factor:x}")
    repeated = sum(count > 1 for count in Counter(moduli).values())
    print(f"{len(moduli)} moduli: {len(factors)} factored, {repeated} repeated")


if __name__ == "__main__":
    main()
