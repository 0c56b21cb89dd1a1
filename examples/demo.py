"""A short tour: prove a Mersenne number prime, print a large number, and draw without bias."""

import time

import mparith
from mparith import Integer
from mparith.random import default_rng


def is_mersenne_prime(p: int) -> bool:
    """The Lucas-Lehmer test of 2**p - 1, for an odd prime p."""
    mersenne = (Integer(1) << p) - 1
    s = Integer(4)
    for _ in range(p - 2):
        s = s * s + mersenne - 2
        while s >= mersenne:
            s = (s & mersenne) + (s >> p) if s > mersenne else s - mersenne
    return s == 0


def main() -> None:
    info = mparith.info()
    print(f"mparith {info['version']}, {info['kernels']} kernels, {info['threads']} threads\n")

    for p in (11_197, 11_213):
        start = time.perf_counter()
        verdict = "prime" if is_mersenne_prime(p) else "composite"
        print(f"2**{p} - 1 is {verdict} (Lucas-Lehmer, {time.perf_counter() - start:.3f} s)")

    start = time.perf_counter()
    text = str(Integer(2) ** 6_972_593 - 1)
    seconds = time.perf_counter() - start
    print(f"2**6972593 - 1 = {text[:20]}...{text[-20:]} ({len(text):,} digits, {seconds:.3f} s)")

    bound = Integer(3) << 198
    generator = default_rng(2024)
    draws = [generator.below(bound) for _ in range(300_000)]
    print("\nDraws below the 200-bit bound 3 * 2**198:", *draws[:3], sep="\n  ")
    share = sum(draw < bound // 3 for draw in draws) / len(draws)
    print(f"{share:.2%} of {len(draws):,} are in the lowest third.")
    print("Reducing 200 random bits modulo the bound would put half of them there.")


if __name__ == "__main__":
    main()
