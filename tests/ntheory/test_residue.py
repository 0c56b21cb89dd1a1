"""Residue agrees with int and with python-flint."""

import copy
import operator
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer, Modulus, Residue
from tests.support import integers, small_integers

moduli = integers.map(abs).filter(bool)


@given(moduli, integers, integers, st.sampled_from([operator.add, operator.sub, operator.mul]))
def test_ring_operations(m, a, b, operation):
    x, y = Modulus(m)(a), Residue(b, m)
    for z in operation(x, y), operation(x, b), operation(Integer(a), y):
        assert (type(z), z.value, z.modulus) == (Residue, operation(a, b) % m, m)
    assert int(-x) == -a % m and bool(x) == bool(a % m) and hash(x) == hash(a % m)
    assert x == a + m and (x != y) == bool((a - b) % m) and +x is x


@given(moduli, small_integers, small_integers)
def test_division_and_powers(m, a, b):
    x = Modulus(m)(a)
    assert (x ** abs(b)).value == pow(a, abs(b), m)
    try:
        inverse = pow(a, -1, m)
    except ValueError:
        for call in lambda: b / x, lambda: x**-1, lambda: x / a:
            with pytest.raises(ZeroDivisionError, match="no inverse modulo"):
                call()
    else:
        assert (b / x).value == b * inverse % m and (x**b).value == pow(a, b, m)


@given(small_integers, small_integers)
def test_against_flint(a, b):
    theirs, ours = pytest.importorskip("flint").fmpz_mod_ctx(2**255 - 19), Modulus(2**255 - 19)
    found, wanted = ((ring(a) - b) ** 5 / 7 * ring(b) for ring in (ours, theirs))
    assert int(found) == int(wanted)


def test_what_it_refuses():
    x, y = Modulus(7)(3), Modulus(5)(3)
    assert x != y and x != "3" and x != 3.5
    for call in lambda: x + y, lambda: x / y, lambda: Modulus(5)(x):
        with pytest.raises(TypeError, match="modulo . and . do not mix"):
            call()
    for call in [
        *(lambda: x < x, lambda: x + 0.5, lambda: x // 2, lambda: x**x, lambda: 2**x),
        *(lambda: pow(x, 2, 5), lambda: Modulus(7)(1.0), lambda: [0] * x, Residue),
    ]:
        with pytest.raises(TypeError):
            call()
    with pytest.raises(AttributeError):
        x.value = 1
    with pytest.raises(ValueError, match="positive"):
        Residue(1, 0)


def test_text_and_neighbours():
    x = Modulus(101)(-1)
    assert (repr(x), str(x), f"{x:#x}") == ("Residue(100, 101)", "100", "0x64")
    assert x + np.int8(2) == 1 == np.int8(2) + x and type(np.int8(2) * x) is Residue
    assert Modulus(101).pow_many(x, [1, 2]) == [100, 1]


def test_pickles():
    x = Modulus(2**70)(-3)
    assert repr(copy.deepcopy(x)) == repr(x) == repr(pickle.loads(STORED))
    with pytest.raises(ValueError, match="format 2"):
        x.__reduce__()[0](2, x.value, Modulus(7))
