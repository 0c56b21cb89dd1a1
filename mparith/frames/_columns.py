"""A pandas extension type: an array of one of our dtypes, and a mask of its missing values."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from pandas._libs.hashtable import ObjectFactorizer
from pandas.api.extensions import ExtensionArray, ExtensionDtype, no_default
from pandas.api.indexers import check_array_indexer
from pandas.api.types import is_list_like, pandas_dtype
from pandas.core.reshape.merge import _factorizers

from mparith import Integer, Modulus, frames
from mparith.arrays import asarray, residues, wide
from mparith.arrays._conversions import Array, words_of
from mparith.arrays._dtypes import DType, is_ours

from . import _summaries

NAME = re.compile(r"(u?)int(\d{3,5})|wide\((\d+)(, signed=False)?\)|residues\((\d+)\)", re.ASCII)
PANDAS_CONTAINERS = (pd.Series, pd.DataFrame, pd.Index)
ResidueType = type(Modulus(1)(0))


@pd.api.extensions.register_extension_dtype
class WideDtype(ExtensionDtype):  # type: ignore[misc]
    _metadata = ("numpy_dtype",)
    na_value = pd.NA

    def __init__(self, dtype: DType) -> None:
        self.numpy_dtype = dtype

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return frames._load_column_dtype, (1, self.numpy_dtype)

    def __from_arrow__(self, array: Any) -> "WideArray":
        return WideArray._from_sequence(array, dtype=self)

    @property
    def name(self) -> str:
        return str(self.numpy_dtype)

    @property
    def type(self) -> Any:
        return Integer if self._is_numeric else ResidueType

    @property
    def _is_numeric(self) -> bool:
        return self.numpy_dtype.modulus is None

    @classmethod
    def construct_array_type(cls) -> Any:
        return WideArray

    @classmethod
    def construct_from_string(cls, string: str) -> "WideDtype":
        if not isinstance(string, str):
            raise TypeError(f"'construct_from_string' expects a string, got {type(string)}")
        match = NAME.fullmatch(string)
        if not match:
            raise TypeError(f"Cannot construct a '{cls.__name__}' from '{string}'")
        try:
            if match[5]:
                return cls(residues(Integer(match[5])))
            return cls(wide(int(match[2] or match[3]), signed=not (match[1] or match[4])))
        except ValueError as error:
            raise TypeError(f"there is no dtype {string!r}: {error}") from None

    def _get_common_dtype(self, dtypes: list[Any]) -> "WideDtype | None":
        plain = [getattr(dtype, "numpy_dtype", dtype) for dtype in dtypes]
        if not all(is_ours(x) or (isinstance(x, np.dtype) and x.kind in "iu") for x in plain):
            return None
        if len({x.char == "R" for x in plain}) > 1:
            return None  # A row of a table must not reduce the integers beside its residues.
        try:
            return WideDtype(np.result_type(*plain))
        except TypeError:
            return None


def split(items: Any, dtype: DType) -> tuple[Array, Array]:
    """A sequence as an array, with 0 for what is missing, and the mask of that."""
    if isinstance(items, pd.Series | pd.Index):
        items = items.array
    if isinstance(items, WideArray):
        return asarray(items._filled(0), dtype), items._missing
    if type(items).__module__.startswith("pyarrow"):
        from ._arrow import unpacked

        return unpacked(items, dtype)
    if isinstance(items, np.ndarray) and is_ours(items.dtype):
        return asarray(np.ma.filled(items, 0), dtype), np.ma.getmaskarray(items)
    if isinstance(getattr(items, "dtype", None), np.dtype) and items.dtype.kind in "biu":
        return asarray(np.ma.filled(items, 0), dtype), np.ma.getmaskarray(items)
    # pandas turns integers into floats beside a NaN. Small ones lose nothing by it.
    floats = getattr(getattr(items, "dtype", None), "kind", None) == "f"
    exact = 2 ** (np.finfo(items.dtype.type if floats else float).nmant + 1)
    objects = np.array(items, object)
    missing = pd.isna(objects)
    objects[missing] = 0
    if pd.api.types.infer_dtype(objects) not in ("integer", "string"):
        objects.flat[:] = [
            int(x) if isinstance(x, float) and x.is_integer() and abs(x) < exact else x
            for x in objects.flat
        ]
    return asarray(objects, dtype), missing


def wrapped(values: Array, missing: Array) -> Any:
    if is_ours(values.dtype):
        return WideArray(values, missing)
    if values.dtype.kind == "f":
        missing = missing | np.isnan(values)
    kinds = {"b": pd.arrays.BooleanArray, "f": pd.arrays.FloatingArray}
    return kinds.get(values.dtype.kind, pd.arrays.IntegerArray)(values, missing)


def _operator(ufunc: Any, reflected: bool = False) -> Callable[..., Any]:
    def method(self: "WideArray", *others: object) -> Any:
        if any(isinstance(other, PANDAS_CONTAINERS) for other in others):
            return NotImplemented
        return apply(ufunc, (*others, self) if reflected else (self, *others))

    return method


def apply(ufunc: Any, operands: Sequence[Any]) -> Any:
    """A ufunc on the rows in which nothing is missing."""
    size = next(len(x) for x in operands if isinstance(x, WideArray))
    missing, plain = np.zeros(size, bool), []
    for x in operands:
        if x is pd.NA:
            x, missing = 1, np.ones(size, bool)
        elif is_list_like(x):
            x = x if isinstance(x, np.ndarray | ExtensionArray) else np.array(x, object)
            if len(x) != size:
                raise ValueError(f"Lengths must match: they are {size} and {len(x)}")
            if np.ma.isMaskedArray(x):
                x, missing = np.ma.getdata(x), missing | np.ma.getmaskarray(x)
            if isinstance(x, ExtensionArray) or x.dtype == object:
                missing = missing | np.asarray(pd.isna(x))
            if isinstance(x, ExtensionArray):
                x = x.to_numpy(getattr(x.dtype, "numpy_dtype", object), na_value=0)
        plain.append(x)
    if missing.any():
        plain = [x[~missing] if np.ndim(x) else x for x in plain]
    results = ufunc(*plain)
    columns = []
    for values in results if isinstance(results, tuple) else [results]:
        if missing.any():
            present, values = values, np.zeros(size, values.dtype)
            values[~missing] = present
        columns.append(wrapped(values, missing.copy()))
    if ufunc in (operator.pow, np.power) and missing.any():
        # As in pandas, these are 1 whatever the other operand is.
        for x, neutral in zip(operands, (1, 0), strict=True):
            known = pd.array(x, object) if is_list_like(x) else [x] * size
            columns[0][np.array([y is not pd.NA and y == neutral for y in known], bool)] = 1
    return tuple(columns) if isinstance(results, tuple) else columns[0]


class WideArray(ExtensionArray):  # type: ignore[misc]
    __array_priority__ = 1000
    _readonly = False

    def __init__(self, values: Array, missing: Array) -> None:
        if values.ndim != 1:
            raise ValueError(f"a column has one dimension, and this has {values.ndim}")
        self._numbers, self._missing = values, missing

    def __reduce__(self) -> tuple[Any, ...]:
        return frames._load_column, (1, self._numbers, self._missing)

    @classmethod
    def _from_sequence(cls, scalars: Any, *, dtype: Any = None, copy: bool = False) -> "WideArray":
        values, missing = split(scalars, None if dtype is None else pandas_dtype(dtype).numpy_dtype)
        return cls(values.copy() if copy else values, missing.copy())

    @classmethod
    def _from_sequence_of_strings(cls, strings: Any, *, dtype: Any, copy: bool = False) -> Any:
        blanked = [None if isinstance(text, str) and not text.strip() else text for text in strings]
        try:
            return cls._from_sequence(blanked, dtype=dtype)
        except (OverflowError, ValueError) as error:
            # The place is only that in one chunk of the file.
            if not (match := re.fullmatch(r"item (\d+): (.*)", str(error), re.DOTALL)):
                raise
            text = f"{blanked[int(match[1])]:.100}: " * isinstance(error, OverflowError)
            raise type(error)(text + match[2]) from None

    @classmethod
    def _from_scalars(cls, scalars: Any, *, dtype: Any) -> "WideArray":
        # pandas tries this on whatever a user's function returned, and goes on if it raises.
        kinds = set(map(type, scalars)) - {type(pd.NA)}
        if not kinds <= {dtype.type}:
            raise TypeError(f"the items are not all of type {dtype.type.__name__}")
        try:
            return cls._from_sequence(scalars, dtype=dtype)
        except OverflowError as error:
            raise ValueError(str(error)) from None

    def _cast_pointwise_result(self, values: Any) -> Any:
        truths = {bool, np.bool_} & (kinds := set(map(type, values)))
        if truths and kinds - truths <= {type(pd.NA)}:
            return pd.array(values, "boolean")
        return super()._cast_pointwise_result(values)

    @classmethod
    def _from_factorized(cls, values: Any, original: "WideArray") -> "WideArray":
        return cls._from_sequence(values, dtype=original.dtype)

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence["WideArray"]) -> "WideArray":
        return cls(
            *map(np.concatenate, zip(*((x._numbers, x._missing) for x in to_concat), strict=True))
        )

    @property
    def dtype(self) -> WideDtype:
        return WideDtype(self._numbers.dtype)

    @property
    def nbytes(self) -> int:
        return self._numbers.nbytes + self._missing.nbytes

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[Any]:
        return (pd.NA if gone else x for x, gone in zip(self._numbers, self._missing, strict=True))

    def __getitem__(self, key: Any) -> Any:
        key = check_array_indexer(self, key)
        values, missing = self._numbers[key], self._missing[key]
        if not np.ndim(missing):
            return pd.NA if missing else values
        result = WideArray(values, missing)
        result._readonly = self._readonly and values.base is not None
        return result

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._readonly:
            raise ValueError("Cannot modify read-only array")
        key, many = check_array_indexer(self, key), is_list_like(value)
        if many and not np.ndim(self._missing[key]):
            raise ValueError("one place cannot take a sequence")
        values, missing = split(value if many else [value], self._numbers.dtype)
        self._numbers[key], self._missing[key] = (
            (values, missing) if many else (values[0], missing[0])
        )

    def isna(self) -> Array:
        return self._missing.copy()

    def copy(self) -> "WideArray":
        return WideArray(self._numbers.copy(), self._missing.copy())

    def take(self, indices: Any, *, allow_fill: bool = False, fill_value: Any = None) -> Any:
        take = pd.api.extensions.take
        places = take(np.arange(len(self)), indices, allow_fill=allow_fill, fill_value=-1)
        source = self if len(self) else self._from_sequence([None], dtype=self.dtype)
        result = WideArray(source._numbers.take(places), source._missing.take(places))
        if allow_fill:
            result[places < 0] = fill_value
        return result

    def _filled(self, value: Any) -> Array:
        if not self._missing.any():
            return self._numbers
        values = self._numbers.copy()
        values[self._missing] = value
        return values

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if copy is False and not (dtype == self._numbers.dtype and not self._missing.any()):
            raise ValueError("Unable to avoid copy while creating an array as requested.")
        return self.to_numpy(dtype, bool(copy))

    def to_numpy(self, dtype: Any = None, copy: bool = False, na_value: Any = no_default) -> Array:
        """Objects, unless a dtype is asked for: pandas and its neighbours all know those."""
        if dtype is None and na_value is no_default:
            na_value = np.nan  # as for pandas's own integers, since plots then ask for floats
        dtype = np.dtype(object if dtype is None else dtype)
        if not self._missing.any():
            values = self._numbers.astype(dtype, copy=copy)
            if self._readonly and values is self._numbers:
                values = values.view()
                values.flags.writeable = False
            return values
        if na_value is no_default:
            if dtype.kind not in "OfSUT":
                raise ValueError(f"cannot convert missing values to {dtype}; give an na_value")
            na_value = np.nan if dtype.kind == "f" else pd.NA
        values = self._filled(0).astype(dtype)
        values[self._missing] = na_value
        return values

    def astype(self, dtype: Any, copy: bool = True) -> Any:
        dtype = pandas_dtype(dtype)
        if isinstance(dtype, np.dtype):
            return self.to_numpy(dtype, copy)
        if dtype == self.dtype:
            return self.copy() if copy else self
        plain = getattr(dtype, "numpy_dtype", None)
        if isinstance(dtype, WideDtype) or (plain is not None and plain.kind in "biuf"):
            return wrapped(self._filled(0).astype(plain), self.isna()).astype(dtype, copy=False)
        return super().astype(dtype, copy)

    def __arrow_array__(self, type: Any = None) -> Any:
        array = frames.to_arrow(self)
        return array if type is None or type == array.type else array.storage.cast(type)

    def _values_for_json(self) -> Array:
        # As text, since most readers of JSON, pandas among them, lose long numbers.
        return np.where(self._missing, np.array(None), self._numbers.astype("T").astype(object))

    def _formatter(self, boxed: bool = False) -> Callable[[object], str]:
        return str

    # Order and equality go through small integers that compare as the items do.

    def _ranks(self) -> tuple[Array, Any]:
        """The distinct items in order, and a pandas array of each item's place among them."""
        places = np.zeros(len(self), np.int64)
        distinct, places[~self._missing] = np.unique(
            self._numbers[~self._missing], return_inverse=True
        )
        return distinct, pd.arrays.IntegerArray(places, self.isna())

    def _from_ranks(self, distinct: Array, ranks: Any) -> Any:
        column = WideArray(distinct, np.zeros(len(distinct), bool))
        return column.take(ranks.to_numpy(np.intp, na_value=-1), allow_fill=True)

    def _values_for_argsort(self) -> Array:
        return self._numbers

    def _values_for_factorize(self) -> tuple[Array, Any]:
        # A join may sort these, which Residues would refuse.
        bits = max(8 * self._numbers.itemsize, 128)
        whole = self._numbers if self.dtype._is_numeric else self._numbers.astype(wide(bits, False))
        return WideArray(whole, self._missing).to_numpy(na_value=None), None

    def factorize(self, use_na_sentinel: bool = True) -> tuple[Array, Any]:
        distinct, ranks = self._ranks()
        codes, seen = ranks.factorize(use_na_sentinel)
        return codes, self._from_ranks(distinct, seen)

    def unique(self) -> Any:
        return self.factorize(use_na_sentinel=False)[1]

    def isin(self, values: Any) -> Array:
        if (m := self.dtype.numpy_dtype.modulus) is not None:
            values = np.array([x % m if isinstance(x, Integral) else x for x in values], object)
        found: Array = super().isin(values)
        found[self._missing] = any(x is pd.NA for x in values)
        return found

    def duplicated(self, keep: Any = "first") -> Any:
        return self._ranks()[1].duplicated(keep)

    def value_counts(self, dropna: bool = True) -> Any:
        distinct, ranks = self._ranks()
        counts = ranks.value_counts(dropna)
        return counts.set_axis(pd.Index(self._from_ranks(distinct, counts.index.array)))

    def _monotonic_check(self) -> Any:
        return self._ranks()[1]._monotonic_check()

    def _rank(self, **options: Any) -> Any:
        return (
            pd.Series(self._ranks()[1].to_numpy(float, na_value=np.nan)).rank(**options).to_numpy()
        )

    def _mode(self, dropna: bool = True) -> Any:
        distinct, ranks = self._ranks()
        return self._from_ranks(distinct, ranks._mode(dropna))

    def _hash_pandas_object(self, **options: Any) -> Any:
        words = pd.DataFrame(words_of(self._filled(0))).assign(missing=self._missing)
        return pd.util.hash_pandas_object(words, index=False, **options).to_numpy()

    def searchsorted(self, value: Any, side: Any = "left", sorter: Any = None) -> Any:
        if self._missing.any():
            raise ValueError("searchsorted needs a sorted column, with no missing values")
        try:
            value = asarray(value, self._numbers.dtype)
        except (OverflowError, TypeError):
            value = np.asarray(value, object)
        return self._numbers.searchsorted(value, side, sorter)

    def round(self, decimals: int = 0, *arguments: Any, **options: Any) -> "WideArray":
        if decimals >= 0:
            return self.copy()
        return WideArray(
            asarray([round(x, decimals) for x in self._filled(0)], self._numbers.dtype), self.isna()
        )

    _reduce = _summaries.reduce
    _accumulate = _summaries.accumulate
    _groupby_op = _summaries.by_group
    _quantile = _summaries.quantile

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(x, PANDAS_CONTAINERS) for x in inputs):
            return NotImplemented
        if method == "at":
            raise TypeError(f"{ufunc.__name__}.at cannot change a column; use an array")
        if method == "__call__" and not options and not ufunc.signature:
            return apply(ufunc, inputs)
        return super().__array_ufunc__(ufunc, method, *inputs, **options)


for _name in [
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "divmod",
    "pow",
    "lshift",
    "rshift",
    "and",
    "or",
    "xor",
]:
    _function = divmod if _name == "divmod" else getattr(operator, f"__{_name}__")
    setattr(WideArray, f"__{_name}__", _operator(_function))
    setattr(WideArray, f"__r{_name}__", _operator(_function, reflected=True))
for _name in ["eq", "ne", "lt", "le", "gt", "ge", "neg", "pos", "abs", "invert"]:
    setattr(WideArray, f"__{_name}__", _operator(getattr(operator, _name)))


class KeysAsObjects(ObjectFactorizer):  # type: ignore[misc]
    """To merge on two numeric dtypes that differ, pandas wants one of these for the items' type."""

    def factorize(self, values: WideArray, **options: Any) -> Any:
        return super().factorize(values._values_for_factorize()[0], **options)


_factorizers[Integer] = KeysAsObjects
