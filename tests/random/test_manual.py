import doctest
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["bits.md", "number-theory.md", "primes.md", "sampling.md", "streams.md"])
def test_the_examples_in_the_manual(page):
    failed, attempted = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert attempted and not failed
