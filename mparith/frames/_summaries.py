"""Reductions of a column, whole and by group. Sums, products and extremes are exact, and a mean is
rounded once. Other statistics are pandas's own, on floats."""

from typing import Any

import numpy as np
import pandas as pd

import mparith
from mparith.arrays import asarray, wide
from mparith.arrays._conversions import Array
from mparith.arrays._dtypes import DType

Column = Any  # a WideArray, whose methods these are

RING = {"sum": (np.add, 0), "prod": (np.multiply, 1)}
BY_ORDER = ("min", "max", "cummin", "cummax")


def _require_order(column: Column, name: str) -> None:
    if column._numbers.dtype.modulus is not None:
        raise TypeError(f"residues have no order or size, and so do not support operation '{name}'")


def _roomy(dtype: DType) -> DType:
    """A dtype in which no partial sum overflows, if there is one."""
    return wide(dtype.bits + 128) if dtype.modulus is None and dtype.bits <= 16256 else dtype


def reduce(
    column: Column, name: str, *, skipna: bool = True, keepdims: bool = False, **options: Any
) -> Any:
    if name in ("any", "all"):
        return column.astype("boolean")._reduce(name, skipna=skipna, keepdims=keepdims, **options)
    if name not in RING:
        _require_order(column, name)
    if name not in (*RING, "min", "max", "mean"):
        return column.astype("Float64")._reduce(name, skipna=skipna, keepdims=keepdims, **options)
    values = column._numbers[~column._missing] if column._missing.any() else column._numbers
    fewest = options.get("min_count", 0) if name in RING else 1
    if len(values) < fewest or (not skipna and len(values) < len(column)):
        result = pd.NA
    elif name == "mean":
        result = mparith.sum(values) / len(values)
    else:
        result = getattr(mparith if name in RING else np, name)(values)
    if not keepdims:
        return result
    return pd.array([result], "Float64" if name == "mean" else column.dtype)


def accumulate(column: Column, name: str, *, skipna: bool = True, **options: Any) -> Any:
    if name in BY_ORDER:
        _require_order(column, name)
        distinct, ranks = column._ranks()
        return column._from_ranks(distinct, ranks._accumulate(name, skipna=skipna))
    ufunc, identity = RING[name.removeprefix("cum")]
    missing = column.isna() if skipna else np.logical_or.accumulate(column._missing)
    return type(column)(ufunc.accumulate(np.where(missing, identity, column._numbers)), missing)


def quantile(column: Column, fractions: Array, interpolation: str) -> Any:
    _require_order(column, "quantile")
    if interpolation in ("linear", "midpoint"):
        return column.astype("Float64")._quantile(fractions, interpolation)
    distinct, ranks = column._ranks()
    return column._from_ranks(distinct, ranks._quantile(fractions, interpolation))


def by_group(column: Column, *, how: str, **options: Any) -> Any:
    """`ids` gives each row's group, or -1 for none."""
    if how in (*RING, "mean"):
        return _totals(column, how, **options)
    if how.removeprefix("cum") in RING:
        return _running_totals(column, how.removeprefix("cum"), **options)
    if how in ("any", "all"):
        return column.astype("boolean")._groupby_op(how=how, **options)
    if how in ("first", "last"):
        rows = pd.arrays.IntegerArray(np.arange(len(column)), column.isna())
        return column._from_ranks(column._numbers, rows._groupby_op(how=how, **options))
    _require_order(column, how)
    if how not in (*BY_ORDER, "rank", "idxmin", "idxmax"):
        return column.astype("Float64")._groupby_op(how=how, **options)
    distinct, ranks = column._ranks()
    result = ranks._groupby_op(how=how, **options)
    return column._from_ranks(distinct, result) if how in BY_ORDER else result


def _totals(
    column: Column,
    how: str,
    ids: Array,
    ngroups: int,
    min_count: int,
    skipna: bool = True,
    **options: Any,
) -> Any:
    ufunc, identity = RING.get(how, RING["sum"])
    dtype, used = column._numbers.dtype, (ids >= 0) & ~column._missing
    groups, values = (ids, column._numbers) if used.all() else (ids[used], column._numbers[used])
    counts = np.bincount(groups, minlength=ngroups)
    missing = counts < (1 if how == "mean" else min_count)
    if not skipna:
        missing[ids[(ids >= 0) & column._missing]] = True
    totals = np.full(ngroups, identity, dtype)
    try:
        ufunc.at(totals, groups, values)
    except OverflowError:
        totals = np.full(ngroups, identity, _roomy(dtype))
        ufunc.at(totals, groups, values)
    totals[missing] = 0
    if how != "mean":
        return type(column)(asarray(totals, dtype), missing)
    _require_order(column, how)
    return pd.arrays.FloatingArray(totals / np.maximum(counts, 1), missing)


def _running_totals(
    column: Column, how: str, ids: Array, skipna: bool = True, **options: Any
) -> Any:
    ufunc, identity = RING[how]
    missing = column._missing | (ids < 0)
    if not skipna:
        missing = pd.Series(missing).groupby(ids).cummax().to_numpy(copy=True)
    order = np.argsort(ids, kind="stable")
    values = np.where(missing, identity, column._numbers)[order]
    for group in np.split(values, np.flatnonzero(np.diff(ids[order])) + 1):
        ufunc.accumulate(group, out=group)
    result = np.empty_like(values)
    result[order] = values
    return type(column)(result, missing)
