import collections
import itertools
import math
import random
import signal

import gmpy2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from _mparith.ntheory import _curves, _fermat, _p_minus_1
from _mparith.ntheory.factoring.algebraic import algebraic_hints
from mparith import (
    Integer,
    SizeLimitError,
    config,
    divisors,
    factor,
    factor_partial,
    totient,
)
from tests.limbs.factor.numbers import HARD, Stop, prime_after, stop_after
from tests.support import B, plain, rounding


def primes_of(bits):
    return st.integers(0, bits).flatmap(lambda k: st.integers(0, 2**k)).map(prime_after)


def product(factors):
    return math.prod(int(p) ** exponent for p, exponent in factors.items())


def assert_factors(expected):
    found = factor(product(expected))
    assert [(plain(p), e) for p, e in found.items()] == sorted(expected.items())
    assert all(type(p) is Integer and type(e) is int for p, e in found.items())


def assert_complete(n):
    found = factor(n)
    assert product(found) == n and list(found) == sorted(found)
    assert all(gmpy2.is_prime(int(p)) or (p, e) == (-1, 1) for p, e in found.items())


def test_every_small_number():
    for n in itertools.chain(range(-300, 0), range(1, 3000), range(65_000, 70_000)):
        assert_complete(n)
    assert factor(1) == {} and factor(-1) == {-1: 1}


@given(st.integers(-(2**72), 2**72).filter(bool))
def test_factors_multiply_back(n):
    assert_complete(n)


@given(st.dictionaries(primes_of(30), st.integers(1, 4), max_size=6), primes_of(300))
def test_products_of_known_primes(factors, large):
    assert_factors(factors | {large: 1})


@pytest.mark.parametrize("start", [256, 4000, 2**16, 2**20, 2**26, 2**32 - 200])
def test_close_primes_which_one_step_may_catch_together(start):
    close = [prime_after(start)]
    while len(close) < 12:
        close.append(prime_after(close[-1]))
    for pair in itertools.combinations(close, 2):
        assert_factors(dict.fromkeys(pair, 1))
    assert_factors(dict.fromkeys(close, 1))
    assert_factors({p: i + 1 for i, p in enumerate(close[:5])})


