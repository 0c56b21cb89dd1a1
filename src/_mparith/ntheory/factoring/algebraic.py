"""Divisors that follow from the form of b**k +- 1.

If b**k = 1 modulo a number, each prime in it divides b**d - 1 for some least d that divides k. So
these part the primes by their d. Where b = s * t**2 and d is an odd multiple of s or of 2s, a Gauss
sum H in powers of b has H**2 = (s * t)**2, and H - s * t parts them further (Aurifeuille).

A. Granville and P. Pleasants, "Aurifeuillian Factorization", Math. Comp. 75, 2006.
"""

from collections.abc import Iterator

from _mparith.integer import Integer
from _mparith.ntheory import _as_power, divisors, ilog, is_square, isqrt, kronecker

SMALL_BASES = [Integer(base) for base in (2, 3, 5, 6, 7, 10, 11, 12)]
GIANT_STEPS = 8  # so a divisor is recognised down to a quarter of the length of b**k + 1
DIVISOR_BITS = range(140, 2**14)  # where the look costs little beside the other methods


def _form_of(n: Integer) -> tuple[Integer, int] | None:
    """(b, k) such that n is b**k - 1, or else divides it as b**(k / 2) + 1."""
    forms = [(*_as_power(n + 1), 1), (*_as_power(n - 1), 2)]
    return next(((base, k * times) for base, k, times in forms if k > 1), None)


def _small_order(n: Integer) -> tuple[Integer, int] | None:
    """(b, k) such that n divides b**k - 1, for a small b. The powers below n are the baby steps."""
    for base in SMALL_BASES:
        stride = ilog(n, base)
        power = giant = base**stride
        for count in range(2, GIANT_STEPS + 1):
            power = power * giant % n
            if power and not giant % power and base ** (rest := ilog(power, base)) == power:
                return base, count * stride - rest
    return None


def _gauss_sum(base: Integer, s: int, multiple: int, n: Integer) -> Integer:
    total, term, ratio = Integer(0), pow(base, (multiple + 1) // 2, n), pow(base, multiple, n)
    for j in range(1, 2 * s, 2):
        total, term = total + kronecker(s, j) * term, term * ratio % n
    return total


def algebraic_hints(whole: Integer, n: Integer) -> Iterator[Integer]:
    """Numbers that may share a factor with n, which divides `whole`."""
    form = _form_of(whole) or (_small_order(n) if n.bit_length() in DIVISOR_BITS else None)
    if form:
        base, k = form
        orders = [int(d) for d in divisors(k)]
        yield from (pow(base, d, n) - 1 for d in orders[:-1])
        s = next((s for s in orders[1:] if is_square(base * s)), None)
        for multiple in orders:
            if s and multiple % 2 and k % (s * multiple) == 0:
                yield _gauss_sum(base, s, multiple, n) - isqrt(base * s)
