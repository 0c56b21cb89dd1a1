import gmpy2
import pytest

from _mparith import limbs as thresholds
from mparith import Integer
from tests.support import EDGE_LIMBS, B, around, patterns, plain


def check_division(qn, dn):
    """Exact multiples, and the remainders next to them, where a guess is likeliest to be off."""
    divisors = [gmpy2.mpz(d) for d in patterns(dn)]
    for d, q in [*zip(divisors, patterns(qn, 1), strict=True), *((d, B**qn - 1) for d in divisors)]:
        y = Integer(d)
        for r in (0, 1 % d, d // 3, d - 1):
            x = Integer(q * d + r)
            assert plain(divmod(x, y)) == plain((x // y, x % y)) == (q, r)


def test_every_small_shape(any_thresholds):
    for dn in range(1, 36):
        for qn in (1, 2, 3, 4, 7, dn // 2 + 1, dn, dn + 1, 2 * dn + 3):
            check_division(qn, dn)


def test_rows_at_every_length(move_thresholds):
    move_thresholds(digit_divide=1000, recursive_divide=1000)
    for dn in range(2, 68):
        for qn in (1, 2, 9, dn):
            check_division(qn, dn)


@pytest.mark.parametrize("name", [name for name in thresholds.current() if "divide" in name])
def test_both_sides_of_each_threshold(name):
    size = thresholds.current()[name]
    for dn in around(size) + around(2 * size):
        for qn in (1, 3, *around(size), dn, 3 * dn + 1):
            check_division(qn, dn)


@pytest.mark.parametrize("d", [*EDGE_LIMBS[1:], 2, 3, 10, 10**19, 2**32 + 1, B // 2 + 1])
def test_one_limb_divisors(d):
    for n in range(1, 30):
        for a in [*patterns(n), d * B**n - 1, d * B**n, d * (B**n - 1)]:
            assert plain(divmod(Integer(a), d)) == divmod(a, d)
            assert Integer(a) % d == a % d


def test_two_limb_reciprocals():
    for high in (B // 2, B // 2 + 1, B - 2, B - 1, 0xB504F333F9DE6484):
        for low in [*EDGE_LIMBS, high - 1, high, B - high]:
            d = high * B + low
            for a in [*patterns(6), d * B**3 - 1]:
                assert plain(divmod(Integer(a), d)) == divmod(a, d)


@pytest.mark.parametrize(("qn", "dn"), [(9000, 2), (5000, 7), (1, 3000), (40, 3000), (1500, 1500)])
def test_large_and_lopsided(qn, dn):
    check_division(qn, dn)
