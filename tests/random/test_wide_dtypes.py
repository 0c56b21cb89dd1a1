"""Draws into the dtypes of mparith.arrays, and into objects, have the same values."""

import numpy as np
import pytest

from mparith import Integer
from mparith.random import default_rng
from tests.random import model
from tests.random.support import assert_follows, hostile_words, untouched
from tests.support import B

arrays = pytest.importorskip("mparith.arrays", exc_type=ImportError)

WORDS = hostile_words(6000)
MODULI = [1, 7, B - 1, B, B + 1, 2**255 - 19, 2**16384]
BOUNDS = [
    *((0, 1), (-5, 1000), (-(2**63), 2**63), (0, B), (0, B + 1), (-1, B), (B - 9, B + 9)),
    *((-(2**127), 2**127), (2**127 - 3, 2**127), (0, 2**128), (0, 2**120), (1, 2**120)),
    *((-(10**30), -(10**29)), (0, 2**255 - 19), (-(3**300), 5**200), (0, 2**16384)),
]


def dtypes_for(low, high):
    """With the modulus of each, which for a wide dtype is 0."""
    yield from ((arrays.residues(m), m) for m in MODULI)
    for bits in (128, 192, 256, 512, 16384):
        if -(2 ** (bits - 1)) <= low and high <= 2 ** (bits - 1):
            yield arrays.wide(bits), 0
        if low >= 0 and high <= 2**bits:
            yield arrays.wide(bits, signed=False), 0


def ints(array):
    return [int(x) for x in array.ravel().tolist()]


@pytest.mark.parametrize(("low", "high"), BOUNDS, ids=lambda x: x.bit_length())
def test_integers_follow_the_rule(low, high):
    for dtype, m in [(object, 0), *dtypes_for(low, high)]:

        def rule(take, m=m):
            return [(low + x) % m if m else low + x for x in model.batch(take, [high - low] * 6)]

        for arguments in ((low, high, 6), ([low] * 6, high, None), (low, [[high] * 3] * 2, None)):
            assert_follows(
                lambda g, a=(*arguments, dtype): ints(g.integers(*a)),
                rule,
                WORDS[: 100 + high.bit_length() // 4],
            )


def test_bounds_that_are_arrays_of_any_dtype():
    highs = np.array([3, 2**40, 2**100, 9, B, 2**126] * 9, object)
    for lows in (np.int8(-7), np.full(54, -7), np.full(54, -7, object).astype(arrays.int256)):
        for endpoint in (False, True):
            expected = default_rng(1).integers(-7, highs, dtype=object, endpoint=endpoint).tolist()
            for dtype in (arrays.int128, object):
                wide = highs.astype(arrays.uint128)
                found = default_rng(1).integers(lows, wide, dtype=dtype, endpoint=endpoint)
                assert found.dtype == dtype and found.tolist() == expected
    short = np.array([-9, 5, 2**62])
    expected = default_rng(1).integers(-10, short).tolist()
    assert default_rng(1).integers(-10, short.astype(arrays.int128)).tolist() == expected


def test_scalars_out_and_kinds():
    expected = default_rng(1).integers(10**30, size=3000, dtype=object)
    assert default_rng(1).integers(10**30, dtype=arrays.int128) == expected[0]
    out = np.zeros(6000, arrays.uint128)
    assert default_rng(1).integers(10**30, out=out[::2]).tolist() == expected.tolist()
    assert not any(out[1::2].tolist())
    for top in (9, B, 10**30):
        assert type(default_rng(1).integers(Integer(top), size=1, dtype=object)[0]) is Integer
        assert type(default_rng(1).integers(top, size=1, dtype=object)[0]) is int


def test_what_does_not_fit():
    generator = default_rng(1)
    for low, high, dtype, wider in (
        (0, 2**127 + 1, arrays.int128, "int256"),
        (-1, 5, arrays.uint256, "int64"),
        (0, 2**600, arrays.int512, r"wide\(640\)"),
    ):
        with untouched(generator), pytest.raises(ValueError, match=f"out of bounds.*{wider}"):
            generator.integers(low, high, 3, dtype)
    with untouched(generator), pytest.raises(TypeError, match="must hold integers"):
        generator.integers(np.ones(3, arrays.residues(7)))
    for n, dtype in ((2**127, arrays.int128), (2**128, arrays.uint128)):
        assert generator.binomial(n - 1, 1, dtype=dtype) == n - 1
        with pytest.raises(OverflowError, match="int256"):
            generator.binomial(n, 1, dtype=dtype)
    with pytest.raises(OverflowError, match="does not fit"):
        generator.discrete_laplace(9, 99, arrays.uint128)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        *(("discrete_gaussian", (sigma,)) for sigma in (3.2, 2**60, 2**120, [1, 2**70])),
        *(("binomial", (n, p)) for n in (50, 2**63, 2**126) for p in (0.3, 1 - 2**-50)),
        ("multinomial", (2**100, [1, 2, 0])),
    ],
)
def test_distributions(name, parameters):
    def draws(dtype):
        return ints(getattr(default_rng(1), name)(*parameters, (30, 2), dtype))

    expected = draws(object)
    for dtype, m in dtypes_for(min(expected), max(expected) + 1):
        assert draws(dtype) == [x % m if m else x for x in expected]


def test_wide_populations_and_weights():
    wide = default_rng(1).integers(2**200, size=(6, 5), dtype=arrays.uint256)
    for draw in (
        lambda g, x: g.choice(x, 4, axis=1),
        lambda g, x: g.choice(5, 4, p=x[0]),
        lambda g, x: g.permuted(x, 0),
        lambda g, x: g.permutation(x),
        lambda g, x: g.poisson(x, dtype=arrays.uint256),
    ):
        assert ints(draw(default_rng(1), wide)) == ints(draw(default_rng(1), wide.astype(object)))
