"""Every kind of call that can run long, for the benchmark of signals and the tests of failures."""

import pickle
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np

import mparith
from mparith import Integer, Modulus, Rational
from mparith.random import ChaCha8, Weights, default_rng

from .calls import distributions, factors, matrices, toolbox, wide

# How each name is made from n, and from the names above it. x and y are odd and have n bits.
OPERANDS = {
    "rng": "default_rng(1)",
    "x": "default_rng(2).below(Z(1) << n) | (Z(1) << n - 1) | 1",
    "y": "default_rng(3).below(Z(1) << n - 2) | (Z(1) << n - 1) | 1",
    "half": "y >> n // 2 | 1",
    "twos": "Z(1) << n // 2",
    "zeros": "f'{7:0{n // 8}}.5'",
    "i": "int(x)",
    "data": "x.to_bytes(n // 8 + 1)",
    "text": "'7' * (n // 4)",
    "words": "default_rng(4).integers(2, 2**62, n // 64 + 1)",
    "moduli": "words.tolist()",
    "coprime": "list(primes(2**40, 2**40 + n))",
    "items": "list(range(n // 8))",
    "array": "np.arange(n // 8, dtype=np.uint64)",
    "p": "next_prime(Z(1) << n // 8)",
}

# (a small n that still takes scratch, an n that takes long): expressions
GROUPS = {
    (40_000, 2**31): [
        *("x + y", "x - y", "-x", "x << 77", "x >> 77", "x & y", "-x ^ y", "x * 12345"),
        *(
            "divmod(x, 12345)",
            "x % (2**127 - 1)",
            "x / y",
            "x / x",
            "hash(x + 0)",
            "x.bit_count()",
            "int(x)",
        ),
        *("Z(i)", "x.to_bytes(n // 8 + 1)", "Z.from_bytes(data, signed=True)", "x.digits(16)"),
        *("format(x, '_x')", "Z(text, 16)", "pickle.loads(pickle.dumps(x))", "sum([x, -y, x])"),
        *("rng.below(x)", "rng.getrandbits(n)", "rng.randbytes(n // 8)", "jacobi(5, x)"),
        *("ChaCha8(bytes(32)).read(n // 8)", "is_square(x)", "log(x)", "remove(x << n, 2)"),
        *("gcd(x, twos)", "divmod(x, twos)", "x * twos", "Rational(x, twos)", "Rational(zeros)"),
    ],
    (6000, 2**28): [
        *("x * y", "x * x", "x * (y >> n - 10_000 if n > 10**5 else y >> 5500)", "Z(3) ** n"),
        *("divmod(x, half)", "isqrt_rem(x)", "str(x)", "Z(text)", "x.digits(7)", "iroot(x, 3)"),
        *("round(x, -n // 8)", "divexact(x * half, half)", "ilog(Z(10) ** (n // 4), 10)"),
        *("factorial(n // 16)", "comb(n, n // 2)", "perm(n, n // 32)", "fib(n)", "lucas(n)"),
        *("primorial(n)", "prod(words)", "remainders(x, words)", "sumprod([x, y], [y, x])"),
        *("remove(Z(3) ** (n // 2), 3)", "Modulus(x).mul(y, y)", "is_power(half**3)"),
        *("rng.integers(10**9, size=n // 4)", "rng.random(n // 4)", "rng.shuffle(array)"),
        *("rng.permutation(n // 8)", "bits.mul64(array, array)", "bits.div64(0, array, 7)"),
    ],
    (3000, 2**26): [
        *("gcd(x, y)", "gcdext(x, y)", "lcm(x, y)", "pow(x, -1, Z(1) << n)", "jacobi(x, y)"),
        *("Rational(x, y)", "Rational(1, x) + Rational(1, y)", "is_power(x)", "sum(items)"),
        *("crt(coprime, coprime)", "Modulus(2**89 - 1).invert_many(moduli)", "rng.shuffle(items)"),
        *("rng.sample(range(10**30), n // 16)", "rng.choices(items, k=n // 4)", "Weights(items)"),
        *("rng.integers(2**70, size=n // 16, dtype=object)", "rng.go_perm(n // 8)"),
        *("Weights([i, y])", "Weights([Rational(1, x), Rational(1, y)])"),
        *("list(primes(10**12, 10**12 + n))", "factor(primorial(20 * n))", "jacobi(x << 99, y)"),
        *("Z(Decimal(text))", "x < Decimal(str(y))", "Rational(x, y).limit_denominator(half)"),
    ],
    (330, 2**17): [
        *("pow(y, x, x)", "pow(y, x, x - 1)", "is_prime(x * 2 + 1), next_prime(x)"),
        *("Modulus(x).pow_many([y] * 8, [x] * 8)", "Modulus(x).pow_many(y, [x] * 16)"),
        *("prev_prime(x)", "rng.prime(n)", "rng.prime(n // 16, safe=True)"),
    ],
    (200, 8192): [
        *("factor(p * next_prime(p * 3))", "factor_partial(x * y, n // 50)"),
        *("sqrtmod(4, p)", "Modulus(x).pow_many([y] * 64, [x] * 64)"),
        *("totient(p * p * next_prime(p))", "divisors(primorial(min(n // 10, 80)))"),
    ],
}
SIZES = {expression: sizes for sizes, group in GROUPS.items() for expression in group}

TOOLS = {name: getattr(mparith, name) for name in [*mparith.__all__, "sum", "bits"]} | {
    tool.__name__: tool for tool in (ChaCha8, Decimal, Modulus, Rational, Weights, default_rng)
}

for subject in (wide, matrices, distributions, factors, toolbox):
    TOOLS |= subject.TOOLS
    OPERANDS |= subject.OPERANDS
    SIZES |= {text: sizes for sizes, group in subject.GROUPS.items() for text in group}


class Names(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        self[name] = eval(OPERANDS[name], {}, self)
        return self[name]


def prepare(expression: str, n: int) -> Callable[[], object]:
    """Make the operands, and return a function that evaluates the expression."""
    names = Names(TOOLS, Z=Integer, n=n, np=np, pickle=pickle)
    for name in compile(expression, "<call>", "eval").co_names:
        if name in OPERANDS:
            names[name]
    return eval(f"lambda: ({expression})", dict(names))
