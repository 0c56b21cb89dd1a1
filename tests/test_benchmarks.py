"""The benchmarks time the same computation in every library, and report it fairly."""

import math
import sys
import timeit

import gmpy2
import pytest

import mparith
from benchmarks import compare, programs, records, suite
from benchmarks.catalogue import SUBJECTS, WORKLOADS
from benchmarks.rows import ROWS
from benchmarks.workload import Measurement

pytestmark = pytest.mark.once


@pytest.mark.parametrize("program", programs.PROGRAMS, ids=lambda program: program.__name__)
def test_programs_agree(program):
    size = min(programs.PROGRAMS[program][1], 127)
    ours = program(size, mparith.Integer, mparith.gcd)
    assert ours == program(size, int, math.gcd) == program(size, gmpy2.mpz, gmpy2.gcd)


def test_programs_are_right():
    assert programs.spigot(8, int, math.gcd) == [3, 1, 4, 1, 5, 9, 2, 6]
    assert [p for p in (7, 11, 13, 23) if programs.lucas_lehmer(p, int, math.gcd)] == [7, 13]
    assert gmpy2.jacobi(programs.curve_multiple(256, int, math.gcd) ** 3 + 7, programs.FIELD) == 1
    assert programs.rho(127, int, math.gcd) == 2**31 - 1
    assert programs.harmonic(4, int, math.gcd) == (25, 12)


def test_every_subject_has_workloads_with_distinct_names():
    assert {workload.subject for workload in WORKLOADS} == set(SUBJECTS)
    assert len({(workload.subject, workload.name) for workload in WORKLOADS}) == len(WORKLOADS)


def test_numbers_still_select_subjects():
    assert list(ROWS) == list(range(1, 41))
    named = [subject for number in ROWS for subject in compare.subjects_named(str(number))]
    assert len(named) == len(set(named)) and set(named) <= set(SUBJECTS)
    assert compare.subjects_named("7") == compare.subjects_named("large_products")


def test_asv_has_a_class_for_each_subject_and_pools_the_shapes():
    assert "a * b @ 50000" in suite.LargeProducts.params[0]
    group, size = suite.cases_of("shapes")["gcd(a, b) @ 10000"]
    assert size == 10_000 and len(group) > 100
    assert {workload.statement for workload in group} == {"gcd(a, b)"}


@pytest.fixture
def run(monkeypatch, capsys):
    """The command's output, and its number of turns, where loops take the given times in turn."""

    def run(times, *arguments):
        turns = []

        def pretend(timer, loops):
            turns.append(timer)
            return loops * times[(len(turns) - 1) % len(times)]

        monkeypatch.setattr(timeit.Timer, "timeit", pretend)
        monkeypatch.setattr(sys, "argv", ["compare", *map(str, arguments)])
        compare.main()
        return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()], len(turns)

    return run


@pytest.mark.parametrize("times", [(1e-6, 9e-6), (9e-6, 1e-6), (1, 90), (90, 1)])
def test_wins_and_losses_get_the_same_rounds(run, times):
    _, turns = run(times, "single_draws", "--least", 256, "--rounds", 7)
    assert turns == 2 * 7


def test_brief_output_has_losses_and_the_summary(run):
    lines, _ = run((1, 4, 2, 1, 1, 3), 17, "--per-octave", 0.25, "--rounds", 1, "--brief")
    assert [line for line in lines[1:] if line] == [
        "single_draws randrange(n) 100 125.0 ms random 0.50 SLOWER",
        "by subject worst median best worst at",
        "single_draws 0.50 3.00 4.00 randrange(n) @ 100",
        "where a rival is faster worst median best losses lie within worst at",
        "single_draws randrange(n) 0.50 3.00 4.00 100 randrange(n) @ 100",
    ]


@pytest.mark.parametrize("word", ["0", "99", "product"])
def test_an_unknown_subject_is_refused(run, capsys, word):
    with pytest.raises(SystemExit):
        run((1,), word)
    assert f"no subject '{word}'" in capsys.readouterr().err


def test_records_of_both_formats_are_gathered(run, tmp_path):
    path = tmp_path / "record"
    path.write_text(
        '[10, "str(a)", 500000, {"mparith": 1.0, "gmpy2": 3.0}, 3.0, 2.2, 1]\n'
        '[17, "randrange(n)", 256, {"mparith": 1.0, "random": 6.0}, 6.0, 5, 1]\n'
        '{"version": 2, "subject": "pi", "name": "pi (digits)", "size": 9, "times": {}, "ratio": 2}'
        "\n"
    )
    lines, _ = run((16, 64), "single_draws", "--least", 256, "--record", path)
    assert records.read(path) == [
        Measurement("large_text", "str(a)", 500_000, {"mparith": 1, "gmpy2": 3}, 3),
        Measurement("single_draws", "randrange(n)", 256, {"mparith": 1, "random": 4}, 4),
        Measurement("pi", "pi (digits)", 9, {}, 2),
    ]
    assert "large_text 3.00 3.00 3.00 str(a) @ 500,000" in lines
    with pytest.raises(ValueError, match="version 3"):
        records.parse('{"version": 3}')
