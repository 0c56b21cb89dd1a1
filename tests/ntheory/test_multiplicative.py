import math

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer, SizeLimitError, config, divisor_sigma, mobius, totient
from tests.support import plain

HARD = (2**521 - 1) * (2**607 - 1)


def check_tables(numbers, powers=(0, 1, 2, 5)):
    found = [sympy.factorint(n) for n in numbers]
    table = mobius(numbers)
    assert table.dtype == np.int8
    assert table.tolist() == [math.prod(-(e == 1) for e in f.values()) for f in found]
    pairs = [(totient(numbers), lambda p, e: p**e - p ** (e - 1))]
    for k in powers:
        part = lambda p, e, k=k: sum(p ** (k * i) for i in range(e + 1))  # noqa: E731
        pairs.append((divisor_sigma(numbers, k), part))
    for table, part in pairs:
        expected = [math.prod(part(int(p), int(e)) for p, e in f.items()) for f in found]
        assert table.tolist() == expected
        if max(expected, default=0) < 2**63:
            assert table.dtype == np.int64
        else:
            assert {type(value) for value in table} == {Integer}


@pytest.mark.once
def test_by_the_definitions():
    for n in range(1, 400):
        divisors = [d for d in range(1, n + 1) if n % d == 0]
        assert sum(map(mobius, divisors)) == (n == 1)
        assert plain(totient(n)) == sum(math.gcd(n, i) == 1 for i in range(n))
        for k in (0, 1, 2, 40):
            assert plain(divisor_sigma(n, k)) == sum(d**k for d in divisors)


@pytest.mark.once
@given(st.lists(st.integers(1, 2**22), max_size=6))
def test_against_sympy(parts):
    n = math.prod(parts)
    assert mobius(n) == sympy.mobius(n) and type(mobius(n)) is int
    assert totient(n) == sympy.totient(n)
    assert divisor_sigma(n, k=3) == sympy.divisor_sigma(n, 3)


@pytest.mark.once
def test_sums_on_either_side_of_a_word():
    for k, bits in ((0, 64), (1, 61), (2, 30), (3, 20), (30, 2), (61, 1)):
        for n in (2**bits - 1, 2**bits, 2**bits // 720720 * 720720 or 1):
            assert divisor_sigma(n, k) == sympy.divisor_sigma(n, k)


@pytest.mark.once
def test_a_square_settles_mobius_without_the_other_factors():
    assert [mobius(n) for n in (4 * HARD, 101**2 * HARD, 7 * HARD**2)] == [0, 0, 0]


@pytest.mark.parametrize(
    "numbers",
    [
        *(range(1, 1), range(-5, -9), range(1, 2), range(7, 8, 10**30), range(1, 700)),
        *(range(500, 0, -1), range(6, 3000, 6), range(3001, 5, -35), range(2**31 - 99, 2**31 + 99)),
        *(range(65537**2 - 300, 65537**2 + 300), range(65537, 300 * 65537, 65537)),
        *(range(2**56, 2**56 + 3), range(2**64 - 3, 2**64 + 2)),
    ],
    ids=str,
)
def test_tables(numbers):
    check_tables(numbers)


@pytest.mark.once
def test_values_too_wide_to_sieve():
    check_tables(range(1, 60), powers=(10, 11, 170, 171))


@pytest.mark.parametrize(
    "numbers",
    [range(1, 70_000), range(10**11, 10**11 + 70_000), range(5, 10**10, 30030 * 9)],
    ids=str,
)
def test_long_tables_agree_with_single_values(numbers):
    for function in (mobius, totient, divisor_sigma):
        assert function(numbers)[::97].tolist() == list(map(function, numbers[::97]))


@pytest.mark.once
def test_tables_of_the_largest_words_are_the_same_sieved_or_factored():
    numbers = range(2**50 - 100_000, 2**50 + 1)
    for function in (mobius, totient, divisor_sigma, lambda n: divisor_sigma(n, 2)):
        assert function(numbers)[::-499].tolist() == list(map(function, numbers[::-499]))


def test_published_sums():
    # OEIS A084237, A064018 and A057494.
    numbers = range(1, 10**6 + 1)
    assert mobius(numbers).sum() == 212 and totient(numbers).sum() == 303963552392
    assert divisor_sigma(numbers, 0).sum() == 13970034


def test_refusals():
    for function in (mobius, totient, divisor_sigma):
        for argument in (0, -3, range(5), range(5, -1, -1)):
            with pytest.raises(ValueError, match="positive"):
                function(argument)
        for argument in (2.0, [1, 2]):
            with pytest.raises(TypeError):
                function(argument)
        for numbers in (range(1, 10**12), range(1, 10**30), range(10**30, 10**31)):
            with pytest.raises(SizeLimitError):
                function(numbers)
    with pytest.raises(ValueError, match="negative"):
        divisor_sigma(6, -1)
    for argument in (2, range(1, 3), range(1, 10**7)):
        with pytest.raises(SizeLimitError):
            divisor_sigma(argument, 10**30)
    with pytest.raises(SizeLimitError):
        divisor_sigma(range(1, 10**7), 1000)
    assert divisor_sigma(1, 10**30) == 1 and divisor_sigma(range(1, 2), 10**30).tolist() == [1]
    with config(max_bits=1000):
        assert divisor_sigma(2**998) == 2**999 - 1
