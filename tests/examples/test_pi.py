import sys

import gmpy2
import pytest

from examples import pi


def expected(places):
    with gmpy2.context(precision=4 * places + 200):
        digits = str(gmpy2.mpz(gmpy2.floor(gmpy2.const_pi() * gmpy2.mpz(10) ** places)))
    return f"3.{digits[1:]}".rstrip(".")


# Six nines follow place 761.
@pytest.mark.parametrize("places", [0, 1, 2, 14, 15, 761, 762, 767, 100_000])
def test_digits(places):
    assert pi.pi(places) == expected(places)


@pytest.mark.parametrize("library", ["int", "gmpy2"])
def test_the_same_code_runs_on_other_integers(library, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["pi.py", "5000", "--using", library])
    pi.main()
    assert capsys.readouterr().out == expected(5000) + "\n"


def test_a_long_run_shows_its_progress(monkeypatch, capsys):
    monkeypatch.setattr(pi, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    pi.pi(20_000, report=pi.progress_bar())
    shares = [int(bar.strip()[-4:-1]) for bar in capsys.readouterr().err.split("\r")[1:]]
    assert shares == sorted(shares) and len(set(shares)) > 30 and shares[-1] == 100
