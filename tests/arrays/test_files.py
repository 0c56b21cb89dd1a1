"""Saved arrays and pickles, which every later release must open."""

import io
import pickle
from pathlib import Path

import numpy as np
import pytest

from tests.arrays.support import WIDE, arrays, ints, residues, samples

pytestmark = pytest.mark.once

STORED = Path(__file__).parent / "stored"
SAMPLES = {
    "int128": (arrays.int128, [[-(2**127), 2**127 - 1], [-1, 2**64]]),
    "uint192": (arrays.wide(192, signed=False), [2**192 - 1, 0, 5]),
    "residues": (residues(2**255 - 19), [2**255 - 20, 1]),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_format_1_opens_and_is_what_is_written(name):
    dtype, values = SAMPLES[name]
    saved = (STORED / f"{name}.npy").read_bytes()
    for a in arrays.load(io.BytesIO(saved)), pickle.loads((STORED / f"{name}.pickle").read_bytes()):
        assert a.dtype == dtype and ints(a) == values
    arrays.save(file := io.BytesIO(), np.array(values, dtype))
    assert file.getvalue() == saved and b"_mparith" not in pickle.dumps(a)


@pytest.mark.parametrize("name", ["column.pickle", "column.parquet"])
def test_stored_columns(name):
    pd, _ = pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    pytest.importorskip("mparith.frames")
    path = STORED / name
    column = pd.read_parquet(path).x if "parquet" in name else pickle.loads(path.read_bytes())
    assert column.dtype == "uint256" and list(column) == [2**256 - 1, pd.NA, 7]


@pytest.mark.parametrize("dtype", [*WIDE[:3], residues(7), residues(2**16384)], ids=range(5))
def test_round_trips(dtype, tmp_path):
    whole = np.array(samples(dtype, 12), dtype).reshape(3, 4)
    for a in whole, whole.T, whole[::-1, ::2], whole[:0], whole[1, 1, ...]:
        arrays.save(tmp_path / "a", a)
        copies = [arrays.load(tmp_path / "a.npy", mode) for mode in (None, "r", "c")]
        copies += [pickle.loads(pickle.dumps(a, protocol)) for protocol in (0, 2, 5)]
        for b in copies:
            assert (b.dtype, b.shape, b.tobytes()) == (a.dtype, a.shape, a.tobytes())
        assert np.load(tmp_path / "a.npy").tobytes() == a.tobytes()
    assert [path.name for path in tmp_path.iterdir()] == ["a.npy"]


def test_a_mapped_file_can_be_changed_and_saved_over(tmp_path):
    path = tmp_path / "a.npy"
    arrays.save(path, arrays.asarray(range(2**100, 2**100 + 9999)))
    path.chmod(0o600)
    mapped = arrays.load(path, "r+")
    mapped += 1
    mapped.flush()
    assert arrays.load(path)[-1] == 2**100 + 9999
    arrays.save(path, mapped[::-1])
    assert arrays.load(path)[0] == mapped[-1] and path.stat().st_mode & 0o777 == 0o600
    with pytest.raises(ValueError, match="mmap_mode"):
        arrays.load(path, "w+")
    with pytest.raises(FileNotFoundError, match=r"absent/a\.npy"):
        arrays.save(tmp_path / "absent" / "a", mapped)


@pytest.mark.parametrize("mode", [None, "r", "r+"])
def test_a_truncated_or_foreign_file_is_refused_and_left_alone(mode, tmp_path):
    good, path = (STORED / "int128.npy").read_bytes(), tmp_path / "a.npy"
    files = [good[:size] for size in range(0, len(good), 7)] + [b"id,x\n1,2\n", b"PK\x03\x04" * 40]
    files += [
        good.replace(*change) for change in [(b"128", b"256"), (b"<u8", b">u8"), (b"int", b"tin")]
    ]
    files.append(good.replace(b"(2, 2), }        ", b"(9999999999999,)}"))
    for foreign in np.arange(4), np.array([2**70], object), np.zeros(2, "u8,u8"):
        np.save(file := io.BytesIO(), foreign)
        files.append(file.getvalue())
    for data in files:
        path.write_bytes(data)
        with pytest.raises(ValueError, match=r"a\.npy' is not a whole array saved by mparith"):
            arrays.load(path, mode)
        assert path.read_bytes() == data


def test_a_later_format_and_unreduced_residues_are_refused():
    good = (STORED / "residues.npy").read_bytes()
    with pytest.raises(ValueError, match="format 2: upgrade"):
        arrays.load(io.BytesIO(good.replace(b"mparith 1", b"mparith 2")))
    with pytest.raises(ValueError, match="not below the modulus"):
        arrays.load(io.BytesIO(good[:-1] + b"\xff"))
