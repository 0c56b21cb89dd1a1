"""Each loop on wide integers gives int's result or raises, and leaves `out` old or right."""

import itertools
import math
import operator
import re
from fractions import Fraction

import gmpy2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mparith
from mparith import Integer, Modulus
from tests.arrays.support import (
    LAYOUTS,
    WIDE,
    WIDEST,
    arrays,
    bounds,
    extremes,
    holds,
    ints,
    layouts,
    samples,
    values_of,
    wide,
)
from tests.support import rounding

int128, int256, uint128, uint256 = arrays.int128, arrays.int256, arrays.uint128, arrays.uint256


def power(x, e):
    if e < 0:
        raise ValueError
    if abs(x) > 1 and (x.bit_length() - 1) * e > 16384:
        raise OverflowError
    return x ** (e if abs(x) > 1 or not e else 2 + e % 2)


def left_shift(x, count):
    if x and count > 16384:
        raise OverflowError
    return x << min(count, 16384)


BINARY = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.floor_divide: operator.floordiv,
    np.remainder: operator.mod,
    np.fmod: lambda x, y: abs(x) % abs(y) * (-1 if x < 0 else 1),
    np.divide: lambda x, y: int(x) / int(y),
    np.power: power,
    np.left_shift: left_shift,
    np.right_shift: lambda x, count: x >> min(count, 16385),
    np.bitwise_and: operator.and_,
    np.bitwise_or: operator.or_,
    np.bitwise_xor: operator.xor,
    np.minimum: min,
    np.maximum: max,
    np.gcd: math.gcd,
    np.lcm: math.lcm,
}
RELATIONS = {
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
}
UNARY = {
    np.negative: operator.neg,
    np.positive: operator.pos,
    np.absolute: abs,
    np.invert: operator.invert,
    np.sign: lambda x: (x > 0) - (x < 0),
    np.square: lambda x: x * x,
    np.floor: int,
    np.reciprocal: lambda x: 1 / x,
    np.bitwise_count: int.bit_count,
    np.isnan: lambda x: False,
    np.isfinite: lambda x: True,
    arrays.bit_length: int.bit_length,
    arrays.isqrt: math.isqrt,
}
MODELS = BINARY | RELATIONS | UNARY
MODELS |= {
    arrays.powmod: pow,
    arrays.mul_wide: operator.mul,
    np.clip: lambda x, a, b: min(max(x, a), b),
}


def expected(function, dtype, operands):
    try:
        value = MODELS[function](*operands)
    except (ArithmeticError, ValueError) as error:
        return type(error)
    return OverflowError if dtype.kind == "V" and not holds(dtype, value) else value


