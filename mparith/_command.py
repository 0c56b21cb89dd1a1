"""The `mparith` command."""

import argparse
import contextlib
import importlib
import io
import itertools
import os
import re
import signal
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator

import mparith
from mparith import Integer

from . import _expressions as expressions
from ._progress import ProgressBar

MAX_BITS = 2**28  # 80 million digits, so that a slip of the finger costs under a second
QUICK_BITS = 128  # a number this short is factored before anyone would look for progress
LINES_AT_ONCE = 4096
LONGEST_QUOTE = 60
REFUSALS = (ArithmeticError, ValueError, TypeError, MemoryError)

NUMBERS = "integers, or expressions such as 2^127-1; with none, they come from standard input"
EXAMPLES = {
    "factor": ["factor 12 2^67-1", "factor -h 360", "factor --checkpoint work.mpf '(10^53-1)/9'"],
    "isprime": ["isprime 7 8 2^521-1"],
    "primes": ["primes 100", "primes 10^20 10^20+200"],
    "random": ["random 2^256", "random 1 7 --count 10 --seed 42"],
    "eval": ["eval 'gcd(2^60-1, 2^45-1)'", "eval 'powmod(3, 10^30, 2^89-1)' 'divisors(28)'"],
}


def _quoted(text: str) -> str:
    text = text.strip(" ")
    return repr(text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "...")


def _cause(error: BaseException) -> str:
    if isinstance(error, mparith.SizeLimitError):
        return f"{str(error).partition(';')[0]}; see --max-bits"
    return str(error) or "not enough memory"


def _complain(message: str) -> None:
    sys.stdout.flush()
    print(f"mparith: {message}", file=sys.stderr)


def _lines() -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    return filter(None, map(str.strip, sys.stdin or ()))


def _for_each(
    options: argparse.Namespace, answer: Callable[[str], object], split: bool = True
) -> int:
    """A bad input gets a line on standard error, and the others are still done."""
    status = 0
    split = split and not options.numbers
    for line in options.numbers or _lines():
        texts, done = [line], 0
        while done < len(texts):
            try:
                if split and not done:
                    texts = expressions.split_line(line)
                answer(texts[done])
            except REFUSALS as error:
                _complain(f"{_quoted(texts[done])}: {_cause(error)}")
                status = 1
            done += 1
    return status


def _factors(n: Integer, options: argparse.Namespace) -> dict[Integer, int]:
    if n < 0:
        raise ValueError("the number must not be negative")
    if not n:
        return {}
    if n.bit_length() <= QUICK_BITS and options.method == "auto" and options.checkpoint is None:
        return mparith.factor(n)
    watched_factor = importlib.import_module("_mparith.ntheory")._watched_factor
    sys.stdout.flush()
    with contextlib.closing(ProgressBar()) as bar:
        watcher = bar if sys.stderr.isatty() else None
        return dict(watched_factor(n, options.method, options.checkpoint, watcher))


def _factor(options: argparse.Namespace) -> int:
    def answer(text: str) -> None:
        n = expressions.evaluate_integer(text)
        factors = _factors(n, options)
        if options.exponents:
            tail = "".join([f" {power}" for power in expressions.powers_of(factors)])
        else:
            tail = "".join([f" {p!s}" * exponent for p, exponent in factors.items()])
        sys.stdout.write(f"{n!s}:{tail}\n")

    if options.checkpoint and len(options.numbers) > 1:
        raise ValueError("a checkpoint serves one number")
    return _for_each(options, answer)


def _isprime(options: argparse.Namespace) -> int:
    def answer(text: str) -> None:
        n = expressions.evaluate_integer(text)
        sys.stdout.write(f"{n!s}: {'prime' if mparith.is_prime(n) else 'not prime'}\n")

    return _for_each(options, answer)


def _eval(options: argparse.Namespace) -> int:
    def answer(text: str) -> None:
        sys.stdout.writelines(expressions.pieces_of(expressions.evaluate(text)))
        sys.stdout.write("\n")

    return _for_each(options, answer, split=False)


def _integer(text: str) -> Integer:
    try:
        return expressions.evaluate_integer(text)
    except REFUSALS as error:
        raise ValueError(f"{_quoted(text)}: {_cause(error)}") from None


def _range(options: argparse.Namespace) -> tuple[Integer, Integer]:
    if not 1 <= len(options.numbers) <= 2:
        raise ValueError("give STOP, or START and STOP")
    *_, start, stop = Integer(0), *map(_integer, options.numbers)
    return start, stop


