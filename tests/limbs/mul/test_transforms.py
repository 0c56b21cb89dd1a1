"""Products at the fullest operands of each transform length."""

import gmpy2
import pytest

from _mparith import limbs as thresholds
from mparith import Integer, config
from tests.limbs.transforms import FFT_PLANS, THOROUGH, checked, worst_operands, worst_shapes
from tests.support import around, patterns, rounding

THREE_PRIME_LIMBS = 4_031_409
NTT_LENGTHS = [k << e for e in range(4, 20 if THOROUGH else 13) for k in (4, 5, 6, 7)]


def check_product(a, b):
    x = Integer(a)
    assert int(x * (x if a is b else Integer(b))) == int(gmpy2.mpz(a) * b)


@pytest.mark.parametrize("plan", checked(FFT_PLANS, 2**14, [5 * 2**15], wraps=False), ids=str)
def test_full_fft_products(plan, move_thresholds):
    move_thresholds(fft_mul=1, fft_sqr=1, ntt_product=2**30)
    for a, b in worst_operands(plan):
        check_product(a, b)
    k = plan.limbs
    for short, total in [
        (k // 3, k),
        (k // 2, k + 1),
        (k // 2, k + k // 16),
        (k // 3, k + k // 40),
    ]:
        shapes = [worst_shapes(plan.bits, n) for n in (short, total - short)]
        for a, b in zip(*shapes, strict=True):
            check_product(a, b)


def test_an_operand_of_a_matrix_may_end_anywhere_in_a_section(move_thresholds):
    move_thresholds(ntt_product=2**30)
    plan = next(plan for plan in FFT_PLANS if plan.rows)
    section = plan.limbs * 256 // (2 * plan.points)
    for extra in range(-6, section):
        # One ends just below the imaginary parts or in their first section, and one lower down.
        xn, yn = plan.limbs // 2 + extra, plan.limbs // 2 - section - 2 * extra
        x, y = (Integer(1) << 64 * n for n in (xn, yn))
        assert (x - 1) * (y - 1) == (x << 64 * yn) - x - y + 1
        if extra % 8 == 0:
            check_product(int(x - x // 7) | 1, int(y - y // 11) | 1)


@pytest.mark.parametrize("doublings", [0, 1, 2])
def test_a_matrix_product_that_wraps_to_about_zero(doublings, move_thresholds):
    # The products are 2**doublings * B**k +- 1, so the correction carries through every limb.
    move_thresholds(ntt_product=2**30)
    plans = (plan for plan in FFT_PLANS if plan.rows and (64 * plan.limbs + doublings) % 3 == 0)
    root = 1 << (64 * next(plans).limbs + doublings) // 3
    for sign in (1, -1):
        check_product(root + sign, (root - sign << root.bit_length() - 1) + 1)


@pytest.mark.parametrize("plan", checked(FFT_PLANS, 2**12, [5 * 2**15], wraps=True), ids=str)
def test_wrapping_fft_products_inside_division(plan, move_thresholds):
    move_thresholds(fft_mul=1, newton_divide=2, ntt_product=2**30)
    for n in (plan.limbs - 2, plan.limbs - 1):
        for d in map(gmpy2.mpz, worst_shapes(plan.bits, n)):
            assert tuple(map(int, divmod(Integer(d * d + d - 1), Integer(d)))) == (d, d - 1)


@pytest.mark.parametrize("length", NTT_LENGTHS)
def test_full_ntt_products(length, move_thresholds):
    move_thresholds(fft_mul=1, fft_sqr=1, ntt_product=1)
    for a, b in zip(patterns(length // 2), patterns(length // 2, seed=1), strict=True):
        check_product(a, a)
        check_product(a, b)
        check_product(a << 64 | 1, b)
        check_product(a << 4 * length | a, b)


@pytest.mark.parametrize("ntt_product", [1, 2**30])
def test_every_overhang_past_a_length(ntt_product, move_thresholds):
    move_thresholds(fft_mul=1, fft_sqr=1, ntt_product=ntt_product)
    for n in range(60, 400):
        for a, b in zip(patterns(n), patterns(n + n % 3, seed=1), strict=True):
            check_product(a, a)
            check_product(a, b)
        # Multiples of either modulus, where the wrapped product is zero.
        for sign in (1, -1):
            check_product((1 << 64 * 256) + sign, patterns(n)[2])
            check_product((1 << 64 * n) + sign, (1 << 64 * n) - sign << 64 * (n % 7))


@pytest.mark.parametrize("total", around(thresholds.current()["ntt_product"]))
def test_both_sides_of_the_change_to_the_ntt(total):
    check_product(patterns(total // 2)[3], patterns(total - total // 2)[2])


@pytest.mark.parametrize("n", around(3 * thresholds.current()["ntt_product"] // 4))
def test_both_sides_of_that_change_for_a_square(n):
    for a in patterns(n)[:3:2]:
        check_product(a, a)


@pytest.mark.parametrize("length", [2**18, 5 << 15, 3 << 16, 7 << 15, 9 << 16])
def test_long_ntt_products_on_one_thread_and_several(length, move_thresholds):
    move_thresholds(ntt_product=1)
    for a in patterns(length // 2)[:3:2]:
        x, expected = Integer(a), Integer(int(gmpy2.mpz(a) * (a - 2)))
        for threads in (1, 2):
            with config(threads=threads):
                assert x * (x - 2) == expected
                assert x * x == expected + 2 * x


@pytest.mark.once
@pytest.mark.parametrize("n", [THREE_PRIME_LIMBS, THREE_PRIME_LIMBS + 1])
def test_the_largest_coefficients_either_side_of_the_fourth_prime(n):
    power = Integer(1) << 64 * n
    ones = power - 1
    assert ones * ones == ((power - 2) << 64 * n) + 1


@pytest.mark.parametrize("ntt_product", [1, 2**30])
def test_threads_give_the_same_product(ntt_product, move_thresholds):
    move_thresholds(ntt_product=ntt_product)
    a, b = patterns(90_000)[2:4]
    expected = int(gmpy2.mpz(a) * b)
    for threads in (1, 2, 3, 17):
        with config(threads=threads):
            assert int(Integer(a) * Integer(b)) == expected


@pytest.mark.parametrize("direction", [1, 2, 3])
@pytest.mark.parametrize("ntt_product", [1, 2**30])
def test_the_callers_rounding_mode_is_harmless_and_kept(direction, ntt_product, move_thresholds):
    move_thresholds(ntt_product=ntt_product)
    operands = [x for n in (3, 100, 3000) for x in patterns(n)] + patterns(90_000)[2:3]
    with rounding(direction):
        results = [(Integer(x) ** 2, Integer(x) ** 3 // x) for x in operands]
    for x, (square, quotient) in zip(operands, results, strict=True):
        assert int(square) == int(quotient) == int(gmpy2.mpz(x) ** 2)
