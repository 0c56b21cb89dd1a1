"""The kernels' C and assembly, under flags that builders and distributions use."""

import platform
import subprocess
import sys
from pathlib import Path

import pytest

KERNELS = Path(__file__).parents[2] / "src/_mparith/kernels"

pytestmark = [
    pytest.mark.once,
    pytest.mark.skipif(
        (platform.system(), platform.machine()) != ("Linux", "x86_64"), reason="x86 flags"
    ),
]


def compile_headers(*flags):
    source = "".join(f'#include "{path}"\n' for path in sorted(KERNELS.glob("*.h")))
    source += "vword f(vword x) { return add_low(x, x, x); }"
    command = ["cc", "-O1", "-S", "-o", "-", "-xc", "-", *flags]
    return subprocess.run(command, input=source, capture_output=True, text=True)


@pytest.mark.parametrize("lanes", [[], ["-DLANES=4"]])
def test_a_newer_processor_does_not_change_a_set(lanes):
    finished = compile_headers("-march=x86-64-v4", *lanes)
    assert finished.returncode == 0, finished.stderr


def test_flags_that_the_build_cannot_undo_stop_it():
    assert "CFLAGS" in compile_headers("-ffast-math").stderr


def test_the_assembly_is_marked_for_control_flow_protection(tmp_path):
    source, built = tmp_path / "k.S", tmp_path / "k.o"
    subprocess.run([sys.executable, KERNELS / "emit_adx.py", source], check=True)
    subprocess.run(["cc", "-fcf-protection=full", "-c", source, "-o", built], check=True)
    assert "IBT, SHSTK" in subprocess.check_output(["readelf", "-n", built], text=True)
    code = subprocess.check_output(["objdump", "-d", built], text=True)
    assert code.count("endbr64") == code.count("\tret") > 100
