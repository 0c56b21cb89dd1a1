"""Run gmpy2's own tests on the stand-in, a statement at a time.

Most of them mix integers with mpfr, so a test that stopped at its first mpfr would hide the rest.
A statement that names something of floating point is skipped, and so is any that uses its result.
Where an mpfr is only the expected value, a float takes its place. Every other statement must pass,
unless gmpy2_differences.txt lists it. That file also lists each test that needs mpfr.
"""

import argparse
import ast
import importlib
import subprocess
import sys
import tarfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import pytest

import mparith

HOME = Path(__file__).resolve().parents[1] / "build" / "downstream" / "gmpy2"
DIFFERENCES = Path(__file__).with_name("gmpy2_differences.txt")
FILES = ("mpz", "xmpz", "mpq", "functions", "generic", "misc")
ABSENT = object()  # the value of a name that needs floating point


def fetch(version: str) -> Path:
    folder = HOME / f"gmpy2-{version}" / "test"
    if not folder.exists():
        command = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check", "download"]
        command += ["--no-deps", "--no-binary", "gmpy2", "--dest", str(HOME), f"gmpy2=={version}"]
        subprocess.run(command, check=True)  # This reads its metadata, and compiles nothing.
        with tarfile.open(HOME / f"gmpy2-{version}.tar.gz") as archive:
            files = {
                Path(member.name).name: archive.extractfile(member).read()
                for member in archive
                if member.isfile() and Path(member.name).parent.name == "test"
            }
        folder.mkdir(parents=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)
    return folder


def listed() -> dict[str, str]:
    """The reason for each `file:test` or `file:test:line`."""
    reasons, reason = {}, ""
    for line in DIFFERENCES.read_text("utf-8").splitlines():
        if line.startswith(" "):
            reasons |= dict.fromkeys(line.split(), reason)
        elif line and not line.startswith("#"):
            reason = line
    return reasons


def is_call(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) == name


def expect_floats(statement: ast.stmt) -> bool:
    """Make `assert x == mpfr("1.5")` a test of floats."""
    test = statement.test if isinstance(statement, ast.Assert) else None
    expected = test.comparators[0] if isinstance(test, ast.Compare) else None
    if is_call(expected, "mpfr") and len(expected.args) == 1:
        expected.func.id = "float"
        return True
    return False


def names_in(node: ast.AST, use: type) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


class Run:
    """One file of tests."""

    def __init__(self, path: Path, gmpy2: Any, quick: bool) -> None:
        self.path, self.gmpy2, self.quick = path, gmpy2, quick
        self.names: dict[str, Any] = {"__name__": path.stem}
        self.passed = self.skipped = 0  # statements

    def execute(self, statement: ast.stmt, names: dict[str, Any]) -> None:
        if isinstance(statement, ast.ImportFrom) and statement.module == "gmpy2":
            for alias in statement.names:
                names[alias.name] = getattr(self.gmpy2, alias.name, ABSENT)
        else:
            exec(compile(ast.Module([statement], []), self.path, "exec"), names)

    def needs_mpfr(self, statement: ast.stmt, names: dict[str, Any]) -> bool:
        used = names_in(statement, ast.Load)
        if isinstance(statement, ast.AugAssign):
            used |= names_in(statement.target, ast.Store)
        return any(names.get(name) is ABSENT for name in used) or any(
            isinstance(node, ast.Attribute)
            and getattr(node.value, "id", None) == "gmpy2"
            and not hasattr(self.gmpy2, node.attr)
            for node in ast.walk(statement)
        )

    def step(self, statement: ast.stmt, names: dict[str, Any]) -> str:
        """Return "", "mpfr", or what went wrong."""
        with_floats = expect_floats(statement)
        try:
            if not self.needs_mpfr(statement, names):
                self.execute(statement, names)
                self.passed += 1
                return "mpfr" if with_floats else ""
        except (Exception, pytest.fail.Exception) as error:
            # The stand-in says so when it refuses a float, or a setting or method of a context.
            if isinstance(error, ArithmeticError) or "no mpfr" not in str(error):
                return f"{ast.unparse(statement).splitlines()[0]}: {error!r}"
        self.skipped += 1
        if not isinstance(statement, ast.With):
            names |= dict.fromkeys(names_in(statement, ast.Store), ABSENT)
        return "mpfr"

    def test(self, function: ast.FunctionDef) -> dict[int, str]:
        """What `step` says of each line."""
        names = dict(self.names)
        if hasattr(self.gmpy2, "context"):
            self.gmpy2.set_context(self.gmpy2.context())
        steps = function.body
        if function.args.args:  # Hypothesis supplies them, so the function runs whole.
            if self.quick:
                kept = [d for d in function.decorator_list if not is_call(d, "settings")]
                function.decorator_list = kept
            call = ast.increment_lineno(ast.parse(f"{function.name}()"), function.lineno - 1)
            steps = [function, *call.body]
        outcomes: dict[int, str] = {}
        for statement in steps:
            outcomes[statement.lineno] = outcomes.get(statement.lineno) or self.step(
                statement, names
            )
        return outcomes

    def is_skipped(self, function: ast.FunctionDef) -> bool:
        return any(
            getattr(mark.func, "attr", None) == "skipif"
            and eval(ast.unparse(mark.args[0]), self.names)
            for mark in function.decorator_list
        )

    def tests(self) -> dict[str, dict[int, str]]:
        functions = []
        for statement in ast.parse(self.path.read_text("utf-8")).body:
            if isinstance(statement, ast.FunctionDef) and statement.name.startswith("test_"):
                functions += [] if self.is_skipped(statement) else [statement]
            else:
                self.execute(statement, self.names)
        return {function.name.removeprefix("test_"): self.test(function) for function in functions}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer examples from Hypothesis")
    quick = parser.parse_args().quick
    mparith.compat.install()
    gmpy2 = importlib.import_module("gmpy2")
    folder = fetch(gmpy2.version())
    sys.path.insert(0, str(folder))

    from hypothesis import settings

    settings.register_profile("fixed", derandomize=True, database=None, deadline=None)
    settings.load_profile("fixed")
    reasons, found = listed(), {}
    for name in FILES:
        run, tally = Run(folder / f"test_{name}.py", gmpy2, quick), defaultdict(int)
        for test, outcomes in run.tests().items():
            faults = {line: text for line, text in outcomes.items() if text not in ("", "mpfr")}
            found |= {f"{name}:{test}:{line}": text for line, text in faults.items()}
            if "mpfr" in outcomes.values():
                found[f"{name}:{test}"] = "needs mpfr"
            tally["differ" if faults else "mpfr" if any(outcomes.values()) else "pass"] += 1
        print(
            f"gmpy2 test_{name}.py: {tally['pass']} tests pass, {tally['mpfr']} pass but for"
            f" floating point, and {tally['differ']} differ;"
            f" {run.passed} statements pass, and {run.skipped} are skipped"
        )
    problems = [f"  not listed: {key}: {text}" for key, text in found.items() if key not in reasons]
    stale = [key for key in reasons if key not in found and not reasons[key].startswith("Perhaps")]
    problems += [f"  listed, but passes: {key}" for key in stale]
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
