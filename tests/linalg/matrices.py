"""Matrices that are hard on linear algebra, ways to force each method, and oracles."""

import contextlib
import math
import random
from fractions import Fraction

import pytest

from _mparith.limbs.matrix import primes_in_use, tune
from mparith import Rational

flint = pytest.importorskip("flint")

PRIMES = primes_in_use()
PRODUCTS = ["classical", "by_digits", "by_primes", "by_spectra"]
RESIDUE_PRODUCTS = [*PRODUCTS, "by_words"]
SOLVERS = ["bareiss", "cramer", "lifting"]
CONVOLUTIONS = ["packed_convolution", "fft_convolution", "ntt_convolution"]
NARROW = {"double_panel": 1, "word_panel": 2, "long_panel": 1, "group": 5, "free_scratch": 0}


@contextlib.contextmanager
def tuned(**settings):
    before = tune(**settings)
    try:
        yield
    finally:
        tune(**before)


def forced(method, **settings):
    """Take this method wherever it works, however small the operands."""
    family = next(
        family for family in (RESIDUE_PRODUCTS, SOLVERS, CONVOLUTIONS) if method in family
    )
    return tuned(**dict.fromkeys(family, 1e9) | {method: 0} | settings)


def uniform(rows, columns, bits, seed=0):
    source = random.Random(f"{rows} {columns} {bits} {seed}")
    return [[source.getrandbits(bits + 1) - 2**bits for _ in range(columns)] for _ in range(rows)]


def of_rank(rank, rows, columns, bits, seed=0):
    """Of that rank as a rule, with some pivots far to the right."""
    right = uniform(rank, columns, bits, seed + 1)
    for row in right:
        row[: columns // 8] = [0] * (columns // 8)
        row[columns // 2] = row[columns // 3]
    return times(uniform(rows, rank, bits, seed), right) if rank else filled(rows, columns, 0)


def filled(rows, columns, value):
    return [[value] * columns for _ in range(rows)]


def identity(n):
    return [[int(i == j) for j in range(n)] for i in range(n)]


def hilbert(n):
    return [[Fraction(1, i + j + 1) for j in range(n)] for i in range(n)]


def hadamard(n, scale=1):
    return [[scale * (-1) ** (i & j).bit_count() for j in range(n)] for i in range(n)]


def times(a, b):
    columns = list(zip(*b, strict=True))
    return [[sum(map(math.prod, zip(row, c, strict=True))) for c in columns] for row in a]


def plain(x):
    """With ints and Fractions for every library's numbers, and lists for its matrices."""
    if hasattr(x, "tolist"):
        x = x.tolist()
    if isinstance(x, list):
        return list(map(plain, x))
    if isinstance(x, Rational | flint.fmpq):
        top, bottom = int(x.numerator), int(x.denominator)
        assert math.gcd(top, bottom) == 1 and bottom > 0
        return Fraction(top, bottom)
    return x if isinstance(x, Fraction) else int(x)


def exact(a):
    return flint.fmpq_mat([[flint.fmpq(*x.as_integer_ratio()) for x in row] for row in a])


def by_rref(matrix, n):
    """(nullspace with ones in the free variables, solution or None) of FLINT's [A | B]."""
    reduced, rank = matrix.rref()
    rows, extra = plain(reduced)[:rank], matrix.ncols() - n
    pivots = {next(j for j, x in enumerate(row) if x): row for row in rows}
    kernel = [
        [-pivots[j][free] if j in pivots else int(j == free) for j in range(n)]
        for free in range(n)
        if free not in pivots
    ]
    solution = [pivots[j][n:] if j in pivots else [0] * extra for j in range(n)]
    return kernel, solution if all(j < n for j in pivots) else None


def beside(a, b):
    return [left + right for left, right in zip(a, b, strict=True)]


def coprime(vector):
    scale = math.lcm(*(Fraction(x).denominator for x in vector))
    return [x * scale for x in vector]
