import itertools
import math

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import factor, multiplicative_order, primitive_root, sqrtmod
from tests.support import integers, limb_runs, patterns, plain


def assert_root_or_refusal(a, p):
    if p > 2 and gmpy2.jacobi(a, p) == -1:
        with pytest.raises(ValueError, match="not a square"):
            sqrtmod(a, p)
    else:
        root = plain(sqrtmod(a, p))
        assert (root * root - a) % p == 0 and 0 <= root <= p - root


def test_every_square_root_modulo_small_primes():
    for p in filter(gmpy2.is_prime, range(200)):
        for a in range(-2, p + 2):
            assert_root_or_refusal(a, p)


@given(integers, limb_runs(2))
def test_square_roots(a, start):
    p = int(gmpy2.next_prime(start))
    assert_root_or_refusal(a, p)
    assert sqrtmod(a * a, p) == min(a % p, -a % p)


@pytest.mark.parametrize("twos", [1, 2, 3, 32, 63, 64, 65, 128, 500])
def test_square_roots_for_any_power_of_two_in_the_order(twos, any_thresholds):
    p = next(p for k in itertools.count(3**20, 2) if gmpy2.is_prime(p := (k << twos) + 1))
    for a in patterns(9):
        assert_root_or_refusal(a, p)
        assert_root_or_refusal(a * a, p)


@pytest.mark.parametrize("modulus", [-7, 0, 1, 4, 9, 561, 1093**2, 2**128 + 1, (2**89 - 1) ** 2])
def test_square_roots_need_a_prime(modulus):
    for a in (0, 1, 4, 4):
        with pytest.raises(ValueError, match="must be a prime"):
            sqrtmod(a, modulus)


def test_orders_and_primitive_roots_by_their_definitions():
    for m in range(1, 130):
        orders = {}
        for a in range(m):
            if math.gcd(a, m) == 1:
                orders[a] = next(k for k in itertools.count(1) if pow(a, k, m) == 1 % m)
                assert plain(multiplicative_order(a - m, m)) == orders[a]
            else:
                with pytest.raises(ValueError, match="shares a factor"):
                    multiplicative_order(a, m)
        if roots := [a for a, order in orders.items() if order == len(orders)]:
            assert plain(primitive_root(m)) == roots[0]
        else:
            with pytest.raises(ValueError, match="no primitive root"):
                primitive_root(m)


@given(integers, st.lists(st.integers(1, 2**24), max_size=3), st.integers(1, 4))
def test_no_divisor_of_an_order_would_do(a, parts, exponent):
    m = math.prod(parts) ** exponent
    while math.gcd(a, m) != 1:
        a += 1
    order = plain(multiplicative_order(a, m))
    assert pow(a, order, m) == 1 % m
    assert all(pow(a, order // int(q), m) != 1 for q in factor(order))


def test_a_root_modulo_a_prime_may_fail_modulo_its_square():
    p = 40487
    assert pow(5, p - 1, p * p) == 1
    assert [primitive_root(m) for m in (p, p**2, p**30)] == [5, 10, 10]
    assert multiplicative_order(5, p**30) == (p - 1) * p**28


def test_large_moduli():
    p = 2**127 - 1
    assert primitive_root(p) == primitive_root(2 * p**3) == 43
    assert multiplicative_order(2, p) == 127
    assert multiplicative_order(3, 2**5000) == 2**4998
    with pytest.raises(ValueError, match="no primitive root"):
        primitive_root(p * (2**521 - 1))


def test_bad_arguments():
    for modulus in (0, -7):
        with pytest.raises(ValueError, match="positive"):
            multiplicative_order(2, modulus)
        with pytest.raises(ValueError, match="positive"):
            primitive_root(modulus)
    for function in (sqrtmod, multiplicative_order):
        for arguments in ((2.0, 7), (2, 7.0)):
            with pytest.raises(TypeError):
                function(*arguments)
