import numbers
import pickle
from collections import Counter

import gmpy2
import pytest

from mparith import SizeLimitError, compat
from mparith.compat import gmpy2 as ours
from tests.support import output_of


def test_nothing_is_installed_unasked():
    code = "import sys, mparith.compat.gmpy2; print('gmpy2' in sys.modules)"
    assert output_of(code) == "False"


def test_install_serves_imports_and_the_pickles_of_gmpy2():
    data = pickle.dumps([gmpy2.mpz(-5), gmpy2.mpq(1, 3)])
    code = f"""
        import pickle, mparith
        mparith.compat.install()
        mparith.compat.install()
        from gmpy2 import mpz
        values = pickle.loads({data!r})
        print(values, mpz.__module__, type(values[0]) is mpz)
    """
    assert output_of(code) == "[mpz(-5), mpq(1,3)] mparith.compat.gmpy2 True"


def test_install_does_not_replace_the_real_module():
    with pytest.raises(RuntimeError, match="already imported"):
        compat.install()


@pytest.mark.parametrize(("name", "reason"), [("mpfr", "no mpfr"), ("powmod_sec", "constant-time")])
def test_a_missing_name_says_why(name, reason):
    assert not hasattr(ours, name)
    with pytest.raises(AttributeError, match=reason):
        getattr(ours, name)


def test_every_name_is_one_of_gmpy2s():
    assert set(ours.__all__) <= set(dir(gmpy2))
    for name in ("mpz", "mpq"):
        theirs = {member for member in dir(getattr(gmpy2, name)) if not member.startswith("_")}
        assert theirs <= set(dir(getattr(ours, name)))


def test_floats_stand_for_mpfr():
    results = [ours.mpz(1) / 2, ours.mpz(2) ** -1, ours.mpq(1, 4) ** 0.5, ours.div(1, 2)]
    assert repr(results) == repr([0.5] * 4)
    with pytest.raises(TypeError, match="mpfr"):
        ours.add(1.5, 1)


def test_the_collector_looks_for_no_header_on_a_value():
    has_header = 1 << 14  # Py_TPFLAGS_HAVE_GC
    assert not (ours.mpz.__flags__ | ours.mpq.__flags__) & has_header


def test_sympy_finds_none_of_its_class_names_among_the_bases():
    assert (ours.mpz.mro(), ours.mpq.__mro__) == ([ours.mpz, object], (ours.mpq, object))
    assert isinstance(ours.mpz(1), numbers.Integral) and isinstance(ours.mpq(1), numbers.Rational)


def test_an_mpz_is_not_a_sequence():
    with pytest.raises(TypeError):
        iter(ours.mpz(5))


@pytest.mark.parametrize(
    "call",
    [
        "bit_set(0, 2**63)",
        "bit_mask(2**64 - 1)",
        "c_mod_2exp(1, 2**63)",
        "fac(2**60)",
        "double_fac(2**60 + 1)",
        "multi_fac(2**60, 3)",
        "fib2(2**60)",
        "lucasu(1, -1, 2**70)",
        "mpz_rrandomb(random_state(), 2**60)",
    ],
)
def test_huge_results_are_refused(call):
    with pytest.raises(SizeLimitError):
        eval(call, dict(vars(ours)))


def test_random_states():
    state, twin = ours.random_state(7), ours.random_state(7)
    draws = [ours.mpz_random(state, 3) for _ in range(300)]
    assert draws == [ours.mpz_random(twin, 3) for _ in range(300)]
    assert {type(draw) for draw in draws} == {ours.mpz}
    assert sorted(Counter(draws)) == [0, 1, 2] and min(Counter(draws).values()) > 70
    assert {ours.mpz_urandomb(state, 2) for _ in range(100)} == {0, 1, 2, 3}
    assert [ours.mpz_rrandomb(state, n).bit_length() for n in range(70)] == list(range(70))
    with pytest.raises(ValueError):
        ours.mpz_random(state, 0)
    with pytest.raises(TypeError):
        ours.mpz_urandomb(7, 3)


@pytest.mark.parametrize("data", [b"", b"\x04\x00", b"\x03\x01\x09\x00\x00\x00\x01"])
def test_damaged_binary_data(data):
    with pytest.raises(ValueError):
        ours.from_binary(data)
