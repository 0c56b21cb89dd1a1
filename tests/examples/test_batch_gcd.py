import math
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from examples.batch_gcd import batch_gcd, careless_moduli, main, shared_factors
from mparith import Integer
from mparith.random import default_rng


@given(st.lists(st.integers(2, 2**300), max_size=20))
def test_each_gcd_is_with_the_product_of_the_others(moduli):
    expected = [math.gcd(n, math.prod(moduli) // n) for n in moduli]
    assert batch_gcd(list(map(Integer, moduli))) == expected


def test_finds_what_comparing_every_pair_does():
    moduli = [int(n) for n in careless_moduli(200, 256, default_rng(2))]
    weak = {n for n in moduli if any(1 < math.gcd(n, other) < n for other in moduli)}
    factors = shared_factors(moduli)
    assert weak and set(factors) == weak
    assert all(1 < p < n and n % p == 0 for n, p in factors.items())


def test_both_primes_shared_and_moduli_repeated():
    assert shared_factors([15, 21, 35, 143, 143]) == {15: 3, 21: 3, 35: 5}


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["batch_gcd.py", *map(str, arguments)])
    main()


def test_the_program(monkeypatch, capsys, tmp_path):
    path = tmp_path / "moduli"
    path.write_bytes(b"Modulus=F\r\n\r\n0x15\n 8f \n8F")
    run(monkeypatch, path)
    assert capsys.readouterr().out == "f = 3 * 5\n15 = 3 * 7\n4 moduli: 2 factored, 1 repeated\n"
    run(monkeypatch)
    *lines, summary = capsys.readouterr().out.splitlines()
    assert lines and summary.startswith(f"500 moduli: {len(lines)} factored")


@pytest.mark.parametrize(
    "text, cause", [("f\nxyz", "line 2"), ("0", "at least 2"), (None, "moduli")]
)
def test_the_program_explains_a_bad_file(text, cause, monkeypatch, capsys, tmp_path):
    if text:
        (tmp_path / "moduli").write_text(text)
    with pytest.raises(SystemExit):
        run(monkeypatch, tmp_path / "moduli")
    assert cause in capsys.readouterr().err
