"""Remainders by a modulus that has been used often enough to be prepared."""

import random

import gmpy2
import pytest

from mparith import Integer
from tests.support import B, hostile, patterns, plain

LENGTHS = range(1, 11)  # either side of those that are prepared
ENOUGH_USES = 40


def moduli(n):
    return [*patterns(n), B ** (n - 1), B ** (n - 1) + 1, B**n // 2, 3 * B ** (n - 1) - 1]


def check(x, m):
    assert plain(Integer(x) % m) == x % int(m) == gmpy2.mpz(x) % int(m)


@pytest.mark.parametrize("n", LENGTHS)
def test_every_length_of_dividend(n):
    for m in map(Integer, moduli(n)):
        for _ in range(ENOUGH_USES):
            check(B**n, m)
        for xn in range(1, 2 * n + 4):
            for x in patterns(xn, seed=1):
                check(x, m)
                check(-x, m)
                check(x, -m)


@pytest.mark.parametrize("n", LENGTHS)
def test_fractions_near_the_margin_of_doubt(n):
    for m in moduli(n):
        near = [0, 1, *(m * units // B for units in (1, 2, 5, 13, 14, 15, 16, 30))]
        for q in [1, *patterns(1), *patterns(n), *patterns(n + 1), (B ** (2 * n + 1) - 1) // m]:
            for r in near:
                for x in (q * m + r, q * m - r, -q * m - r):
                    check(x, m)


@pytest.mark.parametrize("n", [2, 3, 4, 8])
def test_moduli_that_differ_in_one_limb_take_turns(n):
    source = random.Random(n)
    first = hostile(n, source)
    family = [first, first * B, *(first ^ 2 * B**i for i in range(n))]
    for _ in range(100):
        m = source.choice(family)
        for _ in range(source.choice([1, 15, 16, 17, ENOUGH_USES])):
            check(source.getrandbits(128 * n), m)
