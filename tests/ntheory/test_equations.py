"""discrete_log, roots_mod and perfect_power."""

import itertools
import math
import random

import gmpy2
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from mparith import (
    SizeLimitError,
    config,
    crt,
    discrete_log,
    multiplicative_order,
    perfect_power,
    roots_mod,
)
from tests.limbs.transforms import THOROUGH
from tests.support import integers, outcome, plain

moduli = st.lists(st.tuples(st.integers(2, 2**20), st.integers(1, 4)), max_size=3).map(
    lambda parts: math.prod(n**e for n, e in parts)
)


def logarithms(base, m):
    """Each power of the base, with its least exponent."""
    found, power = {}, 1 % m
    while power not in found:
        found[power] = len(found)
        power = power * base % m
    return found


def check_logarithm(a, base, m, table, order=None):
    if a in table:
        assert plain(discrete_log(a, base, m, order)) == table[a], (a, base, m)
    else:
        assert outcome(discrete_log, a, base, m, order) is ValueError, (a, base, m)


def subgroup(q, bits, seed=0):
    """A prime of about that many bits, and an element of order q modulo it."""
    start = random.Random(seed).getrandbits(bits) // q | 1
    p = next(p for c in itertools.count(start) if gmpy2.is_prime(p := c * q + 1))
    powers = (pow(c, (p - 1) // q, p) for c in itertools.count(2))
    return p, next(g for g in powers if all(pow(g, q // r, p) != 1 for r in sympy.primefactors(q)))


@pytest.mark.once
def test_every_small_logarithm():
    for m in range(1, 130 if THOROUGH else 50):
        for base in range(m):
            table = logarithms(base, m)
            for a in range(m):
                check_logarithm(a, base, m, table)


@pytest.mark.once
@pytest.mark.parametrize(
    "m", [65537, 2**17, 3**11, 2 * 257**2, 17 * 97 * 193, 2**5 * 3**4 * 7**2, 211 * 421, 70001]
)
def test_logarithms_through_the_factors_of_the_modulus(m):
    source, phi = random.Random(m), int(sympy.totient(m))
    for base in [2, 3, m - 1, *source.sample(range(m), 6)]:
        table = logarithms(base, m)
        for a in [0, 1, *source.choices(list(table), k=20), *source.sample(range(m), 40)]:
            check_logarithm(a, base, m, table)
            check_logarithm(a, base, m, table, phi * 10**6)


@pytest.mark.once
@given(integers, st.integers(0, 2**200) | st.integers(0, 9), moduli)
def test_a_power_gives_back_its_least_exponent(base, k, m):
    a = pow(base, k, m)
    vanishing = math.gcd(pow(base, m.bit_length(), m), m)
    start = next(j for j in itertools.count() if pow(base, j, vanishing) == 0)
    period = multiplicative_order(base, m // vanishing)
    assert plain(discrete_log(a - m, base, m)) == min(k, start + (k - start) % period)


def test_known_logarithms():
    assert [discrete_log(*x) for x in ((4, 2, 6), (6, 2, 10), (0, 2, 1))] == [2, 4, 0]
    assert discrete_log(16, 4, 3571, order=3570) == 2
    with pytest.raises(ValueError, match="no logarithm"):
        discrete_log(7, 31, 11)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("bits", [50, 100, 256, 1100])
@pytest.mark.parametrize("q", [2**28 - 57, 2**28 + 3, 2**32 + 15])
def test_each_search_in_each_ring(q, bits, threads):
    p, g = subgroup(q, bits)
    with config(threads=threads):
        for k in (q - 1, q // 3):
            assert discrete_log(pow(g, k, p), g, p, q) == k


@pytest.mark.once
def test_many_walks():
    source, q = random.Random(3), 2**28 + 3
    for seed in range(300):
        (p, g), k = subgroup(q, 60, seed), source.randrange(q)
        assert discrete_log(pow(g, k, p), g, p, 6 * q) == k


@pytest.mark.once
def test_against_sympy():
    p, g = subgroup(2**70 * 3**20 * 1009**2 * 1000003, 170)
    a = pow(g, 3**99, p)
    assert discrete_log(a, g, p) == sympy.discrete_log(p, a, g)


def test_a_group_that_is_not_cyclic():
    # Both parts have a logarithm, but not the same one.
    q = 2**28 + 3
    (p, g), (r, h) = subgroup(q, 40, 1), subgroup(q, 40, 2)
    base, a, b = (
        int(sympy.ntheory.modular.crt([p, r], [g**i, h**j])[0]) for i, j in ((1, 1), (2, 3), (5, 5))
    )
    for order in (None, q):
        assert discrete_log(b, base, p * r, order) == 5
        with pytest.raises(ValueError, match="no logarithm"):
            discrete_log(a, base, p * r, order)


@pytest.mark.once
def test_logarithms_that_need_no_search():
    p, n = 2**127 - 1, (2**521 - 1) * (2**607 - 1)
    assert discrete_log(pow(1 + p, 7**130, p**4), 1 + p, p**4) == 7**130
    assert discrete_log(pow(1 + n, 7**300, n * n), 1 + n, n * n) == 7**300
    assert discrete_log(pow(3, 5**1000, 2**3000), 3, 2**3000) == 5**1000
    assert discrete_log(pow(3, 10**6, n), 3, n) == 10**6
    assert discrete_log(0, 6, 2**3000 * 3**4000) == 4000
    assert discrete_log(2**500, 2, 2**521 - 1) == 500


def test_an_order_saves_factoring_the_modulus():
    q = 2**32 + 15
    (p, g), r = subgroup(q, 300), 2**521 - 1
    m, base = p * r << 64, int(sympy.ntheory.modular.crt([p, r << 64], [g, 1])[0])
    assert discrete_log(pow(base, q - 5, m), base, m, q) == q - 5


@pytest.mark.once
def test_a_small_answer_in_a_huge_group():
    p, g = subgroup(2**127 - 1, 140)
    assert discrete_log(pow(g, 10**11, p), g, p) == 10**11


@pytest.mark.once
def test_progress_counts_up_and_may_stop_the_work():
    (p, g), calls = subgroup(2**89 - 1, 100), []

    def progress(done, expected):
        calls.append((done, expected))
        if done:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        discrete_log(pow(g, 3**55, p), g, p, progress=progress)
    assert calls[0] == (0, 0) and calls == sorted(calls)
    assert 0 < calls[-1][0] < 2**44 < calls[-1][1] < 2**46


def test_bad_logarithms():
    for order in (0, -10, 7):
        with pytest.raises(ValueError, match="order"):
            discrete_log(1, 2, 11, order)
    for m in (0, -7):
        with pytest.raises(ValueError, match="positive"):
            discrete_log(1, 2, m)
    for arguments in ((1.0, 2, 7), (1, 2.0, 7), (1, 2, 7.0), (1, 2, 7, 6.0)):
        with pytest.raises(TypeError):
            discrete_log(*arguments)
    with pytest.raises(TypeError, match="callable"):
        discrete_log(1, 2, 7, progress=3)


def check_all_roots(k, m):
    expected = [[] for _ in range(m)]
    for x in range(m):
        if k >= 0 or math.gcd(x, m) == 1:
            expected[pow(x, k, m)].append(x)
    assert [roots_mod(a, k, m) for a in range(m)] == expected, (k, m)


@pytest.mark.once
def test_every_small_root():
    for m in range(1, 200 if THOROUGH else 70):
        for k in range(-3, m + 3):
            check_all_roots(k, m)


@pytest.mark.once
@pytest.mark.parametrize("m", [512, 729, 625, 343, 257, 433, 577, 19**2, 720, 1009])
def test_every_root_modulo_powers_and_smooth_primes(m):
    for k in (*range(1, 11), 12, 14, 16, 18, 20, 21, 25, 27, 36, 48, 57, 64, 128, 162, 6**30):
        check_all_roots(k, m)


@pytest.mark.parametrize("p", [2**61 - 1, 2**64 - 2**32 + 1, 2**64 - 59, 2 * 3**30 + 1, 998244353])
def test_roots_modulo_a_word_are_those_of_the_general_method(p):
    for k, a in itertools.product((1, 2, 3, 4, 7, 9, 30, 60, 64, 65, 2 * 10**18 + 2), range(1, 9)):
        for power in (a, pow(a + p // 3, k, p)):
            assert roots_mod(power, k, p) == roots_mod(power, k + (p - 1 << 64), p)


def test_known_roots():
    assert plain(roots_mod(-7, 2, 1024)) == [181, 331, 693, 843]
    assert roots_mod(3, 2, 8) == [] and roots_mod(4, 2, 8) == [2, 6]
    assert roots_mod(9, 12, 36) == [3, 9, 15, 21, 27, 33] and roots_mod(289, 5, 17) == [0]


@pytest.mark.once
@given(integers, st.integers(1, 12), moduli)
def test_a_unit_is_among_as_many_roots_as_one_has(x, k, m):
    while math.gcd(x, m) != 1:
        x += 1
    count = 1
    for p, e in sympy.factorint(m).items():
        cycles = [2, 2 ** (e - 2)] if p == 2 and e > 1 else [(p - 1) * p ** (e - 1)]
        count *= math.prod(math.gcd(k, n) for n in cycles)
    if count < 3000:
        roots = plain(roots_mod(x**k, k, m))
        assert x % m in roots and roots == sorted(set(roots)) and len(roots) == count
        assert {pow(root, k, m) for root in roots} == {pow(x, k, m)}


@pytest.mark.once
@pytest.mark.parametrize("k", [2, 3, 8, 30, 65537])
def test_roots_modulo_large_primes_and_powers(k):
    p, x = subgroup(2**90 * 3**30 * 5, 200)[0], 7**999
    assert roots_mod(x**2, 2, p) == sorted(sympy.sqrt_mod(x**2, p, all_roots=True))
    for m, count in (
        (p, math.gcd(k, p - 1)),
        (p**7, math.gcd(k, p - 1)),
        (3**900, math.gcd(k, 2 * 3**9)),
        (2**2000, math.gcd(k, 2) * math.gcd(k, 2**9)),
    ):
        roots = roots_mod(pow(x, k, m), k, m)
        assert x % m in roots and len(set(roots)) == count
        assert {pow(root, k, m) for root in roots} == {pow(x, k, m)}


@pytest.mark.once
def test_a_long_list_of_roots_is_sorted():
    assert roots_mod(1, 100_002, 100_003) == list(range(1, 100_003))


def test_bad_roots():
    for arguments in ((0, 2, 2**1000), (1, 0, 10**30), (1, 2**61 - 2, 2**61 - 1)):
        with pytest.raises(SizeLimitError):
            roots_mod(*arguments)
    assert roots_mod(2**1001, 2, 3 * 2**1000) == []
    for m in (0, -7):
        with pytest.raises(ValueError, match="positive"):
            roots_mod(1, 2, m)
    with pytest.raises(TypeError):
        roots_mod(1, 2.0, 7)
    with config(max_bits=130):
        assert roots_mod(4, 2, 2**127 - 1) == [2, 2**127 - 3]
        with pytest.raises(SizeLimitError):
            roots_mod(2, 2, 2**127 - 1)


@pytest.mark.once
def test_small_perfect_powers():
    powers = {b**e: (b, e) for e in range(2, 13) for b in range(-70, 71) if abs(b) > 1}
    for n in range(-4900, 4900):
        assert plain(perfect_power(n)) == powers.get(n, (n, 1))


@pytest.mark.once
@given(integers.filter(lambda n: abs(n) > 1), st.integers(1, 12))
def test_perfect_powers(base, exponent):
    n = base**exponent
    root, found = plain(perfect_power(n))
    assert root**found == n and found % exponent == 0 and not gmpy2.is_power(root)


@pytest.mark.once
def test_no_long_search_comes_before_a_short_way():
    q = 2**100 + 955
    safe, other, long = 2 * q + 1, 2 * q + 381, 2**1023 + 1155

    def no_walks(done, expected):
        assert not done

    def solve(a, m):
        return discrete_log(a, 4, m, progress=no_walks)

    for a, m in (crt([9, -1], [safe, other])[0], safe * other), (2, long):
        with pytest.raises(ValueError, match="no logarithm"):
            solve(a, m)
    assert solve(pow(4, 3**60, safe * q * q), safe * q * q) == 3**60
