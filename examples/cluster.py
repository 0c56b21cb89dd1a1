"""Batch gcd and a simulation on a Dask cluster. The results do not depend on its size.

Work is cut into a fixed number of pieces, and each piece of the simulation has its own spawned
stream. So it does not matter which worker takes which piece, or when.
"""

import argparse

from dask.distributed import Client

from mparith import Integer, Rational, gcd, prod, remainders, set_defaults
from mparith.random import Generator, default_rng

PIECES = 8


def common_parts(moduli: list[Integer], product: Integer) -> list[Integer]:
    residues = remainders(product, [n * n for n in moduli])
    return [gcd(residue // n, n) for residue, n in zip(residues, moduli, strict=True)]


def batch_gcd(client: Client, moduli: list[Integer]) -> list[Integer]:
    """The gcd of each modulus with the product of the others."""
    size = len(moduli) // PIECES + 1
    pieces = [moduli[start : start + size] for start in range(0, len(moduli), size)]
    product = client.submit(prod, client.map(prod, pieces))
    parts = client.gather(client.map(common_parts, pieces, product=product))
    return [part for piece in parts for part in piece]


def count_coprime_pairs(generator: Generator, pairs: int) -> int:
    bound = Integer(10) ** 100
    return sum(gcd(generator.below(bound), generator.below(bound)) == 1 for _ in range(pairs))


def coprime_share(client: Client, seed: int, pairs_each: int) -> Rational:
    """How often two numbers below 10**100 are coprime, which tends to 6 / pi**2."""
    streams = default_rng(seed).spawn(PIECES)
    counts = client.gather(client.map(count_coprime_pairs, streams, pairs=pairs_each, pure=False))
    return Rational(sum(counts), PIECES * pairs_each)


def report(client: Client) -> str:
    client.run(set_defaults, threads=1)  # The cluster already has a worker for each processor.
    generator = default_rng(1)
    primes = [generator.prime(256) for _ in range(800)]
    primes[501] = primes[6]
    moduli = [p * q for p, q in zip(primes[::2], primes[1::2], strict=True)]
    weak = [index for index, part in enumerate(batch_gcd(client, moduli)) if part > 1]
    share = coprime_share(client, seed=2, pairs_each=10_000)
    pi = (6 / share) ** 0.5
    return f"moduli {weak} share a prime\n{share} of the pairs are coprime, so pi is near {pi:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, default=2, help="start a local cluster of this size")
    where.add_argument("--scheduler", help="the address of a cluster that is already running")
    options = parser.parse_args()
    if options.workers < 1:
        parser.error("there must be at least one worker")
    local = {"n_workers": options.workers, "threads_per_worker": 1, "dashboard_address": None}
    with Client(options.scheduler) if options.scheduler else Client(**local) as client:
        print(report(client))


if __name__ == "__main__":
    main()
