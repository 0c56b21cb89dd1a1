"""Casts, text and bytes: a value arrives whole, or the cast raises."""

import io
import itertools
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer, Modulus
from tests.arrays.support import (
    LAYOUTS,
    WIDE,
    WIDEST,
    arrays,
    extremes,
    holds,
    ints,
    layouts,
    residues,
    samples,
    values_of,
    wide,
)

asarray, int128, int256, uint256 = arrays.asarray, arrays.int128, arrays.int256, arrays.uint256
BUILTIN = [np.dtype(code) for code in [*"bBhHiIlLq", ">i8", ">u2"]]


@pytest.mark.parametrize("source", [*WIDE[:6], *BUILTIN, residues(2**64), residues(3**99)], ids=str)
def test_between_integers(source):
    for target, layout in zip([*WIDE, *BUILTIN * (source.kind == "V")], itertools.cycle(LAYOUTS)):
        xs = [x for x in {*extremes(source), *extremes(target)} if holds(source, x)]
        good = [x for x in xs if holds(target, x)]
        assert ints(layout(good, source).astype(target)) == good
        for x in {*xs} - {*good}:
            with pytest.raises(OverflowError, match="does not fit"):
                layout([*good, x], source).astype(target)
        if np.can_cast(source, target):
            assert good == xs
    for m in 7, 2**64, 2**130 + 1:
        if source.char != "R":
            assert ints(np.array(xs, source).astype(residues(m))) == [x % m for x in xs]


@given(st.sampled_from(WIDE + WIDEST), layouts, st.data())
def test_to_and_from_other_types(dtype, layout, data):
    xs = data.draw(st.lists(values_of(dtype), max_size=4))
    a = layout(xs, dtype)
    assert a.astype(bool).tolist() == list(map(bool, xs))
    assert a.astype(str).tolist() == list(map(str, xs))
    assert {type(x) for x in a.astype(object)} <= {Integer}
    for kind in object, "U", "S", "T":
        assert ints(a.astype(kind).astype(dtype)) == xs
    for order in "little", "big":
        packed = arrays.to_bytes(a, order)
        assert packed == b"".join(x.to_bytes(a.itemsize, order, signed=dtype.signed) for x in xs)
        assert ints(arrays.from_bytes(memoryview(b"." + packed)[1:], dtype, order)) == xs
    if dtype.bits < 1024:
        assert a.astype(float).tolist() == list(map(float, xs)) == a.astype(complex).tolist()


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from([int128, wide(1088)]))
def test_from_a_float(x, dtype):
    for source in np.array([x]), np.array([x], np.longdouble), np.array([x], object):
        if holds(dtype, int(x)):
            assert ints(source.astype(dtype)) == [int(x)]
        else:
            with pytest.raises(OverflowError):
                source.astype(dtype)


@pytest.mark.parametrize("code", "efg")
def test_other_floats_are_rounded_once(code):
    limits = np.finfo(code)
    top = min(limits.maxexp - 2, 200)
    unit = 2 ** (top - limits.nmant)
    xs = [2**top + unit // 2, 2**top + unit // 2 + 1, -(2**top) - 3 * unit // 2]
    found = np.array(xs, int256).astype(code)
    assert ints(found.astype(int256)) == [2**top, 2**top + unit, -(2**top) - 2 * unit]
    with pytest.raises(OverflowError, match="too large"):
        np.array([2**limits.maxexp - 1], WIDEST[1]).astype(code)


def test_what_does_not_fit():
    assert np.array([2**200 + 2**147 + 1], int256).astype(float)[0] == 2.0**200 + 2.0**148
    assert ints(np.array([2**127 - 1], int128)) == [2**127 - 1]
    for call in [
        lambda: np.array([2**64 + 5], int256).astype(np.int64),
        lambda: np.array([2.0**127]).astype(int128),
        lambda: np.array([np.inf]).astype(int128),
        lambda: np.array([2**1024], wide(2048)).astype(float),
        lambda: np.array([1000], int128).astype("U3"),
        lambda: np.array([-1], uint256),
        lambda: np.full(2, 2**127, int128),
        lambda: np.arange(2**127 - 3, 2**127 + 1, dtype=int128),
        lambda: asarray([2**16384]),
        lambda: asarray([Decimal("1e999999999")]),
        lambda: arrays.from_bytes(bytes([7, *[0] * 7]), residues(7), "little"),
    ]:
        with pytest.raises(OverflowError):
            call()
    with pytest.raises(ValueError, match="NaN"):
        np.array([np.nan]).astype(int128)


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([], int128),
        ([-(2**127), 2**127 - 1], int128),
        ([2**127], arrays.uint128),
        ([2**127, -1], wide(192)),
        ([2**128], wide(192)),
        ([2**256 - 1], uint256),
        ([-(2**255)], int256),
        (np.array([2**64 - 1], "Q"), int128),
        ([Modulus(5)(1), 2], residues(5)),
    ],
)
def test_the_narrowest_dtype(values, dtype):
    assert asarray(values).dtype == dtype and ints(asarray(values)) == list(values)


