"""Arrays of residues agree with int, for moduli of every kind."""

import itertools
import math
import operator

import gmpy2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mparith
from mparith import Integer, Modulus
from tests.arrays.support import (
    LAYOUTS,
    MODULI,
    arrays,
    extremes,
    ints,
    layouts,
    residues,
    samples,
    values_of,
)
from tests.support import limb_runs, rounding

moduli = pytest.mark.parametrize("m", MODULI, ids=lambda m: f"{m.bit_length()}-{m % 1000}")
RING = [operator.add, operator.sub, operator.mul]


@moduli
def test_ring_operations(m):
    dtype = residues(m)
    assert dtype.itemsize == 8 * max(-(-(m - 1).bit_length() // 64), 1)
    pairs = [*itertools.product(extremes(dtype), repeat=2)]
    pairs += zip(samples(dtype, 99, 1), samples(dtype, 99, 2), strict=True)
    xs, ys = map(list, zip(*pairs, strict=True))
    for layout, operation in itertools.product(LAYOUTS[:2], RING):
        x, y = layout(xs, dtype), layout(ys, dtype)
        assert ints(operation(x, y)) == [operation(a, b) % m for a, b in pairs]
        assert ints(operation(x, y[-1])) == [operation(a, ys[-1]) % m for a in xs]
        assert ints(operation(-(3**200), x)) == [operation(-(3**200), a) % m for a in xs]
    assert ints(-x) == [-a % m for a in xs] and ints(np.square(x)) == [a * a % m for a in xs]
    assert (x == y).tolist() == [a == b for a, b in pairs] == (~(x != y)).tolist()
    x = np.array(xs, dtype)
    x *= x
    assert (x.view(np.uint64) == np.array([a * a for a in xs], dtype).view(np.uint64)).all()


@given(limb_runs(2).filter(bool), layouts, st.data())
def test_any_modulus(m, layout, data):
    dtype = residues(m)
    xs = data.draw(st.lists(values_of(dtype), max_size=4)) * 5
    ys = samples(dtype, len(xs))
    for operation in RING:
        found = operation(layout(xs, dtype), layout(ys, dtype))
        wanted = [operation(gmpy2.mpz(x), y) % m for x, y in zip(xs, ys, strict=True)]
        assert found.tobytes() == b"".join(
            int(z).to_bytes(dtype.itemsize, "little") for z in wanted
        )


def test_products_at_every_length_of_modulus():
    for bits, direction in zip(range(2, 400), itertools.cycle(range(4))):
        for m in 2 ** (bits - 1) + 1, 2**bits - 1:
            xs = [m - 1, m - 2, m // 2, 0, 1, *(pow(7, 999 + k, m) for k in range(15))]
            a = np.array(xs, residues(m))
            with rounding(direction) if bits % 16 < 4 else np.errstate():
                found = a * a[::-1].copy(), a * a
            assert (
                found[0].tobytes()
                == np.array([*map(operator.mul, xs, xs[::-1])], a.dtype).tobytes()
            )
            assert found[1].tobytes() == np.array([x * x for x in xs], a.dtype).tobytes()


@moduli
def test_division_and_powers(m):
    dtype = residues(m)
    xs = samples(dtype, 21)
    units = [x for x in samples(dtype, 50, 1) if math.gcd(x, m) == 1][:21] or [1]
    x, u = np.array(xs, dtype), np.array(units, dtype)
    for count in 0, 1, 2, 3, len(units):
        assert ints(1 / u[:count]) == [pow(a, -1, m) for a in units[:count]]
    assert ints(x / u[-1]) == [a * pow(units[-1], -1, m) % m for a in xs]
    assert ints(np.reciprocal(u)) == ints(u**-1) == ints(1 / u)
    for e in 0, 1, 2, 255, 256, 2**64 + 1, Integer(3) ** 50:
        assert ints(x**e) == [pow(a, int(e), m) for a in xs]
        assert ints(u**-e) == [pow(a, -int(e), m) for a in units]
    es = samples(arrays.int128, len(units))
    assert ints(u ** arrays.asarray(es)) == list(map(pow, units, es, [m] * 21))
    assert ints(x[-1] ** np.arange(40)) == [pow(xs[-1], e, m) for e in range(40)]
    if m > 1:
        out = np.ones(len(units) + 1, dtype)
        with pytest.raises(ZeroDivisionError, match="no inverse modulo"):
            np.divide(1, np.append(u, np.array(0)), out=out)
        assert (out == 1).all()
        with pytest.raises(ZeroDivisionError):
            np.zeros(3, dtype) ** -1


@moduli
def test_reductions(m):
    objects = np.array(samples(residues(m), 60), object).reshape(5, 12)
    a = objects.astype(residues(m))
    for function, axis in itertools.product([np.add, np.subtract, np.multiply], [0, 1]):
        assert ints(function.reduce(a, axis)) == (function.reduce(objects, axis) % m).tolist()
        wanted = function.accumulate(objects, axis) % m
        assert ints(function.accumulate(a, axis)) == wanted.tolist()
    flat, values = a.ravel(), objects.ravel().tolist()
    assert mparith.sum(flat, 5).value == (sum(values) + 5) % m
    assert mparith.prod(flat[:3]).value == math.prod(values[:3]) % m
    assert mparith.sumprod(flat, values).value == sum(x * x for x in values) % m
    assert Modulus(m).pow_many(flat, 3) == [pow(x, 3, m) for x in values]
    totals = np.zeros(2, a.dtype)
    np.add.at(totals, np.arange(60) % 2, flat)
    assert ints(totals) == [sum(values[::2]) % m, sum(values[1::2]) % m]


@pytest.mark.once
@pytest.mark.parametrize("m", [2**16384, 2**16384 - 1, 3**5000], ids=range(3))
def test_the_widest(m):
    xs = [m - 1, 7**5000 % m, 11]
    a = np.array(xs, residues(m))
    assert ints(a * a - a + 1 / a) == [(x * x - x + pow(x, -1, m)) % m for x in xs]
    assert ints(a**300) == [pow(x, 300, m) for x in xs]


def test_integers_are_absorbed():
    a, x = np.array([1, 2, 3], residues(7)), Modulus(7)(5)
    for other in np.array([-1, 8, 2]), arrays.asarray([-1, 8, 2]), np.array([6, x + 3, 2], object):
        assert (a + other).dtype == (other * a).dtype == a.dtype and ints(a + other) == [0, 3, 5]
    assert (a == 8).tolist() == [True, False, False] and (a == x - 2).tolist()[2]
    assert ints(np.arange(3) * x) == [0, 5, 3] == ints(x * np.arange(3))
    assert ints(np.concatenate([np.arange(7, 9), a])) == [0, 1, 1, 2, 3]
    assert ints(np.where(a == 2, a, -1)) == [6, 2, 6] and np.array([x, 9]).dtype == a.dtype
    assert ints(np.arange(5, 9, dtype=a.dtype)) == [5, 6, 0, 1] and np.ones(1, a.dtype)[0] == 1
    assert ints(np.unique(np.array([9, 1, 2, 8], a.dtype))) == [1, 2]


def test_what_residues_refuse():
    a, b = np.array([1, 2], residues(7)), np.array([1, 2], residues(5))
    for call in [
        *(lambda: a + b, lambda: a * b[0], lambda: np.concatenate([a, b])),
        *(lambda: mparith.sumprod(a, b), lambda: Modulus(5).pow_many(a, 2)),
        lambda: np.add(a, a, out=b),
    ]:
        with pytest.raises(TypeError, match=r"residues modulo . and . do not mix"):
            call()
    for call in [
        *(lambda: a < a, a.max, a.argmax, lambda: a // a, lambda: a + 0.5, lambda: a**a),
        *(lambda: 2**a, lambda: np.sqrt(a), lambda: abs(a), lambda: a.astype(b.dtype)),
        *(lambda: Modulus(7).pow_many(2, a), lambda: a ** np.array([a[0]], object)),
    ]:
        with pytest.raises(TypeError):
            call()
    assert not (a == b).any() and (a != b).all() and a.dtype != b.dtype
    assert ints(np.array([13], residues(14)).astype(a.dtype)) == [6]
    for m in 0, -5, 2**16384 + 1, 2**100000:
        with pytest.raises(ValueError, match="modulus"):
            residues(m)


@moduli
def test_unreduced_memory_does_no_harm(m):
    size = residues(m).itemsize
    a = np.full(20 * size, 255, np.uint8).view(residues(m))
    assert a[0].value == (256**size - 1) % m
    assert all(len(x) == 20 for x in (a * a, a + a, a**1000, a ** np.arange(20), np.cumprod(a)))
    assert not np.empty(99, a.dtype).any()


def test_known_traps():
    p = 2**63 - 25
    x, y = np.array([p - 1], residues(p)), np.array([p - 2], residues(p))
    assert ints(x + y) == [p - 3] and ints(x * y) == [2]
    assert ints(np.array([3], residues(2**31 - 1)) ** (2**64 + 1)) == [129140163]
