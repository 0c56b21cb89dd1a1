"""Each method of the matrix product and of the convolution, on each set of kernels."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mparith import config
from mparith.linalg import convolve, matmul
from tests.linalg.matrices import (
    CONVOLUTIONS,
    PRODUCTS,
    filled,
    flint,
    forced,
    plain,
    times,
    tuned,
    uniform,
)
from tests.support import integers, rounding


def check(a, b):
    assert plain(matmul(a, b)) == plain(flint.fmpz_mat(a) * flint.fmpz_mat(b))


def check_convolution(x, y):
    expected = plain((flint.fmpz_poly(x) * flint.fmpz_poly(y)).coeffs())
    assert plain(convolve(x, y)) == expected + [0] * (len(x) + len(y) - 1 - len(expected))


def extremes(bits):
    """The largest magnitudes, and values whose digits all have the largest, at each width."""
    halves = [(2**bits - 1) // (2**w - 1) << w - 1 & 2**bits - 1 for w in range(20, 27)]
    return [-(2**bits), 2**bits - 1, *halves]


@pytest.mark.parametrize("method", PRODUCTS)
def test_every_small_shape(method):
    source = random.Random(1)
    with forced(method):
        for m in range(1, 15):
            for n in [m, *source.sample(range(1, 70), 2)]:
                k, bits = source.randint(1, 12), source.choice([1, 9, 30, 63, 64, 70, 130])
                check(uniform(m, k, bits), uniform(k, n, source.choice([bits, 5, 64])))


@pytest.mark.parametrize("method", PRODUCTS)
def test_each_length_of_entry_at_the_largest_magnitudes(method):
    with forced(method):
        for bits in [*range(70), 127, 128, 129, 500, 1500, 6100]:
            values = extremes(bits)
            a, b = [[x] * 8 for x in values], [values] * 8
            assert plain(matmul(a, b)) == [[8 * x * y for y in values] for x in values]


@pytest.mark.parametrize("bits", [(31, 31), (31, 32), (32, 30), (1, 61), (1, 62), (29, 29)])
def test_terms_that_fit_a_word_in_sums_that_may_not(bits):
    left, right = map(extremes, bits)
    with forced("classical"):
        for k in 1, 2, 31, 300:
            check([[x] * k for x in left], [right] * k)
            check(uniform(11, k, bits[0]), uniform(k, 13, bits[1]))


@pytest.mark.parametrize("method", PRODUCTS)
@pytest.mark.parametrize("k", [255, 256, 257, 1030])
def test_long_sums_of_the_largest_terms(method, k):
    with forced(method):
        for bits in (21, 22, 23, 45):
            x, y, *halves = extremes(bits)
            for left, right in (x, x), (x, y), (halves[3], halves[3]):
                product = matmul(filled(2, k, left), filled(k, 2, right))
                assert plain(product) == filled(2, 2, k * left * right)


@pytest.mark.parametrize("method", PRODUCTS)
def test_words_with_no_sign(method):
    a = [[2**64 - 1 - i * j for j in range(9)] for i in range(9)]
    with forced(method):
        check(a, a)
        check(a, uniform(9, 9, 63))


@pytest.mark.parametrize("method", PRODUCTS)
def test_products_cut_down_to_fit_their_scratch(method):
    with forced(method, free_scratch=0):
        for m, k, n in (1, 40, 1), (1, 9, 9), (9, 1, 1), (3, 3, 20):
            check(uniform(m, k, 200), uniform(k, n, 3))


@pytest.mark.parametrize("method", PRODUCTS)
@pytest.mark.parametrize("direction", [1, 2, 3])
def test_a_product_in_another_rounding_mode(method, direction):
    a, b = uniform(9, 20, 300), uniform(20, 10, 200)
    with forced(method), rounding(direction):
        product = matmul(a, b)
    assert plain(product) == times(a, b)


@pytest.mark.once
@pytest.mark.parametrize("method", PRODUCTS)
@settings(max_examples=25)
@given(data=st.data(), m=st.integers(1, 3), k=st.integers(1, 3), n=st.integers(1, 3))
def test_entries_that_are_hard_on_carries(method, data, m, k, n):
    a = [[data.draw(integers) for _ in range(k)] for _ in range(m)]
    b = [[data.draw(integers) for _ in range(n)] for _ in range(k)]
    with forced(method):
        assert plain(matmul(a, b)) == times(a, b)


@pytest.mark.once
@pytest.mark.parametrize("method", PRODUCTS[1:])
def test_products_of_many_tasks_on_threads(method):
    with forced(method), config(threads=3):
        check(uniform(100, 30, 40), uniform(30, 540 if method != "by_spectra" else 20, 40))


@pytest.mark.once
def test_entries_so_long_that_a_transform_has_rows():
    with forced("by_spectra"), tuned(free_scratch=2**30):
        check(uniform(1, 2, 1_800_000), uniform(2, 2, 1_700_000))


def test_long_entries_that_are_mostly_zero_or_short():
    a = [[x if x % 7 == 0 else x % 3 - 1 for x in row] for row in uniform(20, 20, 900)]
    check(a, a)


@pytest.mark.once
def test_a_sum_too_long_for_one_pass():
    k = 2**18 + 3
    assert matmul([-(2**63)] * k, [2**63 - 1] * k) == k * -(2**63) * (2**63 - 1)


@pytest.mark.parametrize("method", CONVOLUTIONS)
def test_convolutions_of_each_length_of_term(method):
    source = random.Random(2)
    with forced(method):
        for bits in [*range(36), 62, 63, 64, 65, 128, 300]:
            m, n = source.randint(1, 70), source.randint(1, 200)
            x, y = uniform(1, m, bits)[0], uniform(1, n, source.choice([bits, 3]))[0]
            check_convolution(x, y)
            check_convolution(x, x)
            check_convolution([abs(term) for term in x], [abs(term) for term in y])
            check_convolution([-(2**bits)] * m, [2**bits - 1] * n)
            check_convolution([-(2**bits)] * m, [-(2**bits)] * m)
            check_convolution([2**bits - 1] * n, [2**bits - 1] * n)


@pytest.mark.parametrize("method", CONVOLUTIONS)
@pytest.mark.parametrize("direction", [1, 2, 3])
def test_a_convolution_in_another_rounding_mode(method, direction):
    x = [abs(term) for term in uniform(1, 300, 15)[0]]
    with forced(method), rounding(direction):
        check_convolution(x, x[::-1])


@pytest.mark.once
@given(st.lists(integers, min_size=1, max_size=6), st.lists(integers, min_size=1, max_size=6))
def test_terms_that_are_hard_on_carries(x, y):
    check_convolution(x, y)
