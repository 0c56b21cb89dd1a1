"""Logarithms in fixed point, to any precision. At precision p, the unit is 2**-p.

Each function says by how many units its result may be off.
"""

from fractions import Fraction
from functools import cache
from math import comb
from typing import Any, TypeAlias

from _mparith.integer import Integer

Whole: TypeAlias = Any  # an Integer, or an int that is short
Ratio: TypeAlias = tuple[Whole, Whole]  # the second is positive


def _twice_atanh(top: Whole, bottom: Whole, precision: int) -> Whole:
    """Within 2, for a ratio of at most 1/3 in size."""
    # There are under `working` terms, each off by under 4, and what is left out is under 4 too.
    guard = (8 * precision + 1024).bit_length() + 1
    working = precision + guard
    power = (abs(Integer(top)) << working) // bottom
    square, total, odd = power * power >> working, 0, 1
    while power:
        total += power // odd
        power, odd = power * square >> working, odd + 2
    return (total if top > 0 else -total) >> guard - 1


def log(top: Whole, bottom: Whole, precision: int) -> Whole:
    """ln(top / bottom), within 5. It is quick for a ratio near 1, at whatever precision."""
    if bottom <= 2 * top and top <= 2 * bottom:
        return _twice_atanh(top - bottom, top + bottom, precision)
    twos: int = top.bit_length() - bottom.bit_length()
    guard = twos.bit_length()
    rest = log(top << max(-twos, 0), bottom << max(twos, 0), precision)
    return rest + (twos * _twice_atanh(1, 3, precision + guard) >> guard)


def log_of_power(base: Ratio, exponent: Whole, precision: int) -> Whole:
    """Within 6."""
    guard = exponent.bit_length()
    return exponent * log(*base, precision + guard) >> guard if exponent else 0


@cache
def _bernoulli(n: int) -> Fraction:
    """For even n, and fastest in order."""
    if n == 0:
        return Fraction(1)
    earlier = sum(comb(n + 1, k) * _bernoulli(k) for k in range(0, n, 2))
    return (Fraction(n + 1, 2) - earlier) / (n + 1)


def _stirling_tail(x: Whole, precision: int) -> Whole:
    """ln(x!) less (x + 1/2) ln(x) - x + ln(2 pi) / 2, within 2. Needs x >= precision >= 64."""
    # The series is off by less than its first omitted term, and each term is under a quarter of
    # the last for as long as n < precision.
    guard = precision.bit_length()
    total, power, n = 0, Integer(x), 2
    while True:
        coefficient = _bernoulli(n) / (n * (n - 1))
        term = (abs(coefficient.numerator) << precision + guard) // (
            coefficient.denominator * power
        )
        if not term:
            return total >> guard
        total += term if coefficient > 0 else -term
        power, n = power * x * x, n + 2


def log_of_table(odds: Ratio, step: Whole, cells: list[Ratio], precision: int) -> Whole:
    """ln(odds**step * the product of x! / (x + sign * step)! over each (x, sign)), within 70.

    There are up to four cells. By Stirling's series a cell's logarithm is a multiple of ln(x),
    which joins that of the odds, and one of ln(y / x). A long multiple has a ratio near 1.
    """
    top, bottom = odds
    total, above, below = 0, Integer(1), Integer(1)
    for x, sign in cells:
        y = x + sign * step
        for _ in range(max(0, precision - min(x, y))):  # The series needs large arguments.
            x, y = x + 1, y + 1
            above, below = above * y, below * x
        top, bottom = (top, bottom * x) if sign > 0 else (top * x, bottom)
        total += (sign * step << precision) - log_of_power((y, x), 2 * y + 1, precision - 1)
        total += _stirling_tail(x, precision) - _stirling_tail(y, precision)
    return total + log_of_power((top, bottom), step, precision) + log(above, below, precision)
