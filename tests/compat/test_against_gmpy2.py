"""Each call is made on the stand-in and on the real gmpy2, and must give the same repr."""

import itertools
import math
import operator
import pickle
from decimal import Decimal
from fractions import Fraction

import gmpy2
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mparith import Integer, Rational
from mparith.compat import gmpy2 as ours
from tests.support import EDGES, integers, small_integers

numbers = st.integers(-20, 20) | integers
counts = st.integers(-1, 300) | st.sampled_from([63, 64, 65, 128, 5000])
few = st.integers(-2, 12)


class Raised:
    """Equal where one class is the other, or is a private class that derives from it."""

    def __init__(self, cls):
        self.classes = set(cls.__bases__) if cls.__module__.startswith("_mparith") else {cls}

    def __eq__(self, other):
        return isinstance(other, Raised) and bool(self.classes & other.classes)

    def __repr__(self):
        return f"Raised({self.classes})"


def result(function, *arguments):
    try:
        return repr(function(*arguments))
    except (ArithmeticError, TypeError, ValueError) as error:
        return Raised(type(error))


def converted(library, x):
    if isinstance(x, Fraction):
        return library.mpq(x)
    return library.mpz(x) if type(x) is int else x


def same(names, *arguments):
    for name in names.split():
        expected = result(getattr(gmpy2, name), *arguments)
        assert result(getattr(ours, name), *arguments) == expected, (name, arguments)
        wrapped = [converted(ours, x) for x in arguments]
        assert result(getattr(ours, name), *wrapped) == expected, (name, arguments)


def same_on_values(function, *arguments):
    mine, theirs = ([converted(library, x) for x in arguments] for library in (ours, gmpy2))
    assert result(function, *mine) == result(function, *theirs), (function, arguments)


def same_methods(names, x, *arguments):
    for name in names.split():
        same_on_values(operator.methodcaller(name, *arguments), x)


def family(suffix):
    return " ".join(f"{way}_{part}{suffix}" for way in "cft" for part in ("div", "mod", "divmod"))


@given(numbers, numbers, numbers)
def test_functions_of_integers(a, b, c):
    same("bit_length bit_count popcount isqrt isqrt_rem is_square is_power is_even is_odd", a)
    same("square sign numer denom qdiv digits gcd lcm", a)
    same(f"{family('')} gcd lcm gcdext invert kronecker jacobi is_divisible hamdist remove", a, b)
    same("add sub mul floor_div mod cmp cmp_abs qdiv", a, b)
    same(f"{family('')} divexact is_divisible", a * b, b)
    same("remove", a * b**3, b)
    same("gcd lcm fma fms is_congruent", a, b, c)
    same("is_congruent", a, a + b * c, c)
    same("powmod", a, b % 2**70 - 2**20, c)
    same("fmma fmms", a, b, c, a)
    same_methods("is_even is_odd is_square is_power bit_count as_integer_ratio conjugate", a)
    same_methods("is_divisible", a, b)


def test_sorts_of_number():
    for x in (
        0,
        -5,
        10**400,
        Fraction(0),
        Fraction(-1, 2),
        -0.0,
        2.0,
        2.5,
        math.inf,
        math.nan,
        "1",
    ):
        same("is_zero is_nan is_infinite is_finite is_regular is_integer is_signed", x)
    for x in (-1.5, 2.0, math.inf):
        same("sign", x)
        same("cmp cmp_abs", 2, x)


def test_small_cases():
    same("gcd lcm")
    for a, b in itertools.product(range(-7, 14), repeat=2):
        same("comb bincoef legendre jacobi invert remove iroot iroot_rem multi_fac", a, b)
        for m in (-9, 1, 7, 12):
            same("divm powmod", a, b, m)
    for n in [*range(-2, 70), 1000, 1001]:
        same("fac double_fac primorial fib fib2 lucas lucas2 bit_mask", n)
        same("is_prime is_probab_prime next_prime prev_prime", n)
    same("is_prime is_probab_prime next_prime prev_prime", 2**127 - 1)
    same("is_prime", 2**127 - 1, 30)
    same("powmod_base_list", [2, -3, 2**80], 5, 101)
    same("powmod_exp_list", 2, [0, -3, 2**80], 101)
    same("powmod_exp_list", 2, [1], -101)
    for bad in (1.5, "1", None):
        same("isqrt gcd fac bit_length is_prime numer fib", bad)


