"""Run other libraries' own test suites on gmpy2 and on our stand-in for it, side by side.

The stand-in must pass each test that gmpy2 passes, unless the test needs mpfr. gmpy2's own tests
are run by gmpy2_suite.py.
"""

import argparse
import importlib
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HOME = Path(__file__).resolve().parents[1] / "build" / "downstream"
BACKENDS = ("gmpy2", "mparith")


@dataclass(frozen=True)
class Suite:
    requirements: str
    flags: tuple[str, ...]  # module:expression, true if the library chose `import gmpy2`
    full: tuple[str, ...]  # arguments for pytest, from the folder that it is installed in
    quick: tuple[str, ...]


def files(folder: str, names: str) -> tuple[str, ...]:
    return tuple(f"{folder}/test_{name}.py" for name in names.split())


MPMATH_FLAGS = ("mpmath.libmp:BACKEND == 'gmpy' and MPZ(1).__class__ is gmpy2.mpz",)
MPMATH_QUICK = files("mpmath/tests", "basic_ops bitwise pickle power")
NOT_ARITHMETIC = ("*cli*", "*demos*", "*torture*", "*extra_*")
SUITES = {
    "mpmath-1.3": Suite("mpmath==1.3.0", MPMATH_FLAGS, ("mpmath/tests",), MPMATH_QUICK),
    "mpmath-1.4": Suite(
        "mpmath==1.4.1",
        MPMATH_FLAGS,
        ("mpmath/tests", *(f"--ignore-glob={pattern}" for pattern in NOT_ARITHMETIC)),
        MPMATH_QUICK,
    ),
    "sympy": Suite(
        "sympy==1.14.0 mpmath==1.3.0",
        ("sympy.external.gmpy:GROUND_TYPES == 'gmpy' and MPQ is gmpy2.mpq",),
        ("sympy/ntheory", "sympy/external", "sympy/polys"),
        (
            *files("sympy/external/tests", "ntheory"),
            *files("sympy/polys/tests", "densearith rings"),
        ),
    ),
    "ecdsa": Suite(
        "ecdsa==0.19.2 six",
        ("ecdsa.numbertheory:GMPY2", "ecdsa.ellipticcurve:GMPY and mpz is gmpy2.mpz"),
        ("ecdsa",),
        files("ecdsa", "jacobi ellipticcurve"),
    ),
    "phe": Suite(
        "phe==1.5.0 click",
        ("phe.util:HAVE_GMP",),
        ("phe/tests",),
        ("phe/tests/util_test.py", "phe/tests/math_test.py"),
    ),
}
NAMES = ("gmpy2", *SUITES)


class Recorder:
    """A pytest plugin that keeps each test's outcome."""

    def __init__(self) -> None:
        self.outcomes: dict[str, str] = {}

    def pytest_runtest_setup(self) -> None:
        # mpmath 1.4 expects this of a conftest.py that its wheel leaves out.
        if mpmath := sys.modules.get("mpmath"):
            mpmath.mp.prec = mpmath.iv.prec = 53
            mpmath.mp.pretty = mpmath.iv.pretty = False

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.when == "call" or not report.passed:
            needs_mpfr = "stand-in for gmpy2 has no 'mpfr'" in report.longreprtext
            self.outcomes[report.nodeid] = "needs mpfr" if needs_mpfr else report.outcome


def run_here(name: str, backend: str, quick: bool) -> None:
    if backend == "mparith":
        import mparith

        mparith.compat.install()
    import gmpy2
    import pytest

    suite, recorder = SUITES[name], Recorder()
    if gmpy2.mp_version().startswith("mparith") != (backend == "mparith"):
        sys.exit(f"import gmpy2 gave {gmpy2.mp_version()}")
    for module, flag in (text.split(":") for text in suite.flags):
        if not eval(flag, vars(importlib.import_module(module)) | {"gmpy2": gmpy2}):
            sys.exit(f"{module} did not choose {backend}")
    options = ["-q", "-c", os.devnull, "--rootdir=.", "--confcutdir=.", "-p", "no:cacheprovider"]
    options += ["-m", "not slow and not tooslow", "--hypothesis-seed=0", "--disable-warnings"]
    start = time.process_time()
    pytest.main([*options, *(suite.quick if quick else suite.full)], [recorder])
    result = {"outcomes": recorder.outcomes, "seconds": time.process_time() - start}
    Path(f"{backend}.json").write_text(json.dumps(result))


def compare(name: str, quick: bool) -> bool:
    if name == "gmpy2":
        command = [sys.executable, Path(__file__).with_name("gmpy2_suite.py"), *["--quick"] * quick]
        return subprocess.run(command).returncode == 0
    folder = HOME / name
    if not folder.exists():
        install = [
            "pip",
            "-q",
            "--disable-pip-version-check",
            "install",
            "--no-deps",
            "--no-compile",
        ]
        install += ["--target", str(folder), *SUITES[name].requirements.split()]
        subprocess.run([sys.executable, "-m", *install], check=True)
    environment = os.environ | {"PYTHONPATH": str(folder), "SYMPY_GROUND_TYPES": "gmpy"}
    children = []
    for backend in BACKENDS:
        command = [sys.executable, __file__, name, "--child", backend, *["--quick"] * quick]
        with open(folder / f"{backend}.log", "w") as log:
            children.append(subprocess.Popen(command, cwd=folder, env=environment, stdout=log))
    if any([child.wait() for child in children]):
        print(f"{name}: a run ended early; see the logs in {folder}")
        return False

    theirs, ours = (json.loads((folder / f"{backend}.json").read_text()) for backend in BACKENDS)
    passed = [test for test, outcome in theirs["outcomes"].items() if outcome == "passed"]
    found = [ours["outcomes"].get(test, "missing") for test in passed]
    print(
        f"{name}: gmpy2 passes {len(passed)} in {theirs['seconds']:.1f} s; mparith passes"
        f" {found.count('passed')} of those in {ours['seconds']:.1f} s,"
        f" and {found.count('needs mpfr')} need mpfr",
        flush=True,
    )
    lost = [
        pair for pair in zip(found, passed, strict=True) if pair[0] not in ("passed", "needs mpfr")
    ]
    for outcome, test in lost:
        print(f"  {outcome}: {test}")
    return bool(passed) and not lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
    parser.add_argument("--quick", action="store_true", help="a few files of each suite")
    parser.add_argument("--child", choices=BACKENDS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"no suite named {', '.join(unknown)}")
    if options.child:
        run_here(options.names[0], options.child, options.quick)
    elif not all([compare(name, options.quick) for name in options.names or NAMES]):
        sys.exit(1)


if __name__ == "__main__":
    main()
