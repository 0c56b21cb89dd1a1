"""Plot python-flint's time over ours, by the order of a matrix and the size of its entries."""

import argparse
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

import mparith

from .compare import measure
from .matrices import workload

BITS = [10, 30, 64, 120, 256, 1024, 4096]
# The orders, and the most of order**3 * bits, beyond which the rival takes too long.
PANELS = {
    "matmul(a, b)": ([10, 14, 23, 45, 100, 210, 450, 1000], 1e10),
    "det(a)": ([30, 45, 70, 110, 190, 300, 500], 1.3e9),
    "solve(a, v)": ([30, 45, 70, 110, 190, 300, 500], 1.3e9),
}


def ratios_of(statement: str, rounds: int) -> np.typing.NDArray[np.float64]:
    orders, most = PANELS[statement]
    ratios = np.full((len(BITS), len(orders)), np.nan)
    for row, bits in enumerate(BITS):
        for column, n in enumerate(orders):
            if n**3 * bits ** (1 if "matmul" in statement else 1.25) / 1.8 <= most:
                cell = measure(workload("", statement, bits, (n, n)), n, rounds, 0.002)
                ratios[row, column] = cell.ratio
        print(f"{statement:13}{bits:5} bits", *(f"{x:6.2f}" for x in ratios[row]), flush=True)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="turns that each library gets")
    parser.add_argument("--plot", type=Path, default=Path("docs/plots/matrices.svg"))
    options = parser.parse_args()
    figure = Figure(figsize=(11, 3.6), layout="constrained")
    figure.suptitle(f"python-flint's time / ours, with the {mparith.info()['kernels']} kernels")
    for axes, (statement, (orders, _)) in zip(figure.subplots(1, 3), PANELS.items(), strict=True):
        ratios = ratios_of(statement, options.rounds)
        axes.pcolormesh(ratios, cmap="RdBu", norm=LogNorm(1 / 40, 40))
        for (row, column), ratio in np.ndenumerate(ratios):
            if not np.isnan(ratio):
                axes.text(column + 0.5, row + 0.5, f"{ratio:.1f}", ha="center", va="center")
        axes.set_xticks(np.arange(len(orders)) + 0.5, map(str, orders))
        axes.set_yticks(np.arange(len(BITS)) + 0.5, map(str, BITS))
        axes.set(title=statement, xlabel="order", ylabel="bits in an entry")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "mparith"}):
        figure.savefig(options.plot, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