@given(numbers, counts, few)
def test_functions_of_bits(x, n, small):
    names = "bit_test bit_set bit_clear bit_flip bit_scan0 bit_scan1"
    for value in (x, x << max(n, 0), (x << max(n, 0)) - 1):
        same(f"{names} {family('_2exp')}", value, n)
        same("bit_scan0 bit_scan1", value)
        same_methods(names, value, n)
    same("iroot iroot_rem", x, small)
    same_on_values(len, x)
    same_on_values(
        operator.itemgetter(max(n, 0), -1, -9, slice(small, n), slice(None, None, -2)), x
    )
    if n > 0:
        same("unpack", x, n)
        same("pack", gmpy2.unpack(abs(x), n), n)
        same("pack", [small, x], n)


positions = st.none() | st.integers(-200, 400)
slices = st.builds(slice, positions, positions, st.sampled_from([None, 1, -1, 2, -3, 64, 2**70]))


@given(numbers, st.sampled_from([0, 63, 64, 200]), slices, st.integers(1, 200))
def test_slices_and_fields(x, zeros, index, width):
    x <<= zeros
    same_on_values(operator.itemgetter(index), x)
    same("unpack", abs(x), width)
    same("pack", [*gmpy2.unpack(abs(x), width), 0, 0, 1, 0], width)
    same("is_congruent", x, -width, 3 << zeros)
    for d in (width << zeros, 1 << zeros, 2 << zeros, x, 2 * x):
        same("is_divisible", x, d)
        same("is_divisible", x * width, d)


