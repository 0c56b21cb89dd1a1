"""Each distribution follows its rule word for word, by estimates and without them."""

import contextlib
import hashlib
import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from mparith import Integer, Rational, SizeLimitError, config
from mparith.random import PCG, Generator, Replay, Weights, default_rng
from tests.limbs.transforms import THOROUGH
from tests.random import law_model
from tests.random.support import assert_follows, hostile_words, untouched, without_estimates
from tests.support import B, rounding

once = pytest.mark.once
WORDS = hostile_words(6000)
THIRD = Fraction(1, 3)

# On both sides of each change: of search to stairs, of one word to two, of words to limbs, of the
# reflections, and of floats to exact parameters.
CASES = {
    "binomial": [
        *((1, 0.5), (10, 0.3), (10, 0.999), (126, 0.5), (127, 0.5), (1000, 0.5009), (1000, 0.501)),
        *((190, THIRD), (191, THIRD), (10**9, 1e-8), (10**6, 0.97), (2**47, 0.1), (2**50, 0.5)),
        *(
            (2**62, 2**-60),
            (10**30, Fraction(2, 3)),
            (10**40, 0.25),
            (10**400, Fraction(7, 10**400)),
        ),
        *((2**70, 1 - Fraction(3, 2**70)), (5, 5e-324), (1000, Fraction(1011, 2018))),
    ],
    "geometric": [
        (0.5,),
        (0.9,),
        (1 - 2**-53,),
        (0.0625,),
        (0.0624,),
        (THIRD,),
        (4.2e-8,),
        (4.1e-8,),
        (1e-40,),
    ],
    "poisson": [(1e-3,), (3,), (63.99,), (63.9995,), (64,), (1e4,), (1e14,), (2**52,), (10**35,)],
    "hypergeometric": [
        *((1, 1, 1), (5, 9, 6), (9, 5, 11), (100, 100, 100), (126, 126, 126), (128, 128, 128)),
        *((3000, 500, 2000), (2**55, 2**55, 10), (3, 10**30, 10**30 // 2), (10**15, 10**15, 10**9)),
        (10**50, 10**45, 10**44),
    ],
    "discrete_laplace": [
        (1e-300,),
        (1,),
        (THIRD,),
        (512,),
        (1.2e7,),
        (1.21e7,),
        (2**55,),
        (2**56,),
    ],
    "discrete_gaussian": [
        *(
            (0.1,),
            (0.5,),
            (3.2,),
            (Decimal("1000.5"),),
            (7122000,),
            (7123000,),
            (2**40 * 512 / 603,),
        ),
        *((2**54,), (2**55,), (2**63,), (2**64 * 512 // 603 + 1,), (2**128,), (3**700,)),
    ],
}
every_case = pytest.mark.parametrize(
    ("name", "parameters"),
    [pytest.param(name, x, id=f"{name}-{i}") for name in CASES for i, x in enumerate(CASES[name])],
)


def by_rule(name, parameters, count):
    return lambda take: [getattr(law_model, name)(take, *parameters) for _ in range(count)]


def singly(name, parameters, count):
    return lambda g: [getattr(g, name)(*parameters) for _ in range(count)]


def in_bulk(name, parameters, count):
    return lambda g: getattr(g, name)(*parameters, size=count, dtype=object).tolist()


def each_its_own(name, parameters, count):
    columns = [[x] * count for x in parameters]
    return lambda g: getattr(g, name)(*columns, dtype=object).tolist()


def outcome_and_next(sampler):
    generator = default_rng(7)
    return sampler(generator), generator.uint64()


@once
@every_case
def test_single_draws_follow_the_rule(name, parameters):
    count = 60 if THOROUGH else 5
    assert_follows(singly(name, parameters, count), by_rule(name, parameters, count), WORDS)


@every_case
def test_every_way_of_drawing_agrees(name, parameters):
    expected = outcome_and_next(singly(name, parameters, 100))
    for way in (in_bulk, each_its_own):
        assert outcome_and_next(way(name, parameters, 100)) == expected
    generator = default_rng(7)
    assert in_bulk(name, parameters, 5000)(generator)[:100] == expected[0]


@once
@every_case
def test_estimates_decide_as_exact_arithmetic_does(name, parameters):
    count = 3000 if THOROUGH else 8
    expected = outcome_and_next(singly(name, parameters, count))
    with without_estimates():
        assert outcome_and_next(in_bulk(name, parameters, count)) == expected


@once
@every_case
def test_estimates_put_each_edge_where_exact_arithmetic_does(name, parameters):
    def outcome(way, words, count=1):
        with contextlib.suppress(EOFError):
            return way(name, parameters, count)(Generator(Replay(words)))[0]

    more = (
        default_rng(1)
        .integers(B, size=1200 + 3 * int(max(parameters)).bit_length(), dtype="u8")
        .tolist()
    )
    for seed in range(40 if THOROUGH else 1):
        generator, twin = default_rng(seed), default_rng(seed)
        value, words = singly(name, parameters, 1)(generator)[0], []
        while twin.getstate() != generator.getstate():
            words.append(twin.uint64())
        # Raise the last word for as long as it gives the same draw: first its high half alone.
        *start, last = words
        for bit in range(63, -1, -1):
            if (higher := last + 2**bit) < B and outcome(singly, [*start, higher]) == value:
                last = higher
            for word in (last, min(last + 2**bit, B - 1)) if bit in (32, 0) else ():
                words = [*start, word, *more]
                found = outcome(singly, words), outcome(in_bulk, words, 64)
                with without_estimates():
                    assert found == (outcome(singly, words),) * 2


@once
@every_case
def test_tables_decide_as_estimates_do(name, parameters):
    def in_pieces(generator):
        return [x for _ in range(50) for x in in_bulk(name, parameters, 40)(generator)]

    assert outcome_and_next(in_bulk(name, parameters, 2000)) == outcome_and_next(in_pieces)


@once
@pytest.mark.parametrize("direction", [1, 2, 3])
def test_any_rounding_mode_gives_the_same_draws(direction):
    samplers = [in_bulk(name, CASES[name][i], 3000) for name in CASES for i in (1, 4)]
    samplers += [lambda g: g.multinomial(10**5, [0.1] * 30, size=30).tolist()]
    expected = list(map(outcome_and_next, samplers))
    with rounding(direction):
        assert list(map(outcome_and_next, samplers)) == expected


chances = st.floats(0, 1) | st.fractions(0, 1) | st.integers(0, 100).map(lambda x: x / 100)
counts = st.integers(0, 300) | st.integers(0, 10**7) | st.integers(0, 2**70)
reals = st.floats(0, 200) | st.floats(0, 1e25) | st.fractions(0, 10**6)
urns = st.tuples(counts, counts, st.fractions(0, 1)).map(lambda x: (*x[:2], int(sum(x[:2]) * x[2])))
calls = st.one_of(
    st.tuples(st.just("binomial"), st.tuples(counts, chances)),
    st.tuples(st.just("geometric"), st.tuples(chances.filter(bool))),
    st.tuples(st.just("hypergeometric"), urns),
    st.tuples(
        st.sampled_from(["poisson", "discrete_laplace", "discrete_gaussian"]), st.tuples(reals)
    ),
    st.tuples(st.just("multinomial"), st.tuples(counts, st.lists(reals, max_size=5).filter(any))),
)


@once
@settings(max_examples=3000 if THOROUGH else 100)
@given(calls, st.integers(0, 2**32))
def test_any_parameters_follow_the_rule(call, seed):
    source = random.Random(seed)
    words = [source.getrandbits(64) for _ in range(600)]
    assert_follows(in_bulk(*call, 2), by_rule(*call, 2), words)


@once
@pytest.mark.parametrize(
    ("n", "weights"),
    [
        (20, [1 / 6] * 6),
        (1007, [1, 1, 0, 2, 0]),
        (10**6, [1e-320, 1e308, 1e308, 1e300]),
        (300, [5e-324, 1e-323]),
        (10**25, [THIRD, 0, Decimal("0.1"), 10**30, 0]),
        (1000, [1, Decimal("1e-5000"), 1, Decimal("2e-5000")]),
        (0, [1, 2]),
        (7, [0, 3, 0]),
    ],
)
def test_multinomials_follow_the_rule(n, weights):
    rule = by_rule("multinomial", (n, weights), 2)
    for sampler in (
        in_bulk("multinomial", (n, weights), 2),
        in_bulk("multinomial", (n, Weights(weights)), 2),
        lambda g: g.multinomial([n, n], weights, dtype=object).tolist(),
        lambda g: g.multinomial(n, [weights, weights], dtype=object).tolist(),
    ):
        assert_follows(sampler, rule, WORDS)
    with without_estimates():
        assert_follows(in_bulk("multinomial", (n, weights), 2), rule, WORDS)


def test_parameters_broadcast():
    n, p = np.array([[0], [7], [10**6]]), np.array([0, 0.3, 1, 0.9], np.float32)
    expected = outcome_and_next(
        lambda g: [[[g.binomial(a, b) for b in p] for (a,) in n] for _ in range(2)]
    )
    assert outcome_and_next(lambda g: g.binomial(n, p, (2, 3, 4)).tolist()) == expected
    means = np.tile([0, 1e-3, 5, 500, 1e17, -0.0], 500)
    expected = outcome_and_next(lambda g: [g.poisson(x) for x in means.tolist()])
    assert outcome_and_next(lambda g: g.poisson(means).tolist()) == expected
    trials = [[5, 0], [2**60 + 1, 3]]
    cells = default_rng(1).multinomial(trials, [[1, 2, 3], [0, 1, 0]], size=(4, 2, 2))
    assert cells.shape == (4, 2, 2, 3) and cells.sum(-1).tolist() == [trials] * 4
    assert default_rng(1).binomial([2**60 + 1, 1.0], 1).tolist() == [2**60 + 1, 1]
    assert default_rng(1).poisson([], size=(3, 0)).shape == (3, 0)


def test_types_of_parameters_and_results():
    expected = default_rng(1).binomial(1000, 0.25)
    for n, p in (
        (Integer(1000), Rational(1, 4)),
        (np.uint16(1000), np.float32(0.25)),
        (1e3, Decimal("0.25")),
        (np.array(1000), np.array(0.25, np.longdouble)),
    ):
        found = default_rng(1).binomial(n, p)
        assert type(found) is int and found == expected
    for dtype, kind in ((np.uint16, np.uint16), (object, int), (int, int)):
        found = default_rng(1).binomial(1000, 0.25, dtype=dtype)
        assert type(found) is kind and found == expected
    assert default_rng(1).poisson(2, size=()).shape == ()
    assert (
        default_rng(1).binomial(1, 0.5, 9, bool).tolist()
        == default_rng(1).binomial(1, 0.5, 9).tolist()
    )


@pytest.mark.parametrize(
    ("name", "parameters", "value"),
    [
        *(("binomial", x, y) for x, y in (((0, 0.3), 0), ((9, 0), 0), ((9, 1), 9))),
        ("binomial", (10**30, Fraction(1)), 10**30),
        *(("hypergeometric", x, y) for x, y in (((1, 1, 0), 0), ((4, 0, 3), 3), ((4, 5, 9), 4))),
        ("hypergeometric", (10**30, 5, 10**30 + 5), 10**30),
        ("geometric", (1,), 1),
        ("poisson", (-0.0,), 0),
        ("discrete_laplace", (0,), 0),
        ("discrete_gaussian", (Decimal("0e-999999999"),), 0),
        ("multinomial", (9, [0, 1, 0]), [0, 9, 0]),
    ],
)
def test_one_value_takes_no_word(name, parameters, value):
    generator = Generator(Replay([]))
    assert np.array_equal(getattr(generator, name)(*parameters), value)
    assert in_bulk(name, parameters, 100)(generator) == [value] * 100


@once
@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        ("binomial(-1, 0.5)", ValueError, "n must not be negative"),
        ("binomial(2.5, 0.5)", ValueError, "whole"),
        ("binomial(5, 1.5)", ValueError, "from 0 to 1"),
        ("binomial(5, [0.5] * 999 + [nan])", ValueError, "finite"),
        ("binomial([1, 2], [0.5, 0.5, 0.5])", ValueError, "broadcast"),
        ("binomial([1, 2], 0.5, 3)", ValueError, "broadcast"),
        ("binomial(5, -1e-320, 0)", ValueError, "negative"),
        ("geometric(0)", ValueError, "above 0"),
        ("geometric([0.5, Fraction(0)])", ValueError, "above 0"),
        ("poisson(inf)", ValueError, "finite"),
        ("poisson('3')", TypeError, "not str"),
        ("poisson([1, None])", TypeError, "not NoneType"),
        ("poisson(3, -1)", ValueError, "negative"),
        ("poisson(3, 2.0)", TypeError, "integer"),
        ("poisson(3, dtype=float)", TypeError, "dtype"),
        ("poisson(3, 10**15)", SizeLimitError, "max_bits"),
        ("poisson(Decimal('1e-999999999'))", ValueError, "exponent"),
        ("hypergeometric(2, 3, 6)", ValueError, "exceed"),
        ("hypergeometric(2, -3, 0)", ValueError, "nbad"),
        ("discrete_laplace(Decimal('NaN'))", ValueError, "finite"),
        ("discrete_gaussian(-1)", ValueError, "sigma must not be negative"),
        ("multinomial(5, [0, 0.0])", ValueError, "all zero"),
        ("multinomial(5, [])", ValueError, "no weights"),
        ("multinomial(5, [[1, 2], [1, -2]])", ValueError, "negative"),
        ("multinomial([5, -1], [1, 2])", ValueError, "negative"),
        ("multinomial(5, [1, Decimal('1e-999999999')])", ValueError, "exponent"),
        ("bernoulli([0.5, 2])", ValueError, "from 0 to 1"),
        ("bernoulli(nan, 3)", ValueError, "finite"),
    ],
)
def test_bad_parameters_take_no_word(call, error, cause):
    generator = default_rng(1)
    with untouched(generator), pytest.raises(error, match=cause):
        eval(f"generator.{call}", globals() | vars(math) | locals())


def test_a_draw_that_does_not_fit():
    generator = default_rng(1)
    for call, wider in (
        (lambda: generator.binomial(128, 1, 5, np.int8), "numpy.int64"),
        (lambda: generator.binomial([1, 2], 1, dtype=bool), "numpy.int64"),
        (lambda: generator.discrete_laplace(9, 99, np.uint64), "numpy.int64"),
        (lambda: generator.binomial(2**63, 1, 1), "int128"),
        (lambda: generator.discrete_gaussian(2**128, 10**5), "int256"),
        (lambda: generator.geometric(Fraction(1, 2**20_000), 3), "object"),
        (lambda: generator.multinomial(2**70, [1, 1]), "int128"),
    ):
        with pytest.raises(OverflowError, match=f"use dtype=.*{wider}"):
            call()
    assert generator.binomial(127, 1, 1, np.int8)[0] == 127
    assert generator.binomial(2**63 - 1, 1, 1)[0] == 2**63 - 1
    assert generator.binomial(2**64 - 1, 1, 1, np.uint64)[0] == 2**64 - 1


def test_the_size_limit_is_for_results_alone():
    with config(max_bits=200):
        assert default_rng(1).discrete_gaussian(2**150).bit_length() > 140
        with pytest.raises(SizeLimitError):
            default_rng(1).discrete_gaussian(2**300)
        with pytest.raises(SizeLimitError):
            default_rng(1).discrete_gaussian(2**150, 3, object)
        with pytest.raises(SizeLimitError):
            default_rng(1).poisson([2**150], 3, object)
        with pytest.raises(SizeLimitError):
            default_rng(1).multinomial(2**150, [1, 1], dtype=object)


@once
def test_parameters_of_any_length():
    n = Integer(10) ** 3000
    calls = [("binomial", (n, THIRD)), ("poisson", (n,)), ("hypergeometric", (n, 2 * n, n))]
    for call in [*calls, ("geometric", (Rational(1, n),))]:
        expected = outcome_and_next(singly(*call, 3))
        with without_estimates():
            assert outcome_and_next(singly(*call, 3)) == expected


def assert_fits_law(values, law):
    """A chi-square test on up to 40 cells of about equal probability."""
    cuts = np.unique(law.ppf(np.linspace(0, 1, 41)[1:-1]))
    cuts = cuts[law.cdf(cuts) < 1]
    expected = np.diff([0, *law.cdf(cuts), 1]) * len(values)
    found = np.bincount(np.searchsorted(cuts, values), minlength=len(expected))
    assert stats.chisquare(found, expected).pvalue > 1e-5


def lattice_gaussian(sigma):
    points = np.arange(-int(12 * sigma) - 2, int(12 * sigma) + 3)
    weights = np.exp(-((points / sigma) ** 2) / 2)
    return stats.rv_discrete(values=(points, weights / weights.sum()))


@once
@pytest.mark.parametrize(
    ("name", "cases", "law"),
    [
        ("binomial", [(3, 0.5), (126, 0.5), (127, 0.5), (999, 0.5009), (999, 0.501)], stats.binom),
        (
            "geometric",
            [(0.9,), (0.0625,), (0.0624,), (4.2e-8,), (4.1e-8,), (2e-17,), (1.9e-17,)],
            stats.geom,
        ),
        ("poisson", [(0.1,), (63.99,), (64,), (1e6,)], stats.poisson),
        (
            "hypergeometric",
            [(5, 9, 6), (9, 5, 11), (126, 126, 126), (128, 128, 128), (3000, 500, 2000)],
            lambda good, bad, n: stats.hypergeom(good + bad, good, n),
        ),
        ("discrete_laplace", [(0.7,), (30,), (1.2e7,), (1.21e7,)], lambda t: stats.dlaplace(1 / t)),
        ("discrete_gaussian", [(0.5,), (3.2,), (40,)], lattice_gaussian),
        (
            "discrete_gaussian",
            [(7122000,), (7123000,), (2**54,), (2**55,)],
            lambda s: stats.norm(0, s),
        ),
        ("poisson", [(5e13,), (6e13,), (2**52,)], lambda mean: stats.norm(mean, mean**0.5)),
    ],
)
def test_chi_square(name, cases, law):
    generator = Generator(PCG(1, 2))
    for parameters in cases:
        values = getattr(generator, name)(*parameters, size=10**7 if THOROUGH else 10**5)
        assert_fits_law(values, law(*parameters))


def assert_share(hits, probability):
    assert stats.binomtest(int(np.sum(hits)), len(hits), probability).pvalue > 1e-5


@once
def test_cases_that_floats_get_wrong():
    generator, count = default_rng(1), 10**5
    rare = generator.binomial(2**62, 2**-60, count)
    assert_share(rare == 0, 0.0183156)
    assert rare.mean() == pytest.approx(4, abs=0.03)
    assert_share(generator.hypergeometric(2**55, 2**55, 10, count) == 5, 63 / 256)
    deviation = generator.hypergeometric(10**15, 10**15, 10**9, count).std()
    assert deviation == pytest.approx(15811.38, rel=0.01)
    cells = generator.multinomial(5, np.float32([0.1] * 10 + [0]), count).sum(0)
    assert cells[-1] == 0 and stats.chisquare(cells[:-1]).pvalue > 1e-5
    assert_share(generator.discrete_laplace(1, count) == 0, 0.462117)
    assert_share(generator.discrete_gaussian(0.5, count) == 0, 0.786571)
    wide = generator.discrete_gaussian(2**128, count, object)
    assert_share(wide & 1, 0.5)
    assert_share(abs(wide) < 2**128, 0.682689)
    for column, share in zip(
        generator.multinomial(999, [1, 2, 7], count).T, (1, 2, 7), strict=True
    ):
        assert_fits_law(column, stats.binom(999, share / 10))


def test_fixed_outputs():
    generator = default_rng(1)
    drawn = [in_bulk(name, x, 300)(generator) for name in CASES for x in CASES[name][:6]]
    drawn += [
        generator.discrete_gaussian(2**128),
        generator.multinomial(999, [1, 2, 7], 99).tolist(),
    ]
    drawn += [generator.choice(9, k, k > 9, range(1, 10)).tolist() for k in (9, 99)]
    drawn += [generator.reservoir(range(999), 9), generator.bernoulli(0.3, 99).tolist()]
    drawn += [generator.permuted(np.arange(99).reshape(9, 11), 0).tolist()]
    assert hashlib.sha256(repr(drawn).encode()).hexdigest()[:16] == "893f6a26cd7b5b11"
