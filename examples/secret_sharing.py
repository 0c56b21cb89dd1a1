"""Split a million secrets among five holders: any three can restore them, and two learn nothing.

Each secret is the value at 0 of a random polynomial over a 255-bit field, and holder x gets its
value at x. A. Shamir, "How to Share a Secret", CACM 22(11), 1979.

This shows the arithmetic. It does not run in constant time.
"""

import argparse
import math
import time
from typing import Any

from numpy.typing import NDArray

from mparith import Modulus
from mparith.arrays import residues
from mparith.random import Generator, SystemSource

FIELD = Modulus(2**255 - 19)

Vector = NDArray[Any]


def random_elements(count: int, generator: Generator) -> Vector:
    elements: Vector = generator.integers(FIELD.modulus, size=count, dtype=residues(FIELD))
    return elements


def split(secrets: Vector, holders: int, needed: int, generator: Generator) -> dict[int, Vector]:
    """Each holder's share of every secret, by the holder's number."""
    coefficients = [random_elements(len(secrets), generator) for _ in range(needed - 1)] + [secrets]
    shares = {}
    for x in range(1, holders + 1):
        shares[x] = coefficients[0].copy()
        for coefficient in coefficients[1:]:
            shares[x] *= x
            shares[x] += coefficient
    return shares


def restore(shares: dict[int, Vector]) -> Any:
    """The polynomials at 0, by Lagrange's formula."""
    return sum(
        share * math.prod(FIELD(other) / (other - x) for other in shares if other != x)
        for x, share in shares.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10**6, help="how many secrets")
    count = parser.parse_args().count
    if count < 1:
        parser.error("--count must be positive")
    generator = Generator(SystemSource())
    secrets, start = random_elements(count, generator), time.perf_counter()
    shares = split(secrets, 5, 3, generator)
    for holders in (1, 3, 5), (2, 4):
        right = (restore({x: shares[x] for x in holders}) == secrets).sum()
        print(f"holders {holders} restore {right:,} of {count:,} secrets")
    print(f"{time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main()
