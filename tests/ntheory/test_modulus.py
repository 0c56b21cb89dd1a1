import copy
import itertools
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import gmpy2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from _mparith import limbs as thresholds
from mparith import Integer, Modulus, config, powmod
from tests.support import around, integers, outcome, patterns, plain, small_integers

moduli = integers.map(abs).filter(bool)


def check_many(m, bases, exponents):
    expected = [gmpy2.powmod(x, e, m) for x, e in zip(bases, exponents, strict=True)]
    assert plain(Modulus(m).pow_many(bases, exponents)) == expected
    expected = [gmpy2.powmod(bases[-1], e, m) for e in exponents]
    assert plain(Modulus(m).pow_many(bases[-1], exponents)) == expected


@given(moduli, integers, integers, small_integers)
def test_single_operations(m, a, b, e):
    ring = Modulus(m)
    assert plain((ring.modulus, ring.reduce(a), ring.mul(a, b))) == (m, a % m, a * b % m)
    assert outcome(ring.pow, a, e) == outcome(powmod, a, e, m) == outcome(pow, a, e, m)
    assert outcome(powmod, a, e, -m) == outcome(pow, a, e, -m)
    assert outcome(ring.invert, a) == outcome(pow, a, -1, m)


@pytest.mark.parametrize("name", ["reused_divide", "barrett_reduce", "lanes_give_way"])
def test_both_sides_of_each_threshold(name):
    for n in around(thresholds.current()[name]):
        values = patterns(n, seed=1)
        for m in patterns(n)[:3]:
            ring = Modulus(m)
            for a, b in itertools.pairwise([*values, m - 1, m - 1, 3, values[2] ** 5]):
                assert (ring.mul(a, b), ring.reduce(-a)) == (a * b % m, -a % m)
                assert ring.pow(a, 2**20 - 3) == gmpy2.powmod(a, 2**20 - 3, m)
            check_many(m, values * 2, [2**20 - k for k in range(10)])


@given(moduli, st.lists(st.tuples(integers, small_integers.map(abs)), min_size=1, max_size=19))
def test_pow_many(m, pairs):
    for modulus in (m, m | 1):
        check_many(modulus, *zip(*pairs, strict=True))


def test_pow_many_where_digits_fill_their_lanes():
    """A batch has 4k digits of 26 to 30 or of 52 bits, and needs 2 bits to spare."""
    lengths = {4 * k * width for k in (1, 2, 7, 8, 9, 31, 32) for width in (27, 28, 29, 30, 52)}
    for bits, spare in itertools.product(lengths, (1, 2)):
        m = 2 ** (bits - spare) - 1
        check_many(m, [0, 1, 2, m // 3, m // 2, m - 2, m, m + 1, m - 1], [0, 1, *range(250, 257)])


def test_pow_many_gives_zero_rather_than_the_modulus():
    check_many(3**200, [3, 9, 3**199, 6] * 3, [200, 100, 2, 1000] * 3)


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("m", [3**700, 2 * 3**700, 2 * 3**4000], ids=["odd", "even", "long"])
def test_pow_many_on_threads(m, threads):
    source = random.Random(threads)
    bases = [source.randrange(m) for _ in range(37)]
    with config(threads=threads):
        check_many(m, bases, [source.getrandbits(source.randrange(400)) for _ in bases])


def test_pow_many_arguments():
    ring = Modulus(1009)
    assert ring.pow_many(np.arange(1, 4), iter([-1, 0, 2])) == [1, 1, 9]
    assert ring.pow_many(range(1, 4), np.int8(-1)) == [1, 505, 673]
    assert ring.pow_many(Integer(2), 3) == [8]
    assert ring.pow_many([], 3) == ring.pow_many(3, []) == []
    assert Modulus(1).pow_many([0, 5], [0, -1]) == [0, 0]
    with pytest.raises(ValueError, match="2 bases but 3 exponents"):
        ring.pow_many([1, 2], [1, 2, 3])
    with pytest.raises(ValueError, match=r"bases\[1\] is not invertible"):
        ring.pow_many([1, 0], -1)
    for bad in (2.0, [2.0], "12"):
        with pytest.raises(TypeError):
            ring.pow_many(bad, 2)


@given(moduli, st.lists(small_integers, max_size=9))
def test_invert_many(m, values):
    lacking = [i for i, value in enumerate(values) if gmpy2.gcd(value, m) != 1]
    if lacking:
        with pytest.raises(ValueError, match=rf"values\[{lacking[0]}\] is not invertible"):
            Modulus(m).invert_many(values)
    units = [value for i, value in enumerate(values) if i not in lacking]
    assert plain(Modulus(m).invert_many(iter(units))) == [pow(x, -1, m) for x in units]


def test_bad_moduli():
    for m in (0, -7):
        with pytest.raises(ValueError, match="must be positive"):
            Modulus(m)
    with pytest.raises(ValueError, match="modulus cannot be 0"):
        powmod(2, 3, 0)
    for arguments in ((), (7.0,)):
        with pytest.raises(TypeError):
            Modulus.__new__(Modulus, *arguments)


def test_a_modulus_is_a_value():
    ring = Modulus(3**5000)
    assert b"_mparith" not in pickle.dumps(ring)
    for clone in (pickle.loads(pickle.dumps(ring)), copy.copy(ring), copy.deepcopy(ring)):
        assert clone == ring != Modulus(7) and hash(clone) == hash(ring)
        assert clone.mul(3**4999, 4) == 3**4999
    assert repr(Modulus(7)) == "Modulus(7)"


@pytest.mark.parametrize("m", [3**1000, 3**8000], ids=int.bit_length)
def test_threads_share_a_modulus(m):
    ring, e = Modulus(m), 7**100
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda x: ring.pow(x, e), range(2, 18)))
    assert results == [gmpy2.powmod(x, e, m) for x in range(2, 18)]
