"""Numbers that `is_prime` settles by Lucas and Lehmer's test, or by Proth's."""

import gmpy2
import pytest

from mparith import Integer, is_prime
from tests.limbs.transforms import THOROUGH

MERSENNE_EXPONENTS = [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127, 521, 607, 1279, 2203, 2281]
MERSENNE_EXPONENTS += [3217, 4253, 4423, 9689, 9941, 11213, 19937, 21701, 23209, 44497]


def mersenne_exponents(greatest):
    return [p for p in range(greatest + 1) if is_prime((Integer(1) << p) - 1)]


def test_short_mersenne_numbers(any_thresholds):
    assert mersenne_exponents(1279) == MERSENNE_EXPONENTS[:15]


@pytest.mark.once
def test_every_mersenne_prime_is_found_and_none_between():
    greatest = 44497 if THOROUGH else 4423
    assert mersenne_exponents(greatest) == [p for p in MERSENNE_EXPONENTS if p <= greatest]


@pytest.mark.once
def test_long_mersenne_numbers():
    assert is_prime(2**11213 - 1) and is_prime(2**23209 - 1)
    assert not is_prime(2**11239 - 1)


def test_a_composite_exponent_is_refused_without_a_test():
    assert not is_prime((Integer(1) << 10007 * 10009) - 1)


@pytest.mark.parametrize("bits", [33, 40, 63, 64, 65, 128, 189, 700])
def test_proth_numbers_and_those_just_too_long(bits, any_thresholds):
    multipliers = [*range(1, 900, 2), *range(2**bits - 901, 2**bits + 900, 2)]
    numbers = [(k << bits) + 1 for k in multipliers]
    expected = [n for n in numbers if gmpy2.is_prime(n)]
    assert expected and [n for n in numbers if is_prime(n)] == expected


def test_fermat_numbers_and_squares():
    assert [k for k in range(14) if is_prime(2**2**k + 1)] == [0, 1, 2, 3, 4]
    for p in (89, 107, 127, 521):  # which have no base to offer
        assert not is_prime((2**p - 1) ** 2)
