"""How long a signal can wait for its handler: python -m benchmarks.signals

A timer fires every millisecond during each long call, and the longest gap between two runs of its
handler is the delay. A call that outlasts `--seconds` is stopped by an exception, and the time that
it then takes to return counts as a gap too.
"""

import argparse
import re
import signal
import time
from collections.abc import Callable

import mparith

from .long_calls import SIZES, prepare

PROMISED = 0.1


class Stop(Exception):
    pass


def longest_gap(call: Callable[[], object], seconds: float) -> tuple[float, float]:
    """Return that gap, and how long the call ran."""
    start = last = time.perf_counter()
    longest = 0.0

    def handler(*_: object) -> None:
        nonlocal last, longest
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
        if now - start > seconds:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise Stop

    signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
    try:
        _freed_later = call()
        signal.setitimer(signal.ITIMER_REAL, 0)
    except Stop:
        pass
    end = time.perf_counter()
    return max(longest, end - last), end - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", help="a pattern that expressions must contain")
    parser.add_argument("--seconds", type=float, default=20, help="the longest that a call runs")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    options = parser.parse_args()
    worst = 0.0
    for expression, (_, n) in SIZES.items():
        if re.search(options.match, expression):
            call = prepare(expression, n)
            for threads in options.threads:
                with mparith.config(threads=threads):
                    gap, seconds = longest_gap(call, options.seconds)
                worst = max(worst, gap)
                line = f"{gap * 1000:6.1f} ms in {seconds:5.2f} s, {threads} threads, n = {n:<10}"
                print(line, expression, "  LATE" * (gap > PROMISED), flush=True)
    print(f"worst delay: {worst * 1000:.1f} ms")


if __name__ == "__main__":
    main()
