import math
import operator
import pickle
import random

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, precondition, rule

import mparith
from mparith import Integer, Modulus
from tests.robust.parsers import SEEDS
from tests.support import integers, outcome


def mutated(data, source):
    data = bytearray(data)
    for _ in range(source.randint(0, 3)):
        start = source.randint(0, len(data))
        alphabet = source.choice([b"019_ +-.,/exb#\0", range(256), data or b"1"])
        data[start : start + source.randint(0, 2)] = source.choices(
            alphabet, k=source.randint(0, 2)
        )
    return bytes(data)


@pytest.mark.once
@pytest.mark.parametrize("check", SEEDS, ids=lambda check: check.__name__)
def test_parsers_on_mutated_input(check):
    source = random.Random(1)
    for _ in range(50 * settings().max_examples):
        check(mutated(source.choice(SEEDS[check]), source))


def by_int(function):
    return function, function


# (on Integers, on ints). Results feed later steps, so any flaw in their form spreads.
STEPS = [
    *(by_int(getattr(operator, name)) for name in ["add", "sub", "mul", "floordiv", "mod"]),
    *(by_int(getattr(operator, name)) for name in ["and_", "or_", "xor"]),
    by_int(lambda a, b: -a << b % 700),
    by_int(lambda a, b: ~a >> b % 700),
    by_int(lambda a, b: abs(a) ** (b % 5)),
    by_int(lambda a, b: pow(a, b % 2**70 - 5, b)),
    by_int(lambda a, b: round(a, -(b % 50))),
    by_int(lambda a, b: type(a)(f"{a:_x}", 16) - type(a)(str(b))),
    by_int(lambda a, b: pickle.loads(pickle.dumps(a))),
    (mparith.gcd, math.gcd),
    (mparith.lcm, math.lcm),
    (lambda a, b: mparith.isqrt(a), lambda a, b: math.isqrt(a)),
    (lambda a, b: mparith.comb(a, b % 4), lambda a, b: math.comb(a, b % 4)),
    (lambda a, b: mparith.sumprod([a, b], [b, b]), lambda a, b: a * b + b * b),
    (lambda a, b: mparith.prod([a, b, -3]), lambda a, b: -3 * a * b),
    (lambda a, b: mparith.divexact(a * (b | 1), b | 1), lambda a, b: a),
    (lambda a, b: Modulus(abs(b) + 1).mul(a, a), lambda a, b: a * a % (abs(b) + 1)),
    (lambda a, b: mparith.Rational(a, b).__floor__(), operator.floordiv),
]


class Calculator(RuleBasedStateMachine):
    values = Bundle("values")

    def __init__(self):
        super().__init__()
        self.made = []

    def keep(self, ours, value):
        self.made.append((ours, value))
        return ours, value

    @rule(target=values, value=integers)
    def enter(self, value):
        return self.keep(Integer(value), value)

    @precondition(lambda self: self.made)
    @rule(
        target=values, step=st.sampled_from(STEPS), left=values, right=values, mixed=st.booleans()
    )
    def combine(self, step, left, right, mixed):
        operands = left[0], right[mixed]
        expected = outcome(step[1], left[1], right[1])
        assert outcome(step[0], *operands) == expected
        if isinstance(expected, type) or expected[1].bit_length() > 30_000:
            return left
        return self.keep(step[0](*operands), expected[1])

    @invariant()
    def nothing_changes(self):
        for ours, value in self.made:
            assert int(ours) == value and hash(ours) == hash(value)


TestCalculator = Calculator.TestCase
TestCalculator.settings = settings(max_examples=settings().max_examples // 4)