def test_what_asarray_takes():
    items = [7, Integer(7), np.uint8(7), Decimal("7.0"), Decimal("0.07E+2"), Fraction(7), b"7"]
    assert ints(asarray(items)) == [7] * 7 == ints(np.array(items, int128))
    assert ints(asarray(x for x in range(3))) == [0, 1, 2] == ints(asarray(range(3)))
    assert ints(asarray([[1, "2"], (3, 2**70)])) == [[1, 2], [3, 2**70]]
    assert asarray("0x10").shape == () and asarray(2**70)[()] == 2**70
    a = np.zeros(2, uint256)
    assert asarray(a) is a and np.array([Integer(1)]).dtype == object
    for bad in [1.0], np.ones(2), [None], [[1], [1, 2]], [1, [2]], {1}:
        with pytest.raises(TypeError):
            asarray(bad)
    for bad in [Decimal("1.5")], [Decimal("NaN")], [Fraction(1, 2)], np.ma.array([1], mask=True):
        with pytest.raises(ValueError):
            asarray(bad)
    with pytest.raises(TypeError, match="expected a dtype such as"):
        asarray([1], np.int64)


READERS = [
    lambda text: asarray(["1", text]),
    lambda text: np.array(["1", text]).astype(int256),
    lambda text: np.array(["1", text], "T").astype(int256),
    lambda text: np.loadtxt(io.StringIO(f"1;{text.strip()} \r\n"), int256, delimiter=";"),
]


@pytest.mark.parametrize("read", READERS)
def test_text_as_people_export_it(read):
    spellings = [
        "171",
        " 171\t",
        "+171",
        "0171",
        "0xab",
        "0XAB",
        " +0xAb\r\n",
        "\xa0171",
        "\ufeff171",
    ]
    assert [int(read(text)[1]) for text in spellings] == [171] * len(spellings)
    assert read("-0xAB")[1] == -171
    for text in "", "ab", "0x", "1 e", "--1", "0b1", "12\x00a":
        with pytest.raises(ValueError):
            read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1.2E+30", "rounded"), ("1,2e30", "rounded"), ("1,234", "separators"), ("12.0", "point")],
)
def test_bad_text_is_named_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=f"item 1, 0: .* is not an integer: .*{cause}") as caught:
        asarray([["1"], [text]])
    assert repr(text) in str(caught.value)


def test_bytes_that_are_refused():
    with pytest.raises(ValueError, match="17 bytes are not a whole number"):
        arrays.from_bytes(bytes(17), int128, "big")
    with pytest.raises(ValueError, match="byteorder"):
        arrays.to_bytes(asarray([1]), "native")
    assert arrays.from_bytes(b"", int128, "big").shape == (0,)
    assert arrays.to_bytes(asarray([[1, 2], [3, 4]]).T, "big")[15::16] == bytes([1, 3, 2, 4])


def test_dtypes():
    assert wide(128) is int128 and residues(Modulus(7)) == residues(Integer(7)) != int128
    assert len({int128, arrays.uint128, residues(2**128), residues(2**127), wide(128)}) == 4
    for dtype in *WIDE, residues(10**30):
        assert eval(repr(dtype), vars(arrays)) == dtype != np.dtype(f"V{dtype.itemsize}")
        assert np.zeros(5, dtype).nbytes == 5 * dtype.bits // 8
    assert wide(192, False).name == "uint192" and np.issubdtype(int128, np.integer)
    for bits in 0, 64, 130, 16448, -128, 2**999:
        with pytest.raises(ValueError, match="multiple of 64"):
            wide(bits)


def test_printing():
    assert repr(asarray([[100, -20]], int256)) == "array([[100, -20]], dtype=int256)"
    assert str(np.array([2**16383], WIDEST[1])) == f"[{2**16383}]"


def test_fields_of_a_structured_array():
    xs = samples(int256, 40)
    table = np.array([(1, x) for x in xs], [("flag", "u1"), ("amount", int256)])
    assert ints(np.sort(table, order="amount")["amount"]) == sorted(xs)
    assert ints(table["amount"] // 3) == [x // 3 for x in xs]


def test_a_cast_that_fails_inside_an_iterator():
    words, large = np.zeros(20_000, int), np.ones(20_000, wide(2048))
    large[15_000], words[15_000] = 2**1500, -1
    for call in [
        lambda: np.add.at(words, [0], large[15_000:15_001]),
        lambda: np.add(words, large, out=words),
        large.mean,
        lambda: large * 1.0,
    ]:
        with pytest.raises(OverflowError):
            call()


def test_genfromtxt_is_exact_or_raises():
    assert ints(np.genfromtxt([str(2**100 + 1), "-7"], int128)) == [2**100 + 1, -7]
    for text in "0xff", "1.2E+30":
        with pytest.raises(ValueError, match="genfromtxt cannot read"):
            np.genfromtxt(["1", text], int128)
    assert np.genfromtxt(["ab", "0xf"], None).tolist() == ["ab", "0xf"]
