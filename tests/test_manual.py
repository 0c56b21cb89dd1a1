"""The examples in the manual and in docstrings work, and the stubs match the modules."""

import doctest
import importlib
import inspect
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mparith
import mparith.random

pytestmark = pytest.mark.once

ROOT = Path(__file__).parents[1]
PAGES = [
    path
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if ">>> " in path.read_text("utf-8")
]
MODULES = ["mparith", "mparith.bits", "mparith.random", "mparith.compat", "mparith.compat.gmpy2"]
MODULES += ["mparith.arrays", "mparith.frames", "mparith.linalg"]
pytest.importorskip("mparith.arrays", exc_type=ImportError)
pytest.importorskip("pyarrow")


def public_names(module):
    return {
        name: getattr(module, name) for name in {*module.__all__, *["sum"] * (module is mparith)}
    }


def documented():
    for module in map(importlib.import_module, MODULES):
        for name, member in sorted(public_names(module).items()):
            if isinstance(member, np.dtype):
                continue
            yield pytest.param(module, member, id=f"{module.__name__}.{name}")
            if isinstance(member, type) and not issubclass(member, Exception):
                for inner in dir(member):
                    inherited = getattr(getattr(member, inner), "__module__", "") == "random"
                    if not inner.startswith("_") and not inherited:
                        label = f"{module.__name__}.{name}.{inner}"
                        yield pytest.param(module, getattr(member, inner), id=label)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_on_a_page(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pytest.mark.parametrize(("module", "member"), list(documented()))
def test_each_public_name_has_a_signature_and_a_working_example(module, member):
    if callable(member) and member is not mparith.SizeLimitError:
        assert inspect.signature(member)
    names = {"np": np} | public_names(mparith) | public_names(module)
    test = doctest.DocTestParser().get_doctest(member.__doc__ or "", names, "docstring", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


@pytest.mark.parametrize("module", list(map(importlib.import_module, MODULES)), ids=MODULES)
def test_public_names_pickle_as_public(module):
    for member in public_names(module).values():
        assert b"_mparith" not in pickle.dumps(member)


def test_the_class_of_a_numpy_view_pickles_as_public():
    view = type(mparith.random.PCG(1, 2).as_numpy())
    assert b"_mparith" not in pickle.dumps(view) and pickle.loads(pickle.dumps(view)) is view


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/typing/*.py")), ids=lambda path: path.name)
def test_the_calls_that_mypy_accepts_also_run(path):
    assert runpy.run_path(str(path))["assert_type"]


def test_the_stubs_match_the_modules(tmp_path):
    pytest.importorskip("mypy")
    command = [sys.executable, "-m", "mypy.stubtest", "mparith"]
    command += ["--allowlist", Path(__file__).with_name("stub_allowlist.txt")]
    (settings := tmp_path / "mypy.ini").write_text("[mypy]\nignore_missing_imports = True\n")
    command += ["--mypy-config-file", settings]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout
