import contextlib
import io
import os
import pty
import random
import select
import shlex
import shutil
import signal
import subprocess
import sys
import termios
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mparith
from mparith import _command, _expressions
from mparith.random import default_rng
from tests.limbs.factor.numbers import HARD, two_primes
from tests.limbs.transforms import THOROUGH

pytestmark = pytest.mark.once

COMMAND = [sys.executable, "-m", "mparith"]
MANUAL = Path(__file__).parents[2] / "docs" / "command.md"


def run(line, data=b""):
    """The status, the output and the errors."""
    output, errors, stdin = io.StringIO(), io.StringIO(), sys.stdin
    sys.stdin = io.TextIOWrapper(io.BytesIO(data), "ascii", newline="\n")
    try:
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
            status = _command.main(shlex.split(line))
    except SystemExit as stop:
        status = stop.code
    finally:
        sys.stdin = stdin
    return status, output.getvalue(), errors.getvalue()


def output_of(line, data=b""):
    status, output, errors = run(line, data)
    assert (status, errors) == (0, "")
    return output


@pytest.mark.parametrize(
    "line, lines",
    [
        ("factor 12 0 1 +7 012 -- 1_000", "12: 2 2 3|0:|1:|7: 7|12: 2 2 3|1000: 2 2 2 5 5 5"),
        ("factor 360 -h 1 2^64+1", "360: 2^3 3^2 5|1:|18446744073709551617: 274177 67280421310721"),
        ("factor --exponents --method qs --threads 1 '(10^3 - 1) / 9'", "111: 3 37"),
        ("isprime 7 8 -7 0x1F 1e2+1", "7: prime|8: not prime|-7: not prime|31: prime|101: prime"),
        ("primes 11", "2|3|5|7"),
        ("primes 2^64 2^64+14", "18446744073709551629"),
        ("random -5 -4 -n 2", "-5|-5"),
        (
            "eval -2^2 2^3^2 2**-2 7//2 -7%3 7/2*2 '1<<4|3' '3 \N{MINUS SIGN} 1'",
            "-4|512|1/4|3|2|7|19|2",
        ),
        ("eval '-gcd(4,6)' -~5", "-2|6"),
        ("eval 'factor(-360)' 'factor(1)' 'divisors(6)'", "-1 * 2^3 * 3^2 * 5|1|1 2 3 6"),
        ("eval 'gcdext(4, 6)' 'is_prime(7)' 'log(1)' 'primes(2, 6)'", "2, -1, 1|True|0.0|2 3 5"),
        ("eval 'crt([1, 2], [3, 5])' 'sum(range(5), start=1)' 'pow(2, 9, 5)'", "7, 15|11|2"),
    ],
)
def test_output(line, lines):
    assert output_of(line).splitlines() == lines.split("|")


def test_numbers_longer_than_python_would_read():
    assert output_of(f"eval {'7' * 30_000}+1") == "7" * 29_999 + "8\n"


def test_the_sessions_in_the_manual():
    sessions = [text.split("\n```")[0] for text in MANUAL.read_text("utf-8").split("\n$ mparith ")]
    assert len(sessions) > 5
    for line, _, expected in (session.partition("\n") for session in sessions[1:]):
        assert output_of(line).strip() == expected.strip()


def test_random_is_the_library_s_stream():
    rng = default_rng(42)
    expected = [str(rng.randrange(-3, 10**30)) for _ in range(50)]
    assert output_of("random -3 10^30 --count 50 --seed 42").split() == expected
    assert output_of("random 2^128") != output_of("random 2^128")
    assert output_of("random 5 -n 0") == output_of("primes 2") == ""


def test_help_and_version():
    assert output_of("--version") == f"mparith {mparith.__version__}\n"
    assert f"version: {mparith.__version__}" in output_of("")
    for name in ("", *_command.EXAMPLES):
        assert f"examples:\n  mparith {name}" in output_of(f"{name} --help")
    assert {"gcd", "totient"} < set(output_of("eval -h").split())


