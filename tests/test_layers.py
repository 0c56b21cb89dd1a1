"""Each layer touches only what docs/architecture.md allows."""

import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.once

CORE = Path(__file__).parents[1] / "src" / "_mparith"
MAY_USE = {
    "pauses": "bits",
    "ndarray": "",
    "bits": "",
    "kernels": "bits",
    "limbs": "bits kernels",
    "integer": "bits kernels limbs pauses",
    "ntheory": "bits kernels limbs pauses ndarray integer",
    "random": "bits kernels limbs pauses ndarray words integer ntheory",
    "compat": "bits kernels limbs pauses ndarray integer ntheory random",
    "words": "bits kernels pauses ndarray",
    "capi": "bits limbs integer random",
}
# What the lower layers must not so much as name.
BANNED = {
    "bits": r"\b(object|def|malloc)\b",
    "kernels": r"\b(malloc|calloc|realloc|posix_memalign|with gil)\b",
    "limbs": r"\bwith gil\b|cpython\.|Python\.h",
}


def sources(layer):
    paths = [*CORE.glob(f"{layer}.p*"), *(CORE / layer).rglob("*.p*")]
    return {
        path: path.read_text("utf-8") for path in paths if path.suffix in (".pyx", ".pxd", ".py")
    }


def test_every_layer_is_listed():
    found = {path.stem for path in CORE.iterdir()} - {"__init__", "__pycache__", "meson"}
    assert found == set(MAY_USE)


@pytest.mark.parametrize("layer", MAY_USE)
def test_imports(layer):
    for path, text in sources(layer).items():
        used = set(re.findall(r"^\s*(?:from|c?import) _mparith\.(\w+)", text, re.MULTILINE))
        assert used <= {layer, *MAY_USE[layer].split()}, path
        assert not re.search(r"^\s*(from|c?import) mparith\b", text, re.MULTILINE), path
        assert layer not in BANNED or not re.search(BANNED[layer], text), path


@pytest.mark.parametrize("layer", ["bits", "limbs"])
def test_interfaces_need_no_gil(layer):
    for path, text in sources(layer).items():
        if path.suffix == ".pxd":
            for declaration in re.findall(
                r"^cdef [^\n:=]*\((?:[^:]*?)\)[\w ]*:?$", text, re.MULTILINE
            ):
                assert "nogil" in declaration, (path, declaration)
