"""The bounds that keep each floating-point sum exact, recomputed in exact arithmetic."""

import itertools
import math
import re
from fractions import Fraction
from pathlib import Path

import gmpy2
import pytest

from _mparith.limbs.matrix import plan_for
from tests.linalg.matrices import PRIMES

TABLE = Path(__file__).parents[3] / "src" / "_mparith" / "kernels" / "matrix_table.pxd"
TERMS = [1, 2, 3, 15, 16, 17, 100, 255, 256, 257, 1000, 4097, 2**18]
BITS = [0, 1, 10, 21, 22, 23, 24, 31, 44, 45, 52, 63, 64, 128, 1000, 4096, 10**5, 10**6]
PLANS = list(itertools.product(TERMS, BITS, BITS))
U = Fraction(1, 2**53)

pytestmark = pytest.mark.once


def constant(name):
    return int(re.search(rf"{name} = ([\d_]+)", TABLE.read_text("utf-8"))[1])


def test_the_primes_are_the_largest_below_the_cap():
    primes = [constant("PRIME_CAP")]
    for _ in PRIMES:
        primes.append(gmpy2.prev_prime(primes[-1]))
    assert primes[1:] == PRIMES
    assert PRIMES[-1] ** 100 > 2**2349 and PRIMES[0] ** 2 < 2**47


def test_reducing_leaves_at_most_four_too_much():
    # 1 / p is rounded in any direction, and an unfused product with it is rounded once more.
    assert 2**53 * ((1 + 2 * U) * (1 + U) - 1) < 4


def test_a_product_of_residues_is_exact():
    cap, depth = constant("PRIME_CAP"), constant("DEPTH")
    reduced = Fraction(cap, 2) + 4
    assert depth * reduced**2 + reduced + cap <= 2**53
    assert 2**30 * reduced + reduced + cap <= 2**53  # with digits in place of one factor


def test_a_step_of_lifting_is_exact():
    cap = constant("PRIME_CAP")
    reduced = Fraction(cap, 2) + 4
    for n in [1, 7, 8, 9, 256, 257, 10**5]:
        bits = min(31 - (n - 1).bit_length(), 25)
        total = 2**30 + n * 2 ** (bits - 1) * reduced + reduced * 2**bits
        assert total + cap <= 2**53 and total / PRIMES[-1] + 1 < 2**30
        assert max(2 ** (bits - 1), reduced) <= 2**24  # which a float holds


def test_sums_modulo_a_word_give_their_quotient():
    source = (TABLE.parent / "lanewise" / "word_matrix.pxi").read_text("utf-8")
    terms = int(re.search(r"WORD_TERMS = (\d+)", source)[1]) + 1
    cuts = re.findall(r"m, (\d), (\d+), (\d), (\d+)\)", source)
    for bits, cut in zip((32, 54, 64), cuts, strict=True):
        a_count, w, b_count, h = map(int, cut)
        assert min(a_count * w, b_count * h) >= bits and max(w, h) <= 32
        assert terms << w + h < 2**62
    quotient = 2 * terms << 32  # as an entry of a is below 2m
    assert quotient < 2**41 and 12 * U * quotient < Fraction(1, 2**8)


def test_each_plan_of_digits_is_exact():
    for k, a_bits, b_bits in PLANS:
        plan = plan_for(50, k, 50, a_bits, b_bits)["digits"]
        if plan["cycles"] == math.inf:  # never chosen
            assert k * min(a_bits, b_bits) > 2**30
            continue
        u, v, counts = plan["a_bits"], plan["b_bits"], (plan["a_count"], plan["b_count"])
        assert u * counts[0] > a_bits and v * counts[1] > b_bits and max(u, v) <= 51
        assert u == v or 1 in counts
        assert plan["depth"] * 2 ** (u + v - 2) <= 2**53
        assert min(counts) * k * 2 ** (u + v - 2) <= 2**62


def test_each_plan_of_primes_is_exact():
    products = list(itertools.accumulate(PRIMES, lambda x, y: x * y))
    for k, a_bits, b_bits in PLANS:
        plan = plan_for(50, k, 50, a_bits, b_bits)
        digits = a_bits // plan["residue_digit"] + 1
        assert min(digits, constant("DEPTH")) * 2 ** (plan["residue_digit"] - 1) <= 2**30
        if plan["primes"] <= len(PRIMES):
            assert products[plan["primes"] - 1] > 4 * k << a_bits + b_bits


def test_each_plan_of_spectra_is_exact():
    planned = 0
    for k, a_bits, b_bits in PLANS:
        if fft := plan_for(50, k, 50, a_bits, b_bits)["fft"]:
            points, bits, error = fft
            # Each part of a sum of k complex products takes 2k + 1 roundings, or 2k from the first.
            summing = Fraction(1415, 1000) * 2 * k * U / (1 - 2 * k * U)
            squares = math.prod((size + 1) // bits + 1 for size in (a_bits, b_bits))
            total = (Fraction(error) * 4 / 3 + summing) * k * 4 ** (bits - 1)
            assert total**2 * squares < Fraction(1, 4)
            assert 2 * points * bits > a_bits + b_bits + k.bit_length() + 1
            planned += 1
    assert planned > len(PLANS) * 0.9
