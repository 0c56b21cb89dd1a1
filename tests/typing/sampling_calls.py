"""Typical calls of mparith.random and mparith.bits, for strict mypy to check."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from typing_extensions import assert_type

from mparith import Integer, Rational, bits, random
from mparith.random import PCG, ChaCha8, Generator, Permutation, Random, Weights, default_rng


def ranges(rng: Generator, n: Integer) -> None:
    assert_type(rng.below(10), int)
    assert_type(rng.below(np.int64(10)), int)
    assert_type(rng.below(n), Integer)
    assert_type(random.below(n), Integer)
    assert_type(rng.randrange(1, 10, 2), int)
    assert_type(rng.randrange(n), Integer)
    assert_type(rng.randrange(2, n - 1), Integer)
    assert_type(rng.randrange(0, 10**30, n), Integer)
    assert_type(rng.randint(1, 6), int)
    assert_type(rng.randint(1, n), Integer)
    assert_type(random.randint(n, 10**30), Integer)
    assert_type(rng.getrandbits(n), int)
    assert_type(rng.prime(64, safe=True), Integer)


def arrays(rng: Generator, n: Integer, out: NDArray[np.uint8]) -> None:
    assert_type(rng.integers(10), np.int64)
    assert_type(rng.integers(10, dtype=int), int)
    assert_type(rng.integers(2, dtype=bool), bool)
    assert_type(rng.integers(10, dtype=np.uint8), np.uint8)
    assert_type(rng.integers(10**30, dtype=object), int)
    assert_type(rng.integers(1, 6, size=8, endpoint=True), NDArray[np.int64])
    assert_type(rng.integers(0, n, (2, 3)), NDArray[np.int64])
    assert_type(rng.integers([3, 4]), NDArray[np.int64])
    assert_type(rng.integers(out), NDArray[np.int64])
    assert_type(rng.integers(2, size=8, dtype=bool), NDArray[np.bool_])
    assert_type(rng.integers(2**64, size=8, dtype=np.uint64), NDArray[np.uint64])
    assert_type(rng.integers(0, 9, 8, np.uint8), NDArray[np.uint8])
    assert_type(rng.integers(n, size=8, dtype=object), NDArray[np.object_])
    assert_type(random.integers(10, out=out), NDArray[np.uint8])
    assert_type(rng.random(), float)
    assert_type(rng.random((2, 3)), NDArray[np.float64])
    assert_type(rng.permutation(out), NDArray[np.uint8])
    assert_type(rng.choice(rng.permutation(5)), np.int64)
    rng.permutation([n, n])
    rng.shuffle(out, axis=1)


def populations(rng: Generator, items: list[Integer]) -> None:
    table = Weights([1, Fraction(1, 3), 0.5, Rational(1, 3), Integer(2)])
    assert_type(rng.choice("abc"), str)
    assert_type(rng.choice(items), Integer)
    assert_type(rng.choices(items, table, k=3), list[Integer])
    assert_type(rng.choices("ab", [Rational(1, 3), 1]), list[str])
    assert_type(random.sample(range(10**20), 2), list[int])
    assert_type(rng.sample(("a", "b"), k=2, counts=items), list[str])
    assert_type(next(rng.shuffled(items)), Integer)
    assert_type(rng.bernoulli(Rational(1, 3)), bool)
    assert_type(table.draw(rng), int)
    assert_type(table.draw(rng, 5), NDArray[np.int64])
    rng.shuffle(items)


def selections(rng: Generator, n: Integer) -> None:
    array: NDArray[np.float32] = np.ones(3, np.float32)
    assert_type(rng.choice(5, p=[1, 2, 3, 4, n]), int)
    assert_type(rng.choice(array, 2, replace=False, p=array), NDArray[np.float32])
    assert_type(rng.sample("abc", 2, weights=array), list[str])
    assert_type(rng.sample(array, 2, weights=Weights([1, 2, 3])), NDArray[np.float32])
    assert_type(rng.reservoir(iter("abc"), 2), list[str])
    assert_type(rng.permuted(array, axis=0), NDArray[np.float32])
    assert_type(rng.bernoulli(0.5, (2, 3)), NDArray[np.bool_])
    assert_type(Permutation(n, [1, 2])[0], int)
    assert_type(Random(1.5).gauss(0, 1), float)


def distributions(rng: Generator, n: Integer) -> None:
    assert_type(rng.binomial(n, Fraction(1, 3)), int)
    assert_type(rng.poisson([1.5, 2]), NDArray[np.int64])
    assert_type(random.discrete_gaussian(Rational(1, 2), size=3), NDArray[np.int64])
    assert_type(rng.multinomial(n, [1, 0.5]), NDArray[np.int64])
    rng.geometric(0.5, 3, dtype=object)


def sources(n: Integer) -> None:
    rng = default_rng(n)
    rng.setstate(rng.getstate())
    rng.state = default_rng([1, n]).state
    assert_type(rng.spawn(2), list[Generator])
    assert_type(PCG.from_bytes(PCG(1, n).to_bytes()), PCG)
    assert_type(np.random.Generator(rng.source.as_numpy()).normal(), float)
    assert_type(Generator(ChaCha8(bytes(32))).source.read(4), bytes)
    assert_type(Generator(np.random.PCG64(1)).uint64(), int)
    Generator(PCG(1, 2)).source.advance(n)


def words(n: Integer, x: NDArray[np.uint64]) -> None:
    pair = tuple[NDArray[np.uint64], NDArray[np.uint64]]
    assert_type(bits.add64(n, 1), tuple[int, int])
    assert_type(bits.sub8(np.uint8(1), 2, borrow=True), tuple[int, int])
    assert_type(bits.rem64(1, 2, n), int)
    assert_type(bits.mul64(x, 3), pair)
    assert_type(bits.add64(x, 0, x, out=(x, x)), pair)
    assert_type(bits.div64(0, x, n), pair)
    assert_type(bits.rem64(0, x, 7), NDArray[np.uint64])
