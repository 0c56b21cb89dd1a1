import sys

import gmpy2
import pytest

from examples import rsa
from mparith.random import default_rng


@pytest.mark.parametrize("bits", [32, 33, 129, 1024])
def test_a_key_has_its_length_and_undoes_encryption(bits):
    generator = default_rng(bits)
    key = rsa.make_key(bits, generator)
    assert key.modulus.bit_length() == bits and key.p != key.q
    assert gmpy2.is_prime(int(key.p)) and gmpy2.is_prime(int(key.q))
    for message in (b"", b"\0\0a", generator.randbytes(bits // 8 - 1)):
        cipher = rsa.encrypt(message, key.modulus)
        assert cipher == pow(int.from_bytes(b"\x01" + message, "big"), 65537, int(key.modulus))
        assert rsa.decrypt(cipher, key) == message


def test_the_program(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["rsa.py", "--bits", "512", "héllo"])
    rsa.main()
    assert capsys.readouterr().out.endswith("decrypted: héllo\n")


@pytest.mark.parametrize("bits, cause", [("8", "at least 32 bits"), ("64", "too long")])
def test_the_program_explains_a_key_that_is_too_short(bits, cause, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["rsa.py", "--bits", bits, "--seed", "1"])
    with pytest.raises(SystemExit):
        rsa.main()
    assert cause in capsys.readouterr().err
