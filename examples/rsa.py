"""Make an RSA key, and take a message through encryption and back.

This is the bare arithmetic, with no padding and in variable time. Keep real secrets from it.
"""

import argparse
from dataclasses import dataclass

from mparith import Integer, gcd, invert, powmod
from mparith.random import Generator, SystemSource, default_rng

PUBLIC_EXPONENT = 65537


@dataclass(frozen=True)
class Key:
    p: Integer
    q: Integer

    @property
    def modulus(self) -> Integer:
        return self.p * self.q


def make_prime(bits: int, generator: Generator) -> Integer:
    """A prime whose square has 2 * bits bits, and modulo which encryption can be undone."""
    while True:
        p = generator.prime(bits)
        if (p * p).bit_length() == 2 * bits and gcd(p - 1, PUBLIC_EXPONENT) == 1:
            return p


def make_key(bits: int, generator: Generator) -> Key:
    """A key whose modulus has exactly this many bits."""
    if bits < 32:
        raise ValueError("a key needs at least 32 bits")
    p = q = make_prime(bits // 2, generator)
    while q == p:
        q = make_prime(bits - bits // 2, generator)
    return Key(p, q)


def encrypt(message: bytes, modulus: Integer) -> Integer:
    # The leading byte keeps any zeros at the start of the message.
    number = Integer.from_bytes(b"\x01" + message, "big")
    if number >= modulus:
        raise ValueError("the message is too long for this key")
    return powmod(number, PUBLIC_EXPONENT, modulus)


def decrypt(cipher: Integer, key: Key) -> bytes:
    # Two powers of half the length, joined by the Chinese remainder theorem, are the quicker way.
    x, y = (powmod(cipher, invert(PUBLIC_EXPONENT, r - 1), r) for r in (key.p, key.q))
    number = y + key.q * ((x - y) * invert(key.q, key.p) % key.p)
    return number.to_bytes((number.bit_length() + 7) // 8, "big")[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("message", nargs="?", default="Meet me at the second largest prime.")
    parser.add_argument("--bits", type=int, default=2048, help="the length of the modulus")
    parser.add_argument("--seed", type=int, help="for a repeatable key")
    options = parser.parse_args()
    generator = Generator(SystemSource()) if options.seed is None else default_rng(options.seed)
    try:
        key = make_key(options.bits, generator)
        cipher = encrypt(options.message.encode(), key.modulus)
    except ValueError as error:
        parser.error(str(error))
    print(f"modulus:   {key.modulus:x}")
    print(f"encrypted: {cipher:x}")
    print(f"decrypted: {decrypt(cipher, key).decode()}")


if __name__ == "__main__":
    main()
