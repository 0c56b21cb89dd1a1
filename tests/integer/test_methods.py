import copy
import itertools
import numbers
import pickle
from decimal import Decimal
from fractions import Fraction

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer
from tests.support import EDGES, integers, outcome, output_of

PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)
orders = st.sampled_from(["big", "little"])


class Tagged(Integer):
    def __new__(cls, value, base=None):
        return super().__new__(cls, value) if base is None else super().__new__(cls, value, base)


@given(integers)
def test_bits_and_parts(a):
    x = Integer(a)
    assert (x.bit_length(), x.bit_count()) == (a.bit_length(), a.bit_count())
    assert (x.real, x.imag, x.conjugate(), x.is_integer()) == (a, 0, a, True)
    assert x.as_integer_ratio() == (x.numerator, x.denominator) == (a, 1)
    assert type(x.numerator) is type(x.denominator) is int
    assert outcome(x.trailing_zeros) == ((int, gmpy2.bit_scan1(a)) if a else ValueError)


@given(integers, st.integers(-100, 2) | st.integers(-5000, 0))
def test_round(a, ndigits):
    unit = 10 ** max(-ndigits, 0)
    tie = a // unit * unit + unit // 2
    for value in (a, tie - 1, tie, tie + 1, unit // 2, unit // 2 + 1):
        assert round(Integer(value), ndigits) == round(value, ndigits)


def test_round_with_odd_arguments():
    assert round(Integer(10**50), -(10**30)) == round(Integer(7), -(2**63)) == 0
    assert round(Integer(15), 10**30) == round(Integer(15), None) == 15
    assert round(Integer(15), Integer(-1)) == 20
    with pytest.raises(TypeError):
        round(Integer(15), 1.0)


@given(integers | st.sampled_from(EDGES), st.integers(-1, 10), orders, st.booleans())
def test_to_bytes(a, extra, order, signed):
    length = a.bit_length() // 8 + extra
    expected = outcome(a.to_bytes, length, order, signed=signed)
    if (a, length) == (-1, 0):
        expected = OverflowError  # Older versions of int return b"".
    assert outcome(Integer(a).to_bytes, length, order, signed=signed) == expected


def test_to_bytes_at_the_edge_of_each_length():
    for length, sign, offset in itertools.product(range(1, 20), (1, -1), (-1, 0, 1)):
        a = sign * 2 ** (8 * length - 1) + offset
        expected = outcome(a.to_bytes, length, "big", signed=True)
        assert outcome(Integer(a).to_bytes, length, "big", signed=True) == expected


@given(st.lists(st.sampled_from([0, 0, 1, 127, 128, 255, 255]), max_size=30), orders, st.booleans())
def test_from_bytes(values, order, signed):
    expected = outcome(int.from_bytes, values, order, signed=signed)
    for source in (values, bytes(values), bytearray(values), iter(values)):
        assert outcome(Integer.from_bytes, source, order, signed=signed) == expected


def test_bytes_defaults_and_bad_arguments():
    assert Integer(65).to_bytes() == b"A"
    assert Integer.from_bytes(b"\x01\x00") == Integer.from_bytes(bytes=[1, 0]) == 256
    for arguments in ((1, "middle"), (1, b"big"), (1.0, "big"), (2**70, "big"), (-1, "big")):
        assert outcome(Integer(1).to_bytes, *arguments) == outcome((1).to_bytes, *arguments)
    for source in (3, "12", [256], [1.0], None):
        assert outcome(Integer.from_bytes, source, "big") == outcome(int.from_bytes, source, "big")


def test_construction():
    class Indexed:
        def __index__(self):
            return 2**70

    numbers_ = [True, -2.9, 1e300, Fraction(-7, 2), Decimal("1e40"), gmpy2.mpz(3) ** 99, Indexed()]
    for source in [*numbers_, float("nan"), float("inf"), 1j, None, [], Tagged(4)]:
        assert outcome(Integer, source) == outcome(int, source)
    for arguments in ((), (1, 10), ("1", 1.0), ("1", None), ("1", 2**70), ("1", 2, 3)):
        assert outcome(Integer, *arguments) == outcome(int, *arguments)
    assert Integer("z", base=Integer(36)) == Integer(x="35") == 35
    assert outcome(Integer, base=10) is outcome(Integer, "1", radix=10) is TypeError
    assert isinstance(Integer(), numbers.Integral)


@pytest.mark.parametrize("value", [0, -5, 2**64, -(3**5000)], ids=int.bit_length)
def test_subclass(value):
    x = Tagged(value)
    x.tag = "kept"
    assert (type(x), x, hash(x), x.tag) == (Tagged, value, hash(value), "kept")
    assert {type(result) for result in (x + x, 1 - x, +x, -x, abs(x), x.real, Integer(x))} == {
        Integer
    }
    assert type(Tagged.from_bytes(b"1")) is Tagged
    clones = [pickle.loads(pickle.dumps(x, protocol)) for protocol in PROTOCOLS]
    for clone in [*clones, copy.copy(x), copy.deepcopy(x)]:
        assert (type(clone), clone, clone.tag) == (Tagged, value, "kept")


def test_a_subclass_can_override_an_operator():
    class Odd(Integer):
        def __radd__(self, other):
            return "mine"

    assert (Integer(1) + Odd(2), 1 + Odd(2), Odd(2) + 1, Odd(2) * Odd(3)) == ("mine", "mine", 3, 6)


@given(integers)
def test_pickle_and_copy(a):
    x = Integer(a)
    for protocol in PROTOCOLS:
        assert outcome(pickle.loads, pickle.dumps(x, protocol)) == (int, a)
    assert type(copy.copy(x)) is Integer
    assert copy.copy(x) == copy.deepcopy(x) == a


STORED = b"\x80\x03cmparith\n_load_integer\nq\x00K\x01C\t\xff\xff\xff\xff\xff\xff\xff\xff\xfeq\x01"
STORED += b"\x86q\x02Rq\x03."


def test_the_stored_form_of_format_1():
    assert pickle.dumps(Integer(-(2**64) - 1), 3) == STORED
    assert pickle.loads(STORED) == -(2**64) - 1
    with pytest.raises(ValueError, match="format 2"):
        pickle.loads(STORED.replace(b"K\x01", b"K\x02"))


def test_the_digit_limit_of_int_does_not_apply():
    code = """
        import pickle
        from mparith import Integer
        x = Integer("1" + "0" * 5000)
        assert all(pickle.loads(pickle.dumps(x, p)) == 10**5000 for p in range(6))
        print(len(str(x)), len(f"{x:,}"))
    """
    assert output_of(code, PYTHONINTMAXSTRDIGITS="640") == "5001 6667"
