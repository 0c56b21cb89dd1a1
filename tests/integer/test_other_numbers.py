import enum
import itertools
import operator
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from mparith import Integer
from tests.support import outcome

NAMES = ["add", "sub", "mul", "truediv", "floordiv", "mod", "and_", "eq", "ne", "lt", "ge"]
OPERATIONS = [divmod, *(getattr(operator, name) for name in NAMES)]
OTHERS = [2.5, 0.0, 2.0**64, float("inf"), 1 + 2j, Fraction(-7, 3), Decimal("1.5"), None, object()]


@pytest.mark.parametrize("other", OTHERS, ids=lambda other: type(other).__name__)
def test_gives_what_int_gives(other):
    for operation, a in itertools.product(OPERATIONS, (0, -3, 2**64, 2**64 + 1, 10**400)):
        assert repr(outcome(operation, Integer(a), other)) == repr(outcome(operation, a, other))
        assert repr(outcome(operation, other, Integer(a))) == repr(outcome(operation, other, a))
    for a in (0, 2, -3):
        assert outcome(pow, Integer(a), other) == outcome(pow, a, other)
        assert outcome(pow, other, Integer(a)) == outcome(pow, other, a)
        if isinstance(other, Decimal) and (3, 13) <= sys.version_info < (3, 13, 3):
            continue  # Those crash on pow(2, 2, Decimal(3)).
        assert outcome(pow, Integer(a), 2, other) == outcome(pow, a, 2, other)


def test_nan_is_unordered():
    nan = float("nan")
    assert [Integer(1) < nan, Integer(1) >= nan, Integer(1) == nan] == [False] * 3


@pytest.mark.parametrize("other", [np.int8(-3), np.int64(7), np.uint64(2**64 - 1)], ids=repr)
def test_numpy_integers_act_as_their_value(other):
    for operation, a in itertools.product(OPERATIONS, (5, -(2**100))):
        for x, y in ((Integer(a), other), (other, Integer(a))):
            assert operation(x, y) == operation(int(x), int(y))
    assert type(Integer(5) * other) is type(other * Integer(5)) is Integer


def test_int_subclasses():
    class Level(enum.IntEnum):
        HIGH = 2**70

    assert repr(Integer(1) + Level.HIGH) == repr(Level.HIGH + Integer(1)) == f"Integer({2**70 + 1})"


def test_works_as_an_index_and_a_key():
    two = Integer(2)
    assert ("abc"[two], [0] * two, two * "a", list(range(two))) == ("c", [0, 0], "aa", [0, 1])
    assert {2: "found"}[two] == {two: "found"}[2.0] == "found"
