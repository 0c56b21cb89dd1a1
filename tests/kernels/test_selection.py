import os
import platform
from pathlib import Path

import pytest

from _mparith import kernels as select
from _mparith.limbs.runtime.tuned import TUNED
from tests.support import output_of, run_python

SHOW = "import mparith; print(mparith.info()['kernels'])"


@pytest.mark.parametrize("name", select.available)
def test_each_available_set_can_be_forced(name):
    assert output_of(SHOW, MPARITH_KERNELS=name) == name


def test_the_default_is_the_best_and_a_cap_never_exceeds_it():
    for setting in ("", "avx512"):
        assert output_of(SHOW, MPARITH_KERNELS=setting) == select.available[-1]


def test_a_cap_may_name_the_set_of_another_processor():
    allowed = {"aarch64": {"portable", "aarch64"}, "avx2": {"portable", "aarch64", "avx2"}}
    for cap, names in allowed.items():
        best = [name for name in select.available if name in names][-1]
        assert output_of(SHOW, MPARITH_KERNELS=cap) == best


@pytest.mark.parametrize("name", select.KERNEL_SETS)
def test_the_sets_of_other_processors_lack_no_threshold(name):
    assert set(TUNED[name]) >= set(TUNED["portable"])


def test_an_unknown_set_is_named():
    assert "MPARITH_KERNELS is 'fast'" in run_python(SHOW, MPARITH_KERNELS="fast").stderr


def test_portable_loads_no_tuned_code():
    code = "import mparith, sys; print([m for m in sys.modules if 'assembly' in m or 'avx' in m])"
    assert output_of(code, MPARITH_KERNELS="portable") == "[]"
    if select.available[-1] != "portable":
        assert output_of(code, MPARITH_KERNELS="") != "[]", "the search finds no tuned module"


def test_the_build_is_the_one_that_was_asked_for():
    assert select.pure32 == select.modelled == bool(os.environ.get("MPARITH_EXPECT_PURE32"))
    if select.pure32:
        assert select.available == ("portable", "avx512")


@pytest.mark.skipif(not Path("/proc/cpuinfo").exists(), reason="needs Linux")
def test_detection_agrees_with_the_operating_system():
    flags = set(Path("/proc/cpuinfo").read_text().split())
    machine = None if select.pure32 else platform.machine()
    avx2 = machine == "x86_64" and {"adx", "bmi1", "bmi2", "avx2", "fma"} <= flags
    assert ("avx2" in select.available) == avx2
    assert ("aarch64" in select.available) == (machine == "aarch64")
