"""Each length has its own straight-line code or its own loop remainder, so try them all."""

import pytest

from mparith import Integer
from tests.support import B, patterns


@pytest.mark.parametrize("m", range(1, 42))
def test_products(m, move_thresholds):
    move_thresholds(karatsuba_mul=1000)
    for n in range(1, m + 1):
        for a, b in zip(patterns(m), patterns(n, seed=1), strict=True):
            assert int(Integer(a) * Integer(b)) == a * b


def test_squares(move_thresholds):
    move_thresholds(karatsuba_sqr=1000)
    for n in range(1, 100):
        for a in patterns(n):
            x = Integer(a)
            assert int(x * x) == a * a


def test_linear_passes():
    for n in range(1, 140):
        for a in patterns(n):
            x = Integer(a)
            for b in [*patterns(n, seed=1), B**n - a, a - 1, a % B ** (n // 2) + 1]:
                assert (int(x + b), int(x - b)) == (a + b, a - b)
            for count in (1, 37, 63, 64, 64 * (n % 9) + 5):
                assert (int(x << count), int(x >> count)) == (a << count, a >> count)


def test_conversion_to_and_from_int():
    for bits in range(2100):
        for value in (2**bits, 1 - 2**bits, 2**bits // 3):
            assert int(Integer(value)) == value
            assert Integer(value).digits(16) == format(value, "x")
