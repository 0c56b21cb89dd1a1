"""Print pi to any number of decimal places, by Chudnovsky's series and binary splitting."""

import argparse
import math
import sys
import time
from collections.abc import Callable
from typing import Any

DIGITS_PER_TERM = 14.18
CUBE = 640320**3 // 24
QUIET_SECONDS = 1  # a shorter run shows no progress bar

Report = Callable[[float], None]


def arithmetic(library: str) -> tuple[Any, Any]:
    """The integer type and the square root of a library."""
    if library == "int":
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(0)
        return int, math.isqrt
    if library == "gmpy2":
        import gmpy2

        return gmpy2.mpz, gmpy2.isqrt
    if library == "flint":
        from flint import fmpz

        return fmpz, fmpz.isqrt
    import mparith

    return mparith.Integer, mparith.isqrt


def series(terms: int, integer: Any, report: Report) -> tuple[Any, Any]:
    """(q, t), where t / q is the sum of the first terms."""
    large, total, done = terms // 64 + 1, 7 * terms, 0  # seven levels have large spans

    def split(start: int, stop: int) -> tuple[Any, Any, Any]:
        nonlocal done
        if stop - start == 1:
            p = integer((5 - 6 * start) * (2 * start - 1) * (6 * start - 1))
            q = integer(start * start) * (start * CUBE)
            return p, q, p * (13591409 + 545140134 * start)
        middle = (start + stop) // 2
        p, q, t = split(start, middle)
        later_p, later_q, later_t = split(middle, stop)
        result = p * later_p if stop <= terms else None, q * later_q, t * later_q + p * later_t
        if stop - start >= large:
            done += stop - start
            report(min(done / total, 1))
        return result

    _, q, t = split(1, terms + 1)
    return q, 13591409 * q + t


def pi(places: int, library: str = "mparith", report: Report = lambda share: None) -> str:
    """Pi, truncated. `report` is called with the share of the work that is done."""
    integer, isqrt = arithmetic(library)
    guard = 16
    while True:
        digits = places + guard
        q, t = series(int(digits / DIGITS_PER_TERM) + 2, integer, lambda share: report(0.7 * share))
        excess = max(q.bit_length() - int(digits * math.log2(10)) - 64, 0)
        root = isqrt(10005 * integer(100) ** digits)
        report(0.77)
        scaled = 426880 * root * (q >> excess) // (t >> excess)
        report(0.87)
        text = str(scaled)
        # The error is under 2 in the last digit. It matters only if a carry could pass the guard.
        if text[-guard:-1].strip("0") and text[-guard:-1].strip("9"):
            report(1)
            return f"3.{text[1:-guard]}".rstrip(".")
        guard *= 2


def progress_bar() -> Report:
    start = time.monotonic()

    def report(share: float) -> None:
        if time.monotonic() - start >= QUIET_SECONDS and sys.stderr.isatty():
            bar = "#" * int(40 * share)
            print(f"\r[{bar:40}] {share:4.0%}", end="\n" * (share == 1), file=sys.stderr)

    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("digits", type=int, help="how many to print after the point")
    parser.add_argument("--using", choices=["mparith", "int", "gmpy2", "flint"], default="mparith")
    options = parser.parse_args()
    if options.digits < 0:
        parser.error("the number of digits must not be negative")
    try:
        arithmetic(options.using)
    except ImportError as error:
        parser.error(f"{error.name} is not installed")
    start = time.perf_counter()
    text = pi(options.digits, options.using, progress_bar())
    seconds = time.perf_counter() - start
    print(text)
    print(f"{options.digits:,} digits on {options.using} in {seconds:.2f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
