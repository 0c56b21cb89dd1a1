"""Ordinary code, which the stubs must accept under strict mypy. The test suite also runs it."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from typing_extensions import assert_type

import mparith
from mparith import Integer, Modulus, Rational, factor, gcd, is_prime, powmod


def mersenne(p: int) -> Integer:
    return Integer(2) ** p - 1


def fermat_test(n: Integer) -> bool:
    return powmod(2, n - 1, n) == 1 and pow(Integer(3), n, n) == 3


def rho(n: Integer) -> Integer:
    x = y = Integer(2)
    while True:
        x = pow(x, 2, n) + 1
        y = (y**2 + 1) ** 2 % n + 1
        if (divisor := gcd(x - y, n)) > 1:
            return divisor


n = mersenne(13)
assert_type(n**2, Integer)
assert_type(2**n, Integer)
assert_type(pow(n, 2), Integer)
assert_type(n**-1, float)
assert_type(divmod(7, n), tuple[Integer, Integer])
assert_type(1 - n * np.int64(2) // 3, Integer)
assert_type(n / 2 + n * 0.5, float)
assert_type(n + Fraction(1, 2), Fraction)
assert_type(n + Rational(1, 2), Rational)
assert_type(abs(-n) >> 1 | 1, Integer)
assert_type(sum([n, n], Integer(0)), Integer)
assert_type(max(n, n + 1), Integer)
assert_type(math.floor(Rational(n, 3)), Integer)
assert_type(round(Rational(n, 3), 2), Rational)
assert_type(Rational(1, n) ** 2 / n - 1, Rational)
assert_type(Modulus(n).pow_many([2, 3], n), list[Integer])
assert_type(factor(n + 1)[2], int)
assert_type(factor(n).get(2, 0), int)
assert_type(next(iter(factor(n))), Integer)
assert_type(mparith.totient(n) + mparith.divisor_sigma(n, k=2), Integer)
assert_type(mparith.mobius(n) + mparith.prime_count(n), int)
assert_type(mparith.mobius(range(1, n)), NDArray[np.int8])
assert_type(mparith.prime_array(0, mparith.nth_prime(9)), NDArray[np.uint64])
assert_type(list(mparith.primes(n)), list[Integer])
assert_type(mparith.discrete_log(4, 2, n, progress=lambda done, expected: None), Integer)
assert_type(mparith.roots_mod(1, 3, n), list[Integer])
assert_type(list(mparith.convergents(mparith.continued_fraction(math.pi))), list[Rational])
assert_type(mparith.log2(mparith.rational_reconstruct(4096, n)), float)

exponents: dict[Integer, int] = factor(n)
assert 2 in factor(n + 1) and 0 < n <= 10**4 and is_prime(n) and fermat_test(n)
assert rho(Integer(8051)) in (83, 97) and "ab"[n % 2] == "b" and len(range(n)) == math.isqrt(n * n)
with mparith.config(max_bits=n):
    assert mparith.prod(p**e for p, e in exponents.items()) == n
