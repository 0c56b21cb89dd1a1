"""Running out of memory, and being interrupted."""

import signal
import sys

import pytest

from mparith import Integer
from tests.support import output_of


@pytest.mark.skipif(sys.platform != "linux", reason="needs an enforced address-space limit")
@pytest.mark.parametrize("expression", ["Integer(1) << 2**34", "large * large", "large % half"])
def test_no_memory_for_a_result_or_for_scratch(expression):
    code = f"""
        import resource
        from mparith import Integer
        large, half = (Integer(1) << 2**30) - 1, (Integer(1) << 2**29) - 3
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        room = 2**28 + 2**24 if "*" in "{expression}" else 2**27
        resource.setrlimit(resource.RLIMIT_AS, (used + room, -1))
        try:
            {expression}
        except MemoryError:
            print(Integer(3) ** 50_000 == 3**50_000)
    """
    assert output_of(code) == "True"


class Alarm(Exception):
    pass


@pytest.fixture
def on_alarm():
    """Call a handler every few milliseconds."""

    def start(handler):
        signal.signal(signal.SIGALRM, lambda *_: handler())
        signal.setitimer(signal.ITIMER_REAL, 0.002, 0.002)

    yield start
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)


LONG_CALLS = {
    "product": lambda x: x * (x + 1),
    "square": lambda x: x * x,
    "power": lambda x: Integer(3) ** x.bit_length(),
    "quotient": lambda x: x // (x >> x.bit_length() // 2),
    "to text": str,
    "from text": lambda x: Integer("7" * (x.bit_length() // 4)),
    "modular power": lambda x: pow(3, x, 2**1000 + 1),
    "inverse": lambda x: pow(Integer(3) ** 10**7, -1, Integer(2) ** 2**24 + 1),
}


@pytest.mark.parametrize("name", LONG_CALLS)
def test_a_raising_handler_stops_the_call(name, on_alarm):
    large = (Integer(1) << 2**28) // 12345
    calls = []

    def handler():
        # Signals that wait for a call to end are merged, so a third shows that the call polls.
        calls.append(sys._getframe(2).f_code)
        if calls[-3:] == [getattr(LONG_CALLS[name], "__code__", sys._getframe(2).f_code)] * 3:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise Alarm

    on_alarm(handler)
    with pytest.raises(Alarm):
        LONG_CALLS[name](large)
    assert Integer(3) ** 50_000 == 3**50_000


def test_a_handler_may_use_the_library_and_return(on_alarm):
    results, busy = [], []

    def handler():
        if not busy:
            busy.append(True)
            results.append(Integer(7) ** 30_000 % 1009)
            busy.clear()

    prime = 2**9689 - 1
    on_alarm(handler)
    while len(results) < 3:
        assert pow(Integer(3), prime - 1, prime) == 1
    assert set(results) == {pow(7, 30_000, 1009)}
