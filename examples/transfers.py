"""A report on token transfers of up to 256 bits, checked against plain int.

FILE is a CSV file with the columns time, token, sender, receiver and value. If there is no such
file, random transfers are first written to it.
"""

import argparse
import csv
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import mparith.frames  # noqa: F401 (gives pandas the dtype "uint256")
from mparith.arrays import uint256
from mparith.random import default_rng

DAY = 86_400  # seconds
LARGE = 2**255


def invent(path: Path, rows: int) -> None:
    rng = default_rng(1)
    accounts = np.array([f"0x{rng.getrandbits(160):040x}" for _ in range(rows // 20 + 1)], object)
    values = rng.integers(2**256, size=rows, dtype=uint256) >> rng.choice([0, 128, 190], rows)
    columns = {
        "time": 1_700_000_000 + rng.integers(30 * DAY, size=rows),
        "token": rng.choice(["ABC", "DEF", "XYZ"], rows),
        "sender": rng.choice(accounts, rows),
        "receiver": rng.choice(accounts, rows),
        "value": pd.Series(values, dtype="uint256"),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def read(path: Path) -> Any:
    table = pd.read_csv(path, dtype={"value": "uint256"})
    # A total needs more than 256 bits, and a balance needs a sign.
    return table.assign(value=table.value.astype("int320"), day=table.time // DAY)


def analyse(table: Any) -> tuple[Any, Any, Any]:
    """The holders, richest first; the volume by day and token; and large transfers by debtors."""
    received, sent = (table.groupby(side).value.sum() for side in ("receiver", "sender"))
    net = received.sub(sent, fill_value=0).sort_values(ascending=False)  # pandas refuses nlargest
    net.index.name = "account"
    holders = pd.DataFrame({"net": net, "share": net / net[net > 0].sum()})
    volume = table.pivot_table("value", "day", "token", aggfunc="sum", fill_value=0)
    joined = table[table.value >= LARGE].join(holders.net, on="sender")
    return holders, volume, joined[joined.net < 0]


def check(path: Path, holders: Any, volume: Any, flagged: Any) -> None:
    net: Counter[str] = Counter()
    totals: Counter[tuple[int, str]] = Counter()
    large = []
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            value = int(row["value"])
            net[row["receiver"]] += value
            net[row["sender"]] -= value
            totals[int(row["time"]) // DAY, row["token"]] += value
            if value >= LARGE:
                large.append((row["sender"], value))
    held = sum(value for value in net.values() if value > 0)
    assert holders.net.to_dict() == dict(net)
    assert holders.net.tolist() == sorted(net.values(), reverse=True)
    assert holders.share.tolist() == [net[account] / held for account in holders.index]
    assert Counter(volume.stack().to_dict()) == totals
    assert flagged.value.tolist() == [value for sender, value in large if net[sender] < 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--rows", type=int, default=10**6, help="how many to write")
    options = parser.parse_args()
    if options.rows < 1:
        parser.error("--rows must be positive")
    try:
        if not options.file.exists():
            invent(options.file, options.rows)
        table = read(options.file)
    except (OSError, OverflowError, ValueError) as error:
        parser.error(f"cannot use {options.file}: {error}")
    with tempfile.TemporaryDirectory() as folder:
        table.to_parquet(saved := Path(folder, "transfers.parquet"))
        assert pd.read_parquet(saved).equals(table)
    holders, volume, flagged = analyse(table)
    print("Top holders:", holders.head(5).to_csv(), sep="\n")
    daily = volume.sum(axis=1)
    daily.index = pd.to_datetime(daily.index, unit="D")
    busiest = daily.sort_values(ascending=False).head(3)
    print("Busiest days:", busiest.to_csv(header=False), sep="\n")
    print(f"{len(flagged):,} large transfers came from accounts that sent more than they got.")
    check(options.file, holders, volume, flagged)
    print("Balances, shares, volumes and the join agree with plain int.")


if __name__ == "__main__":
    main()
