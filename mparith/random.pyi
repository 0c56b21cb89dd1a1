# Overloads go from narrow to wide, and the first that fits is meant.
# mypy: disable-error-code="overload-overlap"

import random as _standard
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from decimal import Decimal
from fractions import Fraction
from types import GenericAlias
from typing import Any, Generic, Protocol, SupportsIndex, TypeAlias, final, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from typing_extensions import Buffer, Self, TypeVar, disjoint_base

from mparith import Integer, Rational

__all__ = [
    "PCG",
    "ChaCha8",
    "Generator",
    "Permutation",
    "Random",
    "Replay",
    "SystemSource",
    "Weights",
    "below",
    "bernoulli",
    "binomial",
    "choice",
    "choices",
    "default_rng",
    "discrete_gaussian",
    "discrete_laplace",
    "geometric",
    "getrandbits",
    "getstate",
    "hypergeometric",
    "integers",
    "multinomial",
    "permutation",
    "permuted",
    "poisson",
    "prime",
    "randbytes",
    "randint",
    "random",
    "randrange",
    "reservoir",
    "sample",
    "seed",
    "setstate",
    "shuffle",
    "shuffled",
]
_T = TypeVar("_T")
_T_co = TypeVar("_T_co", covariant=True)
_Scalar = TypeVar("_Scalar", bound=np.generic)
_Whole = TypeVar("_Whole", bound=np.integer[Any] | np.bool_)
_Array = TypeVar("_Array", bound=NDArray[Any])

class _Positions(Protocol[_T_co]):
    def __getitem__(self, index: int, /) -> _T_co: ...

class _Labelled(Protocol[_T_co]):
    @property
    def iloc(self) -> _Positions[_T_co]: ...

_Plain: TypeAlias = int | np.integer[Any]
_One: TypeAlias = _Plain | Integer
_Vector: TypeAlias = np.ndarray[tuple[int], np.dtype[_Scalar]]
_Exact: TypeAlias = SupportsIndex | float | Fraction | Decimal | Rational | np.floating[Any]
_Size: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
_Bound: TypeAlias = SupportsIndex | Sequence[Any] | NDArray[Any]
_Population: TypeAlias = Sequence[_T] | _Labelled[_T]
_State: TypeAlias = tuple[int, Any]
_Seed: TypeAlias = (
    SupportsIndex | str | Sequence[SupportsIndex] | NDArray[Any] | np.random.SeedSequence
)
_Many: TypeAlias = Sequence[Any] | NDArray[Any]
_Weights: TypeAlias = Weights | Iterable[_Exact]
_Single: TypeAlias = _One | float | Fraction | Decimal | Rational | np.floating[Any]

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
_Source_co = TypeVar("_Source_co", bound=_Source, default=Any, covariant=True)