def test_long_text_in_wide_bases():
    for base, n in itertools.product((37, 41, 57, 62), (9, 10, 11, 12, 13, 700, 20_000)):
        for x in (base**n - 1, -(base**n), 2 ** (6 * n) // 7):
            text = gmpy2.digits(x, base)
            assert ours.digits(x, base) == text and ours.mpz(text, base) == x


def hooked(library):
    class Whole:
        def __mpz__(self):
            return library.mpz(7)

    class Part(Whole):
        def __mpq__(self):
            return library.mpq(3, 2)

    class Wrong:
        def __mpz__(self):
            return 7

        __mpq__ = __mpz__

    return Whole(), Part(), Wrong(), library.xmpz(7)


ONE_AT_A_TIME = set(ours.__all__) - {"context", "ieee", "local_context", "set_context", "xmpz"}


@pytest.mark.parametrize("name", sorted(name for name in ONE_AT_A_TIME if name.islower()))
def test_a_hook_or_an_xmpz_serves_wherever_an_mpz_does(name):
    function, (whole, _, _, mutable) = getattr(ours, name), hooked(ours)
    for count in range(1, 5):
        for place in range(count):
            arguments = [ours.mpz(n) for n in (11, 3, 5, 13)[:count]]
            outcomes = []
            for arguments[place] in (ours.mpz(7), whole, mutable):
                outcomes.append(result(function, *arguments))
            if name not in ("random_state", "to_binary"):
                assert outcomes[0] == outcomes[1] == outcomes[2], arguments
    assert mutable == 7


@pytest.mark.parametrize(
    "call",
    [
        *("divexact(x, 1), divexact(21, x)", "is_fibonacci_prp(x, 1, -1)", "pack([x, 1], x)"),
        *(
            "powmod_base_list([x], x, 11), powmod_base_list([2], 3, x)",
            "powmod_exp_list(x, [x], 11)",
        ),
        *(f"mpz_{name}(random_state(1), x)" for name in ("random", "urandomb", "rrandomb")),
    ],
)
def test_a_hook_or_an_xmpz_serves_where_arguments_must_suit_each_other(call):
    whole, _, _, mutable = hooked(ours)
    found = [repr(eval(call, vars(ours) | {"x": x})) for x in (ours.mpz(7), whole, mutable)]
    assert found[0] == found[1] == found[2]


def test_hooks_in_constructors_and_operators():
    def outcomes(library):
        for x in hooked(library):
            yield from (result(function, x) for function in (library.mpz, library.isqrt))
            yield result(library.mpq, x)
        for x in hooked(library)[:2]:
            for operation in [*ARITHMETIC, operator.and_]:
                for y in (library.mpz(20), library.mpq(20, 3)):
                    yield result(operation, x, y), result(operation, y, x)
            yield result(library.add, x, 1), result(library.mpq, x, x)

    assert list(outcomes(ours)) == list(outcomes(gmpy2))
    assert repr(ours.mpz(hooked(gmpy2)[0])) == "mpz(7)"
    assert repr(ours.mpq(hooked(gmpy2)[1])) == "mpq(3,2)"


@example(1, 1, -2, 2)
@given(st.integers(-300, 300) | integers, st.integers(1, 40), st.integers(-3, 3), st.integers(0, 4))
def test_rounding_modes(top, bottom, places, mode):
    def rounded(library):
        with library.context(round=mode):
            x, q = library.mpz(top), library.mpq(top, bottom)
            # gmpy2 rounds an mpz with too few digits to 0 in any mode, but not an equal mpq.
            whole = round(x, places) if library is ours else gmpy2.mpz(round(gmpy2.mpq(x), places))
            return repr([round(x), whole, round(q), round(q, places)])

    assert rounded(ours) == rounded(gmpy2)


@given(st.binary(max_size=20), st.integers(0, 4), st.sampled_from([0, 128]))
def test_the_old_binary_formats(data, length, sign):
    same("mpz_from_old_binary", data + b"\xff")
    same("mpz_from_old_binary", data + b"\x01")
    top = data[:length].ljust(length + 1, b"\x01")
    fraction = bytes([len(top), 0, 0, sign]) + top + data + b"\x01"
    assert ours.mpq_from_old_binary(fraction) == Fraction(
        (-1 if sign else 1) * int.from_bytes(top, "little"),
        int.from_bytes(data + b"\x01", "little"),
    )


def test_huge_positions():
    for x, n in itertools.product((0, 5, -5), (2**63, 2**64 - 1, 2**64)):
        same("bit_test t_div_2exp f_div_2exp c_div_2exp", x, n)
    assert ours.bit_scan0(5, 2**63) == 2**63 and ours.bit_clear(5, 2**63) == 5
    assert ours.f_mod_2exp(5, 2**63) == 5


@given(numbers, st.integers(-37, 63))
def test_digits(x, base):
    if abs(base) >= 2:
        same("digits", x, base)
        same("digits", Fraction(x, 77), base)
    if 2 <= base <= 62:
        text = gmpy2.digits(x, base)
        assert ours.mpz(text, base) == x
        assert ours.num_digits(x, base) - len(text.lstrip("-")) in (0, base & (base - 1) != 0)


@pytest.mark.parametrize(
    "text", ["0x1f", "-0b11", "0o17", "011", " 1 2 ", "1__2_", "+5", "", "-", "Zz", "1.5", b"12"]
)
def test_integers_from_text(text):
    same("mpz", text)
    for base in (0, 1, 10, 16, 36, 62, 63):
        assert result(ours.mpz, text, base) == result(gmpy2.mpz, text, base), base


def test_other_ways_to_construct():
    for x in (2.9, -2.9, Fraction(-7, 2), Decimal("2.5"), True, None, [1], math.nan, math.inf):
        same("mpz mpq", x)
    for text in ("1/2", " -3 / 6", "1/-2", "1.5e3", "-0.25", "1/0", "1.5/2", "x", b"1/2"):
        same("mpq", text)
    for arguments in [(), (6, -4), (1, 0), ("10/11", 16), (1.5, 2), (Fraction(1, 2), 3)]:
        same("mpq", *arguments)
    same("mpz")
    same("mpz", 5, 10)
    assert (
        ours.mpz("12", base=16) == ours.mpq("24/2", base=16) == ours.mpz.__new__(ours.mpz, "0x12")
    )
    assert repr(ours.mpz.from_bytes(b"\x01\x00")) == "mpz(256)"


ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod, divmod]
ARITHMETIC += [operator.eq, operator.lt, operator.ge]
UNARY = [operator.neg, operator.pos, abs, bool, int, hash, str, round, math.floor, math.ceil]
UNARY += [math.trunc, operator.attrgetter("numerator", "denominator", "real", "imag")]


