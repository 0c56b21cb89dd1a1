import math

import gmpy2
import numpy as np
import pytest
from hypothesis import given

from _mparith import limbs as thresholds
from mparith import Integer, is_square, isqrt, isqrt_rem
from tests.support import B, around, integers, outcome, patterns, plain


def check_root(n):
    root, rest = gmpy2.isqrt_rem(n)
    assert plain(isqrt_rem(n)) == (root, rest)
    assert plain(isqrt(n)) == root


def check_length(limbs):
    """Exact squares and their neighbours, where the last correction decides."""
    for value in patterns(limbs):
        root = gmpy2.isqrt(value)
        for n in (value, root**2 - 1, root**2, root**2 + 1, root**2 + 2 * root):
            check_root(n)


@given(integers)
def test_agrees_with_math(n):
    assert outcome(isqrt, Integer(n)) == outcome(math.isqrt, n)
    check_root(abs(n))


def test_every_small_length(any_thresholds):
    for limbs in range(1, 100):
        check_length(limbs)


def test_rows_at_every_length(move_thresholds):
    move_thresholds(recursive_root=1000)
    for limbs in range(6, 262):
        check_length(limbs)


def test_every_bit_length():
    for bits in range(600):
        for root in (2**bits, 2**bits + 1, math.isqrt(2 ** (2 * bits + 1))):
            for offset in (-1, 0, 1):
                check_root(root * root + offset)


def test_a_top_half_with_the_largest_remainder():
    for high in range(1, 12):
        for root in patterns(high):
            root |= B**high // 2
            for low in (high - 1, high):
                check_root((root + 1) ** 2 * B ** (2 * low) - 1)
                check_root((root * root + 2 * root) * B ** (2 * low))


def test_both_sides_of_the_threshold_and_large():
    for size in [*around(thresholds.current()["newton_divide"]), 3001, 20_000]:
        check_length(4 * size)
    for size in around(thresholds.current()["recursive_root"]):
        check_length(2 * size)


@pytest.mark.parametrize("function", [isqrt, isqrt_rem])
def test_arguments(function):
    assert function(np.int8(9)) == function(True + 8)
    with pytest.raises(ValueError, match="negative"):
        function(-1)
    with pytest.raises(TypeError):
        function(4.0)


def test_roots_of_two_limbs_at_every_shift():
    for bits in range(33, 65):
        for root in (2**bits - 1, 2 ** (bits - 1), 2 ** (bits - 1) + 1, math.isqrt(4**bits // 2)):
            for n in (root**2 - 1, root**2, root**2 + 1, root**2 + 2 * root):
                check_root(n)
                assert is_square(n) == (n == root**2)
