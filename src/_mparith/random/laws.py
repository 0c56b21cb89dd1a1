"""The exact distributions, in integers alone. docs/distributions.md defines their streams.

A draw compares uniform real numbers with thresholds, and reads their digits until the answer is
sure. Every threshold carries the factor c = exp(-1 / 1009). That changes no probability, as a
failed attempt starts again. But it makes each threshold irrational (Lindemann), so that none is
equal to the digits that have been read, and enough precision always tells which is the greater.
"""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache, partial
from itertools import accumulate
from math import prod
from typing import Any, Final, TypeAlias

from _mparith.integer import Integer
from _mparith.ntheory import isqrt
from _mparith.random import ratio_of
from _mparith.random.logarithms import Ratio, Whole, log, log_of_table

SLACK: Final = 1009
LEAST_STAIRS: Final = 64  # the least centre for which a staircase takes the place of a search
GEOMETRIC_SEARCH: Final = 16  # the greatest 1 / p for a search
MOST_DECIMAL_EXPONENT: Final = 10**6
STEEP: Final = 1000.0  # a slope beyond which estimates need not tell one from another

# What an attempt gives in the place of a value.
REJECTED: Final = "rejected"
UNDECIDED: Final = "undecided"  # until there is another word

Logarithm: TypeAlias = Callable[[int], Whole]  # from a precision to a value that is within 100


def _exceeds(threshold: Logarithm, digits: Whole, bits: int) -> bool:
    """Whether c * exp(threshold) is above digits / 2**bits."""
    precision = 64
    while digits:
        gap = threshold(precision) - (1 << precision) // SLACK - log(digits, 1 << bits, precision)
        if abs(gap) > 128:
            return bool(gap > 0)
        precision *= 2
    return True


def _fixed(top: Whole, bottom: Whole) -> Logarithm:
    return lambda precision: (top << precision) // bottom


def _slope(top: Whole, bottom: Whole) -> float:
    return STEEP if top > bottom * int(STEEP) else float(top / bottom)


class Law:
    """A draw is origin + sign * k. In this class k is 0, and no word is taken."""

    def __init__(self, origin: Whole, sign: int = 1) -> None:
        self.origin, self.sign = origin, sign


class Search(Law):
    """Inversion, where the probability of k is odds**k over the factorials of a table's cells.

    The thresholds are c times the running totals, so the first that is above a uniform number is
    that of k with probability c * P(k). The cells are k plus each of `rising`, and each of
    `falling` less k.
    """

    def __init__(
        self, place: Ratio, odds: Ratio, rising: list[Whole], falling: list[Whole], first: Logarithm
    ) -> None:
        super().__init__(*place)
        self.odds, self.rising, self.falling, self.first = odds, rising, falling, first

    def ratio(self, k: int) -> Ratio:
        """P(k + 1) / P(k)."""
        top, bottom = self.odds
        return top * prod(x - k for x in self.falling), bottom * prod(
            x + k + 1 for x in self.rising
        )

    def estimates(self) -> tuple[float, ...]:
        """The arguments of plan_search."""
        top, bottom = self.ratio(0)
        # With no cell for k itself, a factor of 1 + k cancels the k + 1 that a plan divides by.
        falls = [*(1 / x for x in self.falling), 0.0, 0.0] if self.rising else [-1.0, 0.0]
        return top / bottom, *falls[:2], 1 / (self.rising[1] + 1) if self.rising[1:] else 0.0

    def thresholds(self) -> Iterator[Logarithm]:
        first, term, total, scale, k = cache(self.first), Integer(1), Integer(1), Integer(1), 0
        while True:
            yield lambda precision: first(precision) + log(total, scale, precision)  # noqa: B023
            top, bottom = self.ratio(k)
            term, k = term * top, k + 1
            total, scale = total * bottom + term, scale * bottom

    def attempt(self, index: Whole, digits: Whole, bits: int) -> Any:
        if not _exceeds(_fixed(0, 1), digits + 1, bits):
            return UNDECIDED if _exceeds(_fixed(0, 1), digits, bits) else REJECTED
        k, threshold = next(x for x in enumerate(self.thresholds()) if _exceeds(x[1], digits, bits))
        return self.origin + self.sign * k if _exceeds(threshold, digits + 1, bits) else UNDECIDED


