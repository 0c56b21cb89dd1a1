"""The exceptions, constants and current context that the stand-in's modules share."""

from contextvars import ContextVar
from typing import Any

from _mparith.integer import SizeLimitError

current_context: ContextVar[Any] = ContextVar("mparith.compat.context")


# Each of these is both what gmpy2 raises and what the rest of mparith does.
class ArgumentRangeError(OverflowError, ValueError):
    pass


class PositionError(OverflowError, IndexError):
    pass


class ExponentError(SizeLimitError, ValueError):  # type: ignore[misc]
    pass


class Constant(int):
    """An int with a docstring of its own."""

    def __new__(cls, value: int, name: str, meaning: str) -> "Constant":
        self = super().__new__(cls, value)
        self.__doc__ = f"{meaning}\n\n>>> {name}\n{value}\n"
        return self

    def __reduce__(self) -> tuple[type[int], tuple[int]]:
        return int, (int(self),)


RoundToNearest = Constant(0, "RoundToNearest", "Round to the nearest value, ties to even.")
RoundToZero = Constant(1, "RoundToZero", "Round toward zero.")
RoundUp = Constant(2, "RoundUp", "Round toward positive infinity.")
RoundDown = Constant(3, "RoundDown", "Round toward negative infinity.")
RoundAwayZero = Constant(4, "RoundAwayZero", "Round away from zero.")
