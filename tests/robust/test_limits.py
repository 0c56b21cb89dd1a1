"""Every way to a large result meets max_bits: at once, and only when it must."""

import itertools
import pickle
from decimal import Decimal
from fractions import Fraction

import pytest

from benchmarks.long_calls import TOOLS
from mparith import Integer, SizeLimitError, config

pytestmark = pytest.mark.once


def evaluate(expression, **names):
    tools = TOOLS | {"Z": Integer, "rng": TOOLS["default_rng"](1), "Decimal": Decimal}
    return eval(expression, tools | {"pickle": pickle} | names)


@pytest.mark.parametrize("n", [10**15, 2**60, 2**63 - 1, 2**63, 2**64, 2**64 + 1, 10**400])
@pytest.mark.parametrize(
    "expression",
    [
        *("Z(1) << n", "1 << Z(n)", "Z(3) ** n", "Z(-(2**4000)) ** n", "Rational(2, 3) ** n"),
        *("Rational(2, 3) ** -n", "Rational(f'1e{n}')", "Rational(f'1e-{n}')"),
        *("round(Rational(1, 3), n)", "factorial(n)", "comb(2 * n, n)", "perm(n, n // 2)"),
        *("fib(n)", "lucas(n)", "primorial(n)", "rng.getrandbits(n)", "rng.randbytes(n)"),
        *("rng.prime(n)", "rng.integers(5, size=n)", "rng.integers(5, size=(n, n))"),
        *("rng.random(n)", "rng.choices('ab', k=n)", "rng.sample(range(2 * n), n)"),
        *("rng.permutation(n)", "rng.go_perm(n)", "rng.spawn(n)", "Weights([1]).draw(rng, n)"),
        "ChaCha8(bytes(32)).read(n)",
    ],
)
def test_huge_requests(expression, n):
    with pytest.raises(SizeLimitError, match=r"bits.*max_bits = 34,359,738,368.*config"):
        evaluate(expression, n=n)


@pytest.mark.parametrize(
    "expression",
    [
        *("format(Z(1), f'{n}')", "format(Z(1), f'0{n},d')", "format(Z(65), f'{n}c')"),
        *("format(Z(1), f'{n}.2f')", "Z(1).to_bytes(n)", "Rational(Decimal(f'1e{n}'))"),
        *("format(Rational(1, 3), f'.{n}f')", "format(Rational(1, 3), f'{n}')"),
        *("Weights([1, Decimal(f'1e{n}')])", "rng.bernoulli(Decimal(f'1e-{n}'))"),
        "divisors(primorial(300))",
    ],
)
def test_huge_padding_and_exponents(expression):
    with pytest.raises(SizeLimitError):
        evaluate(expression, n=10**15)


