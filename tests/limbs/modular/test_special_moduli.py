"""Moduli k * 2**bits + c, for words k and c of either sign, and those that just fail to be."""

import itertools

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from _mparith import limbs as thresholds
from mparith import Integer, Modulus, is_prime, sqrtmod
from tests.support import B, around, limb_runs, patterns

WORDS = [1, 3, 2**32 + 977, B // 2 + 1, B - 1]
NEAR_WORDS = [*WORDS, 2, B, B + 1]


def check_powers(m, bases):
    ring = Modulus(m)
    for a, e in itertools.product(bases, (2, 3, 1000)):
        assert pow(Integer(a), e, m) == ring.pow(a, e) == gmpy2.powmod(a, e, m)
    assert ring.pow_many(bases, 77) == [int(gmpy2.powmod(a, 77, m)) for a in bases]


@pytest.mark.parametrize("bits", [64, 127, 128, 129, 191, 192, 193, 320, 383, 384, 385, 521, 1280])
def test_every_form(bits, move_thresholds):
    move_thresholds(special_modulus=thresholds.SMALLEST["special_modulus"])
    for k, c, sign in itertools.product(NEAR_WORDS, NEAR_WORDS, (1, -1)):
        if (m := (k << bits) + sign * c) > 2:
            root = int(gmpy2.isqrt(m))
            check_powers(m, [m - 2, m - c, 1 << bits, root, root + 1, m // 3])


@given(st.integers(1, B), st.integers(100, 3000), st.integers(-B, B), limb_runs())
def test_agrees_with_gmpy2(k, bits, c, a):
    for m in ((k << bits) + c, (1 << bits) + c, (k << bits) - 1):
        check_powers(m, [a, -a])


def test_both_sides_of_the_threshold_and_large():
    for n in [*around(6), *around(thresholds.current()["special_modulus"]), 300]:
        for m in (B**n - 1, B**n // 8 - 19, B**n // 2 + 1, 77 * B ** (n - 1) - 1):
            check_powers(m, patterns(n)[:4])


@pytest.mark.parametrize("p", [2**414 - 17, 2**521 - 1, 2**2203 - 1, 3 * 2**2208 + 1], ids=hash)
def test_other_users_of_the_ring(p, any_thresholds):
    assert is_prime(p, rounds=2)
    root = pow(7, 999, p)
    assert sqrtmod(root * root, p) == min(root, p - root)
