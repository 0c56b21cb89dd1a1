"""A check for each parser, on any bytes. test_fuzz.py and fuzzer.py supply them."""

import contextlib
import pickle
import re
from fractions import Fraction

import mparith
from mparith import Integer, Rational, SizeLimitError, config
from mparith.random import PCG, ChaCha8, Generator, default_rng
from tests.support import outcome


def integer_text(data):
    base, data = (data[0] % 40 - 1, data[1:]) if data else (10, data)
    for text in (data, data.decode(errors="replace")):
        assert outcome(Integer, text, base) == outcome(int, text, base)


def rational_text(data):
    text = data.decode(errors="replace")
    if not re.search(r"[eE][-+]?[\d_]{5}", text):
        with contextlib.suppress(ValueError, ZeroDivisionError):
            expected = Fraction(text)  # Newer Pythons accept more, and so do we.
            assert outcome(lambda: Rational(text) == expected) == (bool, True)
    with config(max_bits=10**5), contextlib.suppress(ValueError, ArithmeticError):
        assert Rational(str(Rational(text))) == Rational(text)


def format_spec(data):
    value, spec = (
        int.from_bytes(data[:1], "big", signed=True) ** 7,
        data[1:].decode(errors="replace"),
    )
    with config(max_bits=10**5):
        found = outcome(format, Integer(value), spec)
    assert found is SizeLimitError or found == outcome(format, value, spec)


def pickled_fields(data):
    # Unpickling runs any code that it is told to, so only the fields that reach us are varied.
    version, cut, data = *data[:2].ljust(2, b"\1"), data[2:]
    top, bottom = (int.from_bytes(part, "little", signed=True) for part in (data[:cut], data[cut:]))
    found = outcome(mparith._load_integer, version, data[:cut])
    assert found == ((int, top) if version == 1 else ValueError)
    found = outcome(lambda: mparith._load_rational(version, data[:cut], data[cut:]) * bottom == top)
    assert found == ((bool, True) if version == 1 and bottom > 0 else ValueError)


def saved_state(data):
    for kind in (PCG, ChaCha8):
        with contextlib.suppress(ValueError):
            source = kind.from_bytes(data)
            twin = pickle.loads(pickle.dumps(source))
            assert outcome(Generator(source).randbytes, 2000) == (
                bytes,
                Generator(twin).randbytes(2000),
            )
    generator = default_rng(1)
    before = generator.getstate()
    try:
        generator.setstate((before[0], data))
    except ValueError:
        assert generator.getstate() == before


def partly_read():
    source = ChaCha8(bytes(32))
    source.read(3)
    return source


SEEDS = {
    integer_text: [
        b"\x0b -1_000 ",
        b"\x010x_fF",
        b"\x010b1",
        "\x0b\u0661\u2003".encode(),
        b"%" * 99,
    ],
    rational_text: [b" -3/4 ", b"1_0.5e-3", b".5", b"7"],
    format_spec: [b"\x85*^+#020_x", b"c015,d", "A\u20ac<9n".encode(), b"\x03z9.3e", b"\x02c"],
    pickled_fields: [b"\x01\x02\xff\x80\x07", b"\x01\x09" + b"\xff" * 9 + bytes(8) + b"\x01"],
    saved_state: [source.to_bytes() for source in (PCG(1, 2), ChaCha8(bytes(32)), partly_read())],
}
