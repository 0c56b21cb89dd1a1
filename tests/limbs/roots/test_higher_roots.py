import random

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer, iroot, is_power, is_square
from tests.support import B, around, integers, patterns, plain


def check_root(x, n):
    root, exact = gmpy2.iroot(x, n)
    assert plain(iroot(x, n)) == (root, exact)
    if n % 2:
        assert plain(iroot(-x, n)) == (-root, exact)


def check_near_power(root, n):
    power = gmpy2.mpz(root) ** n
    # The last two are about where the fraction stops being enough to decide.
    for offset in (0, 1, power * n // root >> 16, power * n // root >> 15):
        check_root(power + offset, n)
        check_root(abs(power - offset), n)


def check_tests(x):
    for value in (x, -x):
        assert is_square(value) is gmpy2.is_square(value)
        assert is_power(value) is gmpy2.is_power(value)


@given(integers, st.integers(1, 12) | st.integers(1, 3000))
def test_agree_with_gmpy2(x, n):
    check_root(abs(x), n)
    check_tests(x)
    check_tests(x ** (n % 12))


def test_small_values():
    for x in range(5000):
        check_tests(x)
        check_root(x, x % 14 + 1)


@pytest.mark.parametrize("n", [2, 3, 4, 5, 7, 16, 17, 63, 64, 65, 257])
def test_roots_of_every_bit_length(n):
    source = random.Random(n)
    for bits in range(1, 200 if n < 20 else 70):
        for root in (2**bits - 1, 2**bits, source.getrandbits(bits) + 1):
            check_near_power(root, n)


def test_roots_of_every_small_length(any_thresholds):
    for limbs in range(1, 40):
        for value in patterns(limbs):
            check_near_power(value, 3 + limbs % 5)
            for n in (2, 3, 10, 64 * limbs - 1, 64 * limbs):
                check_root(value, n)


@pytest.mark.parametrize(("limbs", "n"), [(2000, 3), (300, 11), (3, 1001), (1, 5003)])
def test_large_roots(limbs, n):
    for root in patterns(limbs)[:3]:
        check_near_power(root, n)


def test_a_huge_index():
    assert iroot(10**100, 2**200) == iroot(2, 2**63) == (1, False)
    assert iroot(-1, 2**64 + 1) == (-1, True)
    assert iroot(0, 2**64) == (0, True)
    assert iroot(Integer(3) ** 10**6 - 1, 10**6) == (2, False)


def test_squares_of_every_length():
    for limbs in [*range(1, 30), *around(288), *around(384), 1000]:
        for root in patterns(limbs):
            for square in (root**2, (root >> 32) ** 2):
                assert is_square(square)
                # The last is a square modulo every small number that the test looks at.
                for x in (square + 1, square - 1, square + (2**48 - 1 << 64)):
                    assert is_square(x) is gmpy2.is_square(x)


def test_squares_at_the_top_of_a_word():
    for root in [*range(2**32 - 50, 2**32 + 2), *range(94906260, 94906270)]:
        assert [is_square(root**2 + offset) for offset in (-1, 0, 1)] == [False, True, False]


@pytest.mark.parametrize("base", [2, 3, 6, 31, 37, 67, 1021, 1031, 4093, 4099, 2**61 - 1, 45 << 70])
def test_powers_with_and_without_small_factors(base):
    for n in [*range(1, 40), 97, 211]:
        for x in (base**n, base**n + 2, base**n * 4099, base**n * 4099**2, base**n * 4099**3):
            check_tests(x)


def test_an_exponent_beyond_the_table_of_primes():
    assert is_power(Integer(4099) ** 4111)
    assert not is_power(Integer(4099) ** 4110 * 4111)


def test_bad_arguments():
    for n in (0, -1, -(2**70)):
        with pytest.raises(ValueError, match="must be positive"):
            iroot(8, n)
    for n in (2, 2**70):
        with pytest.raises(ValueError, match="no even root"):
            iroot(-8, n)
    for call in (lambda: iroot(8, 3.0), lambda: is_square(4.0), lambda: is_power("4")):
        with pytest.raises(TypeError):
            call()


def test_low_roots_of_one_or_two_limbs():
    for n in range(3, 129):
        for root in range(2, min(2**12 + 3, 2 ** (128 // n + 1))):
            for x in around(root**n):
                check_root(x, n)
        for x in (B - 1, B, B**2 - 1, 2 ** (12 * n) - 1):
            check_root(x, n)


def test_squares_either_side_of_the_sieve_in_lanes():
    for limbs in [*range(1, 20), *range(298, 303), 650]:
        for root in patterns(limbs):
            for x in (root**2, root**2 * B, root**2 + 8, (root * 2**31) ** 2, root**2 * 17):
                assert is_square(Integer(x)) == is_square(x) == gmpy2.is_square(x)
