"""gmpy2's contexts, with the settings that bear on integers and rational numbers."""

import warnings
from contextvars import ContextVar
from typing import Any

from _mparith.compat import (
    add,
    exact_value,
    floor_div,
    fma,
    fmma,
    fmms,
    fms,
    mod,
    mul,
    square,
    sub,
)
from _mparith.compat.conventions import current_context
from _mparith.compat.predicates import (
    is_finite,
    is_infinite,
    is_integer,
    is_nan,
    is_regular,
    is_signed,
    is_zero,
)

_ONLY_EXACT = "mparith's stand-in for gmpy2 has no mpfr or mpc"
# What each open `with` block will restore, innermost last.
_outer: ContextVar[tuple[Any, ...]] = ContextVar("mparith.compat.outer_contexts", default=())


def _setting(name: str, allowed: range, meaning: str) -> property:
    def read(self: "context") -> int:
        return self._settings.get(name, default)

    def write(self: "context", value: int) -> None:
        if not isinstance(value, int):
            raise TypeError(f"{name} takes an int or a bool, not {type(value).__name__}")
        if value not in allowed:
            reason = _ONLY_EXACT if len(allowed) == 1 else f"it is from 0 to {allowed[-1]}"
            raise ValueError(f"{name} cannot be {value}: {reason}")
        self._settings[name] = type(default)(value)

    default = False if len(allowed) == 2 else allowed[0]
    return property(read, write, doc=f"{meaning}\n\n>>> context().{name}\n{default}\n")


class context:
    """Settings for this thread or task, made current by set_context or, as a copy, by `with`.

    >>> with context(rational_division=True):
    ...     mpz(1) / 2
    mpq(1,2)
    """

    _settings: dict[str, int]

    round = _setting("round", range(5), "How round() rounds an mpz or an mpq.")
    rational_division = _setting("rational_division", range(2), "Whether mpz / mpz is an mpq.")
    allow_release_gil = _setting(
        "allow_release_gil", range(2), "Has no effect: long calls always release the GIL."
    )
    precision = _setting("precision", range(53, 54), "That of a float, which cannot change.")

    def __init__(self, ctx: "context | None" = None, /, *more: object, **settings: int) -> None:
        if more or not (ctx is None or isinstance(ctx, context)):
            raise ValueError("context() takes one context to copy, and keywords")
        self._settings = {} if ctx is None else dict(ctx._settings)
        for name, value in settings.items():
            if not isinstance(vars(context).get(name), property):
                raise ValueError(f"a context has no setting {name!r}: {_ONLY_EXACT}")
            setattr(self, name, value)

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value}" for name, value in self._settings.items())
        return f"context({settings})"

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"a context has no {name!r}: {_ONLY_EXACT}")

    def __setattr__(self, name: str, value: object) -> None:
        if name != "_settings" and not isinstance(vars(context).get(name), property):
            self.__getattr__(name)
        super().__setattr__(name, value)

    def __enter__(self) -> "context":
        _outer.set((*_outer.get(), current_context.get(None)))
        current_context.set(inner := self.copy())
        return inner

    def __exit__(self, *exception: object) -> None:
        if not (outer := _outer.get()):
            raise RuntimeError("this thread or task has entered no context")
        current_context.set(outer[-1])
        _outer.set(outer[:-1])

    def copy(self) -> "context":
        """Return another context with these settings.

        >>> context(round=RoundUp).copy()
        context(round=2)
        """
        return context(self)

    __copy__ = copy

    def clear_flags(self) -> None:
        """Do nothing: exact arithmetic sets no flags.

        >>> context().clear_flags()
        """

    def abs(self, x: object, /) -> Any:
        """Return abs(x).

        >>> context().abs(-2)
        mpz(2)
        """
        return abs(exact_value(x))

    def minus(self, x: object, /) -> Any:
        """Return -x.

        >>> context().minus(2)
        mpz(-2)
        """
        return -exact_value(x)

    def plus(self, x: object, /) -> Any:
        """Return x as an mpz or an mpq.

        >>> context().plus(2)
        mpz(2)
        """
        return exact_value(x)

    def divmod(self, x: object, y: object, /) -> Any:
        """Return divmod(x, y).

        >>> context().divmod(7, 2)
        (mpz(3), mpz(1))
        """
        return divmod(exact_value(x), exact_value(y))

    def pow(self, x: object, y: object, /) -> Any:
        """Return x ** y.

        >>> context().pow(2, 3)
        mpz(8)
        """
        with self:
            return exact_value(x) ** exact_value(y)

    def div(self, x: object, y: object, /) -> Any:
        """Return x / y, by this context's settings.

        >>> context().div(1, 2)
        0.5
        """
        with self:
            return exact_value(x) / exact_value(y)

    # No setting bears on these.
    add, sub, mul, square = map(staticmethod, (add, sub, mul, square))
    floor_div, mod = map(staticmethod, (floor_div, mod))
    fma, fms, fmma, fmms = map(staticmethod, (fma, fms, fmma, fmms))
    is_zero, is_nan, is_infinite = map(staticmethod, (is_zero, is_nan, is_infinite))
    is_finite, is_regular = map(staticmethod, (is_finite, is_regular))
    is_integer, is_signed = map(staticmethod, (is_integer, is_signed))


def get_context() -> Any:
    """Return the current context. Changes to it take effect at once.

    >>> get_context().rational_division
    False
    """
    if current_context.get(None) is None:
        current_context.set(context())
    return current_context.get()


def set_context(ctx: context, /) -> None:
    """Make a context the current one.

    >>> set_context(context())
    """
    if not isinstance(ctx, context):
        raise ValueError(f"set_context() takes a context, not {type(ctx).__name__}")
    current_context.set(ctx)


def local_context(*ctx: context, **settings: int) -> context:
    """Return context(ctx or get_context(), **settings). Deprecated, as in gmpy2.

    >>> import warnings
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("ignore")
    ...     local_context(context(), round=RoundUp)
    context(round=2)
    """
    warnings.warn("local_context() is deprecated: use context()", DeprecationWarning, stacklevel=2)
    return context(*(ctx or [get_context()]), **settings)


def ieee(size: int, /, subnormalize: bool = True) -> context:
    """Return a new context, for a size of 64 only: that is the format of a float.

    >>> ieee(64).precision
    53
    """
    if not isinstance(size, int):
        raise TypeError(f"ieee() takes an int, not {type(size).__name__}")
    if size != 64 or not subnormalize:
        raise ValueError(f"there is only ieee(64): {_ONLY_EXACT}")
    return context()
