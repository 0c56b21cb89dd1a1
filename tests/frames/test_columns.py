"""Columns stay exact through pandas's everyday work, and through files."""

import io
import math
import pickle
from decimal import Decimal

import numpy as np
import pytest

from mparith import Modulus
from tests.arrays.support import arrays, ints, samples

pd, pa = pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
frames = pytest.importorskip("mparith.frames")

pytestmark = pytest.mark.once

NAMES = ["int128", "uint256", "int192", f"residues({2**255 - 19})"]
KEYS = [(h << 64) + k for h in range(10) for k in range(10)]


def listed(column):
    return [None if x is pd.NA else int(x) for x in column]


def sample(name):
    values = samples(pd.api.types.pandas_dtype(name).numpy_dtype, 40)
    return [None if i % 7 == 3 else x for i, x in enumerate(values)]


@pytest.mark.parametrize("name", NAMES)
def test_round_trips(name, tmp_path):
    frame = pd.DataFrame({"x": pd.Series(sample(name), dtype=name), "i": range(40)})
    frame.to_parquet(tmp_path / "table")
    copies = [pd.read_parquet(tmp_path / "table"), pickle.loads(pickle.dumps(frame))]
    for engine in "c", "python":
        copies.append(
            pd.read_csv(io.StringIO(frame.to_csv(index=False)), dtype={"x": name}, engine=engine)
        )
    for copy in copies:
        assert copy.x.dtype == name and listed(copy.x) == sample(name)
    column = frames.to_arrow(frame.x)
    assert column.to_pylist() == sample(name) == listed(frames.from_arrow(column))
    assert ints(frames.from_arrow(column[4:9])) == sample(name)[4:9]
    assert listed(frame.x.astype(str).astype(name)) == sample(name)


def test_csv_as_people_export_it():
    text = f'\ufeffid,x\r\n1, +5 \r\n2,0XfF\r\n3,\r\n4,"{2**255}"\r\n5, \r\n'.encode()
    assert listed(pd.read_csv(io.BytesIO(text), dtype={"x": "uint256"}).x) == [
        5,
        255,
        None,
        2**255,
        None,
    ]
    with pytest.raises(ValueError, match=r"^'1.2E\+30' is not an integer: it has been rounded"):
        pd.read_csv(io.StringIO("x\n1\n1.2E+30"), dtype="uint256")
    with pytest.raises(OverflowError, match=r"^-1: a negative value does not fit uint256"):
        pd.read_csv(io.StringIO("x\n-1"), dtype="uint256")


def test_floats_come_in_only_while_they_are_exact():
    assert listed(pd.Series([1, None]).astype("int128")) == [1, None]
    for bad in 2.0**53, 0.5:
        with pytest.raises(TypeError, match="float"):
            pd.Series([bad]).astype("int128")
    column = pd.Series([1, 2], dtype="int128")
    with pytest.raises(OverflowError):
        column[:] = [3, 2**127]
    assert listed(column) == [1, 2]


def test_keys_that_differ_only_above_the_low_word():
    frame = pd.DataFrame({"key": pd.array(KEYS[::-1] * 2, "uint128"), "one": 1})
    totals = frame.groupby("key").one.sum()
    assert listed(totals.index) == KEYS and set(totals) == {2} and totals[KEYS[57]] == 2
    assert frame.key.nunique() == 100 and listed(frame.drop_duplicates().key) == KEYS[::-1]
    assert listed(frame.sort_values(["one", "key"]).key[::2]) == KEYS
    assert frame.key.isin([KEYS[11], 2**300]).sum() == 2
    assert pd.util.hash_pandas_object(frame.key, index=False).nunique() == 100
    for name in "uint128", "int256", object:
        other = pd.DataFrame({"key": pd.Series(KEYS[5::10], dtype=name), "place": range(10)})
        for how in "inner", "right", "outer":
            joined = frame.merge(other, how, "key").dropna()
            assert sorted(zip(listed(joined.key), joined.place, strict=True))[::2] == [
                *zip(KEYS[5::10], range(10), strict=True)
            ]
    small = pd.DataFrame({"key": [3, -1]})
    assert listed(frame.merge(small).key) == [3, 3] == listed(small.merge(frame).key)


@pytest.mark.parametrize("skipna", [True, False])
@pytest.mark.parametrize(
    "how",
    [
        "sum",
        "prod",
        "min",
        "max",
        "first",
        "last",
        "mean",
        "median",
        "cumsum",
        "cumprod",
        "cummin",
        "cummax",
        "any",
        "std",
    ],
)
def test_groups_agree_with_pandas_own_integers(how, skipna):
    values, keys = [3, None, -5, 7, 0, None, 2, 9], [1, 1, 2, 2, None, 3, 1, 2]
    ours, theirs = (pd.Series(values, dtype=x).groupby(keys) for x in ("int256", "Int64"))
    found, wanted = getattr(ours, how)(skipna=skipna), getattr(theirs, how)(skipna=skipna)
    pd.testing.assert_series_equal(found.astype(wanted.dtype), wanted)


