from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsIndex, TypeAlias, TypeVar, final, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from typing_extensions import Buffer, Self, disjoint_base

from mparith import Integer

__all__ = [
    "PCG",
    "ChaCha8",
    "Generator",
    "Replay",
    "SystemSource",
    "Weights",
    "below",
    "bernoulli",
    "choice",
    "choices",
    "default_rng",
    "getrandbits",
    "getstate",
    "integers",
    "permutation",
    "prime",
    "randbytes",
    "randint",
    "random",
    "randrange",
    "sample",
    "seed",
    "setstate",
    "shuffle",
    "shuffled",
]
_T = TypeVar("_T")
_Exact: TypeAlias = SupportsIndex | float | Fraction | Decimal | np.floating[Any]
_Size: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
_Bound: TypeAlias = SupportsIndex | Sequence[Any] | NDArray[Any]
_Population: TypeAlias = Sequence[_T] | NDArray[Any]
_State: TypeAlias = tuple[int, Any]
_Seed: TypeAlias = SupportsIndex | str | bytes | bytearray | memoryview | np.random.SeedSequence

class _Seeded:
    def to_bytes(self) -> bytes: ...
    @classmethod
    def from_bytes(cls, data: Buffer) -> Self: ...
    def as_numpy(self) -> np.random.BitGenerator: ...

@final
class PCG(_Seeded):
    def __new__(cls, seed1: SupportsIndex, seed2: SupportsIndex) -> Self: ...
    def advance(self, count: SupportsIndex) -> None: ...

@final
class ChaCha8(_Seeded):
    def __new__(cls, seed: Buffer) -> Self: ...
    def read(self, n: SupportsIndex) -> bytes: ...

@final
class SystemSource: ...

@final
class Replay:
    def __new__(cls, words: Iterable[SupportsIndex]) -> Self: ...

_Source: TypeAlias = PCG | ChaCha8 | SystemSource | Replay | np.random.BitGenerator

@disjoint_base
class Generator:
    def __init__(self, source: _Source) -> None: ...
    @property
    def source(self) -> _Source: ...
    def __copy__(self) -> Self: ...
    def getstate(self) -> _State: ...
    def setstate(self, state: _State) -> None: ...
    def spawn(self, n: SupportsIndex) -> list[Generator]: ...
    def uint64(self) -> int: ...
    def uint32(self) -> int: ...
    def uint64n(self, n: SupportsIndex) -> int: ...
    def uint32n(self, n: SupportsIndex) -> int: ...
    def go_perm(self, n: SupportsIndex) -> list[int]: ...
    @overload
    def random(self, size: None = None) -> float: ...
    @overload
    def random(self, size: _Size) -> NDArray[np.float64]: ...
    def getrandbits(self, k: SupportsIndex) -> int: ...
    def randbytes(self, n: SupportsIndex) -> bytes: ...
    @overload
    def below(self, n: int) -> int: ...
    @overload
    def below(self, n: SupportsIndex) -> int | Integer: ...
    @overload
    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int: ...
    @overload
    def randrange(
        self, start: SupportsIndex, stop: SupportsIndex | None = None, step: SupportsIndex = 1
    ) -> int | Integer: ...
    @overload
    def randint(self, a: int, b: int) -> int: ...
    @overload
    def randint(self, a: SupportsIndex, b: SupportsIndex) -> int | Integer: ...
    def integers(
        self,
        low: _Bound,
        high: _Bound | None = None,
        size: _Size | None = None,
        dtype: DTypeLike | None = None,
        endpoint: bool = False,
        out: NDArray[Any] | None = None,
    ) -> Any: ...
    def shuffle(self, x: MutableSequence[Any] | NDArray[Any], axis: SupportsIndex = 0) -> None: ...
    def permutation(
        self, x: SupportsIndex | ArrayLike, axis: SupportsIndex = 0
    ) -> NDArray[Any]: ...
    def choice(self, seq: _Population[_T]) -> _T: ...
    def choices(
        self,
        population: _Population[_T],
        weights: Weights | Iterable[_Exact] | None = None,
        *,
        cum_weights: Iterable[_Exact] | None = None,
        k: SupportsIndex = 1,
    ) -> list[_T]: ...
    def sample(
        self,
        population: _Population[_T],
        k: SupportsIndex,
        *,
        counts: Iterable[SupportsIndex] | None = None,
    ) -> list[_T]: ...
    def shuffled(self, population: _Population[_T]) -> Iterator[_T]: ...
    def bernoulli(self, p: _Exact) -> bool: ...
    def prime(self, bits: SupportsIndex, safe: bool = False) -> Integer: ...

@final
class Weights:
    def __new__(cls, ws: Iterable[_Exact]) -> Self: ...
    def __len__(self) -> int: ...
    @overload
    def draw(self, rng: Generator, size: None = None) -> int: ...
    @overload
    def draw(self, rng: Generator, size: _Size) -> NDArray[np.int64]: ...

def default_rng(seed: _Seed | None = None) -> Generator: ...
def seed(a: _Seed | None = None) -> None: ...
def setstate(state: _State) -> None: ...

_shared: Generator

bernoulli = _shared.bernoulli
below = _shared.below
choice = _shared.choice
choices = _shared.choices
getrandbits = _shared.getrandbits
getstate = _shared.getstate
integers = _shared.integers
permutation = _shared.permutation
prime = _shared.prime
randbytes = _shared.randbytes
randint = _shared.randint
random = _shared.random
randrange = _shared.randrange
sample = _shared.sample
shuffle = _shared.shuffle
shuffled = _shared.shuffled
