"""The FFT's plans, and operands that drive its rounding error highest."""

import os
import random
from typing import NamedTuple

import numpy as np

from _mparith import limbs as fft_probe

THOROUGH = os.environ.get("HYPOTHESIS_PROFILE") == "long"


class Plan(NamedTuple):
    wraps: bool
    index: int
    points: int
    rows: int
    bits: int
    limbs: int
    reach: int
    error: float
    table_size: int

    def __str__(self):
        return f"{self.points}{'-wrapping' * self.wraps}"


FFT_PLANS = [
    Plan(wraps, index, *fields)
    for wraps in (False, True)
    for index, fields in enumerate(fft_probe.plans(wraps))
]


def checked(plans, most_points, also=(), wraps=None):
    """The short plans and a few others; or all, in a long run."""
    plans = [plan for plan in plans if wraps in (None, plan.wraps)]
    return [p for p in plans if THOROUGH or p.points <= most_points or p.points in also]


def balanced_digits(value, bits):
    count = value.bit_length() // bits + 2
    stream = np.frombuffer(value.to_bytes(count * bits // 8 + 1, "little"), np.uint8)
    fields = np.unpackbits(stream, bitorder="little")[: count * bits].reshape(count, bits)
    weights = 2.0 ** np.arange(bits)
    weights[-1] *= -1
    return fields @ weights + np.roll(fields[:, -1], 1)


def from_digits(digits, bits, limbs):
    """A number of exactly `limbs` limbs whose balanced digits are each within 1 of these."""
    fields = np.clip(np.rint(digits), -(2 ** (bits - 1)), 2 ** (bits - 1) - 1).astype("<i4")
    stream = np.unpackbits(fields.view(np.uint8).reshape(-1, 4), axis=1, bitorder="little")
    value = int.from_bytes(np.packbits(stream[:, :bits], bitorder="little").tobytes(), "little")
    return value & (1 << 64 * limbs) - 1 | 1 << 64 * limbs - 1


def worst_shapes(bits, limbs):
    largest, j = 2.0 ** (bits - 1), np.arange(64 * limbs // bits + 1)
    coin = np.random.default_rng(limbs).choice([-1, 1], len(j))
    for signs in (j * 0 + 1, j * 0 - 1, 1 - 2 * (j % 2), np.cos(j * 0.731), coin):
        yield from_digits(largest * signs, bits, limbs)
    yield (1 << 64 * limbs) - 1
    yield 1 << 64 * limbs - 1 | 1 << random.Random(limbs).randrange(64 * limbs) | 1


def worst_operands(plan):
    """Pairs that fill the plan: largest digits, alternating, one frequency, all ones, sparse."""
    for x in worst_shapes(plan.bits, plan.limbs - 1 if plan.wraps else plan.limbs // 2):
        yield x, x
        yield x, x - 2
