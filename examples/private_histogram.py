"""Count the rows of a CSV file by category, with noise that makes the counts rho-zCDP.

Each person must have one row. Adding or removing it changes one count by 1, so discrete Gaussian
noise with sigma**2 >= 1 / (2 rho) is enough (Canonne, Kamath and Steinke, 2020). The categories are
given, as a list taken from the data would leak. The time that the noise takes is not private.
"""

import argparse
import sys
from fractions import Fraction
from math import ceil, isqrt
from pathlib import Path
from typing import Any

import pandas as pd

from mparith.random import Generator, SystemSource


def sigma_for(rho: Fraction) -> Fraction:
    """Return the root of 1 / (2 rho), rounded up: a float's root might fall short."""
    unit = 2**32
    return Fraction(isqrt(ceil(unit**2 / (2 * rho)) - 1) + 1, unit)


def private_counts(values: Any, categories: list[str], rho: Fraction) -> Any:
    """Return unbiased counts, which may be negative. Other values are left out."""
    counts = values.value_counts().reindex(categories, fill_value=0)
    rng = Generator(SystemSource())
    return counts + rng.discrete_gaussian(sigma_for(rho), size=len(counts), dtype=object)


def ratio(text: str) -> Fraction:
    try:
        return Fraction(text)
    except ZeroDivisionError:
        raise ValueError(text) from None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("column")
    parser.add_argument("categories", nargs="+")
    parser.add_argument("--rho", type=ratio, default="1/8", help="the budget; by default, 1/8")
    options = parser.parse_args()
    if options.rho <= 0:
        parser.error("rho must be positive")
    if len(set(options.categories)) < len(options.categories):
        parser.error("a repeated category would spend the budget twice")
    try:
        table = pd.read_csv(
            options.file, usecols=[options.column], dtype=str, keep_default_na=False
        )
    except (OSError, ValueError) as error:
        parser.error(f"cannot read {options.file}: {error}")
    values = table[options.column].str.strip()
    private_counts(values, options.categories, options.rho).to_csv(sys.stdout)


if __name__ == "__main__":
    main()