def test_totals_are_exact():
    column = pd.Series([2**127 - 1, 2**127 - 1, -(2**127), 2**100 + 1, None], dtype="int128")
    groups = column.groupby([0, 0, 0, 1, 1])
    assert listed(groups.sum()) == [2**127 - 2, 2**100 + 1] == listed(groups.agg(lambda x: x.sum()))
    assert groups.idxmin().tolist() == [2, 3] and groups.rank().tolist()[:3] == [2.5, 2.5, 1]
    assert column[:2].sum() == 2**128 - 2 and column.prod() == math.prod(listed(column[:4]))
    assert column.quantile(0.5, "lower") == 2**100 + 1 and column.describe()["count"] == 4
    assert listed(column[2:].round(-30)) == [round(-(2**127), -30), 10**30, None]
    with pytest.raises(OverflowError, match="does not fit int128"):
        column.groupby([0, 0, 1, 1, 1]).sum()


def test_what_is_missing_cannot_raise():
    x, y = pd.Series([7, None, 9], dtype="uint128"), pd.Series([2, 0, None], dtype="Int64")
    assert listed(x // y) == [3, None, None] == listed((x - 1).array >> (y - 1).array)
    assert listed(arrays.isqrt(x)) == [2, None, 3] and (x > 8).tolist() == [False, pd.NA, True]
    assert pd.concat([x, y]).dtype == "int192"


def test_residues():
    column = pd.Series([3, None, 12], dtype="residues(7)")
    assert listed(1 / column) == [5, None, 3] and repr(column.sum()) == repr(Modulus(7)(1))
    assert listed(column.groupby([0, 0, 0]).prod()) == [1]
    assert listed(pd.Series(arrays.asarray([8], arrays.residues(7)), dtype="residues(7)")) == [1]
    with pytest.raises(TypeError, match="no order"):
        column.max()


def test_names():
    assert pd.Series([1], dtype="wide(192, signed=False)").dtype == "uint192"
    assert pd.Series([1], dtype="int64").dtype == np.int64
    with pytest.raises(TypeError):
        pd.Series([1], dtype="int200")


def test_what_from_arrow_reads():
    xs = [10**30, -7]
    columns = [pa.array(map(Decimal, xs), kind) for kind in (pa.decimal128(38), pa.decimal256(76))]
    columns += [pa.array(map(str, xs), kind) for kind in (pa.string(), pa.large_string())]
    columns += [pa.chunked_array([columns[0][:1], columns[0][1:]]), columns[2].dictionary_encode()]
    for size, kind in (16, pa.binary(16)), (20, pa.binary()), (64, pa.large_binary()):
        columns.append(pa.array([x.to_bytes(size, "little", signed=True) for x in xs], kind))
        with pytest.raises(ValueError, match="give a dtype"):
            frames.from_arrow(columns[-1])
    for column in columns:
        assert ints(frames.from_arrow(column, arrays.int256)) == xs
        assert ints(frames.from_arrow(column[:0], arrays.int256)) == []
    assert listed(frames.from_arrow(pa.array([2**64 - 1, None], pa.uint64()))) == [2**64 - 1, None]
    assert ints(frames.from_arrow(pa.array([b"\xff" * 32]), arrays.uint256)) == [2**256 - 1]
    for column, error in [
        (pa.array([1.0]), TypeError),
        ([1], TypeError),
        (pa.array([Decimal("1.5")]), ValueError),
        (pa.array([b"a", b"bc"]), ValueError),
        (pa.array([-1]), OverflowError),
    ]:
        with pytest.raises(error):
            frames.from_arrow(column, arrays.uint128)


def test_a_column_keeps_its_dtype_outside_pandas():
    column = pd.Series([1], dtype="uint256")
    assert len(arrays.to_bytes(column, "big")) == 32
    with pytest.raises(ValueError, match="missing"):
        arrays.asarray(pd.Series([None], dtype="uint256"))
    with pytest.raises(TypeError, match="cannot change a column"):
        np.add.at(column.array, [0], 1)


def test_other_kinds_of_missing_value():
    column = pd.Series([1, 2, None], dtype="int256")
    assert (column * pd.Series([1, np.nan, 1])).sum() == 1
    assert listed(column.array * np.ma.array([1, 2, 3], mask=[0, 1, 0])) == [1, None, None]
    assert column.isin([pd.NA, 1]).tolist() == [True, False, True]
    with pytest.raises(TypeError, match="float"):
        pd.Series(np.array([2**24 + 1], "f"), dtype="int256")


def test_categories_that_parquet_lost_do_not_read_as_an_empty_table(tmp_path):
    column = pd.Series([2**200, 5, None, 5], dtype="int256")
    pd.DataFrame({"x": column.astype("category")}).to_parquet(tmp_path / "table")
    with pytest.raises(ValueError, match="categorical column of int256"):
        pd.read_parquet(tmp_path / "table")


def test_an_outer_join_on_residues():
    left, right = (pd.DataFrame({"k": pd.array(x, "residues(7)")}) for x in ([3, 1], [8, 2]))
    assert listed(left.merge(right, "outer").k) == [1, 2, 3]
