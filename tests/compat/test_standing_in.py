import inspect
import math
import numbers
import pickle
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import gmpy2
import numpy as np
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


def test_install_is_seen_in_the_metadata():
    code = """
        import mparith
        from importlib import metadata
        mparith.compat.install()
        mparith.compat.install()
        print(metadata.version("GMPY2"), metadata.metadata("gmpy2")["Summary"].split()[0])
        print(sum("mparith's" in d.metadata.get("Summary", "") for d in metadata.distributions()))
        print(list(metadata.distributions(name="absent")), list(metadata.distributions(path=[])))
    """
    assert output_of(code).split() == [ours.version(), "mparith's", "1", "[]", "[]"]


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
    for name in ("mpz", "mpq", "xmpz"):
        theirs = {member for member in dir(getattr(gmpy2, name)) if not member.startswith("_")}
        assert theirs <= set(dir(getattr(ours, name)))


def test_operators_are_methods_with_signatures():
    for cls in (ours.mpz, ours.mpq, ours.xmpz):
        assert (cls.__sub__(cls(5), 3), cls.__rsub__(cls(5), 3)) == (2, -2)
        assert len(inspect.signature(cls.__sub__).parameters) == 2


def test_floats_stand_for_mpfr():
    results = [ours.mpz(1) / 2, ours.mpz(2) ** -1, ours.mpq(1, 4) ** 0.5, ours.div(1, 2)]
    assert repr(results) == repr([0.5] * 4)
    with pytest.raises(TypeError, match="mpfr"):
        ours.add(1.5, 1)


NAMES = vars(ours) | {"inf": math.inf, "tiny": ours.mpq(1, 10**400)}


@pytest.mark.parametrize(
    "expression",
    [
        *("mpz(2) ** -2000", "3 ** mpz(-670)", "mpz(10**400) ** -1", "xmpz(2) ** -2000"),
        *("1 / mpz(10**400)", "div(1, 10**320)", "mpz(10**400) / 3", "mpz(10) ** 400.0"),
        *("mpz(10**300) * 1e300", "mpz(10**308) + 1e308", "1e-300 / mpz(10**300)"),
        *("tiny ** mpq(1, 2)", "tiny ** 0.5", "tiny * 1e300", "tiny + 0.0", "-tiny // 1.0"),
        *("mpq(1, 2) ** mpq(4001, 2)", "0.5 ** mpz(2000)", "tiny * inf", "1 / tiny + 1.0"),
        "context(round=RoundUp).div(1, 3)",
    ],
)
def test_no_float_stands_for_an_mpfr_that_it_cannot_hold(expression):
    with pytest.raises(ArithmeticError, match="no mpfr"):
        eval(expression, NAMES)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("mpz(2) ** -1074", 5e-324),
        ("mpz(3) / 2**1074", 1.5e-323),
        ("mpz(0) / 10**400", 0.0),
        ("mpz(-1) ** -(2**53 + 1)", -1.0),
        ("mpz(10**400) / 10**399", 10.0),
        ("tiny + 1.0", 1.0),
        ("tiny * 0.0", 0.0),
        ("mpq(1, 10) - 0.1", 0.0),
        ("mpz(3) * inf", math.inf),
        ("mpz(3) / inf", 0.0),
    ],
)
def test_a_float_that_can_hold_it_does(expression, expected):
    assert repr(eval(expression, NAMES)) == repr(expected)


@pytest.mark.parametrize(
    ("expression", "classes"),
    [
        ("mpz(1) << -1", (OverflowError, ValueError)),
        ("mpz(1) << mpz(-1)", (OverflowError, ValueError)),
        ("mpz(1).digits(2**70)", (OverflowError, ValueError)),
        ("num_digits(1, 2**70)", (OverflowError, ValueError)),
        ("mpz(1)[2**70]", (IndexError, OverflowError)),
        ("mpz(2) ** 2**70", (ValueError, SizeLimitError)),
        ("mpq(2) ** 2**70", (ValueError, SizeLimitError)),
    ],
)
def test_an_exception_is_both_that_of_gmpy2_and_that_of_mparith(expression, classes):
    with pytest.raises(classes[0]) as caught:
        eval(expression, NAMES)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), classes[1])


def test_arrays_hold_objects_unless_asked():
    x = ours.mpz(2**53 + 1)
    for array in (np.array([x]), np.array(x), np.array([[x, 1]]), np.arange(2) * x):
        assert array.dtype == object and ours.mpz in map(type, array.flat)
    assert np.longdouble(x) == np.longdouble(2**53 + 1) and np.array([x], np.int64)[0] == x
    assert repr([np.int64(2) * x, x * np.int64(2)]) == repr([2 * x] * 2)


def test_a_context_is_local_and_is_restored():
    seen = []
    with ours.context(rational_division=True) as outer:
        with pytest.raises(ZeroDivisionError), ours.context():
            seen += [ours.mpz(1) / 2, outer.div(1, 2)]
            ours.mpz(1) / 0
        seen += [1 / ours.xmpz(2), ours.div(1, 2)]
    thread = threading.Thread(target=ours.set_context, args=[outer])
    thread.start()
    thread.join()
    assert repr([*seen, ours.mpz(1) / 2]) == "[0.5, mpq(1,2), mpq(1,2), mpq(1,2), 0.5]"


def test_a_context_refuses_what_needs_mpfr():
    for settings in ({"precision": 100}, {"emax": 9}):
        with pytest.raises(ValueError, match="no mpfr"):
            ours.context(**settings)
    with pytest.raises(AttributeError, match="no mpfr"):
        ours.context().trap_inexact = True


@pytest.mark.once
def test_ordinary_code_passes_strict_mypy(tmp_path):
    pytest.importorskip("mypy")
    program = Path(__file__).with_name("typical_calls.py")
    for arguments in (["-m", "mypy", "--strict", program], [program]):
        finished = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True
        )
        assert finished.returncode == 0, finished.stdout + finished.stderr


def test_the_collector_looks_for_no_header_on_a_value():
    has_header = 1 << 14  # Py_TPFLAGS_HAVE_GC
    assert not (ours.mpz.__flags__ | ours.mpq.__flags__) & has_header


def test_sympy_finds_none_of_its_class_names_among_the_bases():
    assert (ours.mpz.mro(), ours.mpq.__mro__) == ([ours.mpz, object], (ours.mpq, object))
    assert isinstance(ours.mpz(1), numbers.Integral) and isinstance(ours.mpq(1), numbers.Rational)


def test_an_mpz_is_not_a_sequence():
    with pytest.raises(TypeError):
        iter(ours.mpz(5))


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