@pytest.mark.parametrize("limbs", [1, 2, 3, 4, 5, 6, 7, 9])
def test_numbers_that_nearly_fill_their_limbs(limbs, any_thresholds):
    p = prime_after(2**31)
    assert_factors({p: 1, int(gmpy2.prev_prime(B**limbs // p)): 1})


def test_powers_of_primes_that_no_search_could_find():
    assert_factors({2**521 - 1: 6})
    assert_factors({2: 1000, 3: 77, 2**127 - 1: 1009})
    assert_factors({1_000_003: 1, 2**127 - 1: 2})
    assert_factors({prime_after(10**9): 4, 2**127 - 1: 6})


def test_long_numbers_with_many_primes():
    assert_complete(math.factorial(3000))
    source = random.Random(1)
    assert_factors(collections.Counter(prime_after(source.getrandbits(24)) for _ in range(150)))
    assert_factors({prime_after(10**6): 1, prime_after(10**7): 1, 2**2203 - 1: 1})


@pytest.mark.once
def test_classical_factorisations():
    assert factor(2**67 - 1) == {193707721: 1, 761838257287: 1}
    assert factor(2**128 + 1) == {59649589127497217: 1, 5704689200685129054721: 1}
    assert next(iter(factor(2**256 + 1))) == 1238926361552897


def smooth_prime(first, last, source):
    """A prime p of over 40 digits, with p - 1 made of `last` and different primes to `first`."""
    small = [q for q in range(3, first + 1) if gmpy2.is_prime(q)]
    while not gmpy2.is_prime(p := 2 * last * math.prod(source.sample(small, 24)) + 1):
        pass
    return p


@pytest.mark.once
def test_a_large_prime_is_found_if_its_predecessor_is_smooth():
    source = random.Random(2)
    assert_factors({smooth_prime(2000, 100_003, source): 1, prime_after(7**70): 1})
    # The first bounds catch both of these at once.
    assert_factors({smooth_prime(200, 211, source): 1, smooth_prime(200, 9001, source): 1})


@pytest.mark.parametrize("first, second", [(200, 3200), (1155, 500_000), (6000, 20_000)])
def test_stage_two_of_p_minus_1_reaches_both_ends_of_its_range(first, second):
    source = random.Random(first)
    inside = [prime_after(source.randrange(first, second - 200)) for _ in range(8)]
    for last in (prime_after(first), int(gmpy2.prev_prime(second + 1)), *inside):
        p = smooth_prime(first, last, source)
        assert _p_minus_1(p * HARD, first, second) == p
    p = smooth_prime(first, prime_after(3 * second), source)
    assert _p_minus_1(p * HARD, first, second) == 1


def group_order(sigma, p):
    """Of the curve on which Suyama's point lies, by counting its points."""
    u, v = sigma**2 - 5, 4 * sigma
    a = (v - u) ** 3 * (3 * u + v) * pow(4 * u**3 * v, -1, p) % p - 2
    start = u**3 * pow(v, -3, p)
    twist = gmpy2.jacobi(start * (start * (start + a) + 1), p)
    x = np.arange(p)
    roots = np.bincount(x * x % p, minlength=p)
    return p + 1 + twist * (int(roots[x * (x * (x + a) + 1) % p].sum()) - p)


@pytest.mark.parametrize(
    "p, first, second", [(20_011, 32, 1000), (100_003, 16, 9000), (300_007, 105, 26_000)]
)
def test_a_curve_catches_a_prime_when_its_order_is_within_the_bounds(p, first, second):
    stages = set()
    for curve in range(30):
        order = group_order(6 + curve, p)
        assert order % 12 == 0
        left = order // math.gcd(order, math.lcm(*range(1, first + 1)))
        if left == 1 or (first < left <= second and gmpy2.is_prime(left)):
            stages.add("one" if left == 1 else "two" if left < second // 2 else "late in two")
            for other in (2**31 - 1, 2**89 - 1, HARD):
                assert _curves(p * other, first, second, curve, curve + 1)[0] % p == 0
    assert len(stages) >= 2


@pytest.mark.parametrize("digit_bits", [29, 52])
def test_each_curve_finds_the_same_in_a_lane_as_alone(digit_bits, move_thresholds):
    # On both sides of each length at which a bundle needs another digit.
    p = 1_000_003 * 1_000_033
    lengths = [digit_bits * k + extra for k in (*range(2, 10), 12) for extra in (-4, -3)]
    numbers = [p * int(gmpy2.prev_prime(2**bits // p)) for bits in [*lengths, 64, 128]]
    numbers += [p, 16_381 * 16_369, p * (2**1279 - 1)]

    def finds():
        return [_curves(n, 20, 300, first, first + 11) for n in numbers for first in (0, 2**29)]

    in_lanes = finds()
    move_thresholds(lanes_give_way=1)
    assert in_lanes == finds() and len({index for _, index in in_lanes}) > 4


def test_curves_find_the_same_on_threads():
    n, finds = prime_after(10**13) * HARD, []
    for threads in (1, 2, 5):
        with config(threads=threads):
            finds.append([_curves(n, 1500, 100_000, first, first + 21) for first in (0, 30)])
    assert finds[0] == finds[1] == finds[2] and prime_after(10**13) in dict(finds[0])


@pytest.mark.parametrize("bits", [12, 15, 16, 20, 21, 22, 23, 25, 26, 29, 30, 32])
def test_words_with_no_small_prime(bits):
    p = int(gmpy2.prev_prime(2**bits))
    for exponent in range(1, 64 // bits + 1):
        assert_factors({p: exponent})
    for length in range(bits + 1, 65):
        if 2**length // p > 2:
            assert_factors(collections.Counter([p, int(gmpy2.prev_prime(2**length // p))]))


def test_words_at_the_ends_of_the_table_of_primes():
    primes = [p for p in (*range(1590, 1760), *range(32_700, 33_050)) if gmpy2.is_prime(p)]
    for p, q in itertools.pairwise(primes):
        for more in ({}, {2**31 - 1: 1}):
            assert_factors({p: 2} | more)
            assert_factors({p: 1, q: 1} | more)
    for n in (int(gmpy2.primorial(47)), 2**63, B - 1, -(B - 1), 3**40, 3_825_123_056_546_413_051):
        assert_complete(n)


@pytest.mark.parametrize("direction", [1, 2, 3])
def test_the_rounding_mode_does_not_matter(direction):
    with rounding(direction):
        for start in (10**5, 10**6, 10**9, 10**16):
            assert_factors({prime_after(start): 1, prime_after(3 * start): 1})


@pytest.mark.parametrize("bits", [20, 32, 64, 65, 127, 128, 700])
def test_fermat_reaches_as_far_as_it_says(bits):
    p = int(gmpy2.prev_prime(2**bits))
    q = int(gmpy2.prev_prime(p - 20 * math.isqrt(p)))
    steps = (p + q) // 2 - math.isqrt(p * q)
    assert _fermat(p * q, steps) == q and _fermat(p * q, steps - 1) == 1 and _fermat(p * p, 0) == p


@pytest.mark.once
@pytest.mark.parametrize(
    "n",
    [
        (2**127 + 29) * (2**127 + 45),
        1_000_003 * prime_after(3**500) * prime_after(3**500 + 2**398),
        2**214 - 1,
        (2**214 - 1) // 643,
        # Aurifeuille's: 2**(4k + 2) + 1 and 3**(6k + 3) + 1.
        2**314 + 1,
        (2**314 + 1) // 5,
        3**237 + 1,
    ],
    ids=lambda n: str(n)[:8],
)
def test_numbers_of_special_form_take_few_steps(n):
    found = factor(n, progress=stop_after(40))
    assert product(found) == n and all(gmpy2.is_prime(int(p)) for p in found)


def cyclotomic(order, x):
    return (x**order - 1) // math.prod(cyclotomic(d, x) for d in range(1, order) if order % d == 0)


@pytest.mark.once
@pytest.mark.parametrize("base", [2, 3, 5, 6, 7, 12, 13, 18, 45, 2 * 10**6])
def test_aurifeuillian_factors_are_among_the_hints(base):
    s = math.prod(p for p, exponent in factor(base).items() if exponent % 2)
    k = int(s) * 23
    order = k if s % 4 == 1 else 2 * k
    primitive = Integer(cyclotomic(order, base))
    whole = Integer(base) ** k + (-1 if s % 4 == 1 else 1)
    shares = [math.gcd(hint, primitive) for hint in algebraic_hints(whole, primitive)]
    assert any(0.4 < math.log(share, primitive) < 0.6 for share in shares)


@pytest.mark.parametrize("method", ["rho", "ecm", "qs"])
def test_each_method_alone(method):
    source = random.Random(method)
    for count in (2, 2, 3, 3, 4, 6):
        primes = [prime_after(source.getrandbits(source.randint(9, 25))) for _ in range(count)]
        n = -math.prod(primes) * primes[0]
        assert factor(n, method=method) == {-1: 1, **collections.Counter(primes + primes[:1])}


@pytest.mark.once
def test_a_method_that_is_named_is_the_only_one():
    close = (2**127 + 29) * (2**127 + 45)
    for method, steps in (("rho", 3), ("ecm", 6), ("qs", 1)):
        with pytest.raises(Stop):
            factor(close, method=method, progress=stop_after(steps))


@pytest.mark.once
def test_a_partial_factorisation_sieves_if_the_effort_would_cost_more():
    p, q = prime_after(3**52), prime_after(5**35)
    assert factor_partial(p * q, 10) == ({}, p * q)
    assert factor_partial(p * q, 20) == ({p: 1, q: 1}, 1)


def test_progress_sees_a_consistent_state_at_each_step():
    n, states = -12 * prime_after(10**7) * prime_after(10**11) * prime_after(10**12), []
    result = factor(n, progress=lambda *state: states.append(state))
    assert all(product(found) * cofactor == n for found, cofactor in states)
    assert states[0][0] == {-1: 1, 2: 2, 3: 1} and states[-1] == (result, 1)
    assert {len(found) for found, _ in states} == {3, 4, 5, 6}


@pytest.mark.once
def test_progress_may_stop_the_work_and_cannot_spoil_it():
    steps = itertools.count()
    with pytest.raises(ZeroDivisionError):
        factor(HARD, progress=lambda *_: 1 / (next(steps) - 3))
    assert factor(6 * (2**67 - 1), progress=lambda found, _: found.clear()) == factor(
        6 * (2**67 - 1)
    )


@pytest.mark.once
@pytest.mark.parametrize("n", [HARD, HARD**40 + 2**4000], ids=["short", "long"])
def test_a_signal_stops_the_work(n):
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
            factor(n)
    finally:
        signal.signal(signal.SIGVTALRM, before)


@pytest.mark.once
@pytest.mark.parametrize("effort", [0, 1, 5, 12])
def test_a_partial_factorisation_leaves_what_is_too_hard(effort):
    assert factor_partial(-45 * HARD**2, effort) == ({-1: 1, 3: 2, 5: 1}, HARD**2)
    assert factor_partial(45 * (2**127 - 1) ** 2, effort) == ({3: 2, 5: 1, 2**127 - 1: 2}, 1)


@pytest.mark.once
@given(st.lists(primes_of(40), max_size=5), st.integers(0, 8))
def test_a_cofactor_is_one_or_composite_and_has_no_found_prime(primes, effort):
    n = math.prod(primes + primes[:1])
    found, cofactor = factor_partial(n, effort)
    assert product(found) * cofactor == n and not gmpy2.is_prime(plain(cofactor))
    assert all(p in primes and cofactor % p for p in found)


@pytest.mark.once
@pytest.mark.parametrize("digits", [2, 3, 4, 6, 8, 10, 12])
def test_effort_is_the_length_of_the_primes_that_are_found(digits):
    source = random.Random(digits)
    primes = [
        int(gmpy2.prev_prime(source.randrange(10**digits // 2, 10**digits))) for _ in range(30)
    ]
    assert sum(p in factor_partial(p * (2**107 - 1), digits)[0] for p in primes) >= 27


def test_a_huge_effort_is_no_limit():
    assert factor_partial(2**67 - 1, 10**30) == (factor(2**67 - 1), 1)


@pytest.mark.once
def test_totient_and_divisors_by_their_definitions():
    for n in range(1, 500):
        assert plain(totient(n)) == sum(math.gcd(k, n) == 1 for k in range(n))
        assert plain(divisors(n)) == divisors(-n) == [d for d in range(1, n + 1) if n % d == 0]


@pytest.mark.once
@given(st.dictionaries(primes_of(24), st.integers(1, 4), max_size=4))
def test_totient_and_divisors_from_known_primes(factors):
    n = product(factors)
    assert totient(n) == math.prod((p - 1) * p ** (e - 1) for p, e in factors.items())
    powers = ([p**k for k in range(e + 1)] for p, e in factors.items())
    assert plain(divisors(n)) == sorted(map(math.prod, itertools.product(*powers)))


@pytest.mark.once
def test_too_many_divisors_are_refused():
    for n in (int(gmpy2.primorial(107)), math.factorial(1000), Integer(2) ** 10**6):
        with pytest.raises(SizeLimitError):
            divisors(n)
    with config(max_bits=1000):
        assert len(divisors(2**30)) == 31
        with pytest.raises(SizeLimitError):
            divisors(2**100)


@pytest.mark.parametrize(
    "call, error, cause",
    [
        (lambda: factor(0), ValueError, "every prime divides"),
        (lambda: factor_partial(0, 5), ValueError, "every prime divides"),
        (lambda: factor_partial(6, -1), ValueError, "effort"),
        (lambda: factor_partial(6, 1.5), TypeError, "float"),
        (lambda: factor(6.0), TypeError, "float"),
        (lambda: factor(6, progress=5), TypeError, "callable"),
        (lambda: factor(6, method="nfs"), ValueError, "'qs', not 'nfs'"),
        (lambda: factor(6, method=None), TypeError, "str"),
        (lambda: factor(6, executor=map), TypeError, "Executor"),
        (lambda: factor(6, checkpoint=1), TypeError, "PathLike"),
        (lambda: factor(HARD, method="qs"), ValueError, "at most 368 bits"),
        (lambda: totient(0), ValueError, "positive"),
        (lambda: totient(-5), ValueError, "positive"),
        (lambda: divisors(0), ValueError, "every integer divides"),
        (lambda: divisors("6"), TypeError, "str"),
    ],
)
def test_bad_arguments(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