def _write_lines(numbers: Iterable[object], bits: int) -> int:
    texts, count = map(str, numbers), LINES_AT_ONCE if bits <= 64 else 1
    while lines := list(itertools.islice(texts, count)):
        sys.stdout.write("\n".join(lines) + "\n")
    return 0


def _primes(options: argparse.Namespace) -> int:
    start, stop = _range(options)
    return _write_lines(mparith.primes(start, stop), stop.bit_length())


def _random(options: argparse.Namespace) -> int:
    from mparith.random import default_rng

    (start, stop), count = _range(options), _integer(options.count)
    if start >= stop:
        raise ValueError("the range is empty: STOP is not included, and must be above START")
    if count < 0:
        raise ValueError("the count must not be negative")
    generator = default_rng(None if options.seed is None else _integer(options.seed))
    draws = (generator.randrange(start, stop) for _ in range(count))
    return _write_lines(draws, max(-start, stop).bit_length())


def _info(_: argparse.Namespace) -> int:
    print(*(f"{name}: {value}" for name, value in mparith.info().items()), sep="\n")
    return 0


def _examples(lines: Iterable[str]) -> str:
    return "\n  mparith ".join(["examples:", *lines])


def _parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        "mparith",
        description="Exact integers of any size. With no command, print the version and settings.",
        epilog=_examples(itertools.chain(*EXAMPLES.values())),
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"mparith {mparith.__version__}")
    parser.set_defaults(run=_info, numbers=[], threads=None, max_bits=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add(
        name: str, run: Callable[..., int], does: str, takes: str = "NUMBER", text: str = NUMBERS
    ) -> argparse.ArgumentParser:
        command = commands.add_parser(
            name, help=does, description=does, formatter_class=layout, add_help=False
        )
        command.epilog = _examples(EXAMPLES[name])
        command.set_defaults(run=run)
        command.add_argument("numbers", nargs="*", metavar=takes, help=text)
        command.add_argument(
            *["-h"] * (name != "factor"), "--help", action="help", help="show this"
        )
        command.add_argument("--threads", metavar="N", help="the most to use")
        command.add_argument(
            "--max-bits", metavar="N", default=str(MAX_BITS), help="refuse larger values (2^28)"
        )
        return command

    command = add("factor", _factor, "print the prime factors of each number")
    command.add_argument("-h", "--exponents", action="store_true", help="print 2^3 for 2 2 2")
    command.add_argument("--method", choices=["auto", "rho", "ecm", "qs"], default="auto")
    command.add_argument("--checkpoint", metavar="FILE", help="save the work there, or resume it")
    add("isprime", _isprime, "say whether each number is prime")
    bounds = "BOUND", "STOP, or START and STOP; as in Python's range, STOP is not included"
    add("primes", _primes, "list the primes in a range", *bounds)
    command = add("random", _random, "draw integers from a range, without bias", *bounds)
    command.add_argument("-n", "--count", default="1", help="how many (1)")
    command.add_argument("-s", "--seed", help="an integer, for the same draws each time")
    takes = "EXPRESSION", "with none, each line of standard input is one"
    command = add("eval", _eval, "compute each expression", *takes)
    functions = textwrap.indent(textwrap.fill(" ".join(expressions.function_names()), 76), "  ")
    operators = "operators:\n  + - * / // % ^ << >> & | ~   (^ is a power, and / is exact)"
    command.epilog = f"{operators}\n\nfunctions:\n{functions}\n\n{command.epilog}"
    return parser


def _run(arguments: list[str]) -> int:
    # A leading space keeps -2^5 from being taken for an option.
    arguments = [f" {text}" if re.match(r"-([\d(~]|\w+\()", text) else text for text in arguments]
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if unknown := [text for text in rest if text.startswith("-") or options.run is _info]:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    options.numbers += rest  # which followed an option
    with mparith.config(max_bits=MAX_BITS):
        limits = {name: getattr(options, name) for name in ("threads", "max_bits")}
        settings = {name: _integer(text) for name, text in limits.items() if text is not None}
    with mparith.config(**settings):
        return int(options.run(options))


def main(arguments: list[str] | None = None) -> int:
    try:
        try:
            return _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            sys.stdout.flush()
    except REFUSALS as error:
        _complain(_cause(error))
        return 1
    except KeyboardInterrupt:
        # Ending by the signal tells a shell to stop its own loop too.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
        return 128 + signal.SIGINT
    except OSError as error:
        if error.filename is None:  # Output that is still waiting would fail again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 128 + signal.SIGPIPE
        _complain(": ".join(filter(None, [error.filename, error.strerror])))
        return 1
