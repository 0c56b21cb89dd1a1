import gmpy2
import pytest

from _mparith import limbs as thresholds
from mparith import Integer
from tests.support import around, patterns


def check_text(value, base):
    text = gmpy2.mpz(value).digits(base)
    text = text[2:] if base in (2, 8, 16) and text[1:2] in ("b", "o", "x") else text
    assert Integer(value).digits(base) == text
    assert int(Integer(text, base)) == value


@pytest.mark.parametrize("base", range(2, 37))
def test_powers_of_the_base_and_their_neighbours(base, any_thresholds):
    for digits in [*range(70), 127, 128, 300, 1001, 4000]:
        power = base**digits
        for value in (power - 1, power, power + 1, power * power + power - 1):
            check_text(value, base)


@pytest.mark.parametrize("base", [3, 10, 12, 36])
@pytest.mark.parametrize("name", [name for name in thresholds.current() if "radix" in name])
def test_both_sides_of_each_threshold(name, base):
    size = thresholds.current()[name]
    for n in around(size) + around(2 * size) + around(4 * size):
        for value in patterns(n):
            check_text(value, base)


def test_every_length_in_decimal(any_thresholds):
    for n in range(1, 150):
        for value in patterns(n):
            check_text(value, 10)


@pytest.mark.parametrize("base", [7, 10, 32])
def test_large(base):
    for value in [*patterns(4321), base**90_000 - 1, base**90_000]:
        check_text(value, base)


def test_short_decimals_around_every_power_of_ten_and_of_the_limb():
    values = [x for n in range(1, 35) for x in [*patterns(n), *around(2 ** (64 * n))]]
    values += [x for digits in range(660) for x in around(10**digits)]
    values += [x for n in range(1, 33) for x in around(10**19 * 2 ** (64 * n))]
    for x in values:
        assert str(Integer(x)) == str(x) == str(gmpy2.mpz(x))
