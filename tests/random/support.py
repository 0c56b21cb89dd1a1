"""Ways to count a rule's outcomes, to compare a sampler with its rule, and to test a sample."""

import collections
import contextlib
import itertools
import random
from fractions import Fraction

from scipy import stats

from _mparith.random import allow_estimates
from mparith.random import Generator, Replay
from tests.support import EDGE_LIMBS, B

SEED = bytes(range(32))


def exact_odds(rule, width, words):
    """Each outcome's probability, over every sequence of words that `rule` could take.

    Runs that need more than `words` words are left out.
    """
    odds = collections.Counter()
    for sequence in itertools.product(range(2**width), repeat=words):
        with contextlib.suppress(StopIteration):
            odds[rule(iter(sequence).__next__)] += 1
    return {outcome: Fraction(count, 2 ** (width * words)) for outcome, count in odds.items()}


def assert_uniform(odds, outcomes):
    assert set(odds) == set(outcomes)
    assert len(set(odds.values())) == 1


def hostile_words(count, seed=0):
    """Uniform words mixed with ones that rejection steps turn down."""
    source = random.Random(seed)
    return [
        source.choice(EDGE_LIMBS) if source.random() < 0.3 else source.getrandbits(64)
        for _ in range(count)
    ]


def assert_follows(sampler, rule, words):
    """The sampler gives what the rule gives, and takes exactly as many words."""
    generator, rest = Generator(Replay(words)), iter(words)
    assert sampler(generator) == rule(rest.__next__)
    assert generator.source.__reduce__()[1][0] == list(rest)


def word_with_low_product(n, low, modulus=B):
    """A word w with w * n % modulus == low, which must be a multiple of n's power of two."""
    twos = n & -n
    assert low % twos == 0
    return low // twos * pow(n // twos, -1, modulus) % modulus


def assert_fits(outcomes, shares):
    """A chi-square test of outcomes 0, 1, 2 and so on against the given relative frequencies."""
    counts = collections.Counter(outcomes)
    assert set(counts) <= set(range(len(shares)))
    total, whole = sum(counts.values()), sum(shares)
    expected = [float(total * Fraction(share) / whole) for share in shares]
    assert stats.chisquare([counts[i] for i in range(len(shares))], expected).pvalue > 1e-5


def assert_spread(values, n):
    """Uniform on [0, n): by position, and by residue, which is where a biased product shows."""
    values = [int(value) for value in values]
    for cells in {min(n, 3), min(n, 16)}:
        starts = [-(-n * i // cells) for i in range(cells + 1)]
        widths = [stop - start for start, stop in itertools.pairwise(starts)]
        assert_fits((value * cells // n for value in values), widths)
        residues = [(n - i + cells - 1) // cells for i in range(cells)]
        assert_fits((value % cells for value in values), residues)


@contextlib.contextmanager
def untouched(generator):
    before = generator.getstate()
    yield
    assert generator.getstate() == before


@contextlib.contextmanager
def without_estimates():
    """Make exact arithmetic decide every comparison."""
    allow_estimates(False)
    try:
        yield
    finally:
        allow_estimates(True)


def edges(outcome_of, low=0, high=B - 1):
    """The runs of words that give one outcome, where each outcome has one run: (first, outcome)."""

    def changes(low, high, first, last):
        if first == last:
            return []
        if high - low == 1:
            return [(high, last)]
        middle = (low + high) // 2
        there = outcome_of(middle)
        return changes(low, middle, first, there) + changes(middle, high, there, last)

    first = outcome_of(low)
    return [(low, first), *changes(low, high, first, outcome_of(high))]
