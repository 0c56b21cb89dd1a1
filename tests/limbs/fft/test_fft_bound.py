"""The premises and the conclusion of the proof in docs/transforms.md."""

import math
import random
from fractions import Fraction

import gmpy2
import numpy as np
import pytest

from _mparith import limbs as fft_probe
from tests.limbs.transforms import FFT_PLANS, balanced_digits, checked, worst_operands

U = Fraction(1, 2**53)
LANES = fft_probe.fft_lanes


def root_above(square):
    return Fraction(math.isqrt(square << 64) + 1, 2**32)


PRODUCT = 1 + root_above(2)
TWIDDLE = root_above(2) * (Fraction(1, 2) + Fraction(1, 2**7))


def radices(parts):
    while parts > 1:
        odd = parts // (parts & -parts)
        even_power = parts.bit_length() % 2
        radix = odd if odd > 1 else 4 if even_power else 8 if LANES == 8 and parts > 2 else 2
        yield radix
        parts //= radix


def pass_factor(radix, forward):
    dft = {1: 0, 2: 1, 4: 2, 8: 6}.get(radix)
    if dft is None:
        dft = root_above(2) * (radix // 2 + 4) * (root_above(radix) if forward else 1)
    return (1 + PRODUCT * U) * (1 + TWIDDLE * U) * (1 + dft * U)


def proved_error(plan):
    """The bound in exact arithmetic, with no term dropped. A twist counts as two bare twiddles."""
    whole = fft_probe.row_points if plan.rows else plan.points
    passes = [*radices(plan.rows), *radices(whole // LANES**2), LANES, LANES]
    passes += [1, 1] * bool(plan.rows)
    total = (1 + PRODUCT * U) * (1 + U) ** 2
    for radix in passes:
        total *= pass_factor(radix, True) ** 2 * pass_factor(radix, False)
    return total - 1


def test_every_plan_rounds_right_for_the_largest_digits():
    assert len(FFT_PLANS) > 100
    for plan in FFT_PLANS:
        assert proved_error(plan) <= plan.error < 1.01 * proved_error(plan)
        digits = 2 * plan.points if plan.wraps else plan.points + 1
        largest = digits * 4 ** (plan.bits - 1)
        assert proved_error(plan) * largest < Fraction(1, 2)
        assert 4 * plan.error * largest >= 0.5, "a wider digit would do"
        assert largest < 2**50, "too large to round by adding 1.5 * 2**52"
        farthest = (Fraction(32 * plan.reach, plan.bits) + 1) * 4 ** (plan.bits - 1)
        assert proved_error(plan) * farthest < Fraction(1, 2)
        assert 64 * plan.limbs == 2 * plan.points * plan.bits


def test_all_tables_together_stay_under_32_mib():
    assert 8 * sum(plan.table_size for plan in FFT_PLANS if not plan.wraps) < 32 * 2**20


def assert_is_root(cosine, sine, turns):
    with gmpy2.context(precision=128):
        true_sine, true_cosine = gmpy2.sin_cos(2 * gmpy2.const_pi() * gmpy2.mpq(turns))
        assert max(abs(true_cosine - cosine), abs(true_sine - sine)) <= 2**-54 + 2**-60


def test_roots_of_unity_are_as_accurate_as_claimed():
    source = random.Random(1)
    for per_circle in [*range(1, 60), *(4 * plan.points for plan in FFT_PLANS)]:
        eighths = [per_circle * k // 8 + d for k in range(8) for d in (-1, 0, 1)]
        for turns in eighths + [source.randrange(per_circle) for _ in range(40)]:
            turns %= per_circle
            assert_is_root(*fft_probe.root(turns, per_circle), Fraction(turns, per_circle))


def expected_table(plan):
    """(where the cosine is, where the sine is, the angle in turns) as fft_table.pxd lays it out."""
    twist_room = 2 * (64 + fft_probe.row_points // 64)
    place, twist = plan.rows * twist_room, 0

    def powers(radix, z):
        nonlocal place
        for j in range(1, radix):
            yield place + 2 * j - 2, place + 2 * j - 1, j * z / radix
        place += 8 if radix <= 4 else 16

    def block(parts, z):
        nonlocal place, twist
        if parts > 1:
            radix = next(radices(parts))
            yield from powers(radix, z)
            for k in range(radix):
                yield from block(parts // radix, (z + k) / radix)
        elif plan.rows:
            w = (z - Fraction(1, 4)) % 1 / fft_probe.row_points
            for j in range(64):
                yield twist + 2 * j - j % LANES, twist + 2 * j - j % LANES + LANES, j * w
                yield twist + 128 + 2 * j, twist + 129 + 2 * j, 64 * j * w
            twist += twist_room
        else:
            yield from powers(LANES, z)
            for j in range(1, LANES):
                for k in range(LANES):
                    yield place + k, place + LANES + k, j * (z + k) / LANES**2
                place += 2 * LANES

    parts = plan.rows or plan.points // LANES**2
    constants = place
    if parts > 1:
        yield from powers(next(radices(parts)), Fraction(1))
    place = constants + 16
    yield from block(parts, Fraction(1, 4))
    assert place == plan.table_size


@pytest.mark.parametrize("plan", checked(FFT_PLANS, 2**10, [5 * 2**15], wraps=False), ids=str)
def test_tables_hold_those_roots(plan):
    table = np.frombuffer(fft_probe.table(plan.index)).tolist()
    for cosine, sine, turns in expected_table(plan):
        assert_is_root(table[cosine], table[sine], turns)


def unrounded_digits(plan, x, y):
    x, y = (value.to_bytes((value.bit_length() + 63) // 64 * 8, "little") for value in (x, y))
    data = np.frombuffer(fft_probe.unrounded(plan.wraps, plan.index, x, y))
    if plan.rows:
        data = data.reshape(plan.rows, -1)[:, : 2 * fft_probe.row_points]
    return data.reshape(-1, 2, LANES).transpose(1, 0, 2).ravel() / plan.points


@pytest.mark.parametrize("plan", checked(FFT_PLANS, 2**12, [5 * 2**15]), ids=str)
def test_observed_error_is_under_the_bound(plan):
    worst = 0
    for x, y in worst_operands(plan):
        digits = unrounded_digits(plan, x, y)
        observed = np.abs(digits - np.rint(digits)).max()
        norms = math.prod(np.linalg.norm(balanced_digits(value, plan.bits)) for value in (x, y))
        assert observed <= plan.error * norms < 0.5
        worst = max(worst, observed)
    assert worst > 0, "these are not the unrounded digits"
