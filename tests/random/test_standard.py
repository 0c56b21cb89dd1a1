"""Random, against the class that it derives from."""

import copy
import inspect
import pickle
import random

import pytest
from scipy import stats

from mparith.random import Random, default_rng
from tests.support import outcome, output_of

pytestmark = pytest.mark.once


def test_it_gives_the_generators_streams():
    def draws(rng):
        cards = list(range(50))
        rng.shuffle(cards)
        singles = rng.random(), rng.getrandbits(99), rng.randbytes(9), rng.randint(1, 10**30)
        others = rng.choice("abc"), rng.randrange(5, 99, 3), rng.choices("ab", [1, 2], k=9)
        return cards, singles, others, rng.sample("abc", 4, counts=[2, 1, 5])

    for seed in (1, "text", b"bytes", [1, 2]):
        assert draws(Random(seed)) == draws(default_rng(seed)) == draws(Random(x=seed))
    assert Random(2.0).random() == Random(2).random() != Random(2.5).random()
    assert Random().random() != Random().random()


def test_every_other_method_runs():
    for name, method in inspect.getmembers(Random(1), inspect.ismethod):
        if name.endswith("variate") and name != "binomialvariate":
            assert isinstance(method(*[2.0] * len(inspect.signature(method).parameters)), float)
    rng = Random(1)
    assert isinstance(rng, random.Random) and 1 <= rng.triangular(1, 2) <= 2
    assert stats.kstest([rng.gauss(0, 1) for _ in range(5000)], "norm").pvalue > 1e-5


@pytest.mark.parametrize(
    "call",
    [
        *(
            "randrange(0)",
            "randrange(1.5)",
            "randrange(1.0)",
            "randrange(1, 9, 0)",
            "randint(3, 3)",
        ),
        *("randrange(5, step=2)", "choice([])", "choice({0: 7})", "choices({0: 7}, k=2)"),
        *("choices('ab', [1])", "choices('ab', 2)", "choices('a', k=-1)", "sample('a', 2)"),
        *("sample({1}, 1)", "sample('a', -1)", "shuffle({0: 1, 1: 2})", "shuffle((1, 2))"),
        *("getrandbits(0)", "getrandbits(-1)", "randbytes(0)", "seed(1, version=2)"),
    ],
)
def test_edge_cases_end_as_pythons_do(call):
    def run(rng):
        return eval(f"rng.{call}", {"rng": rng})

    assert outcome(run, Random(1)) == outcome(run, random.Random(1))


def test_states_and_pickles_keep_the_spare_gauss():
    rng, other = Random(1), Random(2)
    rng.gauss(0, 1)
    other.setstate(rng.getstate())
    twins = [other, copy.copy(rng), pickle.loads(pickle.dumps(rng))]
    expected = rng.gauss(0, 1), rng.random()
    assert all((twin.gauss(0, 1), twin.random()) == expected for twin in twins)
    with pytest.raises(ValueError, match="format 3"):
        rng.setstate(random.getstate())


def test_the_stored_forms():
    state = b"C\x30chacha8:" + bytes(40)
    assert (
        pickle.loads(b"cmparith.random\nRandom\n)R(K\x01" + state + b"Ntb.").randrange(1000) == 673
    )
    source = b"cbuiltins\ngetattr\ncmparith.random\nChaCha8\nVfrom_bytes\n\x86R" + state + b"\x85R"
    stored = (
        b"cmparith.random\n_load_shuffled\n(K\x01" + source + b"Vabc\nK\x03K\x02}K\x02K\x00s]tR."
    )
    assert list(pickle.loads(stored)) == ["a"]
    for damaged, cause in ((b"K\x02" + source, "format 2"), (b"K\x01" + source + b"0", "match")):
        with pytest.raises(ValueError, match=cause):
            pickle.loads(stored.replace(b"K\x01" + source, damaged).replace(b"R0Vabc", b"RVab"))


def test_a_subclass_with_its_own_bits():
    def draws(base):
        class Constant(base):
            def __init__(self, value, other):
                self.value, self.gauss_next = value, None

            def random(self):
                return self.value

        rng, cards = Constant(0.3, None), list(range(9))
        rng.shuffle(cards)
        return (
            cards,
            rng.randrange(99),
            rng.choices("abc", k=2),
            rng.sample(cards, 3),
            rng.gauss(0, 1),
        )

    assert draws(Random) == draws(random.Random)


def test_it_loads_only_when_asked_for():
    code = "import sys, mparith.random; print({'numpy', 'random'} & set(sys.modules))"
    assert output_of(code) == "set()"
