"""Plots of the fastest rival's time over ours, against size: one for each topic."""

from collections import defaultdict
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from .workload import Measurement

# A curve joins the workloads of that name in every subject.
TOPICS = {
    "products": ["a * b", "a * a", "a * b (7 to 1)", "a * b (two threads)"],
    "linear": ["a + b", "a - b", "a << k", "Z(i)", "int(a)"],
    "quotients": ["divmod(a, b)", "divmod(a, b) (long quotient)", "isqrt(a)", "str(a)", "Z(text)"],
    "euclid": ["gcd(a, b)", "gcdext(a, b)", "invert(a, m)"],
    "powers": ["pow(a, e, m)", "pow(a, e, m) (even)", "is_prime", "pow_many"],
    "counting": ["factorial(n)", "comb(n, k) (half)", "fib(n)"],
    "draws": ["randrange(n)", "integers(n, size=16000)", "integers(n, size=16000) (wide)"],
}


def draw(measurements: list[Measurement], folder: Path) -> list[Path]:
    curves = defaultdict(list)
    for cell in measurements:
        curves[cell.name.removesuffix(" (large)")].append((cell.size, cell.ratio))
    paths = []
    for topic, names in TOPICS.items():
        if names := [name for name in names if name in curves]:
            figure = Figure(figsize=(8, 3.6), layout="constrained")
            axes = figure.subplots()
            for name in names:
                axes.plot(*zip(*sorted(curves[name]), strict=True), label=name, linewidth=1.2)
            axes.axhspan(0, 1, color="0.88", label="the rival is faster")
            axes.set_xscale("log", base=2)
            axes.set(xlabel="bits", ylabel="fastest rival's time / ours", ylim=(0, None))
            axes.grid(alpha=0.3)
            axes.legend(fontsize="small")
            paths.append(folder / f"{topic}.svg")
            folder.mkdir(parents=True, exist_ok=True)
            with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "mparith"}):
                figure.savefig(paths[-1], metadata={"Date": None, "Creator": None})
    return paths
