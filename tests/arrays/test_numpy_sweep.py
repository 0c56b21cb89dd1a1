"""Every public function and array method of NumPy agrees with itself on objects, or raises."""

import cmath
import contextlib
import re
import types
import warnings
from pathlib import Path

import numpy as np
import pytest

from mparith import Residue
from tests.arrays.support import arrays, residues

pytestmark = pytest.mark.once

# a and b are vectors, m is a square matrix, and i and c are indices and a mask for a vector.
ARGUMENTS = """
    a; m; a, b; m, m; m, a; a, 2; m, 1; a, x; 2, a; a, i; i, a; c, a; a, c; [a, b]; a, 0.5; a, b, a;
    a, 2, 3; a, i, b; a, c, b; c, a, b; a, 1, x; [c], [a]; i % 2, [a, b]; m, 0, 1; "i,i", a, b;
    "ij->i", m; a, (2, 3); m, axis=0; m, axis=1; a, dtype=object; a, return_counts=True;
    i, weights=a; 3, dtype=a.dtype; 1, 9, 2, dtype=a.dtype; 3, x, dtype=a.dtype; a, 1, "reflect";
    a, dtype=a.dtype; m, dtype=a.dtype; i, dtype=a.dtype; a, b, dtype=a.dtype; a, out=b
"""
# These show or store the representation, or leave memory unset.
NOT_OF_VALUES = """
    array2string array_repr array_str ascontiguousarray byteswap can_cast common_type dtype dump
    dumps empty empty_like frombuffer fromfile fromregex fromstring getfield isdtype
    issubdtype load loadtxt memmap min_scalar_type mintypecode ndarray promote_types recarray
    result_type save savetxt savez savez_compressed setfield tobytes tofile tostring view
"""
# These change the whole process.
SETTINGS = "info set_printoptions setbufsize seterr seterrcall show_config show_runtime test"
# With objects, these would work for ever on large values.
GROWS = "pow|shift$"
# These begin by turning any integers into floats.
IN_FLOATS = {"gradient", "linspace", "logspace", "poly"}
MANUAL = Path(__file__).parents[2] / "docs" / "arrays.md"


def callables():
    for module in np, np.linalg, np.fft:
        for name in module.__all__:
            member = getattr(module, name)
            if callable(member) and not isinstance(member, type | types.ModuleType):
                yield name, member
    for name in dir(np.ndarray):
        if not name.startswith("_") and callable(getattr(np.ndarray, name)):
            yield name, getattr(np.ndarray, name)


def operands(values, dtype):
    item = (lambda x: Residue(x, dtype.modulus)) if dtype.char == "R" else int

    def make(kind):
        a = np.array([item(x) for x in values], kind)
        names = {"a": a[:6].copy(), "b": a[3:].copy(), "m": a.reshape(3, 3), "x": item(7)}
        return names | {"i": np.array([0, 2, 2, 5, 1, 4]), "c": np.arange(6) % 3 != 1}

    return make


def run(function, call, names):
    """The result, and the operands afterwards; or None, if it raises."""
    with contextlib.suppress(Exception):
        return [eval(call, {"f": function}, names), names["a"], names["m"]]


def agree(ours, theirs):
    if isinstance(ours, np.ndarray | np.generic) or isinstance(theirs, np.ndarray | np.generic):
        return agree(np.asarray(ours).tolist(), np.asarray(theirs).tolist())
    if isinstance(ours, list | tuple) and isinstance(theirs, list | tuple):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs))
    if isinstance(ours, float | complex) and isinstance(theirs, int | float | complex):
        return cmath.isclose(ours, theirs) or (cmath.isnan(ours) and cmath.isnan(theirs))
    return ours == theirs or (type(ours) is type(theirs) and type(ours).__eq__ is object.__eq__)


CASES = [
    (arrays.int256, [3, 7, -2, 0, 7, 1, 5, -9, 4]),
    (arrays.int256, [2**64 + 1, 2**70 + 3, -(2**65), 0, 2**70 + 3, 1, 2**65 + 1, -9, 2**64]),
    (arrays.uint128, [2**127 + 5, 2**70, 2**64, 0, 2**70, 1, 2**65 + 1, 9, 2**127 - 1]),
    (residues(2**89 - 1), [2**64 + 1, 2**70 + 3, -2, 0, 2**70 + 3, 1, 2**65 + 1, -9, 4]),
]


@pytest.mark.parametrize(("dtype", "values"), CASES, ids=range(len(CASES)))
def test_the_sweep(dtype, values, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    warnings.simplefilter("ignore")
    make = operands(values, dtype)
    calls = {text.strip(): compile(f"f({text})", text, "eval") for text in ARGUMENTS.split(";")}
    wrong, ours_work, theirs_work, refused = [], set(), set(), set()
    for name, function in callables():
        for text, call in calls.items() if name not in SETTINGS.split() else ():
            if values[0] > 9 and re.search(GROWS, name):
                continue
            ours = run(function, call, make(dtype))
            if name in NOT_OF_VALUES.split():
                continue
            theirs = run(function, call, make(object))
            ours_work |= {name} if ours else set()
            theirs_work |= {name} if theirs else set()
            if theirs and not ours and text in ("a", "m", "a, b", "m, m"):
                refused.add(name)
            if ours and theirs and not agree(ours, theirs):
                # NumPy treats integers otherwise than objects here and there, and then so do we.
                small = operands(CASES[0][1], arrays.int256)
                alike = (
                    run(function, call, small(arrays.int256)),
                    run(function, call, small(np.int64)),
                )
                if agree(alike[0], run(function, call, small(object))) or not agree(*alike):
                    wrong.append((name, text))
    assert {name for name, _ in wrong} <= IN_FLOATS, wrong
    assert len(ours_work & theirs_work) > 150
    listed = set(re.findall(r"`(?:\w+\.)*(\w+)`", MANUAL.read_text("utf-8")))
    assert listed >= IN_FLOATS
    assert values[0] > 9 or (refused | theirs_work - ours_work) - listed == set()
