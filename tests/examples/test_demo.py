import gmpy2

import mparith
from examples import demo


def test_lucas_lehmer():
    for p in map(int, mparith.primes(3, 700)):
        assert demo.is_mersenne_prime(p) == gmpy2.is_prime(2**p - 1)


def test_the_program(capsys):
    demo.main()
    output = capsys.readouterr().out
    assert f"{mparith.info()['kernels']} kernels" in output
    assert "2**11197 - 1 is composite" in output and "2**11213 - 1 is prime" in output
    assert f"...{pow(2, 6_972_593, 10**20) - 1:020} (2,098,960 digits" in output
    assert "\n33." in output