def test_the_examples_in_the_help(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert all(output_of(line) for lines in _command.EXAMPLES.values() for line in lines)


@pytest.mark.parametrize(
    "data",
    [
        b"12\n35\n127\n",
        b"12 35\t127",
        b"\xef\xbb\xbf12\r\n\r\n35\r\n  127  \r\n\r\n",
        b"12\r35\r127\r",
        b"+12 +35\n2^7 - 1\n",
        b"2^2*3 5*7 2^7-1\n",
    ],
)
def test_standard_input_as_people_save_it(data):
    assert output_of("factor", data) == "12: 2 2 3\n35: 5 7\n127: 127\n"


def test_eval_reads_an_expression_to_a_line():
    assert output_of("eval", b"12 -5\r\n\r\ngcd(4, 6)\n") == "7\n2\n"


@pytest.mark.parametrize(
    "text, cause",
    [
        ("abc", "not an integer expression"),
        ("12abc", "not a valid integer"),
        ("-5", "negative"),
        ("1.5", "'.' has no place"),
        ("1,000", "comma"),
        ("7/2", "not an integer"),
        ("1/0", "by zero"),
        ("1%0", "by zero"),
        ("4^(1/2)", "exponent"),
        ("9^9^9^9", "--max-bits"),
        ("1e99999999999", "--max-bits"),
        ("factorial(10^15)", "--max-bits"),
        ("[1]*10^9", "not a list"),
        ("True", "not an integer expression"),
        ("gcd(*[1])", "not an integer expression"),
        ("isqrt()", "argument"),
        ("exit(3)", "no function exit"),
        ("set_defaults(threads=1)", "no function"),
        ("__import__('os')", "has no place"),
        ("(1).real", "has no place"),
        ("[x for x in range(3)]", "not an integer expression"),
        ("-" * 19_000 + "1", "nested"),
        ("1+" * 5_000 + "1", "too long"),
        ("", "not an integer expression"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_number_is_reported_and_the_others_are_done(text, cause):
    status, output, errors = run(f"factor -- 4 {shlex.quote(text)} 6")
    assert (status, output) == (1, "4: 2 2\n6: 2 3\n")
    assert errors.startswith("mparith: ") and errors.count("\n") == 1 and cause in errors


@pytest.mark.parametrize("bad", [b"x", b"-5", b"\xff", b"\n2^7 -1\n", b"1\xc2\xa0000", b"\0"])
def test_bad_words_on_standard_input(bad):
    status, output, errors = run("factor", b"4 " + bad + b" 6\n")
    assert (status, output, errors.count("\n")) == (1, "4: 2 2\n6: 2 3\n", 1)


@pytest.mark.parametrize(
    "line, status, cause",
    [
        ("random 5 5", 1, "empty"),
        ("random 5 -n -1", 1, "count"),
        ("primes", 1, "STOP"),
        ("primes x", 1, "'x'"),
        ("eval 2^100 --max-bits 64", 1, "max_bits = 64"),
        ("eval 1 --threads 0", 1, "threads"),
        ("factor 4 6 --checkpoint work", 1, "one number"),
        ("factor 4 --checkpoint /", 1, "/: Is a directory"),
        ("factor 4 --checkpoint ''", 1, "No such file"),
        ("factor --nothing", 2, "unrecognized"),
        ("nothing", 2, "invalid choice"),
    ],
)
def test_bad_options(line, status, cause):
    result = run(line)
    assert result[:2] == (status, "") and cause in result[2]


def combined(parts):
    return st.builds("({} {} {})".format, parts, st.sampled_from(["+", "-", "*", "//", "%"]), parts)


@given(st.recursive(st.integers(-(2**70), 2**70).filter(bool).map(str), combined, max_leaves=8))
def test_arithmetic_is_python_s(text):
    with contextlib.suppress(ZeroDivisionError):
        assert _expressions.evaluate(text) == eval(text)


@given(st.text("0123456789+-*/%()[], abs=~&<x_e\n", max_size=7))
def test_any_text_gets_an_answer_or_a_message(text):
    status, output, errors = run("eval --max-bits 1000", text.encode())
    assert bool(status) == bool(errors) and bool(output or errors) == bool(text.strip())


@pytest.mark.skipif(not shutil.which("factor"), reason="needs coreutils")
def test_the_same_output_as_coreutils():
    source, count = random.Random(1), 300_000 if THOROUGH else 3000
    numbers = [*range(count), *(source.getrandbits(source.randint(1, 72)) for _ in range(count))]
    data = "\n".join(map(str, numbers)).encode()
    expected = subprocess.run(["factor"], input=data, capture_output=True, check=True).stdout
    assert output_of("factor", data) == expected.decode()


@contextlib.contextmanager
def started(*arguments, stderr=subprocess.PIPE):
    def restore():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdout": subprocess.PIPE, "stderr": stderr}
    with subprocess.Popen([*COMMAND, *arguments], preexec_fn=restore, **pipes) as child:
        try:
            yield child
        finally:
            child.kill()


def test_a_closed_pipe_ends_it_quietly():
    with started("primes", "10^15") as child:
        assert child.stdout.readline() == b"2\n"
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


def test_a_full_disk_is_reported():
    with open("/dev/full", "w") as full:
        finished = subprocess.run([*COMMAND, "primes", "9"], stdout=full, stderr=subprocess.PIPE)
    assert (finished.returncode, finished.stderr) == (1, b"mparith: No space left on device\n")


def test_ctrl_c_leaves_no_traceback_and_a_pipe_gets_no_bar():
    with started("factor", "6", str(HARD), "--threads", "1") as child:
        assert child.stdout.readline() == b"6: 2 3\n"
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(0.7)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=30) == (b"", b"") and child.returncode == -signal.SIGINT


def test_a_terminal_gets_a_bar_with_the_time_left():
    pytest.importorskip("tqdm")
    ours, theirs = pty.openpty()
    if hasattr(termios, "tcsetwinsize"):
        termios.tcsetwinsize(theirs, (24, 80))
    p, q = two_primes(250)
    shown = b""
    with started("factor", "--method", "qs", "--threads", "1", str(p * q), stderr=theirs):
        while shown.count(b"sieving") < 3 and select.select([ours], [], [], 60)[0]:
            shown += os.read(ours, 1000)
    os.close(ours)
    os.close(theirs)
    assert b"%|" in shown and shown.replace(b"? left", b"").count(b" left")