@pytest.mark.parametrize("n", [3000, 100_003])
@pytest.mark.parametrize(
    "expression",
    [
        *("Z(3) ** n", "Z(2**64 - 1) ** n", "Z(5) << n", "Z(3) ** n * Z(7) ** n", "Z('9' * n)"),
        *("Z('z' * n, 36)", "Z('0' * 9 * n + '1' * n)", "Z.from_bytes(b'\\x01' * n)"),
        *("factorial(n)", "comb(n, n // 2)", "comb(n, n // 30)", "comb(10**30, n // 100)"),
        *("perm(n, n // 3)", "perm(10**30, n // 100)", "fib(n)", "lucas(n)", "primorial(n)"),
        *("prod([3] * n)", "prod([2**64 + 1] * n)", "prod(range(1, n))", "lcm(*range(1, n // 9))"),
        *("sum([Z(1) << n] * 1000)", "sumprod([Z(1) << n] * 9, [Z(1) << n] * 9)"),
        *("crt([1, 0], [Z(2) ** n, Z(3) ** n])[1]", "Z((Rational(3, 2) ** n).numerator)"),
        *("rng.below(Z(1) << n) | 1 << n - 1", "pickle.loads(stored)"),
    ],
)
def test_the_limit_is_sharp(expression, n):
    names = {"n": n, "stored": pickle.dumps(Integer(3) ** n)}
    result = evaluate(expression, **names)
    with config(max_bits=result.bit_length() * 101 // 100):
        assert evaluate(expression, **names) == result
    with config(max_bits=result.bit_length() - 1), pytest.raises(SizeLimitError):
        evaluate(expression, **names)


def test_short_results_from_long_work_are_not_refused():
    x = Integer(3) ** 6000
    calls = "pow(x - 2, x, x), gcdext(x, x - 2), isqrt(x), iroot(x, 7), is_prime(x + 2), ilog(x, 3)"
    calls += ", Modulus(x).mul(x - 1, x - 2), remainders(x, [x - 1] * 3), remove(x, 3), is_power(x)"
    expected = evaluate(calls, x=x)
    with config(max_bits=x.bit_length()):
        assert evaluate(calls, x=x) == expected


@pytest.mark.parametrize(
    "expression",
    [
        *("Q('1.' + '0' * 400)", "Q('0' * 400 + '1e-0')", "Q('1' + '0' * 400 + 'e-400')"),
        *("Q(f'{5**900}e-900')", "Q(Decimal(2.0**-900))", "Q('3' + '0' * 400 + '/7' + '0' * 400)"),
        *("Z(Decimal('7.' + '1' * 400))", "Z(Fraction(3**900, 3**899 + 1))"),
        *("prod(iter([x, x, 0]))", "prod(range(-500, 500))", "prod([x, x, 0])"),
        *("sumprod([w, w, 5], [w, -w, 1])", "sumprod([x, x + 1], [x, -x])", "sum([w, w, -w, -w])"),
        *("Q(x, y).limit_denominator(y // 3)", "Q(x, y).limit_denominator(10)"),
        *("Q(x, y) // Q(x + 2, y + 2)", "Q(x, y) % Q(x, 2 * y)", "divmod(Q(x, y), Q(x, y))"),
        *("Q(x, y) + Q(y - x, y)", "Q(x << 98, 15) - Q(x << 98, 21)", "Q(x, y) / Q(x, 2 * y)"),
        *("round(Q(x, y), 250)", "round(Q(y, 3), -250)", "round(Z(2) ** 998, -301)"),
        *("format(Q(x, y), '.100e')", "format(Q(1, x), '.3g')", "log(Q(1, x))"),
        *("Q(x, y) < Decimal('1.' + '1' * 900)", "factor(primorial(690))"),
    ],
)
def test_results_under_the_limit_are_not_refused(expression):
    names = {"Q": TOOLS["Rational"], "Fraction": Fraction, "x": 2**900, "y": 3**567, "w": 3**9000}
    expected = evaluate(expression, **names)
    with config(max_bits=1000):
        assert evaluate(expression, **names) == expected


@pytest.mark.parametrize(
    "expression",
    [
        *("Q('0.' + '3' * 400)", "Q('1e-302')", "Q(f'{5**1001}e-1001')", "Q(1, x) + Q(1, y)"),
        *(
            "Q(x) // Q(1, y)",
            "divmod(Q(x), Q(1, y))",
            "Q(1, x) % Q(1, 3 * y)",
            "round(Q(1, 3), 302)",
        ),
        *("prod(itertools.count(1))", "prod(range(1, 10**15))", "prod(iter([x, x, 1]))"),
        *("sumprod([w], [w])", "sumprod([w, w], [w, 1 - w])", "round(Z(2**1000 - 1), -300)"),
        *("Z(Decimal('1e302'))", "Z(Fraction(w, 7))", "format(Q(1, 3), '.200f')"),
    ],
)
def test_results_over_the_limit_are_refused(expression):
    names = {"Q": TOOLS["Rational"], "Fraction": Fraction, "itertools": itertools}
    with config(max_bits=1000), pytest.raises(SizeLimitError):
        evaluate(expression, x=2**900, y=3**567, w=3**9000, **names)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("round(Rational(17, 33), -(2**31))", 0),
        ("round(Rational(17, 33), -(10**400))", 0),
        ("round(Rational(3, 40), 10**400)", Fraction(3, 40)),
        ("round(Z(17), -(10**400))", 0),
        ("format(Rational(3, 40), f'.{10**15}g')", "0.075"),
        ("format(Rational(0), f'.{10**15}g')", "0"),
        ("Rational('0e' + '9' * 400)", 0),
        ("pow(Z(0), 10**400, 7), pow(Z(-1), 10**400), Rational(1) ** 10**400", (0, 1, 1)),
    ],
)
def test_tiny_answers_to_huge_requests(expression, expected):
    assert evaluate(expression) == expected
