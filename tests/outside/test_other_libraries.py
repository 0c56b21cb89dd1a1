"""Where Python, NumPy, gmpy2 and python-flint take an Integer, and where they want an int."""

import array
import ctypes
import datetime
import decimal
import fractions
import ipaddress
import itertools
import json
import math
import operator
import random
import sqlite3
import statistics
import struct
from contextlib import closing

import gmpy2
import numpy as np
import pytest

import mparith
from mparith import Integer, Rational

pytestmark = pytest.mark.once

MODULES = [array, ctypes, datetime, decimal, fractions, ipaddress, itertools, json, math, operator]
MODULES += [random, statistics, struct, gmpy2, mparith]


def stored(value):
    with closing(sqlite3.connect(":memory:")) as database:
        return database.execute("select ?", (value,)).fetchone()


def evaluate(expression, kind):
    names = {module.__name__: module for module in MODULES}
    return eval(expression, names | {"np": np, "Z": kind, "stored": stored})


@pytest.mark.parametrize(
    "expression",
    [
        "list(range(Z(1), Z(9), Z(3))), 'abcdef'[Z(1) : Z(-1) : Z(2)], [0] * Z(2), bytes(Z(2))",
        "hex(Z(255)), bin(Z(-5)), chr(Z(65)), int('12', Z(8)), round(2.555, Z(2)), complex(Z(5))",
        "'%d %x %o %s %c %e %5.1f' % ((Z(65),) * 7), b'%d' % Z(5)",
        "math.isqrt(Z(10**40)), math.gcd(Z(4), 6), math.comb(Z(9), Z(2)), math.factorial(Z(4))",
        "math.sqrt(Z(2)), math.log2(Z(2**60)), math.fsum([Z(2), 0.5]), math.prod([Z(2), 3])",
        "fractions.Fraction(Z(6), Z(4)), fractions.Fraction(Z(5))",
        "fractions.Fraction(1, 2) ** Z(2), fractions.Fraction(1, 2) + Z(2)",
        "decimal.Decimal(1) + Z(5), decimal.Decimal(1) < Z(5), decimal.Decimal(5) == Z(5)",
        "struct.pack('>qQB', Z(-1), Z(2**63), Z(1)), array.array('q', [Z(5)])",
        "ctypes.c_int64(Z(5)).value, datetime.date(Z(2020), Z(1), Z(1))",
        "list(itertools.islice(itertools.count(Z(2)), Z(2))), list(enumerate('a', Z(2)))",
        "random.Random(1).randrange(Z(10**30)), random.Random(1).getrandbits(Z(10))",
        "statistics.fmean([Z(1), Z(2)]), statistics.median([Z(1), Z(2)])",
        "np.zeros((Z(2), 1)).shape, np.arange(5)[Z(2)], np.arange(5)[Z(2) : Z(4)].tolist()",
        "np.array([Z(2**63)], np.uint64).tolist(), np.int64(Z(5)), np.linspace(0, 1, Z(3))[1]",
        "np.array([Z(2**70), Z(1)]).sum(), np.dot(np.array([Z(2**70), Z(1)]), [2, 3])",
        "(np.array([1, 2]) * Z(5)).tolist(), (Z(2) == np.array([1, 2])).tolist()",
        "np.float64(1.5) * Z(2), Z(2) * np.float32(1.5), np.int64(1) / Z(2), np.True_ + Z(2)",
        "np.random.default_rng(5).integers(Z(10))",
        "gmpy2.mpz(Z(-(3**500))), gmpy2.isqrt(Z(50)), gmpy2.mpq(Z(5), Z(3)), Z(gmpy2.mpz(3) ** 99)",
        "gmpy2.mpz(3) + Z(1), Z(1) - gmpy2.mpz(3), Z(3) == gmpy2.mpz(3), Z(1) / gmpy2.mpq(3)",
    ],
)
def test_an_integer_does_as_well_as_an_int(expression):
    assert evaluate(expression, Integer) == evaluate(expression, int)


# What fails, how, and what docs/moving.md says to write instead.
@pytest.mark.parametrize(
    ("expression", "error", "remedy"),
    [
        ("json.dumps([Z(5)])", TypeError, "json.dumps([Z(5)], default=int)"),
        ("json.dumps({Z(5): 1})", TypeError, "json.dumps({int(Z(5)): 1})"),
        ("decimal.Decimal(Z(5))", TypeError, "decimal.Decimal(int(Z(5)))"),
        ("math.log(Z(2**2000))", OverflowError, "mparith.log(Z(2**2000))"),
        ("math.ldexp(1.0, Z(3))", TypeError, "math.ldexp(1.0, int(Z(3)))"),
        ("datetime.timedelta(Z(1))", TypeError, "datetime.timedelta(int(Z(1)))"),
        ("ipaddress.ip_address(Z(5))", ValueError, "ipaddress.ip_address(int(Z(5)))"),
        ("stored(Z(5))", sqlite3.Error, "stored(int(Z(5)))"),
        ("np.sqrt(Z(4))", TypeError, "np.sqrt(float(Z(4)))"),
        ("np.arange(5)[[Z(2)]]", IndexError, "np.arange(5)[np.array([Z(2)], np.intp)]"),
        ("operator.iadd(np.ones(1), Z(5))", TypeError, "operator.iadd(np.ones(1), int(Z(5)))"),
    ],
)
def test_what_insists_on_an_int(expression, error, remedy):
    with pytest.raises(error):
        evaluate(expression, Integer)
    assert evaluate(remedy, Integer) == evaluate(expression, int)


def test_what_differs_silently():
    values = [Integer(1), Integer(2)]
    assert not isinstance(values[0], int)
    assert (statistics.mean(values), statistics.variance(values)) == (1, 0)
    assert statistics.mean(map(Rational, values)) == Rational(3, 2)
    assert statistics.variance(map(int, values)) == 0.5
    assert np.array(values).dtype == (np.array([1, 2]) * values[0]).dtype == object
    assert repr(np.uint8(200) + Integer(100)) == "Integer(300)"


def test_rationals_and_gmpy2():
    ours, theirs = Rational(-(3**200), 7), gmpy2.mpq(-(3**200), 7)
    assert repr(gmpy2.mpq(ours)) == repr(theirs) and repr(Rational(theirs)) == repr(ours)
    assert ours == theirs == ours and ours + theirs == theirs + ours == 2 * theirs


def test_python_flint():
    flint = pytest.importorskip("flint")
    ours, theirs = Integer(-(3**200)), flint.fmpz(-(3**200))
    assert repr(Integer(theirs)) == repr(ours) and flint.fmpz(int(ours)) == theirs
    assert ours == theirs == ours and ours + theirs == theirs + ours == 2 * theirs
    assert repr(Rational(flint.fmpq(3, 2))) == "Rational(3, 2)"
    assert flint.fmpq(*Rational(3, 2).as_integer_ratio()) == flint.fmpq(3, 2)
