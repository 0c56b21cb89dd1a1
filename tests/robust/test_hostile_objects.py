"""Arguments that raise, re-enter, lie or change while they are being used."""

import contextlib
import copy
import itertools
import pickle
import re

import numpy as np
import pytest

import mparith
from benchmarks.long_calls import TOOLS
from mparith import Integer, Modulus, Rational, config
from mparith.compat import gmpy2 as stand_in
from mparith.random import PCG, ChaCha8, Generator, Replay, SystemSource, Weights, default_rng

pytestmark = pytest.mark.once

CALLS = [
    *("Z(h(A))", "Z('12', h(8))", "Z(A).digits(h(7))", "round(Z(A), h(-3))", "Z(9).to_bytes(h(3))"),
    *("Z.from_bytes([h(1), h(2)])", "gcd(h(A), h(B), h(6))", "lcm(h(A), h(B))", "isqrt(h(A))"),
    *("gcdext(h(A), h(B))", "divexact(h(A * B), h(B))", "remove(h(A), h(3))", "iroot(h(A), h(3))"),
    *("isqrt_rem(h(A))", "is_square(h(A))", "is_power(h(A))", "ilog(h(A), h(10))", "log(h(A))"),
    *("powmod(h(A), h(A), h(B))", "invert(h(A), h(B))", "jacobi(h(A), h(B))", "fib(h(300))"),
    *("kronecker(h(A), h(B))", "sqrtmod(h(4), h(B))", "crt([h(1), h(2)], [h(A), h(B)])"),
    *("multiplicative_order(h(2), h(101))", "primitive_root(h(101))", "is_prime(h(B), h(1))"),
    *("next_prime(h(A))", "prev_prime(h(A))", "list(primes(h(5), h(50)))", "factor(h(A))"),
    *("factor_partial(h(A), h(5))", "totient(h(A))", "divisors(h(36))", "factorial(h(30))"),
    *("comb(h(A), h(3))", "perm(h(A), h(3))", "lucas(h(300))", "primorial(h(300))"),
    *("sum([h(A), h(B)], h(1))", "prod([h(A), h(B)], h(2))", "sumprod([h(A)], [h(B)])"),
    *("remainders(h(A), [h(7), h(B)])", "Modulus(h(B)).mul(h(A), h(A))", "Rational(h(A), h(B))"),
    *("Modulus(B).pow_many([h(A), h(2)], h(A))", "Modulus(B).invert_many([h(A), h(2)])"),
    *("bits.add64(h(5), h(6), h(1))", "bits.div64(h(1), h(2), h(3))", "rng.below(h(A))"),
    *("rng.randrange(h(1), h(A), h(3))", "rng.randint(h(1), h(A))", "rng.getrandbits(h(99))"),
    *("rng.randbytes(h(9))", "rng.integers(h(1), h(9), h(3)).tolist()", "rng.uint64n(h(9))"),
    *(
        "rng.sample('abc', h(2), counts=[h(1), h(2), h(A)])",
        "rng.choices('ab', [h(1), h(A)], k=h(2))",
    ),
    *("rng.prime(h(70))", "rng.go_perm(h(4))", "rng.bernoulli(h(1))", "default_rng(h(A)).uint64()"),
]


def evaluate(expression, wrap):
    names = {"Z": Integer, "A": 3**200, "B": 2**521 - 1, "h": wrap, "rng": default_rng(1)}
    return eval(expression, TOOLS | names)


class Refusal(Exception):
    pass


class Index:
    def __init__(self, value, action):
        self.value, self.action = value, action

    def __index__(self):
        self.action()
        return self.value


def refuse(*_):
    raise Refusal


OPERATORS = "add radd sub rsub mul rmul floordiv mod neg abs lt le gt ge bool lshift rshift pow and"
LIES = {f"__{name}__": refuse for name in OPERATORS.split()} | {"bit_length": refuse}


@pytest.mark.parametrize("expression", CALLS)
def test_an_index_that_raises(expression):
    for victim in range(expression.count("h(")):
        actions = itertools.chain([int] * victim, [refuse], itertools.repeat(int))
        with pytest.raises(Refusal):
            evaluate(expression, lambda value, actions=actions: Index(value, next(actions)))


@pytest.mark.parametrize("expression", CALLS)
def test_an_index_that_makes_the_same_call(expression):
    def wrap(value):
        return Index(value, lambda: evaluate(expression, int))

    assert evaluate(expression, wrap) == evaluate(expression, int)


@pytest.mark.parametrize("base", [int, Integer])
@pytest.mark.parametrize("expression", CALLS)
def test_a_subclass_counts_by_its_value(expression, base):
    assert evaluate(expression, type("Liar", (base,), LIES)) == evaluate(expression, int)