@given(numbers, numbers, st.builds(Fraction, small_integers, small_integers.filter(bool)), few)
def test_operators(a, b, q, n):
    for operation in [*ARITHMETIC, operator.and_, operator.or_, operator.xor]:
        same_on_values(operation, a, b)
        same_on_values(lambda x, operation=operation: (operation(x, b), operation(b, x)), a)
    for operation in [*ARITHMETIC, operator.truediv]:
        for pair in ((q, a), (a, q), (q, q + n)):
            same_on_values(operation, *pair)
        same_on_values(lambda x, operation=operation: (operation(x, b), operation(q, x)), q)
    for function, x in itertools.product(UNARY, (a, q)):
        same_on_values(function, x)
    same_on_values(lambda x: (x**n, round(x, n), x.as_integer_ratio(), float(x)), q)
    same_on_values(lambda x: (x ** abs(n), x << abs(n), x >> abs(n), ~x, pow(3, abs(n), x)), a)
    same("add mul div qdiv cmp cmp_abs", q, a)
    same("numer denom sign square", q)


@pytest.mark.parametrize("x", [*EDGES[::7], 0, Fraction(0), Fraction(-(2**70), 3), Fraction(4)])
def test_the_binary_format_and_pickles(x):
    value, data = converted(ours, x), gmpy2.to_binary(converted(gmpy2, x))
    assert ours.to_binary(value) == data and repr(ours.from_binary(data)) == repr(value)
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert repr(pickle.loads(pickle.dumps(value, protocol))) == repr(value)


def test_results_do_not_take_over_shared_objects():
    x = Integer(1)
    results = [ours.isqrt(x), ours.gcd(x), ours.lcm(x), ours.divexact(x, 1), ours.remove(x, 2)[0]]
    assert type(x) is Integer and {type(result) for result in results} == {ours.mpz}
    assert repr(Rational(ours.mpq(1, 2)).numerator) == "1"


PSEUDOPRIMES = [323, 341, 377, 561, 705, 989, 2047, 3239, 5459, 5777, 10877, 1194649, 3215031751]
PSEUDOPRIMES += [2**61 - 1, 2**67 - 1, 2**127 - 1, 3825123056546413051, (2**31 - 1) ** 2]


def test_probable_primes():
    for n in [*range(-1, 130), *PSEUDOPRIMES]:
        same("is_selfridge_prp is_strong_selfridge_prp is_bpsw_prp is_strong_bpsw_prp", n)
        for a in (1, 2, 3, 4, 10):
            same("is_fermat_prp is_euler_prp is_strong_prp is_extra_strong_lucas_prp", n, a)
        for p, q in ((1, -1), (3, 1), (2, 1), (1, 2), (-3, 5), (0, 1)):
            same("is_fibonacci_prp is_lucas_prp is_strong_lucas_prp", n, p, q)


@given(few, few, st.integers(-1, 200), numbers)
def test_lucas_sequences(p, q, k, n):
    same("lucasu lucasv", p, q, k)
    same("lucasu_mod lucasv_mod", p, q, k, n)


@given(numbers, small_integers, st.integers(0, 200), st.integers(-2, 70))
def test_rounding_for_mpmath(man, exp, zeros, short):
    for x, mode in itertools.product((man, man << zeros), "nfcdu"):
        for prec in (53, max(x.bit_length() - short, 1), max(man.bit_length() - 1, 1)):
            for name, arguments in [
                ("_mpmath_create", (x, exp, prec, mode)),
                ("_mpmath_normalize", (int(x < 0), abs(x), exp, x.bit_length(), prec, mode)),
            ]:
                assert result(getattr(ours, name), *arguments) == result(
                    getattr(gmpy2, name), *arguments
                )
    assert result(ours._mpmath_create, man, exp) == result(gmpy2._mpmath_create, man, exp)
    assert result(ours._mpmath_normalize, 0, 7, 0, 3, 2, "x") == Raised(ValueError)