@disjoint_base
class Generator(Generic[_Source_co]):
    def __init__(self, source: _Source_co) -> None: ...
    def __class_getitem__(cls, source: object, /) -> GenericAlias: ...
    @property
    def source(self) -> _Source_co: ...
    def __copy__(self) -> Self: ...
    def getstate(self) -> _State: ...
    def setstate(self, state: _State) -> None: ...
    @property
    def state(self) -> dict[str, Any]: ...
    @state.setter
    def state(self, value: dict[str, Any]) -> None: ...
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
    def below(self, n: _Plain) -> int: ...
    @overload
    def below(self, n: Integer) -> Integer: ...
    @overload
    def below(self, n: SupportsIndex) -> int | Integer: ...
    @overload
    def randrange(self, start: _Plain, stop: _Plain | None = None, step: _Plain = 1) -> int: ...
    @overload
    def randrange(
        self, start: Integer, stop: SupportsIndex | None = None, step: SupportsIndex = 1
    ) -> Integer: ...
    @overload
    def randrange(
        self, start: SupportsIndex, stop: Integer, step: SupportsIndex = 1
    ) -> Integer: ...
    @overload
    def randrange(self, start: SupportsIndex, stop: SupportsIndex, step: Integer) -> Integer: ...
    @overload
    def randrange(
        self, start: SupportsIndex, stop: SupportsIndex | None = None, step: SupportsIndex = 1
    ) -> int | Integer: ...
    @overload
    def randint(self, a: _Plain, b: _Plain) -> int: ...
    @overload
    def randint(self, a: Integer, b: SupportsIndex) -> Integer: ...
    @overload
    def randint(self, a: SupportsIndex, b: Integer) -> Integer: ...
    @overload
    def randint(self, a: SupportsIndex, b: SupportsIndex) -> int | Integer: ...
    @overload
    def integers(
        self,
        low: _Bound,
        high: _Bound | None = None,
        size: _Size | None = None,
        dtype: DTypeLike | None = None,
        endpoint: bool = False,
        *,
        out: _Array,
    ) -> _Array: ...
    @overload
    def integers(
        self,
        low: _One,
        high: _One | None = None,
        size: None = None,
        *,
        dtype: type[bool],
        endpoint: bool = False,
        out: None = None,
    ) -> bool: ...
    @overload
    def integers(
        self,
        low: _One,
        high: _One | None = None,
        size: None = None,
        *,
        dtype: type[int],
        endpoint: bool = False,
        out: None = None,
    ) -> int: ...
    @overload
    def integers(
        self,
        low: _One,
        high: _One | None = None,
        size: None = None,
        *,
        dtype: type[_Whole] | np.dtype[_Whole],
        endpoint: bool = False,
        out: None = None,
    ) -> _Whole: ...
    @overload
    def integers(
        self,
        low: _One,
        high: _One | None = None,
        size: None = None,
        dtype: None = None,
        endpoint: bool = False,
        out: None = None,
    ) -> np.int64: ...
    @overload
    def integers(
        self,
        low: _Bound,
        high: _Bound | None = None,
        size: _Size | None = None,
        dtype: None = None,
        endpoint: bool = False,
        out: None = None,
    ) -> NDArray[np.int64]: ...
    @overload
    def integers(
        self,
        low: _Bound,
        high: _Bound | None = None,
        size: _Size | None = None,
        *,
        dtype: type[bool],
        endpoint: bool = False,
        out: None = None,
    ) -> NDArray[np.bool_]: ...
    @overload
    def integers(
        self,
        low: _Bound,
        high: _Bound | None = None,
        size: _Size | None = None,
        *,
        dtype: type[int],
        endpoint: bool = False,
        out: None = None,
    ) -> NDArray[np.int64]: ...
    @overload
    def integers(
        self,
        low: _Bound,
        high: _Bound | None = None,
        size: _Size | None = None,
        *,
        dtype: type[_Whole] | np.dtype[_Whole],
        endpoint: bool = False,
        out: None = None,
    ) -> NDArray[_Whole]: ...
    @overload
    def integers(
        self,
        low: int,
        high: int | None = None,
        size: None = None,
        *,
        dtype: type[object],
        endpoint: bool = False,
        out: None = None,
    ) -> int: ...
    @overload
    def integers(
        self,
        low: _One,
        high: _One | None = None,
        size: None = None,
        *,
        dtype: type[object],
        endpoint: bool = False,
        out: None = None,
    ) -> int | Integer: ...
    @overload
    def integers(
        self,
        low: _Bound,
        high: _Bound | None = None,
        size: _Size | None = None,
        *,
        dtype: type[object],
        endpoint: bool = False,
        out: None = None,
    ) -> NDArray[np.object_]: ...
    @overload
    def integers(
        self,
        low: _Bound,
        high: _Bound | None,
        size: _Size,
        dtype: type[_Whole] | np.dtype[_Whole],
        endpoint: bool = False,
        out: None = None,
    ) -> NDArray[_Whole]: ...
    @overload
    def integers(
        self,
        low: _Bound,
        high: _Bound | None = None,
        *,
        size: _Size,
        dtype: DTypeLike,
        endpoint: bool = False,
        out: None = None,
    ) -> NDArray[Any]: ...
    @overload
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
    @overload
    def permutation(self, x: _One, axis: SupportsIndex = 0) -> _Vector[np.int64]: ...
    @overload
    def permutation(self, x: NDArray[_Scalar], axis: SupportsIndex = 0) -> NDArray[_Scalar]: ...
    @overload
    def permutation(
        self, x: SupportsIndex | ArrayLike | Sequence[object], axis: SupportsIndex = 0
    ) -> NDArray[Any]: ...
    @overload
    def permuted(
        self, x: ArrayLike, axis: SupportsIndex | None = None, *, out: _Array
    ) -> _Array: ...
    @overload
    def permuted(
        self, x: NDArray[_Scalar], axis: SupportsIndex | None = None, out: None = None
    ) -> NDArray[_Scalar]: ...
    @overload
    def permuted(
        self,
        x: ArrayLike | Sequence[object],
        axis: SupportsIndex | None = None,
        out: NDArray[Any] | None = None,
    ) -> NDArray[Any]: ...
    @overload
    def choice(
        self,
        seq: _Vector[_Scalar],
        size: None = None,
        replace: bool = True,
        p: _Weights | None = None,
        axis: SupportsIndex = 0,
    ) -> _Scalar: ...
    @overload
    def choice(
        self,
        seq: _Population[_T],
        size: None = None,
        replace: bool = True,
        p: _Weights | None = None,
        axis: SupportsIndex = 0,
    ) -> _T: ...
    @overload
    def choice(
        self,
        seq: _One,
        size: None = None,
        replace: bool = True,
        p: _Weights | None = None,
        axis: SupportsIndex = 0,
    ) -> int: ...
    @overload
    def choice(
        self,
        seq: NDArray[Any],
        size: None = None,
        replace: bool = True,
        p: _Weights | None = None,
        axis: SupportsIndex = 0,
    ) -> Any: ...
    @overload
    def choice(
        self,
        seq: NDArray[_Scalar],
        size: _Size,
        replace: bool = True,
        p: _Weights | None = None,
        axis: SupportsIndex = 0,
    ) -> NDArray[_Scalar]: ...
    @overload
    def choice(
        self,
        seq: _One | _Population[Any],
        size: _Size,
        replace: bool = True,
        p: _Weights | None = None,
        axis: SupportsIndex = 0,
    ) -> NDArray[Any]: ...
    @overload
    def choices(
        self,
        population: _Vector[_Scalar],
        weights: Weights | Iterable[_Exact] | None = None,
        *,
        cum_weights: Iterable[_Exact] | None = None,
        k: SupportsIndex = 1,
    ) -> list[_Scalar]: ...
    @overload
    def choices(
        self,
        population: _Population[_T],
        weights: Weights | Iterable[_Exact] | None = None,
        *,
        cum_weights: Iterable[_Exact] | None = None,
        k: SupportsIndex = 1,
    ) -> list[_T]: ...
    @overload
    def choices(
        self,
        population: NDArray[Any],
        weights: Weights | Iterable[_Exact] | None = None,
        *,
        cum_weights: Iterable[_Exact] | None = None,
        k: SupportsIndex = 1,
    ) -> list[Any]: ...
    @overload
    def sample(
        self,
        population: NDArray[_Scalar],
        k: SupportsIndex,
        *,
        counts: None = None,
        weights: _Weights,
    ) -> NDArray[_Scalar]: ...
    @overload
    def sample(
        self,
        population: _Vector[_Scalar],
        k: SupportsIndex,
        *,
        counts: Iterable[SupportsIndex] | None = None,
        weights: None = None,
    ) -> list[_Scalar]: ...
    @overload
    def sample(
        self,
        population: _Population[_T],
        k: SupportsIndex,
        *,
        counts: Iterable[SupportsIndex] | None = None,
        weights: _Weights | None = None,
    ) -> list[_T]: ...
    @overload
    def sample(
        self,
        population: NDArray[Any],
        k: SupportsIndex,
        *,
        counts: Iterable[SupportsIndex] | None = None,
        weights: None = None,
    ) -> list[Any]: ...
    @overload
    def reservoir(self, iterable: NDArray[_Scalar], k: SupportsIndex) -> NDArray[_Scalar]: ...
    @overload
    def reservoir(self, iterable: Iterable[_T], k: SupportsIndex) -> list[_T]: ...
    @overload
    def shuffled(self, population: _Vector[_Scalar]) -> Iterator[_Scalar]: ...
    @overload
    def shuffled(self, population: _Population[_T]) -> Iterator[_T]: ...
    @overload
    def shuffled(self, population: NDArray[Any]) -> Iterator[Any]: ...
    @overload
    def bernoulli(self, p: _Many, size: _Size | None = None) -> NDArray[np.bool_]: ...
    @overload
    def bernoulli(self, p: _Exact, size: None = None) -> bool: ...
    @overload
    def bernoulli(self, p: _Exact, size: _Size) -> NDArray[np.bool_]: ...
    @overload
    def binomial(self, n: _Single, p: _Single, size: None = None, dtype: None = None) -> int: ...
    @overload
    def binomial(
        self, n: _Exact | _Many, p: _Exact | _Many, size: _Size | None = None, dtype: None = None
    ) -> NDArray[np.int64]: ...
    @overload
    def binomial(
        self,
        n: _Exact | _Many,
        p: _Exact | _Many,
        size: _Size | None = None,
        dtype: DTypeLike | None = None,
    ) -> Any: ...
    @overload
    def geometric(self, p: _Single, size: None = None, dtype: None = None) -> int: ...
    @overload
    def geometric(
        self, p: _Exact | _Many, size: _Size | None = None, dtype: None = None
    ) -> NDArray[np.int64]: ...
    @overload
    def geometric(
        self, p: _Exact | _Many, size: _Size | None = None, dtype: DTypeLike | None = None
    ) -> Any: ...
    @overload
    def poisson(self, lam: _Single, size: None = None, dtype: None = None) -> int: ...
    @overload
    def poisson(
        self, lam: _Exact | _Many, size: _Size | None = None, dtype: None = None
    ) -> NDArray[np.int64]: ...
    @overload
    def poisson(
        self, lam: _Exact | _Many, size: _Size | None = None, dtype: DTypeLike | None = None
    ) -> Any: ...
    @overload
    def hypergeometric(
        self, ngood: _Single, nbad: _Single, nsample: _Single, size: None = None, dtype: None = None
    ) -> int: ...
    @overload
    def hypergeometric(
        self,
        ngood: _Exact | _Many,
        nbad: _Exact | _Many,
        nsample: _Exact | _Many,
        size: _Size | None = None,
        dtype: None = None,
    ) -> NDArray[np.int64]: ...
    @overload
    def hypergeometric(
        self,
        ngood: _Exact | _Many,
        nbad: _Exact | _Many,
        nsample: _Exact | _Many,
        size: _Size | None = None,
        dtype: DTypeLike | None = None,
    ) -> Any: ...
    @overload
    def multinomial(
        self,
        n: _Exact | _Many,
        pvals: _Weights | _Many,
        size: _Size | None = None,
        dtype: None = None,
    ) -> NDArray[np.int64]: ...
    @overload
    def multinomial(
        self,
        n: _Exact | _Many,
        pvals: _Weights | _Many,
        size: _Size | None = None,
        dtype: DTypeLike | None = None,
    ) -> NDArray[Any]: ...
    @overload
    def discrete_laplace(self, scale: _Single, size: None = None, dtype: None = None) -> int: ...
    @overload
    def discrete_laplace(
        self, scale: _Exact | _Many, size: _Size | None = None, dtype: None = None
    ) -> NDArray[np.int64]: ...
    @overload
    def discrete_laplace(
        self, scale: _Exact | _Many, size: _Size | None = None, dtype: DTypeLike | None = None
    ) -> Any: ...
    @overload
    def discrete_gaussian(self, sigma: _Single, size: None = None, dtype: None = None) -> int: ...
    @overload
    def discrete_gaussian(
        self, sigma: _Exact | _Many, size: _Size | None = None, dtype: None = None
    ) -> NDArray[np.int64]: ...
    @overload
    def discrete_gaussian(
        self, sigma: _Exact | _Many, size: _Size | None = None, dtype: DTypeLike | None = None
    ) -> Any: ...
    def prime(self, bits: SupportsIndex, safe: bool = False) -> Integer: ...

@final
class Weights:
    def __new__(cls, ws: Iterable[_Exact]) -> Self: ...
    def __len__(self) -> int: ...
    @overload
    def draw(self, rng: Generator, size: None = None) -> int: ...
    @overload
    def draw(self, rng: Generator, size: _Size) -> NDArray[np.int64]: ...

class Permutation:
    __slots__ = ("_key", "_n", "_order")
    def __new__(cls, n: SupportsIndex, seed: _Seed | None) -> Self: ...
    def __len__(self) -> int: ...
    def __bool__(self) -> bool: ...
    @overload
    def __getitem__(self, index: slice | list[int] | NDArray[Any]) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, index: SupportsIndex) -> int: ...
    def __iter__(self) -> Iterator[int]: ...
    def __reversed__(self) -> Iterator[int]: ...
    def __contains__(self, value: object) -> bool: ...
    def index(self, value: SupportsIndex) -> int: ...

class Random(_standard.Random):
    def __new__(cls, *arguments: Any, **keywords: Any) -> Self: ...
    def __init__(
        self, seed: _Seed | float | None = None, *, x: _Seed | float | None = None
    ) -> None: ...
    def seed(self, a: _Seed | float | None = None, version: int = 2) -> None: ...  # type: ignore[override]
    def shuffle(self, x: Any, *arguments: Any, **keywords: Any) -> None: ...

@overload
def default_rng(seed: _Seed | None = None) -> Generator[ChaCha8]: ...
@overload
def default_rng(seed: np.random.BitGenerator) -> np.random.Generator: ...
def seed(a: _Seed | None = None) -> None: ...
def setstate(state: _State) -> None: ...

_shared: Generator

below = _shared.below
bernoulli = _shared.bernoulli
binomial = _shared.binomial
choice = _shared.choice
choices = _shared.choices
discrete_gaussian = _shared.discrete_gaussian
discrete_laplace = _shared.discrete_laplace
geometric = _shared.geometric
getrandbits = _shared.getrandbits
getstate = _shared.getstate
hypergeometric = _shared.hypergeometric
integers = _shared.integers
multinomial = _shared.multinomial
permutation = _shared.permutation
permuted = _shared.permuted
poisson = _shared.poisson
prime = _shared.prime
randbytes = _shared.randbytes
randint = _shared.randint
random = _shared.random
randrange = _shared.randrange
reservoir = _shared.reservoir
sample = _shared.sample
shuffle = _shared.shuffle
shuffled = _shared.shuffled
