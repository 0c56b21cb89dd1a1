"""The benchmarks time the same computation in every library."""

import math

import gmpy2
import pytest

import mparith
from benchmarks import programs
from benchmarks.catalogue import WORKLOADS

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


def test_every_row_has_workloads_with_distinct_names():
    assert {workload.row for workload in WORKLOADS} == set(range(1, 28))
    assert len({(workload.row, workload.name) for workload in WORKLOADS}) == len(WORKLOADS)
