"""The bounds and crossovers of factoring.

Times are estimates for one thread with AVX-512. They only weigh one method against another, and are
the same everywhere so that a number always takes the same steps.
"""

import bisect
import math
from functools import lru_cache
from typing import NamedTuple

SIEVE_FROM = 82  # bits; curves alone are quicker below this
CURVE_SHARE = 0.05  # of the sieve's time, after which a curve's chance is not worth its cost
LANCZOS_FROM = 500  # cycles
GREATEST_BOUND = 10_000_000  # its plan takes about 15 MB
BLOCK = 2**15


class SieveSettings(NamedTuple):
    """As in limbs/factor/quadratic_sieve.pxd."""

    primes: int
    tiny: int
    block: int
    blocks: int
    large: float
    double_large: float
    slack: float
    q: float
    lanczos: int


# Bits, primes, tiny, length, large, double_large, slack, q and seconds.
# Sizes between the rows are interpolated. Those above 266 bits are extrapolated, not measured.
SIEVE_TABLE = [
    (64, 64, 6, 2048, 10, 1, 8, 600, 0.0001),
    (83, 96, 8, 2048, 15, 1, 10, 700, 0.0002),
    (100, 160, 10, 4096, 30, 1, 14, 1200, 0.00044),
    (116, 320, 14, 6144, 35, 1, 17, 1200, 0.00125),
    (133, 576, 24, 12288, 40, 1, 21, 1500, 0.004),
    (166, 1450, 48, 16384, 60, 1, 27, 2000, 0.035),
    (200, 4600, 48, 24576, 100, 1, 27, 2000, 0.38),
    (220, 9600, 56, 32768, 200, 1, 28, 2000, 1.6),
    (221, 8500, 80, 32768, 50, 1.75, 19, 2000, 1.7),
    (233, 12000, 80, 49152, 60, 1.8, 19, 2000, 3.6),
    (266, 34000, 96, 98304, 100, 1.8, 20, 3000, 36),
    (299, 70000, 96, 196608, 120, 1.85, 20, 3000, 400),
    (332, 130000, 96, 327680, 150, 1.9, 20, 4000, 4500),
    (368, 240000, 96, 524288, 200, 1.9, 20, 4000, 65000),
]


@lru_cache(512)
def _row(bits: int) -> list[float]:
    after = bisect.bisect(SIEVE_TABLE, bits, 1, len(SIEVE_TABLE) - 1, key=lambda row: row[0])
    (low, *first), (high, *second) = SIEVE_TABLE[after - 1 : after + 1]
    part = min(max((bits - low) / (high - low), 0), 1)
    return [a * math.pow(b / a, part) for a, b in zip(first, second, strict=True)]


@lru_cache(512)
def sieve_settings(bits: int) -> SieveSettings:
    primes, tiny, length, large, double_large, slack, q, _ = _row(bits)
    blocks = math.ceil(round(length) / BLOCK)
    whole = 32 * round(primes / 32), round(tiny), 256 * round(length / blocks / 256), blocks
    return SieveSettings(*whole, large, double_large, slack, q, LANCZOS_FROM)


def sieve_seconds(bits: int) -> float:
    return _row(bits)[-1]


def polynomial_seconds(settings: SieveSettings) -> float:
    return 1.2e-10 * (settings.block * settings.blocks + 10 * settings.primes)


def first_bound(curves: int, bits: int) -> int:
    """B1, once so many curves have failed on a number of so many bits.

    The best bounds for factors of 15, 20, 25, 30 and 35 digits are near 2e3, 1e4, 5e4, 2.5e5 and
    1e6, and this passes each when the curves run so far should have found such a factor. It stops
    at the bound that suits a factor of half the bits.
    """
    octaves, eighths = divmod(min(max(11 * bits // 16 - 6, 8), 200), 8)
    return min(100 + curves * math.isqrt(64 * curves), 8 + eighths << octaves, GREATEST_BOUND)


def second_bound(first: int) -> int:
    """With which stage two takes a little less time than stage one."""
    return first * (100 if first > 1000 else 50)


def curves_for_digits(digits: int) -> int:
    """So many find a prime of that length at least 9 times in 10."""
    return digits + min(digits, 1000) ** 5 // 8000


def curves_in(seconds: float, bits: int) -> int:
    """How many curves fit in that time: the bounds of c curves total about 3.2 * c**2.5."""
    per_unit = 8e-9 + 2.4e-9 * (bits // 52 + 1) ** 2
    return int(math.pow(seconds / per_unit / 3.2, 0.4))


def curves_at_once(curves: int) -> int:
    """A step shares one plan, and has work for more threads as it gets longer."""
    return 8 if curves < 16 else 16 if curves < 32 else 32 if curves < 256 else 64


def fermat_steps(bits: int) -> int:
    return min(1 << min(bits // 16, 16), 1 + (1 << 24) // bits)
