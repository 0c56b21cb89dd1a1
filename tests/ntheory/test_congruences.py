import itertools
import math
import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer, config, crt, remainders
from tests.support import hostile, integers, patterns, plain

nonzero = integers.filter(bool)


@given(integers, integers, st.lists(nonzero, max_size=20))
def test_remainders_agree_with_int(x, y, moduli):
    for value in (x, x * y, x * math.prod(moduli), x * math.prod(moduli) - 1):
        assert plain(remainders(value, iter(moduli))) == [value % m for m in moduli]


@pytest.mark.parametrize("lengths", [[1] * 300, [2, 1, 5] * 40, [30] * 17, [400, 1, 1, 90, 3, 200]])
def test_remainder_trees(lengths, any_thresholds):
    source = random.Random(len(lengths))
    moduli = [hostile(n, source) for n in lengths]
    product = math.prod(moduli)
    near_multiples = [product, product**2 - 1, product**2 + 1, product * product // moduli[3]]
    for x in [*patterns(sum(lengths) // 3), *patterns(2 * sum(lengths))[:3], *near_multiples]:
        assert plain(remainders(x, map(Integer, moduli))) == [x % m for m in moduli]


def test_only_results_count_against_the_limit():
    moduli = range(2**60, 2**60 + 200)
    with config(max_bits=64):
        assert remainders(3**9000, moduli) == [3**9000 % m for m in moduli]
    with config(max_bits=1005):
        assert crt([-1, -1], [2**1000, 24]) == (3 * 2**1000 - 1, 3 * 2**1000)


@given(integers, st.lists(nonzero.map(abs), max_size=8), st.integers(1, 2**70), integers)
def test_crt_recovers_a_number(x, moduli, shared, noise):
    moduli = [m * shared if i % 3 else m for i, m in enumerate(moduli)]
    multiple = math.lcm(*moduli)
    assert plain(crt([x % m + noise * m for m in moduli], moduli)) == (x % multiple, multiple)


def test_crt_against_a_search():
    for moduli in [(4, 6, 9), (1, 2, 2), (6, 5, 10, 3)]:
        multiple = math.lcm(*moduli)
        solutions = {tuple(x % m for m in moduli): x for x in range(multiple)}
        for residues in itertools.product(*map(range, moduli)):
            if residues in solutions:
                assert crt(residues, moduli) == (solutions[residues], multiple)
                continue
            with pytest.raises(ValueError, match="inconsistent") as caught:
                crt(residues, moduli)
            i, j = map(int, re.findall(r"\d+", str(caught.value)))
            assert (residues[i] - residues[j]) % math.gcd(moduli[i], moduli[j])


def test_there_and_back_with_arrays():
    moduli = np.arange(2**64 - 500, 2**64 - 1, dtype=np.uint64)
    residues = np.array(plain(remainders(7**5000, moduli)), np.uint64)
    assert crt(residues, moduli) == (7**5000, math.lcm(*moduli.tolist()))


def test_a_subclass_is_read_as_its_value():
    class Odd(Integer):
        def __mul__(self, other):
            return None

        __rmul__ = __mod__ = __rmod__ = __mul__

    assert crt([Odd(2), Odd(3)], [Odd(3), Odd(5)]) == (8, 15)
    assert [type(x) for x in crt([Odd(2)], [Odd(3)])] == [Integer, Integer]


def test_bad_arguments():
    with pytest.raises(ValueError, match=r"moduli\[1\] is 0"):
        remainders(5, [3, 0])
    with pytest.raises(ValueError, match=r"moduli\[1\] is 0"):
        crt([1, 1], [3, 0])
    with pytest.raises(ValueError, match=r"moduli\[0\] is negative"):
        crt([1], [-3])
    with pytest.raises(ValueError, match="2 residues but 1 moduli"):
        crt([1, 2], [3])
    for call in (lambda: remainders(5.0, [3]), lambda: remainders(5, 3), lambda: crt([1.0], [3])):
        with pytest.raises(TypeError):
            call()
