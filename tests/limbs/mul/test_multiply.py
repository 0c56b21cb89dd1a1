import gmpy2
import pytest

from _mparith import limbs as thresholds
from mparith import Integer
from tests.support import around, patterns


def check_product(m, n):
    for a, b in zip(patterns(m), patterns(n, seed=1), strict=True):
        x = Integer(a)
        assert int(x * Integer(b)) == gmpy2.mpz(a) * b
        assert int(x * x) == gmpy2.mpz(a) ** 2


@pytest.mark.parametrize("name", [n for n in thresholds.current() if n[-4:] in ("_mul", "_sqr")])
def test_both_sides_of_each_threshold(name):
    size = thresholds.current()[name]
    for n in around(size) + around(2 * size):
        for m in (n, n + 1, 2 * n - 1, 2 * n, 3 * n + 1):
            check_product(m, n)


def test_every_small_shape(any_thresholds):
    for m in range(1, 70, 3):
        for n in range(1, m + 1):
            check_product(m, n)


@pytest.mark.parametrize("m", [*around(1024), 2048, 5000])
def test_long_by_short(m):
    for n in (1, 2, 9, 23, 70, 200):
        check_product(m, n)