class Stairs(Law):
    """Rejection under a staircase, for weights f(k) with c * f <= 2**-j on step j of either side.

    An attempt picks step j with probability 2**-(j + 1), a uniform k on it, and a uniform height
    below 2**-j. It stands if the height is below c * f(k). So each k arises with probability
    c * f(k) / 2, over the number of places on the steps of one height: in proportion to f(k).

    Weights that are log-concave, and fall by half over the first step, fall by half over each.
    """

    def __init__(self, origin: Whole, sign: int, width: Whole, sides: int) -> None:
        super().__init__(origin, sign)
        self.width, self.sides = width, sides

    def log_weight(self, k: Whole) -> Logarithm | None:
        """ln(f(k)), or None if f(k) is 0."""
        raise NotImplementedError

    def estimates(self) -> tuple[Any, ...]:
        """With z = k / width: the terms of ln(f(k)) that plans.pxd describes.

        They are the slope, as the arguments of scaled_log; the decay; the curve; and the cells.
        """
        raise NotImplementedError

    def attempt(self, index: Whole, digits: Whole, bits: int) -> Any:
        if not digits:
            return UNDECIDED
        step, (offset, side) = bits - digits.bit_length(), divmod(index, self.sides)
        k, height = (step * self.width + offset) ^ -side, digits ^ 1 << bits - step - 1
        if (weight := self.log_weight(k)) is None:
            return REJECTED
        weight = cache(weight)
        if _exceeds(weight, height + 1, bits - 1):
            return self.origin + self.sign * k
        return UNDECIDED if _exceeds(weight, height, bits - 1) else REJECTED


class TableStairs(Stairs):
    """f(k) is odds**k times x! / (x + sign * k)! for each cell (x, sign) at the centre.

    The centre is a mode or the next above one, and then f(-1) is under 1 + 1 / (15 * 1009), so
    c * f <= 1. Let 1 / s be the sum of 1 / (x + 2). Going out from 0 or from -1, the ratio of
    neighbours starts at 1 or less, and i places on is at most 1 / (1 + i / s). As ln(1 + t) is at
    least 2t / (2 + t), w places lower ln(f) by at least w(w - 1) / (2s + w - 1). That is ln(2) or
    more once (w - 1)**2 >= 2 ln(2) s, and 355 / 256 is above 2 ln(2).
    """

    def __init__(self, origin: Whole, sign: int, odds: Ratio, cells: list[Ratio]) -> None:
        product = prod(x + 2 for x, _ in cells)
        spread = 355 * product // (256 * sum(product // (x + 2) for x, _ in cells))
        super().__init__(origin, sign, isqrt(spread) + 2, 2)
        self.odds, self.cells = odds, cells

    def log_weight(self, k: Whole) -> Logarithm | None:
        if any(x + sign * k < 0 for x, sign in self.cells):
            return None
        return lambda precision: log_of_table(self.odds, k, self.cells, precision)

    def estimates(self) -> tuple[Any, ...]:
        (top, bottom), width, cells = self.odds, self.width, []
        for x, sign in self.cells:
            twice = 2 * x + 1
            top, bottom = (2 * top, bottom * twice) if sign > 0 else (top * twice, 2 * bottom)
            cells.append((2 * sign * width / twice, 2 * width * width / twice, 2 / twice))
        tilt = top - bottom
        return (width * tilt / bottom, tilt / bottom), 0.0, 0.0, cells


