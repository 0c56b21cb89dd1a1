"""Make four weak RSA keys and a weak Diffie-Hellman group, and break each from its public part.

Every key is made here, for the lesson: a long modulus is no help if its primes are badly chosen.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass

from mparith import (
    Integer,
    Rational,
    continued_fraction,
    convergents,
    discrete_log,
    factor,
    gcd,
    invert,
    is_prime,
    next_prime,
    powmod,
    primitive_root,
    primorial,
)
from mparith.random import Generator, default_rng

PUBLIC_EXPONENT = Integer(65537)
SMOOTH_BITS = 16
MESSAGE = Integer.from_bytes(b"Attack at dawn", "big")


@dataclass(frozen=True)
class PublicKey:
    modulus: Integer
    exponent: Integer = PUBLIC_EXPONENT


def smooth_prime(bits: int, factor_bits: int, generator: Generator) -> Integer:
    """A prime p of at least `bits` bits, where no prime of p - 1 has more than `factor_bits`."""
    while True:
        order = Integer(2)
        while order.bit_length() < bits:
            order *= generator.prime(factor_bits)
        if is_prime(order + 1):
            return order + 1


def make_key(choose_primes: Callable[[], tuple[Integer, Integer]]) -> PublicKey:
    """A key from the first pair of primes modulo which encryption can be undone."""
    while True:
        p, q = choose_primes()
        if p != q and gcd((p - 1) * (q - 1), PUBLIC_EXPONENT) == 1:
            return PublicKey(p * q)


def close_primes(generator: Generator) -> PublicKey:
    """The primes share their first half, so Fermat's method finds them beside the square root."""

    def choose() -> tuple[Integer, Integer]:
        p = generator.prime(1024)
        return p, next_prime(p + generator.getrandbits(500))

    return make_key(choose)


def short_modulus(generator: Generator) -> PublicKey:
    """The primes are sound, but the quadratic sieve is quick at this length."""
    return make_key(lambda: (generator.prime(90), generator.prime(90)))


def smooth_predecessor(generator: Generator) -> PublicKey:
    """p - 1 has only small primes, so Pollard's p - 1 method finds p."""
    return make_key(lambda: (smooth_prime(512, SMOOTH_BITS, generator), generator.prime(512)))


def small_private_exponent(generator: Generator) -> PublicKey:
    """The private exponent is below a third of the modulus's fourth root."""
    p, q = generator.prime(1024), generator.prime(1024)
    return PublicKey(p * q, invert(generator.prime(500), (p - 1) * (q - 1)))


def by_factoring(key: PublicKey) -> Integer:
    """The private exponent, from the primes. `factor` finds the method that suits the key."""
    p, q = factor(key.modulus)
    return invert(key.exponent, (p - 1) * (q - 1))


def by_p_minus_1(key: PublicKey) -> Integer:
    """The private exponent, from p: a power is 1 modulo p once p - 1 divides its exponent."""
    small_primes, power = primorial(2**SMOOTH_BITS), Integer(2)
    for _ in range(8):  # A prime may divide p - 1 more than once.
        power = powmod(power, small_primes, key.modulus)
        if 1 < (p := gcd(power - 1, key.modulus)) < key.modulus:
            return invert(key.exponent, (p - 1) * (key.modulus // p - 1))
    raise ValueError("no prime of the modulus has a smooth predecessor")


def by_wiener(key: PublicKey) -> Integer:
    """The private exponent d: e * d = 1 + k * phi(n), so k / d is a convergent of e / n."""
    probe = powmod(2, key.exponent, key.modulus)
    for fraction in convergents(continued_fraction(Rational(key.exponent, key.modulus))):
        if powmod(probe, fraction.denominator, key.modulus) == 2:
            return Integer(fraction.denominator)
    raise ValueError("the private exponent is not small")


def break_diffie_hellman(generator: Generator) -> None:
    """Pohlig and Hellman: a logarithm is only as hard as the largest prime of the group's order."""
    p = smooth_prime(512, 24, generator)
    base = primitive_root(p)
    alice, bob = generator.randrange(1, p - 1), generator.randrange(1, p - 1)
    from_alice, from_bob = powmod(base, alice, p), powmod(base, bob, p)
    stolen = powmod(from_bob, discrete_log(from_alice, base, p), p)
    outcome = "found" if stolen == powmod(from_alice, bob, p) else "missed"
    print(f"{'smooth group order':24}{p.bit_length():5} bits: {outcome} the shared secret")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, help="for repeatable keys")
    generator = default_rng(parser.parse_args().seed)
    for name, make, attack in (
        ("close primes", close_primes, by_factoring),
        ("short modulus", short_modulus, by_factoring),
        ("smooth p - 1", smooth_predecessor, by_p_minus_1),
        ("small private exponent", small_private_exponent, by_wiener),
    ):
        key = make(generator)
        cipher = powmod(MESSAGE, key.exponent, key.modulus)
        number = powmod(cipher, attack(key), key.modulus)
        text = number.to_bytes((number.bit_length() + 7) // 8, "big").decode()
        print(f"{name:24}{key.modulus.bit_length():5} bits: read {text!r}")
    break_diffie_hellman(generator)


if __name__ == "__main__":
    main()
