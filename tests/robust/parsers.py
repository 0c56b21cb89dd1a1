"""A check for each parser, on any bytes. test_fuzz.py and fuzzer.py supply them."""

import io
import pickle
import re
import sys
import tempfile
import warnings
from fractions import Fraction
from pathlib import Path

import numpy as np

import mparith
from _mparith.ntheory.factoring import checkpoint, sieving
from mparith import Integer, Rational, SizeLimitError, config
from mparith._command import REFUSALS
from mparith._expressions import evaluate
from mparith.random import PCG, ChaCha8, Generator
from tests.support import outcome


def integer_text(data):
    base, data = (data[0] % 40 - 1, data[1:]) if data else (10, data)
    for text in (data, data.decode(errors="replace")):
        assert outcome(Integer, text, base) == outcome(int, text, base)


def newest_fraction(text):
    """Fraction(text), with the spellings that older Pythons lack."""
    if sys.version_info < (3, 12):
        text = re.sub(r"\s*/\s*", "/", text)
    if sys.version_info < (3, 11):
        text = re.sub(r"(?<=\d)_(?=\d)", "", text)
    return Fraction(text)


def rational_text(data):
    text = data.decode(errors="replace")
    exponent = re.search(r"[eE]([-+]?\d+(?:_\d+)*)\s*\Z", text)
    huge = exponent and abs(int(exponent[1])) > 10**5
    # Fraction would compute a huge power, so it judges the rest of such a text.
    expected = outcome(
        lambda: newest_fraction(
            text[: exponent.start()] + "e0" if huge else text
        ).as_integer_ratio()
    )
    if huge and not isinstance(expected, type) and expected[1][0]:
        expected = SizeLimitError
    with config(max_bits=10**5 if huge else 10**6):
        assert outcome(lambda: Rational(text).as_integer_ratio()) == expected
        if not isinstance(expected, type):
            assert Rational(str(Rational(text))).as_integer_ratio() == expected[1]


def format_spec(data):
    value, spec = (
        int.from_bytes(data[:1], "big", signed=True) ** 7,
        data[1:].decode(errors="replace"),
    )
    with config(max_bits=10**5):
        found = outcome(format, Integer(value), spec)
    if found is SizeLimitError:  # A character takes at most 32 bits.
        assert any(32 * int(number) > 10**5 for number in re.findall(r"\d+", spec))
    else:
        assert found == outcome(format, value, spec)


def pickled_fields(data):
    # Unpickling runs any code that it is told to, so only the fields that reach us are varied.
    version, cut, data = *data[:2].ljust(2, b"\1"), data[2:]
    top, bottom = (int.from_bytes(part, "little", signed=True) for part in (data[:cut], data[cut:]))
    found = outcome(mparith._load_integer, version, data[:cut])
    assert found == ((int, top) if version == 1 else ValueError)
    found = outcome(lambda: mparith._load_rational(version, data[:cut], data[cut:]) * bottom == top)
    assert found == ((bool, True) if version == 1 and bottom > 0 else ValueError)


# A queue of up to 8 bytes follows its length, and at most 124 words of a block have been used.
QUEUE = b"|".join(rb"\x%02x.{%d}" % (length, length) for length in range(9))
STATES = {
    PCG: rb"pcg:.{16}",
    ChaCha8: rb"(readbuf:(%b))?chacha8:\x00{7}[\x00-\x7c].{32}" % QUEUE,
}


def saved_state(data):
    for kind, fresh in ((PCG, PCG(1, 2)), (ChaCha8, ChaCha8(bytes(32)))):
        generator = Generator(fresh)
        before = generator.getstate()
        loaded = outcome(generator.setstate, (before[0], data))
        if not re.fullmatch(STATES[kind], data, re.DOTALL):
            assert loaded is outcome(kind.from_bytes, data) is ValueError
            assert generator.getstate() == before
            continue
        source = kind.from_bytes(data)
        assert loaded == (type(None), None)
        assert source.to_bytes() == fresh.to_bytes() == data.removeprefix(b"readbuf:\0")
        twin = Generator(pickle.loads(pickle.dumps(source)))
        assert (
            Generator(source).randbytes(2000) == twin.randbytes(2000) == generator.randbytes(2000)
        )