class Geometric(Stairs):
    """f(k) = (1 - p)**k, which is at most exp(-p * k). 355 / 512 is above ln(2)."""

    def __init__(self, top: Whole, bottom: Whole) -> None:
        super().__init__(1, 1, 355 * bottom // (512 * top) + 1, 1)
        self.top, self.bottom = top, bottom

    def log_weight(self, k: Whole) -> Logarithm:
        odds = self.bottom - self.top, self.bottom
        return lambda precision: log_of_table(odds, k, [], precision)

    def estimates(self) -> tuple[Any, ...]:
        return (-self.width * self.top / self.bottom, -self.top / self.bottom), 0.0, 0.0, ()


class Laplace(Stairs):
    """f(k) = exp(-abs(k) / scale)."""

    def __init__(self, top: Whole, bottom: Whole) -> None:
        super().__init__(0, 1, 355 * top // (512 * bottom) + 1, 2)
        self.top, self.bottom = top, bottom

    def log_weight(self, k: Whole) -> Logarithm:
        return _fixed(-abs(k) * self.bottom, self.top)

    def estimates(self) -> tuple[Any, ...]:
        return (0.0, 0.0), _slope(self.width * self.bottom, self.top), 0.0, ()


class Gaussian(Stairs):
    """f(k) = exp(-(k / sigma)**2 / 2). 603 / 512 is above the square root of 2 ln(2)."""

    def __init__(self, top: Whole, bottom: Whole) -> None:
        super().__init__(0, 1, 603 * top // (512 * bottom) + 1, 2)
        self.top, self.bottom = 2 * top * top, bottom * bottom

    def log_weight(self, k: Whole) -> Logarithm:
        return _fixed(-k * k * self.bottom, self.top)

    def estimates(self) -> tuple[Any, ...]:
        return (0.0, 0.0), 0.0, _slope(self.width**2 * self.bottom, self.top), ()


def real(x: Any, name: str) -> Ratio:
    """A parameter that is not negative."""
    if isinstance(x, Decimal) and x.is_finite() and x and abs(x.adjusted()) > MOST_DECIMAL_EXPONENT:
        raise ValueError(f"{name} is a Decimal whose exponent is beyond {MOST_DECIMAL_EXPONENT:,}")
    top, bottom = ratio_of(x, name)
    if top < 0:
        raise ValueError(f"{name} must not be negative")
    return Integer(top), Integer(bottom)


def count(x: Any, name: str) -> Whole:
    top, bottom = real(x, name)
    whole, rest = divmod(top, bottom)
    if rest:
        raise ValueError(f"{name} must be a whole number")
    return whole


def _probability(p: Any) -> Ratio:
    top, bottom = real(p, "p")
    if top > bottom:
        raise ValueError("p must be from 0 to 1")
    return top, bottom


def _table(
    place: Ratio,
    peak: Ratio,
    odds: Ratio,
    rising: list[Whole],
    falling: list[Whole],
    first: Logarithm,
) -> Law:
    """The probabilities rise as far as `peak`, and fall beyond it. `first` is ln(P(0))."""
    centre = (SLACK * peak[0] + peak[1]) // (SLACK * peak[1])
    if centre < LEAST_STAIRS:
        return Search(place, odds, rising, falling, first)
    cells = [(x + centre, 1) for x in rising] + [(x - centre, -1) for x in falling]
    return TableStairs(place[0] + place[1] * centre, place[1], odds, cells)


def _binomial(n: Whole, top: Whole, bottom: Whole) -> Law:
    place = 0, 1
    if 2 * SLACK * top > (SLACK + 2) * bottom:
        place, top = (n, -1), bottom - top
    if not (n and top):
        return Law(place[0])
    return _table(
        place,
        ((n + 1) * top, bottom),
        (top, bottom - top),
        [0],
        [n],
        lambda precision: log_of_table((bottom - top, bottom), n, [], precision),
    )


def binomial(n: Any, p: Any) -> Law:
    return _binomial(count(n, "n"), *_probability(p))


def geometric(p: Any) -> Law:
    top, bottom = _probability(p)
    if not top:
        raise ValueError("p must be above 0, or no trial would ever succeed")
    if top == bottom:
        return Law(1)
    if GEOMETRIC_SEARCH * top < bottom:
        return Geometric(top, bottom)
    return Search((1, 1), (bottom - top, bottom), [], [], partial(log, top, bottom))


def poisson(lam: Any) -> Law:
    mean = real(lam, "lam")
    return _table((0, 1), mean, mean, [0], [], _fixed(-mean[0], mean[1])) if mean[0] else Law(0)


def hypergeometric(ngood: Any, nbad: Any, nsample: Any) -> Law:
    good, bad, n = count(ngood, "ngood"), count(nbad, "nbad"), count(nsample, "nsample")
    total, origin, sign = good + bad, Integer(0), 1
    if n > total:
        raise ValueError("nsample must not exceed ngood + nbad")
    if good > bad:
        origin, sign, good = n, -1, bad
    if 2 * n > total:
        origin, sign, n = origin + sign * good, -sign, total - n
    few, many = sorted((good, n))
    if not few:
        return Law(origin)
    cells = [(total - many, -1), (total - few, 1)]
    return _table(
        (origin, sign),
        ((n + 1) * (good + 1), total + 2),
        (1, 1),
        [0, total - good - n],
        [good, n],
        lambda precision: log_of_table((1, 1), few, cells, precision),
    )


def discrete_laplace(scale: Any) -> Law:
    top, bottom = real(scale, "scale")
    return Laplace(top, bottom) if top else Law(0)


def discrete_gaussian(sigma: Any) -> Law:
    top, bottom = real(sigma, "sigma")
    return Gaussian(top, bottom) if top else Law(0)


class Cells:
    """A multinomial's cells. Each takes a binomial share of the trials that are left.

    The product of those probabilities telescopes to the multinomial's.
    """

    def __init__(self, weights: Sequence[Whole]) -> None:
        self.weights = weights
        self.left = [total for total in accumulate(reversed(weights))][::-1]

    def law(self, i: int, n: Whole) -> Law:
        return _binomial(Integer(n), Integer(self.weights[i]), Integer(self.left[i]))


FAMILIES: Final = binomial, geometric, poisson, hypergeometric, discrete_laplace, discrete_gaussian
