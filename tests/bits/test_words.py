import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mparith import Integer, bits


def edges(width):
    half = 2 ** (width // 2)
    return [0, 1, 2, half - 1, half, half + 1, 2 ** (width - 1) - 1, 2 ** (width - 1)] + [
        2**width - offset for offset in (half + 1, half, 2, 1)
    ]


def words(width):
    shortened = st.builds(int.__rshift__, st.integers(0, 2**width - 1), st.integers(0, width))
    return st.sampled_from(edges(width)) | shortened


def check_carries(width, x, y, carry):
    add, sub = getattr(bits, f"add{width}"), getattr(bits, f"sub{width}")
    assert add(x, y, carry) == divmod(x + y + carry, 2**width)[::-1]
    assert sub(x, y, carry) == ((x - y - carry) % 2**width, x < y + carry)


def check_wide(width, hi, lo, y):
    assert getattr(bits, f"mul{width}")(hi, lo) == divmod(hi * lo, 2**width)
    if y:
        assert getattr(bits, f"rem{width}")(hi, lo, y) == (hi << width | lo) % y
        for top in (hi % y, y - 1):
            assert getattr(bits, f"div{width}")(top, lo, y) == divmod(top << width | lo, y)


def test_add8_and_sub8_exhaustively():
    for x, y, carry in itertools.product(range(256), range(256), (0, 1)):
        check_carries(8, x, y, carry)


@pytest.mark.parametrize("width", [16, 32, 64])
@given(data=st.data())
def test_carries(width, data):
    check_carries(width, *data.draw(st.tuples(words(width), words(width), st.integers(0, 1))))


@pytest.mark.parametrize("width", [32, 64])
@given(data=st.data())
def test_products_and_quotients(width, data):
    check_wide(width, *data.draw(st.tuples(*[words(width)] * 3)))


@pytest.mark.parametrize("width", [32, 64])
def test_every_combination_of_edge_words(width):
    for x, y, z in itertools.product(edges(width), repeat=3):
        check_carries(width, x, y, z & 1)
        check_wide(width, x, y, z)


def test_any_integer_type_and_keywords():
    assert bits.add64(np.uint64(2**64 - 1), Integer(1), carry=True) == (1, 1)
    assert bits.sub8(x=0, y=1) == (255, 1)


@pytest.mark.parametrize("name", bits.__all__)
def test_bad_words(name):
    function, width = getattr(bits, name), int(name[3:])
    good = [1, 1, 2] if name[:3] in ("div", "rem") else [1, 1]
    for place in range(len(good)):
        for bad in (-1, 2**width, 2**200):
            with pytest.raises(OverflowError, match=f"unsigned {width}-bit word"):
                function(*good[:place], bad, *good[place + 1 :])
        with pytest.raises(TypeError):
            function(*good[:place], 1.0, *good[place + 1 :])


@pytest.mark.parametrize("carry", [-1, 2, 2**64])
@pytest.mark.parametrize("function", [bits.add8, bits.add64, bits.sub16, bits.sub32])
def test_bad_carry(function, carry):
    with pytest.raises(ValueError, match="must be 0 or 1"):
        function(1, 1, carry)


@pytest.mark.parametrize("function", [bits.div32, bits.div64, bits.rem32, bits.rem64])
def test_zero_divisor(function):
    with pytest.raises(ZeroDivisionError):
        function(1, 1, 0)


@pytest.mark.parametrize("function", [bits.div32, bits.div64])
def test_quotient_overflow(function):
    with pytest.raises(OverflowError, match="quotient"):
        function(5, 0, 5)