@pytest.mark.parametrize(
    "expression",
    [
        *("sum(xs)", "prod(xs)", "sumprod(xs, xs)", "remainders(10**90, xs)", "crt(xs, xs)"),
        *("Modulus(B).pow_many(xs, xs)", "Modulus(B).invert_many(xs)", "len(Weights(xs))"),
        *(
            "Z.from_bytes(xs)",
            "rng.sample(range(len(xs)), 2, counts=xs)",
        ),
        "Replay(xs).__reduce__()[1]",
    ],
)
@pytest.mark.parametrize("change", [list.clear, lambda xs: xs.extend([1] * 5000)])
def test_a_list_that_changes_while_it_is_read(expression, change):
    xs, changes = [], []
    xs += [
        Integer(101),
        Index(103, lambda: changes.append(change(xs))),
        *map(Integer, range(1, 200)),
    ]

    def read(xs):
        names = {"xs": xs, "Z": Integer, "B": 2**61 - 1, "rng": default_rng(1)}
        return eval(expression, TOOLS | globals() | names)

    try:
        found = read(xs)
    except ValueError as error:
        assert re.search(r"same length|there are \d+ \w+ but|does not match", str(error))
    else:
        # What was read before the list was cleared, or the list at one of its lengths.
        longest = [101, 103, *range(1, 200), *[1] * 10_000]
        assert any(found == read(longest[:length]) for length in (2, 201, 5201, 10_201))
    assert changes


def test_an_array_that_is_resized_while_it_is_read():
    xs = np.arange(1, 100_000)

    def ys():
        yield 1
        with pytest.raises(ValueError, match="resize"):
            xs.resize(2)
        yield from itertools.repeat(1, 99_998)

    assert mparith.sumprod(xs, ys()) == sum(range(100_000))


def test_buffers_that_are_not_contiguous():
    data = memoryview(bytes(range(64)))
    assert Integer.from_bytes(data[::-3]) == int.from_bytes(data[::-3], "big")
    assert ChaCha8(data[::2]).read(9) == ChaCha8(bytes(data[::2])).read(9)
    words = np.arange(100)[::-7]
    assert mparith.sum(words) == sum(words.tolist())


def test_a_buffer_is_let_go_after_an_error():
    data = bytearray(b"12x" * 100)
    with pytest.raises(ValueError):
        Integer(data)
    with config(max_bits=8), pytest.raises(OverflowError):
        Integer.from_bytes(data)
    data.clear()


EXAMPLES = [Integer(5), Rational(1, 2), Modulus(7), PCG(1, 2), ChaCha8(bytes(32)), SystemSource()]
EXAMPLES += [Replay([1]), default_rng(1), Weights([1, 2]), config(), mparith.primes(0, 9)]
EXAMPLES += [default_rng(1).shuffled("abc"), PCG(1, 2).as_numpy(), stand_in.mpz(5), stand_in.mpq(5)]


def half_built(example):
    cls = type(example)
    for make in (cls.__new__, object.__new__):
        with contextlib.suppress(TypeError):
            yield make(cls)
    for base in cls.__mro__[1:-1]:
        with contextlib.suppress(TypeError):
            yield base.__new__(base)
    with contextlib.suppress(TypeError, ValueError):
        example.__init__("no", "good", "at", "all")
    yield example


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: type(example).__name__)
def test_half_built_objects_raise_or_work(example):
    uses = [repr, hash, len, next, copy.copy, pickle.dumps, lambda x: x + x, lambda x: x == x]
    uses += [lambda x: Generator(x).below(9), lambda x: default_rng(1).choices("ab", x)]
    uses += [lambda x: Weights([1, 2]).draw(x)]
    for name in dir(example):
        if not name.startswith("_") and name not in ("cffi", "ctypes"):
            uses += [
                lambda x, name=name, arguments=arguments: getattr(x, name)(*arguments)
                for arguments in [(), (3,), (2, 3), ([1, 2],), (default_rng(1),)]
            ]
    worked = 0
    for target, use in itertools.product(half_built(example), uses):
        try:
            use(target)
            worked += 1
        except (TypeError, ValueError, AttributeError, ArithmeticError, LookupError, EOFError):
            pass
        except (RuntimeError, StopIteration):
            pass
    assert worked


def test_subclasses_with_slots_finalizers_and_cycles():
    seen = []

    class Tracked(Integer):
        def __del__(self):
            seen.append(self + 0)

    class Ratio(Rational):
        __slots__ = ("label",)

    for value in (0, -5, 3**900):
        x, r = Tracked(value), Ratio(value, 7)
        x.other, r.label = r, "seventh"
        assert type(x * x) is Integer and r * 7 == x and x.other.label == "seventh"
        del x
        assert seen.pop() == value
    with pytest.raises(TypeError):
        Integer(5).__class__ = Tracked


@pytest.mark.parametrize("victim", range(1, 6))
def test_a_store_that_is_interrupted_during_a_shuffle(victim):
    stores = itertools.count()

    class Cards(list):
        def __setitem__(self, index, value):
            if next(stores) == victim:
                raise Refusal
            super().__setitem__(index, value)

    cards = Cards(range(50))
    with pytest.raises(Refusal):
        default_rng(1).shuffle(cards)
    assert sorted(cards) == list(range(50))