def array_text(data):
    from mparith.arrays import asarray, int256

    text = data.decode(errors="replace")
    expected = outcome(int, text.lstrip("\ufeff"), 16 if "x" in text.lower() else 10)
    if expected is not ValueError and not -(2**255) <= expected[1] < 2**255:
        expected = OverflowError
    for item in text, data:
        assert outcome(lambda item=item: asarray([item], int256)[0]) == expected


def saved_array(data):
    from mparith.arrays import load, save

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # NumPy's, about headers in old styles
        try:
            array = load(io.BytesIO(data))
        except ValueError:
            return
    save(file := io.BytesIO(), array)
    again = load(io.BytesIO(file.getvalue()))
    assert again.dtype == array.dtype and (again == array).all()
    assert array.tobytes("A") in data


def expression(data):
    text = data.decode(errors="replace")
    try:
        with config(max_bits=2000):
            value = evaluate(text)
    except REFUSALS:
        return
    # Python judges plain arithmetic, which is safe to run, and small since we gave it a value.
    if re.fullmatch(r"[0-9 +\-*/%^()]+", text):
        exact = re.sub(r"\d+", r"F('\g<0>')", text).replace("^", "**").replace("//", "@")
        assert value == eval(exact, {"F": Exact})


class Exact(Fraction):
    """Stays exact under every operator. `@` stands for `//`, which would give an int."""

    def __matmul__(self, other):
        return Exact(self // other)


for name in ("add", "sub", "mul", "truediv", "mod", "pow", "neg", "pos"):
    operation = getattr(Fraction, f"__{name}__")
    setattr(Exact, f"__{name}__", lambda *operands, do=operation: Exact(do(*operands)))

FACTORS = {2**31 - 1: 1, 2**41 - 21: 1}
SEMIPRIME = mparith.prod(FACTORS)
OPENING = checkpoint.MARK + checkpoint._record(b"n", SEMIPRIME)


def checkpoint_file(data):
    # No mutation would get past the checksums, so these forms are sealed here.
    kind, count, rest = data[:1], int.from_bytes(data[1:2], "little") ** 8, data[2:]
    if kind == b"d":
        data = OPENING + checkpoint._record(kind, Integer.from_bytes(rest, "little"))
    elif kind in (b"c", b"r"):
        data = OPENING + checkpoint._record(kind, SEMIPRIME, count, rest)
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        file.write(data)
        try:
            method = "ecm" if kind == b"c" else "qs"
            assert mparith.factor(SEMIPRIME, method=method, checkpoint=file.name) == FACTORS
        except ValueError as error:
            assert "checkpoint" in str(error) and Path(file.name).read_bytes() == data


def some_relations():
    sieve = sieving.Sieving(None, SEMIPRIME, SEMIPRIME.bit_length(), 0).sieve
    sieve.gather(0, 1, 3)
    return sieve.records(sieve.count - 3)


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
    rational_text: [
        b" -3/4 ",
        b"1_0.5e-3",
        b".5",
        b"7",
        b"1 / 0_1",
        b"0.1e999_999",
        "\u0661/\u0662\u2003".encode(),
    ],
    format_spec: [b"\x85*^+#020_x", b"c015,d", "A\u20ac<9n".encode(), b"\x03z9.3e", b"\x02c"],
    pickled_fields: [b"\x01\x02\xff\x80\x07", b"\x01\x09" + b"\xff" * 9 + bytes(8) + b"\x01"],
    saved_state: [source.to_bytes() for source in (PCG(1, 2), ChaCha8(bytes(32)), partly_read())],
    expression: [b"-2^-3*(7//2)%5/9", b"gcd(0x1_0, 1e3) << ~-2", b"crt([1, 2], moduli=[3, 5])"],
    checkpoint_file: [
        OPENING + checkpoint._record(b"c", SEMIPRIME, 5),
        b"d.\xff\xff\xff\x7f",
        b"c\x02",
        b"r\x01" + some_relations(),
    ],
}
if np.lib.NumpyVersion(np.__version__) >= "2.2.0":
    STORED = Path(__file__).parents[1] / "arrays" / "stored"
    SEEDS[array_text] = [b" +1_2 ", b"-0XfF", b"1.2E+30", b"9" * 76, b"0x" + b"7" * 64]
    SEEDS[saved_array] = [path.read_bytes() for path in sorted(STORED.glob("*.npy"))]