def check(function, dtypes, rows, layout=np.array, most_errors=6):
    """All the rows that have a result, together; then some that raise, each among the others."""

    def operands(rows):
        return [layout([row[k] for row in rows], dtype) for k, dtype in enumerate(dtypes)]

    dtype = function(*operands([])).dtype
    outcomes = [(row, expected(function, dtype, row)) for row in rows]
    good = [(row, value) for row, value in outcomes if not isinstance(value, type)]
    assert ints(function(*operands([row for row, _ in good]))) == [value for _, value in good]
    bad = [pair for pair in outcomes if isinstance(pair[1], type)]
    for row, error in bad[:: len(bad) // most_errors + 1]:
        mixed = [*good[:9], (row, 7), *good[:20]]
        out = layout([7] * len(mixed), dtype)
        with pytest.raises(error):
            function(*operands([row for row, _ in mixed]), out=out)
        assert all(x in (7, value) for x, (_, value) in zip(ints(out), mixed, strict=True))


@pytest.mark.parametrize("dtype", WIDE, ids=str)
def test_every_loop_at_the_extremes(dtype):
    pairs = list(itertools.product(extremes(dtype), repeat=2))
    pairs += zip(samples(dtype, 100, 1), samples(dtype, 100, 2), strict=True)
    for function in BINARY | RELATIONS:
        check(function, [dtype, dtype], pairs)
    for function in UNARY:
        check(function, [dtype], [(x,) for x in extremes(dtype) + samples(dtype, 30)])


@pytest.mark.once
@pytest.mark.parametrize("dtype", WIDEST, ids=str)
def test_the_widest(dtype):
    pairs = list(zip(samples(dtype, 30, 1), samples(dtype, 30, 2), strict=True))
    for function in BINARY | RELATIONS:
        check(function, [dtype, dtype], pairs + [(x, 77) for x, _ in pairs])
    for function in UNARY:
        check(function, [dtype], [(x,) for x in extremes(dtype)])


@pytest.mark.parametrize(
    "function", [*BINARY, *RELATIONS, arrays.mul_wide], ids=lambda f: f.__name__
)
@given(data=st.data(), layout=layouts, first=st.sampled_from(WIDE))
def test_any_dtypes_in_any_layout(function, data, layout, first):
    others = [first] * 8 + WIDE + [np.dtype(code) for code in "bHlQ"]
    dtypes = data.draw(st.permutations([first, data.draw(st.sampled_from(others))]))
    rows = data.draw(st.lists(st.tuples(*map(values_of, dtypes)), max_size=3))
    check(function, dtypes, rows * 4, layout, most_errors=1)


@pytest.mark.parametrize("function", [np.add, np.multiply, np.floor_divide, np.bitwise_xor])
def test_against_gmpy2(function):
    xs, ys = samples(int256, 99, 1), [y or 1 for y in samples(int256, 99, 2)]
    result = function(np.array(xs, arrays.int512), np.array(ys, int256))
    assert ints(result) == list(map(BINARY[function], map(gmpy2.mpz, xs), ys))


@pytest.mark.parametrize("dtype", WIDE[:6], ids=str)
@pytest.mark.parametrize("kind", [int, Integer])
def test_a_scalar_takes_the_dtype(dtype, kind):
    xs = samples(dtype, 24)
    for function, y, side in itertools.product(BINARY, [3, 70, bounds(dtype)[1]], [1, -1]):
        result = function(*[np.zeros(0, dtype), kind(y)][::side]).dtype
        assert result == (np.float64 if function is np.divide else dtype)
        wanted = {x: expected(function, result, (x, y)[::side]) for x in xs}
        good = [x for x in xs if not isinstance(wanted[x], type)]
        got = function(*[np.array(good, dtype), kind(y)][::side])
        assert ints(got) == [wanted[x] for x in good]


@pytest.mark.parametrize("dtype", WIDE[:2], ids=str)
def test_comparisons_are_right_for_any_number(dtype):
    xs = [*extremes(dtype), 2**100 + 1, 2**100]
    numbers = [-1, 2**127, 2**128, -(2**127) - 1, Integer(2) ** 20000, np.int8(-1), np.uint64(63)]
    numbers += [2.0**100, 0.5, math.inf, math.nan, np.float32(64), Fraction(129, 2), True]
    for (function, model), y in itertools.product(RELATIONS.items(), numbers):
        plain = y.item() if isinstance(y, np.generic) else y
        assert function(np.array(xs, dtype), y).tolist() == [model(x, plain) for x in xs]
        assert function(y, np.array(xs, dtype)).tolist() == [model(plain, x) for x in xs]
    assert (np.array([0, 1], dtype) == np.array([None, 1])).tolist() == [False, True]
    assert (np.array([2**70 + 1], dtype) > np.longdouble(2**70)).all()


@pytest.mark.parametrize("dtype", [int128, uint256], ids=str)
def test_operands_of_other_kinds(dtype):
    a = np.array([5, 2**100], dtype)
    assert ints(a + np.array([1, Integer(2)], object)) == [6, 2**100 + 2]
    assert (a * 0.5).tolist() == [2.5, 2.0**99] and (a + np.float32(1)).dtype == np.float64
    assert (a * 1j).tolist() == [5j, 2.0**100 * 1j] and np.sqrt(a)[1] == 2.0**50
    assert ints(a >> 2**300) == [0, 0] and (a / 2**300)[1] == 2.0**-200
    assert ints(np.clip(a, -(2**300), 9)) == [5, 9]
    assert a.sum(dtype=object) == 2**100 + 5 and a.sum(dtype=float) == 2.0**100
    assert np.add(a, a, out=np.empty(2, object)).tolist() == [10, 2**101]
    with pytest.raises(OverflowError, match=f"Python integer does not fit {dtype}; use u?int512"):
        a + 2**300
    for other in Fraction(1, 2), np.array([0.5, 1], object), "1", None:
        with pytest.raises(TypeError):
            a + other
    with pytest.raises(TypeError):
        a /= 2
    with pytest.raises(TypeError):
        a & 1.0


def test_promotion():
    cases = [(int128, uint128, wide(192)), (int256, uint128, int256), (uint128, uint256, uint256)]
    cases += [(uint128, np.int8, wide(192)), (uint128, np.uint64, uint128), (int128, "Q", int128)]
    for first, second, both in [*cases, (uint128, bool, uint128), (int256, "f", np.float64)]:
        x, y = np.ones(1, first), np.ones(1, second)
        assert np.result_type(x, y) == (x + y).dtype == np.concatenate([y, x]).dtype == both
    assert np.result_type(uint128, 5) == uint128
    x, y = (np.ones(1, dtype) for dtype in WIDEST)
    assert (x == y).all()
    with pytest.raises(TypeError, match="no dtype holds both"):
        x + y


def test_a_result_need_only_fit_out():
    a, out = np.array([2**126, 5], int128), np.zeros(2, int256)
    assert ints(np.multiply(a, a, out=out)) == [2**252, 25]
    assert np.sum([a, a, a], axis=0, out=out)[0] == 3 * 2**126
    counts = np.array([5, 5], uint128)
    counts += np.array([-5, 1])
    assert ints(counts) == [0, 6]


def test_an_overflow_names_a_dtype_that_would_do():
    a, u = np.array([2**126], int128), np.array([2**127], uint128)
    for call in (lambda a: a + a, lambda a: a * a, lambda a: a**7, lambda a: 0 - a << 700):
        for x in a, u:
            with pytest.raises(OverflowError, match=f"fit {x.dtype}; use ") as caught:
                call(x)
            wider = eval(re.search("use (.*)", str(caught.value))[1], vars(arrays))
            if "negative" not in str(caught.value):
                assert call(x.astype(wider))[0] == call(int(x[0]))
    with pytest.raises(OverflowError, match="use dtype=object"):
        a ** (10**30)


@pytest.mark.parametrize("dtype", WIDE[:6], ids=str)
def test_divmod(dtype):
    xs, ys = samples(dtype, 60, 1), [y if abs(y) > 1 else 5 for y in samples(dtype, 60, 2)]
    x, y = np.array(xs, dtype), np.array(ys, dtype)
    np.divmod(x, y, out=(y, x))
    assert list(zip(ints(y), ints(x), strict=True)) == list(map(divmod, xs, ys))


@pytest.mark.parametrize("dtype", [int128, uint256, wide(576)], ids=str)
@pytest.mark.parametrize("function", [np.add, np.bitwise_xor, np.minimum, np.maximum, np.gcd])
def test_reductions_along_any_axis(dtype, function):
    objects = np.array([x >> 9 for x in samples(dtype, 210)], object).reshape(5, 6, 7)
    a = objects.astype(dtype)
    for axis in 0, 1, 2:
        assert ints(function.reduce(a, axis)) == function.reduce(objects, axis).tolist()
        assert ints(function.accumulate(a, axis)) == function.accumulate(objects, axis).tolist()
        places = [0, 3, 1, 4]
        wanted = function.reduceat(objects, places, axis).tolist()
        assert ints(function.reduceat(a, places, axis)) == wanted
    assert function.reduce(a[::-1, ::2], None) == function.reduce(objects[::-1, ::2].ravel())
    chosen = objects % 3 == 0
    assert function.reduce(a, None, where=chosen, initial=4) == function.reduce(
        [4, *objects[chosen]]
    )


def test_other_reductions():
    empty, a = np.zeros(0, uint128), np.array([3, 7, 11, 15, 19], int128)
    assert (empty.sum(), empty.prod(), np.bitwise_and.reduce(empty)) == (0, 1, 2**128 - 1)
    assert (a.prod(), np.bitwise_and.reduce(a), np.subtract.reduce(a)) == (65835, 3, -49)
    assert ints(np.multiply.outer(a[:2], a[:2])) == [[9, 21], [21, 49]] and a.all()
    with pytest.raises(ValueError, match="zero-size"):
        empty.max()


@given(st.sampled_from(WIDE), st.data())
def test_a_sum_is_right_or_raises(dtype, data):
    xs = data.draw(st.lists(values_of(dtype), max_size=9))
    a = np.array(xs, dtype)
    try:
        assert a.sum() == sum(xs)
    except OverflowError:
        assert not all(holds(dtype, total) for total in itertools.accumulate(xs))
    assert mparith.sum(a[::-1]) == sum(xs) and mparith.prod(a) == math.prod(xs)
    assert mparith.sumprod(a, a[::-1]) == sum(map(operator.mul, xs, xs[::-1]))
    assert Modulus(1009).pow_many(a, 5) == [pow(x, 5, 1009) for x in xs]


@pytest.mark.parametrize("dtype", WIDE, ids=str)
@pytest.mark.parametrize("kind", [None, np.int64, object])
def test_scatter_with_repeated_indices(dtype, kind):
    xs = [x >> 9 for x in samples(dtype if kind is None else np.dtype("L"), 99)]
    places = np.arange(99) ** 2 % 13 - 6
    a, wanted = np.zeros(8, dtype), np.zeros(8, object)
    np.add.at(a, places, np.array(xs, kind or dtype))
    np.add.at(wanted, places, np.array(xs, object))
    assert ints(a) == wanted.tolist()
    np.subtract.at(a, places, np.array(xs, kind or dtype))
    assert not a.any()
    with pytest.raises(OverflowError):
        np.add.at(a, [1, 2, 1], np.array([bounds(dtype)[1], 1, 1], dtype))
    assert a[1] in (0, bounds(dtype)[1])


@pytest.mark.parametrize("dtype", WIDE, ids=str)
def test_overlap_where_and_broadcasting(dtype):
    objects = np.array([x >> 9 for x in samples(dtype, 60)], object)
    a, chosen = objects.astype(dtype), np.arange(60) % 3 == 0
    for x in a, objects:
        x[1:] += x[:-1]
        x[:-2] += x[2:]
        x += x[::-1]
        np.add(x, x, out=x, where=chosen)
        x.reshape(6, 10)[...] += x[:10]
    assert ints(a) == objects.tolist()
    np.floor_divide(a, chosen, out=a, where=chosen)  # What is masked cannot raise.


@pytest.mark.parametrize("dtype", WIDE[:6], ids=str)
def test_functions_of_three_operands(dtype):
    rows = list(zip(*(samples(dtype, 80, seed) for seed in range(3)), strict=True))
    rows += itertools.product([x for x in (-2, -1, 0, 1, 2, 9) if holds(dtype, x)], repeat=3)
    check(arrays.powmod, [dtype] * 3, rows)
    check(np.clip, [dtype] * 3, rows)


@pytest.mark.parametrize("m", [1, 2, 1009, 2**64, 2**127 - 1, 2**255 - 19, 10**50, -1009])
@pytest.mark.parametrize("count", [3, 40])
def test_powers_with_one_modulus(m, count):
    xs, es = samples(int128, count), [abs(e) for e in samples(int256, count, 1)]
    assert ints(arrays.powmod(xs, es, m)) == [pow(x, e, m) for x, e in zip(xs, es, strict=True)]
    assert ints(arrays.powmod(3, es, m)) == [pow(3, e, m) for e in es]
    units = [x for x in xs if math.gcd(x, m) == 1]
    assert ints(arrays.invert(units, m)) == [pow(x, -1, m) for x in units]
    if abs(m) > 1:
        with pytest.raises(ValueError, match="not invertible"):
            arrays.invert([*units, 0], m)


def test_dtypes_of_our_functions():
    u = np.array([2, 3], uint256)
    assert arrays.powmod(u, -1, 2**255 - 19).dtype == uint256 == arrays.isqrt(u).dtype
    assert arrays.powmod(np.arange(3), 2, 5).dtype == int128
    assert arrays.mul_wide(u, np.array([1], int128)).dtype == wide(384)
    assert ints(arrays.mul_wide(np.array([-(2**63)]), np.array([2**64 - 1], "Q"))) == [
        2**63 - 2**127
    ]
    with pytest.raises(OverflowError, match="no dtype has"):
        arrays.mul_wide(np.ones(1, WIDEST[0]), u)
    for bad in np.ones(2), np.ones(2, arrays.residues(5)):
        with pytest.raises(TypeError):
            arrays.isqrt(bad)


def test_is_prime():
    xs = [*range(-3, 200), *range(2**64 - 99, 2**64 + 99), *range(2**255 - 40, 2**255)]
    assert arrays.is_prime(xs).tolist() == [x > 0 and gmpy2.is_prime(x) for x in xs]


@pytest.mark.parametrize("direction", range(4))
def test_the_rounding_mode_changes_nothing(direction):
    xs = samples(uint256, 50)
    a, floats, thirds = np.array(xs, uint256), list(map(float, xs)), [x / 3**40 for x in xs]
    with rounding(direction):
        found = a.astype(float), a / 3**40
    assert found[0].tolist() == floats and found[1].tolist() == thirds


@pytest.mark.parametrize("layout", LAYOUTS)
def test_known_traps(layout):
    least = layout([-(2**127)], int128)
    assert ints(least % -1) == [0] and str(least) == f"[{-(2**127)}]"
    for call in lambda: least // -1, lambda: abs(least), layout([10**38] * 2, int128).sum:
        with pytest.raises(OverflowError):
            call()
    assert mparith.sum(layout([10**38] * 2, int128)) == 2 * 10**38
    assert ints(layout([2**127 - 2], int128) - -1) == [2**127 - 1]
    assert ints(layout([-(2**255)], int256) * 1) == [-(2**255)]
    assert ints(np.minimum(layout([-1], int128), 0)) == [-1]
    assert ints(np.sort(layout([2**255, 1, 0], uint256))) == [0, 1, 2**255]
    keys = [(h << 64) + k for h in range(10) for k in range(10)]
    assert ints(np.unique(layout(keys * 2, uint128))) == keys
