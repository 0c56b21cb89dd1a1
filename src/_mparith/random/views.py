"""Sequences whose items are views of their own storage, so that writing an item changes another."""

import gc
import sys
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

ADVICE = "index it with permutation(n)"


def _may_be_view(item: Any) -> bool:
    if numpy := sys.modules.get("numpy"):  # noqa: SIM102
        if isinstance(item, numpy.generic):
            return isinstance(item, numpy.void)
    if hasattr(item, "__array__"):
        return True
    try:
        with memoryview(item):
            return not isinstance(item, bytes)
    except TypeError:
        return False


def _views_in(item: Any) -> Iterator[Any]:
    if isinstance(item, tuple | list | dict):
        for field in item.values() if isinstance(item, dict) else item:
            if _may_be_view(field):
                yield field
    elif _may_be_view(item):
        yield item


def detached(item: Any) -> Any:
    """The item's present value: a copy of a view, or of a record with views among its fields."""
    if isinstance(item, tuple | list | dict):
        fields = item.values() if isinstance(item, dict) else item
        # What deepcopy finds in its memo, it does not copy.
        return deepcopy(item, {id(x): detached(x) if _may_be_view(x) else x for x in fields})
    if isinstance(item, memoryview):
        layout: Any = item.format, item.shape
        return memoryview(bytearray(item)).cast(*layout)
    if (numpy := sys.modules.get("numpy")) and isinstance(item, numpy.ndarray | numpy.void):
        return item.copy()
    return deepcopy(item) if _may_be_view(item) else item


def _attributes(item: Any) -> list[Any]:
    return [*getattr(item, "__dict__", {}).values(), *gc.get_referents(item)]


def _is_proxy(first: Any, again: Any, items: Any) -> bool:
    # Whether two objects that were made for one place lead back to the sequence or to one array.
    numpy = sys.modules.get("numpy")
    return any(
        x is items
        or (numpy and type(x) is type(y) is numpy.ndarray and numpy.may_share_memory(x, y))
        for x, y in zip(_attributes(first), _attributes(again), strict=False)
    )


def writes_through(items: Any) -> bool:
    """Whether a swap must detach its items, going by the first. Raise if that cannot be done."""
    first, again = items[0], items[0]
    refusal = f"cannot shuffle a {type(items).__name__}, whose items are views of it; {ADVICE}"
    if not list(_views_in(first)):
        if first is not again and _is_proxy(first, again, items):
            raise TypeError(refusal)
        return False
    try:
        copy = detached(first)
    except (TypeError, ValueError, RuntimeError) as error:
        if first is again:
            return False
        raise TypeError(refusal) from error
    try:
        items[0] = copy
        # A sequence that merely refers to its items gives back the very views that it was given.
        return any(x is not y for x, y in zip(_views_in(items[0]), _views_in(copy), strict=False))
    finally:
        items[0] = first
