import sys
from fractions import Fraction

import pytest

pytest.importorskip("mparith.arrays", exc_type=ImportError)
pytest.importorskip("pyarrow")

from examples import fixation, private_histogram, transfers, weak_keys

pytestmark = pytest.mark.once


@pytest.fixture
def run(monkeypatch, capsys):
    def printed(example, *arguments):
        monkeypatch.setattr(sys, "argv", ["example.py", *map(str, arguments)])
        example.main()
        return capsys.readouterr().out

    return printed


def test_transfers(run, tmp_path):
    assert "agree with plain int" in run(transfers, tmp_path / "transfers.csv", "--rows", 500)


def test_a_cycle_fixes_as_a_mixed_population_does_and_a_star_more_often(run):
    printed = run(fixation, "cycle", "--vertices", 6, "--fitness", 2)
    assert "32/63" in printed and "the same as" in printed
    assert "more than" in run(fixation, "star", "--vertices", 6)


def test_a_private_histogram(run, tmp_path):
    (path := tmp_path / "pets.csv").write_text("pet\ncat\n cat\nNA\nyak\n")
    printed = run(private_histogram, path, "pet", "cat", "NA", "dog", "--rho", 10**6)
    assert printed.split()[1:] == ["cat,2", "NA,1", "dog,0"]
    for rho in Fraction(1, 8), Fraction(1, 6):
        assert 0 <= private_histogram.sigma_for(rho) ** 2 - 1 / (2 * rho) < 1e-8


def test_weak_keys(run):
    printed = run(weak_keys, "--seed", 1)
    assert printed.count("Attack at dawn") == 4 and "found the shared secret" in printed
