import signal

import gmpy2
import pytest

from mparith import SizeLimitError, config
from mparith.compat import gmpy2 as ours


@pytest.mark.parametrize(
    "call",
    [
        *("bit_set(0, 2**63)", "bit_flip(-1, 2**63)", "bit_mask(2**64 - 1)", "xbit_mask(2**60)"),
        *("c_mod_2exp(1, 2**63)", "f_mod_2exp(-1, 2**63)", "pack([1, 1, 1], 2**63)"),
        *("fac(2**60)", "double_fac(2**60 + 1)", "multi_fac(2**60, 3)", "fib2(2**60)"),
        *("lucasu(1, -1, 2**70)", "lucasv(2**1000, 1, 2**26)", "lucasu(1, 2, 2**40)"),
        "mpz_rrandomb(random_state(), 2**60)",
    ],
)
def test_huge_results_are_refused(call):
    with pytest.raises(SizeLimitError):
        eval(call, dict(vars(ours)))


NAMES = {"a": 2**999 + 12345, "p": 2**607 - 1}


@pytest.mark.parametrize(
    "call",
    [
        *("mpz('z' * 168, 62)", "mpz('9 ' * 302)", "mpq('1/' + 'z' * 168, 62)", "bit_mask(1001)"),
        *(
            "pack([0, 1], 1000)",
            "fma(a, 2, 0)",
            "fmms(a, a, a, a - 2)",
            "fma(mpq(1, a), mpq(1, 3), 0)",
        ),
        *("double_fac(295)", "lucasu(1, -1, 1443)", "mpz_from_old_binary(bytes([1] * 126))"),
    ],
)
def test_a_result_just_over_the_limit_is_refused(call):
    with config(max_bits=1000), pytest.raises(SizeLimitError):
        eval(call, vars(ours) | NAMES)


@pytest.mark.parametrize(
    "call",
    [
        *("bit_mask(1000)", "xbit_mask(1000)", "f_mod_2exp(-1, 1000)", "c_mod_2exp(1, 1000)"),
        *("mpz('0' * 5000 + '7')", "mpz('0' * 5000 + 'z' * 167, 62)", "mpz(a).digits(62)"),
        *("pack([1] + [0] * 5000, 64)", "unpack(a, 999)", "unpack(a, 5000)", "bit_clear(-a, 1)"),
        *(
            "fmms(a, a, a, a - 1)",
            "fms(a, 2, a)",
            "fmms(mpq(1, a), mpq(1, 3), mpq(1, 3), mpq(1, a))",
        ),
        *("is_congruent(a, -a, 3)", "divm(a - 2, a - 4, a)", "hamdist(-(2**1000 - 1), 1)"),
        *("double_fac(293)", "multi_fac(400, 3)", "lucasu(1, -1, 1442)", "lucasv(3, 2, 999)"),
        *("lucasu_mod(3, 2, a, a)", "lucasv_mod(a, 1, 99, p)", "is_strong_prp(2**997 * 3 + 1, 5)"),
        *("is_lucas_prp(p, 1, -1)", "is_selfridge_prp(p)", "is_fibonacci_prp(p, 1, -1)"),
        *("lucasu(0, 2, 10**4)", "lucasv(2, 2, 10**4 + 2)", "lucasu(3, 3, 6000)"),
    ],
)
def test_a_result_within_the_limit_is_not(call):
    expected = eval(call, vars(gmpy2) | NAMES)
    with config(max_bits=1000):
        assert repr(eval(call, vars(ours) | NAMES)) == repr(expected)


class Alarm(Exception):
    pass


@pytest.mark.once
@pytest.mark.parametrize(
    ("setup", "expression"),
    [
        ("'0' * 10**7 + '1'", "mpz(x)"),
        ("'1 ' * 10**7", "mpz(x, 2)"),
        ("'0' * 10**7 + '1/3'", "mpq(x, 62)"),
        ("bit_mask(10**7)", "x[::-1]"),
        ("bit_mask(10**9)", "x[1:]"),
        ("bit_mask(10**9)", "x.bit_scan0()"),
        ("bit_mask(10**7)", "unpack(x, 9)"),
        ("[1] * 10**6", "pack(x, 9)"),
        ("xmpz(5)", "x.__setitem__(slice(0, 10**8, 3), -1)"),
    ],
)
def test_a_long_loop_answers_signals(setup, expression):
    names = dict(vars(ours))
    x = names["x"] = eval(setup, names)
    call, places = eval(f"lambda: {expression}", names), []

    def handler(number, frame):
        # Three signals answered within one call show that the call itself looks for them.
        while frame and frame.f_code is not call.__code__:
            frame = frame.f_back
        if frame:
            places.append((frame, frame.f_lasti))
            if places[-3:] == [places[-1]] * 3:
                raise Alarm
        signal.setitimer(signal.ITIMER_REAL, 0.0002)

    signal.signal(signal.SIGALRM, handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.0002)
        with pytest.raises(Alarm):
            for _ in range(20):
                call()
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_REAL, 0)
    assert not isinstance(x, ours.xmpz) or x == 5
