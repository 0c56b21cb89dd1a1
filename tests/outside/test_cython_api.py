import importlib.util
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest

import mparith.capi
from mparith import Integer, SizeLimitError, config
from mparith.random import PCG, ChaCha8, Generator, Replay, SystemSource
from tests.support import EDGES, B

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    """Built away from the checkout, so that only installed files can be found."""
    folder = tmp_path_factory.mktemp("outside")
    shutil.copy(Path(__file__).with_name("extension.pyx"), folder)
    subprocess.run([sys.executable, "-m", "cython", "extension.pyx"], cwd=folder, check=True)
    link = [*shlex.split(sysconfig.get_config_var("LDSHARED")), "-fPIC", "extension.c"]
    link += ["-I", sysconfig.get_path("include"), "-o", "extension.so"]
    subprocess.run(link, cwd=folder, check=True)
    built = (folder / "extension.so").read_bytes()
    assert b"mparith.capi" in built and b"_mparith.capi" not in built
    spec = importlib.util.spec_from_file_location("extension", folder / "extension.so")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_word_primitives(extension):
    x, y, z, divisor = B - 3, B - 5, B - 1, B - 1
    assert extension.multiply_add_divide(x, y, z, divisor) == divmod(x * y + z, divisor)


def test_limbs_in_and_out(extension):
    for x in EDGES:
        words = [abs(x) >> shift & B - 1 for shift in range(0, x.bit_length(), 64)]
        assert extension.limbs(Integer(x)) == (words, x < 0)
        assert repr(extension.integer([*words, 0, 0], len(words) + 2, x < 0)) == repr(Integer(x))
    assert repr(extension.integer([], 0, True)) == "Integer(0)"
    with pytest.raises(TypeError, match="Integer"):
        extension.limbs(5)
    with pytest.raises(ValueError):
        extension.integer([], -1, False)
    with config(max_bits=64), pytest.raises(SizeLimitError):
        extension.integer([0, 1], 2, False)


@pytest.mark.parametrize("n", [0, 1, 6, 2**20, B // 2 + 1])
@pytest.mark.parametrize(
    "source", [lambda: PCG(1, 2), lambda: ChaCha8(bytes(32)), lambda: np.random.PCG64(3)]
)
def test_draws_continue_the_generators_stream(extension, source, n):
    generator, twin = Generator(source()), Generator(source())
    assert generator.uint64() == twin.uint64()
    expected = [twin.uint64n(n) if n else twin.uint64() for _ in range(100)]
    assert extension.draw(generator, n) == expected
    assert generator.uint64() == twin.uint64()


def test_sources_that_can_fail_are_refused(extension):
    for generator in (Generator(SystemSource()), Generator(Replay([1])), PCG(1, 2)):
        with pytest.raises(TypeError):
            extension.draw(generator, 6)


def test_the_signatures_that_built_extensions_check_are_frozen():
    signatures = {name: repr(f).split('"')[1] for name, f in mparith.capi.__pyx_capi__.items()}
    assert signatures == {
        "read_limbs": "uint64_t const *(PyObject *, Py_ssize_t *, int *)",
        "from_limbs": "PyObject *(uint64_t const *, Py_ssize_t, int)",
        "borrow_stream": "PyObject *(PyObject *, mparith_stream **)",
        "uint64n": "uint64_t (mparith_stream *, uint64_t)",
    }
