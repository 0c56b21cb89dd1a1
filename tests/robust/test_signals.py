"""Signals during long calls. benchmarks/signals.py measures how soon they are answered."""

import signal
import subprocess
import sys

import pytest

from _mparith.integer import check_signals_every
from benchmarks.long_calls import SIZES, prepare
from mparith import Integer, Rational, config
from tests.support import output_of, patterns

# Too quick to be sure of several signals, or spent mostly in Python's own code.
BRIEF = [
    "log(x)",
    "is_square(x)",
    "is_power(x)",
    "x / y",
    "sqrtmod(4, p)",
    "pickle.loads(pickle.dumps(x))",
]


class Alarm(Exception):
    pass


@pytest.fixture
def on_alarm():
    def start(handler):
        def on_signal(number, frame):
            handler(frame)
            if running:  # Armed only now, so that handlers never pile up on a busy machine.
                signal.setitimer(signal.ITIMER_REAL, 0.0002)

        signal.signal(signal.SIGALRM, on_signal)
        signal.setitimer(signal.ITIMER_REAL, 0.0002)

    running = True
    interval = check_signals_every(0)
    yield start
    running = False
    check_signals_every(interval)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, signal.SIG_IGN)


@pytest.mark.once
@pytest.mark.parametrize("expression", [text for text in SIZES if text not in BRIEF])
def test_a_raising_handler_stops_the_call(expression, on_alarm):
    size, code, places = SIZES[expression][1], None, []

    def handler(frame):
        # Signals that wait for an instruction to end are merged. So three answered at one
        # instruction of the same frame show that the call itself polls.
        while frame and frame.f_code is not code:
            if frame.f_code.co_filename.startswith("<frozen importlib"):
                return  # An import answers signals even if the call that began it never does.
            frame = frame.f_back
        if frame:
            places.append((frame, frame.f_lasti))
            if places[-3:] == [places[-1]] * 3:
                raise Alarm

    on_alarm(handler)
    with pytest.raises(Alarm):
        # A fast processor may end a smaller call before a third signal is due.
        for n in (size // 4, size // 2, size):
            call = prepare(expression, n)
            code = call.__code__
            for _ in range(10):
                call()
    places.clear()
    assert Integer(3) ** 50_000 == 3**50_000


@pytest.mark.parametrize("threads", [1, 2])
def test_a_handler_may_use_the_library_and_return(threads, on_alarm):
    x, y = map(Integer, patterns(200_000)[2:4])
    expected, results = x * y, []

    def handler(frame):
        if len(results) < 4:
            results.append(x * y)

    on_alarm(handler)
    with config(threads=threads):
        while len(results) < 4:
            assert x * y == expected
    assert results == [expected] * 4


@pytest.mark.once
def test_ctrl_c():
    code = """if True:
        from mparith import Integer as Z
        try:
            print(flush=True)
            pow(Z(2) ** 100000, 3**100000, 5**100000), pow(Z(2), Z(3) ** 10**7, Z(5) ** 10**6)
        except KeyboardInterrupt:
            print("interrupted")
    """
    restore = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, **restore) as child:
        try:
            child.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                child.wait(0.2)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30)[0] == b"interrupted\n"
        finally:
            child.kill()


@pytest.mark.once
@pytest.mark.parametrize("kind", [Integer, Rational])
def test_an_interrupted_hash_is_not_kept(kind, on_alarm):
    x, armed = kind(Integer(1) << 2**30), []

    def handler(frame):
        # Only the pauses inside the hash run a frame of their own.
        if armed and frame.f_code.co_name == "<lambda>":
            armed.clear()
            raise Alarm

    on_alarm(handler)
    armed.append(True)
    with pytest.raises(Alarm):
        hash(x)
    assert hash(x) == pow(2, 2**30, 2**61 - 1)


@pytest.mark.once
def test_signals_are_answered_when_thread_names_are_patched():
    code = """
        import _thread, signal
        _thread._get_main_thread_ident = _thread.get_ident = lambda: 1  # as eventlet does
        from mparith import Integer as Z
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        base, exponent, modulus = Z(3), Z(3) ** 10**7, Z(5) ** 10**6
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        try:
            pow(base, exponent, modulus)
        except KeyboardInterrupt:
            print("interrupted")
    """
    assert output_of(code) == "interrupted"
