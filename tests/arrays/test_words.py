import itertools
import random

import numpy as np
import pytest

from mparith import Integer, bits

every_function = pytest.mark.parametrize("name", bits.__all__)


def operands(name, count):
    """Valid operands as arrays of the word's dtype, rich in carries."""
    width, source = int(name[3:]), random.Random(count)
    edges = [0, 1, 2 ** (width // 2) - 1, 2 ** (width - 1) - 1, 2 ** (width - 1), 2**width - 1]
    x, y, z = (
        [source.choice([*edges, *(source.getrandbits(width) for _ in "abc")]) for _ in range(count)]
        for _ in "xyz"
    )
    if name[:3] in ("add", "sub"):
        z = [carry & 1 for carry in z]
    else:
        z = [divisor or 3 for divisor in z]
    if name[:3] == "div":
        x = [hi % divisor for hi, divisor in zip(x, z, strict=True)]
    return [np.array(v, f"uint{width}") for v in (x, y, z)[: 2 if name[:3] == "mul" else 3]]


def expected(name, *arguments):
    """The defining equations, in Python's integers."""
    x, y, *z = np.broadcast_arrays(*(np.array(value).astype(object) for value in arguments))
    base = 2 ** int(name[3:])
    results = {
        "add": lambda: ((x + y + z[0]) % base, (x + y + z[0]) // base),
        "sub": lambda: ((x - y - z[0]) % base, -((x - y - z[0]) // base)),
        "mul": lambda: (x * y // base, x * y % base),
        "div": lambda: ((x * base + y) // z[0], (x * base + y) % z[0]),
        "rem": lambda: ((x * base + y) % z[0],),
    }[name[:3]]()
    return [result.tolist() for result in results]


def call(name, *arguments, out=None):
    results = getattr(bits, name)(*arguments, out=out[0] if out and name[:3] == "rem" else out)
    results = (results,) if name[:3] == "rem" else results
    assert all(result.dtype == f"uint{name[3:]}" for result in results)
    assert not out or all(result is target for result, target in zip(results, out, strict=False))
    return [result.tolist() for result in results]


@every_function
def test_every_length(name):
    for count in [*range(20), 63, 64, 65, 513, 4200]:
        arguments = operands(name, count)
        assert call(name, *arguments) == expected(name, *arguments)


@pytest.mark.parametrize("name", ["add8", "sub8"])
def test_bytes_exhaustively(name):
    arguments = np.ix_(range(256), range(256), range(2))
    assert call(name, *arguments) == expected(name, *arguments)


@every_function
def test_integers_mix_with_arrays(name):
    arrays = operands(name, 4200)
    singles = {"div": [0, 77, 2 ** int(name[3:]) - 1]}.get(name[:3], [200, 77, 1])
    for place in range(len(arrays)):
        arguments = [*singles[:place], arrays[place], *singles[place + 1 : len(arrays)]]
        assert call(name, *arguments) == expected(name, *arguments)


@every_function
def test_out_in_any_layout_and_overlapping_the_operands(name):
    x, *rest = operands(name, 301)
    want = expected(name, x, *rest)
    spare = np.zeros(2 * 301, x.dtype)
    assert call(name, x, *rest, out=(spare[::2], spare[1::2])) == want
    for shift, side in itertools.product((-1, 0, 1), (1, -1)):
        spare[1:302] = x
        out = (spare[1 + shift : 302 + shift], np.zeros_like(x))[::side]
        assert call(name, spare[1:302], *rest, out=out) == want


def test_other_dtypes_and_layouts():
    x = np.arange(12).reshape(3, 4)
    unaligned = np.zeros(97, np.uint8)[1:].view(np.uint64).reshape(3, 4)
    unaligned[...] = x
    want = expected("sub64", x, 5, x % 2)
    for same in (
        x.astype("i1"),
        x.astype(">u8"),
        x.astype("u8", order="F"),
        unaligned,
        x.astype("O"),
    ):
        assert call("sub64", same, Integer(5), x % 2 == 1) == want
    assert call("add8", np.array(255), np.uint8(1)) == [0, 1]
    assert call("mul32", 2**31, 6, out=(np.zeros(2, "u4"), np.zeros(2, "u4"))) == [[3, 3], [0, 0]]


@pytest.mark.parametrize("name", [name for name in bits.__all__ if name[:3] in ("add", "sub")])
def test_a_bad_carry_is_found_anywhere(name):
    x, y, carries = operands(name, 4200)
    for place, bad in itertools.product((0, 37, 4100, 4199), (2, 2 ** (int(name[3:]) - 1))):
        damaged = carries.copy()
        damaged[place] = bad
        with pytest.raises(ValueError, match="must be 0 or 1"):
            call(name, x, y, damaged)


ONES = np.ones(3, np.uint32)


@pytest.mark.parametrize(
    ("name", "arguments", "error", "cause"),
    [
        ("add32", [np.array([1, 1, -1]), 1], OverflowError, "x does not fit"),
        ("add32", [ONES, np.array([1, 1, 2**32])], OverflowError, "y does not fit"),
        ("add32", [ONES, 2**32], OverflowError, "y does not fit"),
        ("add32", [ONES, 1, np.array([0, 0, 2], "u4")], ValueError, "carry must be 0 or 1"),
        ("sub32", [ONES, 1, np.array([0, 0, -1])], ValueError, "borrow must be 0 or 1"),
        ("sub32", [ONES, 1, 2], ValueError, "borrow must be 0 or 1"),
        ("mul32", [ONES, np.ones(3)], TypeError, "float64"),
        ("mul32", [ONES, np.array([1, 1, 1.5], object)], TypeError, "float"),
        ("mul32", [ONES, np.ma.masked_equal([1, 2, 3], 2)], TypeError, "masked"),
        ("mul32", [ONES, [1, 2, 3]], TypeError, "list"),
        ("mul32", [ONES, ONES[:2]], ValueError, "broadcast"),
        ("div32", [0, 1, np.array([1, 1, 0])], ZeroDivisionError, "zero"),
        ("div32", [ONES, 1, np.array([2, 2, 1])], OverflowError, "quotient"),
        ("rem32", [ONES, 1, 0], ZeroDivisionError, "zero"),
    ],
)
def test_bad_operands_leave_out_alone(name, arguments, error, cause):
    targets = (ONES * 7, ONES * 7)
    for out in (None, targets):
        with pytest.raises(error, match=cause):
            call(name, *arguments, out=out)
    assert (np.array(targets) == 7).all()


def test_bad_out():
    good = ONES * 7
    for out, error, cause in [
        (good, TypeError, "tuple of two"),
        ((good, None), TypeError, "NumPy array"),
        ((good, np.zeros(3, "u8")), TypeError, "dtype"),
        ((good, np.frombuffer(bytes(12), "u4")), ValueError, "read-only"),
        ((good, good[::-1]), ValueError, "overlap"),
        ((good, np.zeros(4, "u4")), ValueError, "shapes"),
        ((good[:1], good[1:2]), ValueError, "out has shape"),
    ]:
        with pytest.raises(error, match=cause):
            bits.add32(ONES, ONES, out=out)
    assert (good == 7).all()


@pytest.mark.parametrize("name", ["add8", "sub64", "mul64", "div32", "rem64"])
def test_arrays_of_several_parts(name):
    function, short = getattr(bits, name), operands(name, 1001)
    wanted = np.tile(np.array(expected(name, *short), short[0].dtype), 1100)
    long = [np.tile(x, 1100) for x in short]
    assert (np.array(function(*long), ndmin=2) == wanted).all()

    spaced = [np.repeat(x, 2)[::2] for x in long]
    spaced[0] = spaced[0].astype(">u8")
    out = np.zeros(wanted.shape, wanted.dtype, order="F")
    function(*spaced, out=out[0] if name == "rem64" else tuple(out))
    assert (out == wanted).all()


def test_a_fault_in_the_last_part_is_found_before_any_write():
    ones, out = np.ones(1_100_000, np.uint32), np.zeros((2, 1_100_000), np.uint32)

    def ending(value, dtype=np.uint32):
        return np.append(ones[1:], np.asarray(value)).astype(dtype)

    for function, arguments, error in [
        (bits.add32, (ending(-1, np.int64), 1), OverflowError),
        (bits.add32, (ones, 1, ending(2)), ValueError),
        (bits.div32, (0, ones, ending(0)), ZeroDivisionError),
        (bits.div32, (ending(2), ones, 2), OverflowError),
    ]:
        with pytest.raises(error):
            function(*arguments, out=tuple(out))
    assert not out.any()
