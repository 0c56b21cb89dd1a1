import itertools

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from _mparith import limbs as thresholds
from mparith import Integer
from tests.support import around, integers, outcome, patterns, plain, small_integers


@given(integers, st.integers(0, 40))
def test_power(a, exponent):
    assert plain(Integer(a) ** exponent) == a**exponent == gmpy2.mpz(a) ** exponent


@pytest.mark.parametrize("a", [2, 3, -6, 10, 2**64 - 1, 2**64, 3 << 130, 2**127 + 1])
def test_power_fits_its_estimate(a):
    for exponent in [*range(130), 1023, 5000]:
        assert plain(Integer(a) ** exponent) == gmpy2.mpz(a) ** exponent


@given(integers, small_integers, integers)
def test_power_mod(a, exponent, m):
    expected = outcome(pow, a, exponent, m)
    assert outcome(pow, Integer(a), Integer(exponent), Integer(m)) == expected
    if expected is not ValueError:
        assert expected[1] == gmpy2.powmod(a, exponent, m)


@pytest.mark.parametrize("n", [*range(1, 27), *around(thresholds.current()["barrett_reduce"])])
def test_power_mod_at_each_size(n, any_thresholds):
    for m, a in zip(patterns(n), patterns(n, seed=1), strict=True):
        for modulus in (m | 1, m & ~1 or 2):
            for base in (a, modulus - 1, modulus, 2):
                for e in (a % 2**200, 3):
                    assert pow(Integer(base), e, modulus) == gmpy2.powmod(base, e, modulus)


def test_fused_products_whatever_the_top_bits_of_the_modulus(move_thresholds):
    move_thresholds(digit_mulmod=1000)
    for n, spare in itertools.product(range(3, 26), range(5)):
        top = 2 ** (64 * n - spare)
        for m in (top - 3**45, top // 2 + 3**45, patterns(n)[3] % top | top // 2 | 1):
            for a, e in itertools.product((m - 2, m // 3, 2), (2**40, 2**40 - 1, 3**90)):
                assert pow(Integer(a), e, m) == pow(a, e, m)


@pytest.mark.parametrize("twos", [1, 2, 63, 64, 65, 128, 200, 4097, 9000])
def test_power_mod_with_many_twos(twos):
    exponents = (1, twos - 1, twos, 4096, 4097, 2**64, 3**50, 2**twos, 2**twos + 1)
    for odd in (1, 3, 2**64 - 1, 2**64 + 1, 3**300):
        for base, e in itertools.product((0, 2, 3, 6, 7**400, -(2**70) - 1), exponents):
            e = e if twos < 1000 else e % 2**80
            assert pow(Integer(base), e, odd << twos) == gmpy2.powmod(base, e, odd << twos)


def test_every_window_width():
    m = 2**127 - 1
    for bits in [*range(1, 30), 79, 81, 241, 700, 1800, 5000, 12000]:
        for exponent in (2**bits - 1, 2**bits, 2**bits // 7):
            assert pow(Integer(3), exponent, m) == pow(3, exponent, m)


@pytest.mark.parametrize("n", [*range(1, 12), 40, 200])
def test_inverse(n, any_thresholds):
    fibonacci = int(gmpy2.fib(92 * n)), int(gmpy2.fib(92 * n + 1))
    pairs = [(a, m) for a in patterns(n) + patterns(n // 2 + 1) for m in patterns(n, seed=1)]
    for a, m in [*pairs, fibonacci]:
        assert outcome(pow, Integer(a), -1, m) == outcome(pow, a, -1, m)
