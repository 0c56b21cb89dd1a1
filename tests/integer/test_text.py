import array
import itertools
import locale

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mparith import Integer
from tests.support import integers, outcome

PIECES = [*"0019azZ_+- \t\n\x00\x1c.", "0x", "0X", "0o", "0b", "00", "\u0663", "\u2003", "\xb2"]
PIECES += ["\x85", "\U0001d7d8", "\ud800", "\x7f", "12345678"]
bases = st.sampled_from([0, 2, 8, 10, 16, 36]) | st.integers(-1, 38)


@settings(max_examples=10 * settings().max_examples)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join), bases)
def test_parsing_agrees_with_int(text, base):
    data = text.encode("utf-8", "replace")
    for source in (text, data, bytearray(data)):
        assert outcome(Integer, source, base) == outcome(int, source, base)
        assert outcome(Integer, source) == outcome(int, source)


@pytest.mark.parametrize("base", [0, 2, 10, 16])
def test_every_short_literal(base):
    for length in range(6):
        for text in map("".join, itertools.product("01bx_- ", repeat=length)):
            assert outcome(Integer, text, base) == outcome(int, text, base), text


def test_every_character_beside_a_digit():
    for code in [*range(0x3100), *range(0xFF00, 0xFF60), *range(0x1D7C0, 0x1D810)]:
        text = "1" + chr(code)
        assert outcome(Integer, text) == outcome(int, text), code
        assert outcome(Integer, text, 36) == outcome(int, text, 36), code


def test_other_buffers_and_subclasses():
    class Text(str):
        pass

    class Boastful(str):
        def __int__(self):
            return 7

    sources = [memoryview(b" 12 "), memoryview(b"1234")[::2], array.array("B", b"34"), Text("56")]
    for source in [*sources, Boastful("1")]:
        assert outcome(Integer, source) == outcome(int, source)
        assert outcome(Integer, source, 10) == outcome(int, source, 10)


def test_the_message_shows_the_text():
    with pytest.raises(ValueError, match=r"base 16: '0xg'"):
        Integer("0xg", 16)


@given(integers, st.integers(2, 36))
def test_digits_round_trip(a, base):
    text = Integer(a).digits(base)
    assert int(text, base) == a == Integer(text.upper(), base)
    assert repr(Integer(a)) == f"Integer({a})"


@pytest.mark.parametrize("base", [-1, 0, 1, 37, 2**70])
def test_digits_refuses_a_bad_base(base):
    with pytest.raises(ValueError, match="2 to 36"):
        Integer(5).digits(base)


SPEC_PARTS = [
    ["", "<", ">", "^", "=", "0=", "0<", "x^", "<<", "\u20ac=", "\x00>"],
    ["", "+", "-", " "],
    ["", "", "", "z"],
    ["", "#"],
    ["", "0"],
    ["", "0", "1", "5", "8", "9", "12", "13", "70", "\u0669"],
    ["", "", ",", "_", ",_"],
    ["", "", "", ".2", "."],
    ["", *"ddbboxxXXnnceEfFgG%sq", "dd"],
]


@settings(max_examples=15 * settings().max_examples)
@given(st.integers(-(10**7), 10**7) | integers, st.tuples(*map(st.sampled_from, SPEC_PARTS)))
def test_format_agrees_with_int(a, parts):
    spec = "".join(parts)
    assert outcome(format, Integer(a), spec) == outcome(format, a, spec)


def test_zero_padding_between_separators():
    for a, width, tail in itertools.product((0, -5, 1234, 10**9), range(18), (",", "_x", "_b")):
        for spec in (f"0{width}{tail}", f"+#0{width}{tail}", f"0>{width}{tail}"):
            assert format(Integer(a), spec) == format(a, spec)


@pytest.mark.parametrize("spec", ["9" * 30, "9" * 19, "0" * 40 + "7"])
def test_long_widths(spec):
    assert outcome(format, Integer(5), spec) == outcome(format, 5, spec)


@pytest.mark.parametrize(
    ("grouping", "expected"),
    [([3, 2, 0], "12.34.56.789"), ([3, 127], "123456.789"), ([], "123456789")],
)
def test_locale_grouping(monkeypatch, grouping, expected):
    conventions = locale.localeconv() | {"grouping": grouping, "thousands_sep": "."}
    monkeypatch.setattr("_locale.localeconv", lambda: conventions)
    assert format(Integer(123456789), "n") == expected
