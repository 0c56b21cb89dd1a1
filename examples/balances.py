"""Each account's balance, from a CSV file of token transfers of up to 256 bits.

The file has the columns from, to and value. Floats would lose the low digits, and objects are slow.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import mparith.frames  # noqa: F401 (gives pandas the dtype "uint256")
from mparith.arrays import uint256, wide

COLUMNS = {"from": str, "to": str, "value": "uint256"}


def read_transfers(path: Path) -> Any:
    table = pd.read_csv(path, dtype=object, keep_default_na=False, skipinitialspace=True)
    table = table.rename(columns=lambda name: name.strip().lower())
    if absent := [name for name in COLUMNS if name not in table]:
        raise ValueError(
            f"it has no column {absent[0]!r}; it needs from, to and value, with commas"
        )
    table = table[list(COLUMNS)].apply(lambda column: column.str.strip())
    table = table[(table != "").any(axis=1)]
    if (table == "").any(axis=None):
        raise ValueError("a row has an empty field")
    return table.astype(COLUMNS)


def balances(transfers: Any) -> Any:
    """What each account received, less what it sent."""
    places, accounts = pd.factorize(pd.concat([transfers["from"], transfers["to"]]), sort=True)
    senders, receivers = np.split(places, 2)
    # A balance may be negative, or a total of many amounts, so it needs more than their 256 bits.
    amounts = transfers["value"].to_numpy(uint256).astype(wide(320))
    totals = np.zeros(len(accounts), amounts.dtype)
    np.add.at(totals, receivers, amounts)
    np.subtract.at(totals, senders, amounts)
    return pd.Series(totals, pd.Index(accounts, name="account"), "int320", "balance")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    path = parser.parse_args().file
    try:
        transfers = read_transfers(path)
    except (OSError, OverflowError, ValueError) as error:
        parser.error(f"cannot read {path}: {error}")
    balances(transfers).to_csv(sys.stdout)


if __name__ == "__main__":
    main()
