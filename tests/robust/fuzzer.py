"""Fuzz one check of parsers.py with atheris: python -m tests.robust.fuzzer NAME [options]."""

import ctypes
import sys
import tempfile
from pathlib import Path

import atheris


def main():
    # An instrumented build reports its coverage to the fuzzer, so that must be loaded first.
    ctypes.CDLL(str(Path(atheris.path(), "ubsan_with_fuzzer.so")), ctypes.RTLD_GLOBAL)
    from tests.robust import parsers

    check = getattr(parsers, sys.argv.pop(1))
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(parsers.SEEDS[check]):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, "-max_len=600", corpus], check, internal_libfuzzer=False)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
