import itertools
import sys

import pytest

from mparith.random import default_rng

pytest.importorskip("mparith.arrays", exc_type=ImportError)
pytest.importorskip("pandas")

from examples import balances, secret_sharing

pytestmark = pytest.mark.once


def test_balances(monkeypatch, capsys, tmp_path):
    path, most = tmp_path / "transfers.csv", 2**256 - 1
    monkeypatch.setattr(sys, "argv", ["balances.py", str(path)])
    path.write_bytes(
        f"\ufeffFrom, To, Value\r\na,b,{most}\r\na, b ,{most}\r\nb,c,0x10\r\n,,\r\n".encode()
    )
    balances.main()
    assert capsys.readouterr().out.split() == [
        *("account,balance", f"a,{-2 * most}", f"b,{2 * most - 16}", "c,16")
    ]
    for text, cause in [
        ("a,b,1.2E+30", "rounded"),
        ("a,b,-1", "negative"),
        ("a,,1", "empty field"),
    ]:
        path.write_text(f"from,to,value\n{text}\n")
        with pytest.raises(SystemExit):
            balances.main()
        assert cause in capsys.readouterr().err


def test_any_three_shares_restore_the_secrets_and_two_do_not(monkeypatch, capsys):
    secrets = secret_sharing.random_elements(50, default_rng(1))
    shares = secret_sharing.split(secrets, 5, 3, default_rng(2))
    for holders in itertools.combinations(shares, 3):
        assert (secret_sharing.restore({x: shares[x] for x in holders}) == secrets).all()
    monkeypatch.setattr(sys, "argv", ["secret_sharing.py", "--count", "99"])
    secret_sharing.main()
    printed = capsys.readouterr().out
    assert "(1, 3, 5) restore 99 of 99" in printed and "(2, 4) restore 0 of 99" in printed
