import itertools
import math
import operator

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer
from tests.support import EDGES, B, integers, outcome, patterns, plain

ARITHMETIC = [getattr(operator, name) for name in ("add", "sub", "mul", "floordiv", "mod")]
LOGIC = [operator.and_, operator.or_, operator.xor]
COMPARISONS = [getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")]
BINARY = [*ARITHMETIC, divmod, operator.truediv, *LOGIC, *COMPARISONS]
UNARY = [operator.neg, operator.pos, abs, operator.invert, math.trunc, math.floor, math.ceil, round]
CONVERSIONS = [int, operator.index, bool, float, complex, hash, str, bin, oct, hex]


def name_of(function):
    return function.__name__


def check(operation, a, b):
    expected = outcome(operation, a, b)
    for x, y in ((Integer(a), Integer(b)), (Integer(a), b), (a, Integer(b))):
        assert outcome(operation, x, y) == expected, (a, b)


@pytest.mark.parametrize("operation", BINARY, ids=name_of)
@given(integers, integers)
def test_binary(operation, a, b):
    check(operation, a, b)
    check(operation, a, a + b % 3 - 1)
    if b and operation is not operator.truediv:
        assert plain(operation(Integer(a), Integer(b))) == operation(gmpy2.mpz(a), gmpy2.mpz(b))


@pytest.mark.parametrize("operation", BINARY, ids=name_of)
def test_binary_on_every_pair_of_edges(operation):
    for a, b in itertools.product(EDGES, repeat=2):
        check(operation, a, b)


@pytest.mark.parametrize("operation", [operator.lshift, operator.rshift], ids=name_of)
@given(integers, st.integers(-1, 130) | st.integers(0, 20_000))
def test_shifts(operation, a, count):
    check(operation, a, count)
    if count >= 0:
        assert plain(operation(Integer(a), count)) == operation(gmpy2.mpz(a), count)


@pytest.mark.parametrize("length", [*range(1, 11), 15, 16, 17, 32, 33])
def test_a_few_limbs_with_a_word_or_their_like(length):
    for a in [*patterns(length), B**length // B]:
        for b in [1, 2**30 - 1, 2**30, B - 1, a, *patterns(2), patterns(length, seed=1)[3]]:
            for operation, sign in itertools.product(ARITHMETIC + LOGIC, (1, -1)):
                for x, y in ((sign * a, b), (sign * a, -b), (sign * b, a)):
                    check(operation, x, y)
                    assert operation(x, y) == operation(gmpy2.mpz(x), y)
        for count in (0, 1, 37, 63, 64, 65):
            for operation in (operator.lshift, operator.rshift):
                check(operation, a, count)
                check(operation, -a, count)
        for exponent in range(2, 8):
            check(operator.pow, -a, exponent)


def test_shifts_of_edges():
    for a, count in itertools.product(EDGES, (-1, 0, 1, 63, 64, 65, 127, 128, 129, 192, 193)):
        check(operator.lshift, a, count)
        check(operator.rshift, a, count)


@pytest.mark.parametrize("operation", UNARY + CONVERSIONS, ids=name_of)
@given(integers)
def test_unary(operation, a):
    assert outcome(operation, Integer(a)) == outcome(operation, a)


def test_unary_on_edges():
    for operation, a in itertools.product(UNARY + CONVERSIONS, EDGES):
        assert outcome(operation, Integer(a)) == outcome(operation, a)


def test_hash_around_its_modulus():
    for multiple, offset in itertools.product((1, -1, 2, 8, 2**61, -(2**300)), (-2, -1, 0, 1, 2)):
        value = multiple * (2**61 - 1) + offset
        x = Integer(value)
        assert hash(x) == hash(x) == hash(value) == hash(gmpy2.mpz(value))


def test_small_powers():
    for a, b in itertools.product([*range(-3, 4), 2**1030], [*range(-3, 4), -(2**1030)]):
        check(operator.pow, a, b)


@pytest.mark.parametrize("value", [5, 2**100, 2**5000], ids=int.bit_length)
def test_results_are_integers(value):
    x = Integer(value)
    for operation in [*ARITHMETIC, *LOGIC]:
        for a, b in ((x, x), (x, 3), (3, x), (x, True), (True, x)):
            assert type(operation(a, b)) is Integer
    results = [*divmod(x, 7), x << 1, x >> 1, x**2, 2 ** Integer(3), round(x, -1)]
    results += [pow(x, 2, 7), pow(2, x, 7), pow(2, 3, x), *(operation(x) for operation in UNARY)]
    assert {type(result) for result in results} == {Integer}


def test_special_methods_exist_as_on_int():
    assert set(dir(int)) <= set(dir(Integer))
    assert Integer(5).__rsub__(7) == 2
    assert Integer(5).__add__("7") is NotImplemented


def test_immutable():
    x = y = Integer(2**200)
    x += 1
    assert y == 2**200
    with pytest.raises(AttributeError):
        x.real = 3
    with pytest.raises(TypeError):
        Integer.extra = 3


def test_a_small_result_does_not_keep_a_large_allocation():
    large = Integer(1) << 100_000
    for result in (large - (large - 5), (large + 5) % (large + 1), (large + 5) ^ large):
        assert result.__sizeof__() < 200
