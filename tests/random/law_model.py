"""The rules of docs/distributions.md in plain Python, with MPFR for the thresholds.

Each function takes `take`, which gives the next word, and then the parameters.
"""

from fractions import Fraction
from itertools import count
from math import floor, isqrt

import gmpy2

from tests.random.model import below

SLACK = Fraction(1, 1009)


def precise(size):
    """A context with 400 bits to spare beyond what numbers of this size can cancel."""
    return gmpy2.context(precision=400 + 2 * int(size).bit_length())


def real(x):
    return gmpy2.mpfr(gmpy2.mpq(*Fraction(x).as_integer_ratio()))


def log_factorial(n):
    return gmpy2.lngamma(gmpy2.mpfr(n + 1))


def scaled(logarithm):
    return gmpy2.exp(logarithm - real(SLACK))


class Uniform:
    """A real number that is known to lie in [low, low + length)."""

    def __init__(self, take, low, length):
        self.take, self.low, self.length = take, Fraction(low), Fraction(length)

    def extend(self):
        self.length /= 2**64
        self.low += self.take() * self.length

    def is_below(self, threshold):
        while real(self.low) < threshold < real(self.low + self.length):
            self.extend()
        return real(self.low) < threshold


def search(take, log_probability):
    while True:
        u, total = Uniform(take, 0, 1), 0
        if u.is_below(scaled(0)):
            for k in count():
                total += scaled(log_probability(k))
                if u.is_below(total):
                    return k


def stairs(take, width, sides, log_weight):
    span = width * sides
    while True:
        if span <= 2**24:
            digits, half = divmod(take(), 2**32)
            index, low = divmod(half * span, 2**32)
            if low < 2**32 % span:
                continue
        else:
            index, digits = below(take, span), take() >> 32
        v = Uniform(take, Fraction(digits, 2**32), Fraction(1, 2**32))
        while not v.low:
            v.extend()
        step = next(j for j in count() if v.low * 2 ** (j + 1) >= 1)
        offset, side = divmod(index, sides)
        k = -1 - step * width - offset if side else step * width + offset
        height = Uniform(take, 2 * v.low - Fraction(1, 2**step), 2 * v.length)
        if (weight := log_weight(k)) is not None and height.is_below(scaled(weight)):
            return k


def table(take, peak, cells, log_probability):
    centre = floor(peak + SLACK)
    if centre < 64:
        return search(take, log_probability)
    spread = 1 / sum(Fraction(1, x + 2) for x in cells(centre))
    top = log_probability(centre)

    def log_weight(k):
        return log_probability(centre + k) - top if min(cells(centre + k)) >= 0 else None

    return centre + stairs(take, isqrt(floor(spread * 355 / 256)) + 2, 2, log_weight)


def log_choose(n, k):
    return log_factorial(n) - log_factorial(k) - log_factorial(n - k)


def binomial(take, n, p):
    n, p = int(n), Fraction(p)
    if p > Fraction(1, 2) + SLACK:
        return n - binomial(take, n, 1 - p)
    if not (n and p):
        return 0
    with precise(n):
        up, down = gmpy2.log(real(p)), gmpy2.log(real(1 - p))
        return table(
            take,
            (n + 1) * p,
            lambda k: (k, n - k),
            lambda k: log_choose(n, k) + k * up + (n - k) * down,
        )


def poisson(take, lam):
    lam = Fraction(lam)
    if not lam:
        return 0
    with precise(lam):
        mean = real(lam)
        return table(
            take, lam, lambda k: (k,), lambda k: k * gmpy2.log(mean) - mean - log_factorial(k)
        )


def hypergeometric(take, good, bad, n):
    good, bad, n = int(good), int(bad), int(n)
    if good > bad:
        return n - hypergeometric(take, bad, good, n)
    if 2 * n > good + bad:
        return good - hypergeometric(take, good, bad, good + bad - n)
    if not (good and n):
        return 0
    with precise(good + bad):
        return table(
            take,
            Fraction((n + 1) * (good + 1), good + bad + 2),
            lambda k: (k, good - k, n - k, bad - n + k),
            lambda k: log_choose(good, k) + log_choose(bad, n - k) - log_choose(good + bad, n),
        )


def geometric(take, p):
    p = Fraction(p)
    if p == 1:
        return 1
    with precise(1 / p):
        if 16 * p >= 1:
            return 1 + search(take, lambda k: gmpy2.log(real(p * (1 - p) ** k)))
        width = floor(Fraction(355, 512) / p) + 1
        return 1 + stairs(take, width, 1, lambda k: k * gmpy2.log(real(1 - p)))


def discrete_laplace(take, scale):
    scale = Fraction(scale)
    if not scale:
        return 0
    with precise(scale):
        return stairs(take, floor(scale * 355 / 512) + 1, 2, lambda k: -real(abs(k) / scale))


def discrete_gaussian(take, sigma):
    sigma = Fraction(sigma)
    if not sigma:
        return 0
    with precise(sigma):
        return stairs(take, floor(sigma * 603 / 512) + 1, 2, lambda k: -real((k / sigma) ** 2 / 2))


def multinomial(take, n, weights):
    left, counts = sum(map(Fraction, weights)), []
    for weight in map(Fraction, weights):
        counts.append(binomial(take, n, weight / left) if weight else 0)
        n, left = n - counts[-1], left - weight
    return counts
