"""Each folder uses only those above it, as docs/architecture.md says."""

import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.once

CORE = Path(__file__).resolve().parents[1] / "src" / "_mparith"
LAYERS = [
    "bits",
    "kernels",
    "limbs",
    "python",
    "integer",
    "rational",
    "ntheory",
    "arrays",
    "linalg",
    "random",
    "compat",
    "capi",
]
INSIDE_LIMBS = [
    "runtime",
    "linear",
    "fft",
    "mul",
    "div",
    "radix",
    "gcd",
    "sieve",
    "roots",
    "modular",
    "primes",
    "factor",
    "counting",
    "matrix",
]
# What the lower layers must not so much as name.
BANNED = {
    "bits": r"\b(object|def|malloc)\b",
    "kernels": r"\b(malloc|calloc|realloc|posix_memalign|with gil)\b",
    "limbs": r"\bwith gil\b|cpython\.",
    "limbs/fft": r"\b(add|sub)(_1|_n|64)?\(",
}


def sources(folder):
    """The code in each file, without docstrings and comments."""
    paths = [*CORE.glob(f"{folder}.p*"), *(CORE / folder).rglob("*.p*")]
    found = {
        path: re.sub(r'""".*?"""|#[^\n]*', "", path.read_text("utf-8"), flags=re.DOTALL)
        for path in paths
        if path.suffix in (".pyx", ".pxd", ".pxi", ".py")
    }
    assert found
    return found


def folders_in(folder):
    return {path.stem for path in folder.iterdir()} - {"__init__", "__pycache__", "meson"}


def test_every_folder_is_listed():
    assert folders_in(CORE) == set(LAYERS) and folders_in(CORE / "limbs") == set(INSIDE_LIMBS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports(layer):
    for path, text in sources(layer).items():
        used = set(re.findall(r"^\s*(?:from|c?import) _mparith\.(\w+)", text, re.MULTILINE))
        assert used <= set(LAYERS[: LAYERS.index(layer) + 1]), path
        assert not re.search(r"^\s*(from|c?import) mparith\b", text, re.MULTILINE), path


def names_defined_in(folder):
    text = "\n".join(sources(folder).values())
    functions = re.findall(r"^cdef (?:inline )?(?:\([^)]*\) )?[^\n=(]*?(\w+\()", text, re.MULTILINE)
    types = re.findall(r"^cdef (?:struct|enum) (\w+)", text, re.MULTILINE)
    return {*functions, *types, *re.findall(r"^    ([A-Z][A-Z_]+)(?: =|\s*$)", text, re.MULTILINE)}


@pytest.mark.parametrize("folder", INSIDE_LIMBS)
def test_the_order_inside_limbs(folder):
    # They are one module, so names show what imports cannot.
    assert names_defined_in(f"limbs/{folder}")
    below = INSIDE_LIMBS[INSIDE_LIMBS.index(folder) + 1 :]
    forbidden = set().union(*(names_defined_in(f"limbs/{other}") for other in below))
    for path, text in sources(f"limbs/{folder}").items():
        assert not forbidden & set(re.findall(r"(?<![.\w])(?:[A-Z]\w+|\w+\()", text)), path


@pytest.mark.parametrize("folder", BANNED)
def test_what_a_layer_must_not_name(folder):
    for path, text in sources(folder).items():
        assert not re.search(BANNED[folder], text), path


def test_only_one_folder_declares_the_insides_of_python_and_numpy():
    pattern = r'extern from "(Python\.h|numpy/)|"PyTypeObject"'
    folders = {
        layer for layer in LAYERS if any(re.search(pattern, x) for x in sources(layer).values())
    }
    assert folders == {"python"}


@pytest.mark.parametrize("unit", sorted(CORE.rglob("__init__.pyx")), ids=lambda x: x.parent.name)
def test_every_part_of_a_module_is_included(unit):
    included = {unit.parent / name for name in re.findall(r'include "(.*)"', unit.read_text())}
    for other in set(unit.parent.rglob("*.pyx")) - {unit}:
        included |= {other.parent / x for x in re.findall(r'include "(.*)"', other.read_text())}
    assert set(map(Path.resolve, included)) == set(unit.parent.rglob("*.pxi"))


@pytest.mark.parametrize("layer", ["bits", "limbs"])
def test_interfaces_need_no_gil(layer):
    text = "\n".join(text for path, text in sources(layer).items() if path.suffix == ".pxd")
    declarations = re.findall(r"^cdef [^\n:=]*\((?:[^:]*?)\)[\w ]*:?$", text, re.MULTILINE)
    assert declarations and not [line for line in declarations if "nogil" not in line]
