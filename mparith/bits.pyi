from typing import Any, Generic, SupportsIndex, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from mparith import Integer

__all__ = [
    "add8",
    "add16",
    "add32",
    "add64",
    "div32",
    "div64",
    "mul32",
    "mul64",
    "rem32",
    "rem64",
    "sub8",
    "sub16",
    "sub32",
    "sub64",
]
_Word = TypeVar("_Word", bound=np.unsignedinteger[Any])
_One: TypeAlias = int | Integer | np.integer[Any]
_Many: TypeAlias = SupportsIndex | NDArray[Any]
_Pair: TypeAlias = tuple[NDArray[_Word], NDArray[_Word]]

class _Add(Generic[_Word]):
    @overload
    def __call__(self, x: _One, y: _One, carry: _One = 0) -> tuple[int, int]: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(
        self, x: _Many, y: _Many, carry: _Many = 0, *, out: _Pair[_Word] | None = None
    ) -> _Pair[_Word]: ...

class _Sub(Generic[_Word]):
    @overload
    def __call__(self, x: _One, y: _One, borrow: _One = 0) -> tuple[int, int]: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(
        self, x: _Many, y: _Many, borrow: _Many = 0, *, out: _Pair[_Word] | None = None
    ) -> _Pair[_Word]: ...

class _Mul(Generic[_Word]):
    @overload
    def __call__(self, x: _One, y: _One) -> tuple[int, int]: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, x: _Many, y: _Many, *, out: _Pair[_Word] | None = None) -> _Pair[_Word]: ...

class _Div(Generic[_Word]):
    @overload
    def __call__(self, hi: _One, lo: _One, y: _One) -> tuple[int, int]: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(
        self, hi: _Many, lo: _Many, y: _Many, *, out: _Pair[_Word] | None = None
    ) -> _Pair[_Word]: ...

class _Rem(Generic[_Word]):
    @overload
    def __call__(self, hi: _One, lo: _One, y: _One) -> int: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(
        self, hi: _Many, lo: _Many, y: _Many, *, out: NDArray[_Word] | None = None
    ) -> NDArray[_Word]: ...

add8: _Add[np.uint8]
add16: _Add[np.uint16]
add32: _Add[np.uint32]
add64: _Add[np.uint64]
sub8: _Sub[np.uint8]
sub16: _Sub[np.uint16]
sub32: _Sub[np.uint32]
sub64: _Sub[np.uint64]
mul32: _Mul[np.uint32]
mul64: _Mul[np.uint64]
div32: _Div[np.uint32]
div64: _Div[np.uint64]
rem32: _Rem[np.uint32]
rem64: _Rem[np.uint64]
