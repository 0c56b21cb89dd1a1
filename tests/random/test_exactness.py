"""Probabilities, from counting the words that give each outcome; and the words beside each edge."""

import collections
import math
from fractions import Fraction

import gmpy2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from _mparith.random import logarithms
from mparith import Integer
from mparith.random import Generator, Replay
from tests.limbs.transforms import THOROUGH
from tests.random import law_model
from tests.random.support import assert_follows, edges, hostile_words
from tests.support import B

pytestmark = pytest.mark.once

WORDS = hostile_words(400)
C = Fraction(math.exp(-1 / 1009))


def outcome(name, parameters, *words):
    """The draw, if these words make one."""
    try:
        return getattr(Generator(Replay(words)), name)(*parameters)
    except EOFError:
        return None


def choose(n, k):
    return Fraction(math.comb(n, k))


SEARCHES = [
    ("binomial", (4, 0.5), lambda k: choose(4, k) / 16),
    ("binomial", (5, Fraction(2, 3)), lambda k: choose(5, k) * 2**k / 3**5),
    ("hypergeometric", (5, 3, 6), lambda k: choose(5, k) * choose(3, 6 - k) / choose(8, 6)),
    ("geometric", (0.999,), lambda k: Fraction(0.999) * (1 - Fraction(0.999)) ** (k - 1)),
    ("poisson", (0.001,), lambda k: Fraction(math.exp(-0.001) * 0.001**k / math.factorial(k))),
]


@pytest.mark.parametrize(("name", "parameters", "probability"), SEARCHES)
def test_the_words_of_a_search_bracket_each_probability(name, parameters, probability):
    # A word that holds a threshold decides nothing alone. Those from c on are rejected.
    def outcome_of(word):
        value = outcome(name, parameters, word)
        return (value, None if value is not None or word > B * C else word)

    runs = edges(outcome_of)
    words = collections.Counter()
    for (first, (value, _)), (stop, _) in zip(runs, [*runs[1:], (B, None)], strict=True):
        words[value] += stop - first
    rejected = words.pop(None)
    assert abs(Fraction(rejected, B) - (1 - C)) < 2**-50
    accepted = B - rejected
    for value, count in words.items():
        error = 2**-50 * probability(value) if name == "poisson" else 0
        assert Fraction(count - 16, accepted) - error < probability(value)
        assert probability(value) < Fraction(count + 2, accepted) + error
    for first, _ in runs[1:]:
        assert_words_follow(name, parameters, [first - 1], [first], [first, B - 1], [first, 0])


def assert_words_follow(name, parameters, *starts):
    for start in starts:
        assert_follows(
            lambda g: getattr(g, name)(*parameters),
            lambda take: getattr(law_model, name)(take, *parameters),
            [*start, *WORDS],
        )


STAIRS = [
    ("geometric", (0.06,), 12, lambda k: 0.06 * 0.94 ** (k - 1)),
    ("discrete_laplace", (1,), 2, lambda k: math.tanh(0.5) * math.exp(-abs(k))),
    ("discrete_gaussian", (0.5,), 2, lambda k: math.exp(-2 * k * k) / 1.2713415221890152),
    ("poisson", (64,), 22, lambda k: math.exp(k * math.log(64) - 64 - math.lgamma(k + 1))),
    ("binomial", (127, 0.5), 16, lambda k: math.comb(127, k) / 2**127),
    (
        "hypergeometric",
        (128, 128, 128),
        12,
        lambda k: math.comb(128, k) ** 2 / math.comb(256, 128),
    ),
]


@pytest.mark.parametrize(("name", "parameters", "span", "probability"), STAIRS)
def test_the_words_of_a_staircase_bracket_each_probability(name, parameters, span, probability):
    # Each place has equally many low halves. On each step, the accepted high halves come first.
    accepted, unknown = {}, span * 2**22
    for index in range(span):
        half = ((index + 1) * 2**32 - 1) // span
        for step in range(10):
            low = 2**31 >> step
            if (value := outcome(name, parameters, low << 32 | half)) is not None:
                (_, _), (stop, _) = edges(
                    lambda x, half=half: outcome(name, parameters, x << 32 | half), low, 2 * low - 1
                )
                accepted[value] = stop - low
                if index < 2 and step < 3:
                    edge = stop << 32 | half
                    assert_words_follow(name, parameters, [edge - 2**32], [edge, 0], [edge, B - 1])
    total = sum(accepted.values())
    assert sum(map(probability, accepted)) > 1 - unknown / total
    # So the counts are in proportion to the probabilities, to within the one word in doubt.
    mode = max(accepted, key=accepted.get)
    for value, count in accepted.items():
        ratio = probability(value) / probability(mode)
        assert count / (accepted[mode] + 1) < ratio < (count + 1) / accepted[mode]


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("geometric", (0.04,)), ("discrete_laplace", (2**50,)), ("discrete_laplace", (2**90,))],
)
def test_steps_beyond_the_first_word(name, parameters):
    for zeros in (1, 2, 3, 9):
        assert_words_follow(
            name, parameters, [1, *[0] * zeros, 1, 0], [2**62, 2**62, *[0] * zeros, 1, 0]
        )


@pytest.mark.parametrize("precision", [64, 128, 512])
@settings(max_examples=1000 if THOROUGH else 30)
@given(st.data())
def test_logarithms_keep_their_bounds(precision, data):
    numbers = st.integers(1, 300) | st.integers(1, 2**300)
    top, bottom, x, y = (Integer(data.draw(numbers)) for _ in range(4))
    step = Integer(data.draw(st.integers(-int(x), int(y))))
    with gmpy2.context(precision=2000):
        ratio = gmpy2.log(gmpy2.mpq(top, bottom))
        assert abs(int(logarithms.log(top, bottom, precision)) - ratio * 2**precision) < 5
        expected = int(step) * ratio
        for before, after in ((x, x + step), (y, y - step)):
            expected += law_model.log_factorial(int(before)) - law_model.log_factorial(int(after))
        found = logarithms.log_of_table((top, bottom), step, [(x, 1), (y, -1)], precision)
        assert abs(int(found) - expected * 2**precision) < 70
