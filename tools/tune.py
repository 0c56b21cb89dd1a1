"""Measure the thresholds on this machine, and rewrite their table. Rebuild afterwards.

Each candidate value is timed on one basket of sizes that spans all the candidates, and the value
with the least total loss wins. That is steadier than hunting for the point where two curves cross.
A time counts against the others of its round, as a shared machine changes speed between rounds.
"""

import argparse
import math
import os
import platform
import random
import re
import runpy
import statistics
import subprocess
import sys
import timeit
from dataclasses import dataclass
from pathlib import Path

import mparith
from _mparith import kernels as select
from _mparith import limbs as thresholds
from _mparith.ntheory import _small_factors

TABLE = Path(__file__).parent.parent / "src/_mparith/limbs/runtime/tuned.py"
HEADER = '"""The thresholds of each kernel set, in limbs. tools/tune.py rewrites this file."""'
NEVER = 2**30
ROUNDS = 15
TURN_SECONDS = 0.0002


@dataclass(frozen=True)
class Experiment:
    statement: str  # on a and b, and on text, which is a in decimal
    least: int
    greatest: int
    a_scale: float = 1  # operand lengths, in units of the size that the threshold compares
    b_scale: float = 1
    reach: float = 1.3  # how far past the greatest candidate the basket goes
    without: tuple[str, ...] = ()  # later algorithms that would hide this one


# In order: each may rely on those before it.
EXPERIMENTS = {
    "digit_mul": Experiment("a * b", 6, 60, without=("karatsuba_mul", "fft_mul")),
    "digit_sqr": Experiment("a * a", 6, 60, without=("karatsuba_sqr", "fft_sqr")),
    "karatsuba_mul": Experiment("a * b", 12, 260, without=("fft_mul",)),
    "karatsuba_sqr": Experiment("a * a", 20, 260, without=("fft_sqr",)),
    "fft_mul": Experiment("a * b", 22, 1000),
    "fft_sqr": Experiment("a * a", 22, 1000),
    "ntt_product": Experiment("a * b", 60_000, 780_000, 0.5, 0.5, reach=1),
    "folded_divide": Experiment("a // b", 3, 30, b_scale=0),
    "folded_remainder": Experiment("a % b", 4, 40, b_scale=0),
    "digit_divide": Experiment(
        "divmod(a, b)", 10, 100, 2, without=("recursive_divide", "newton_divide")
    ),
    "recursive_divide": Experiment("divmod(a, b)", 17, 260, 2, without=("newton_divide",)),
    "newton_inverse": Experiment("divmod(a, b)", 12, 600, 8, 4, reach=2),
    "newton_divide": Experiment("divmod(a, b)", 40, 4000, 2),
    "reused_divide": Experiment("divmod(a, b)", 16, 2000, 12),
    "recursive_root": Experiment("isqrt(a)", 6, 128, 2),
    "digit_mulmod": Experiment("pow(a, 2**200 // 7, b | 1)", 5, 40, without=("barrett_reduce",)),
    "barrett_reduce": Experiment("pow(a, 2**200 // 7, b | 1)", 20, 260),
    "special_modulus": Experiment("pow(a, 2**200 // 7, (77 << b.bit_length()) + 1)", 6, 80),
    "lanes_give_way": Experiment("Modulus(b | 1).pow_many([a] * 8, 2**90 // 7)", 4, 500),
    "recursive_to_radix": Experiment("str(a)", 4, 120, reach=3),
    "recursive_from_radix": Experiment("Integer(text)", 6, 200, reach=3),
    "strided_gcd": Experiment("gcd(a, b)", 32, 300, without=("recursive_gcd",)),
    "half_gcd": Experiment("gcd(a, b)", 24, 400, 6, 6, reach=1),
    "recursive_gcd": Experiment("gcd(a, b)", 60, 1500),
    "recursive_gcdext": Experiment("gcdext(a, b)", 30, 1000),
    "recursive_jacobi": Experiment("jacobi(a, b | 1)", 150, 2000),
    "trial_tree": Experiment("small_factors(a, 2**18)", 40, 1500),
}


def spread(least: float, greatest: float, count: int) -> list[int]:
    return sorted({round(least * (greatest / least) ** (i / (count - 1))) for i in range(count)})


def timer_for(experiment: Experiment, size: int) -> tuple[timeit.Timer, int]:
    source = random.Random(size)
    a, b = (
        mparith.Integer(source.getrandbits(64 * max(round(size * scale), 1) - source.randrange(60)))
        for scale in (experiment.a_scale, experiment.b_scale)
    )
    names = {name: getattr(mparith, name) for name in mparith.__all__}
    names |= {"small_factors": _small_factors}
    names |= {"a": a, "b": b, "text": str(a) * ("text" in experiment.statement)}
    timer = timeit.Timer(experiment.statement, globals=names)
    return timer, max(1, int(TURN_SECONDS / min(timer.repeat(3, 1))))


def best_threshold(name: str, experiment: Experiment) -> int:
    """Leaves the thresholds as they were."""
    before = thresholds.current()
    thresholds.override(**dict.fromkeys(experiment.without, NEVER))
    count = min(24, 2 + round(6 * math.log2(experiment.greatest / experiment.least)))
    loss = dict.fromkeys(spread(experiment.least, experiment.greatest, count), 0.0)
    for size in spread(experiment.least * 1.04, experiment.greatest * experiment.reach, count + 3):
        timer, loops = timer_for(experiment, size)
        rounds = []
        for _ in range(ROUNDS if loops > 1 else 5):
            costs = {}
            for candidate in random.sample(list(loss), len(loss)):
                thresholds.override(**{name: candidate})
                costs[candidate] = math.log(timer.timeit(loops))
            rounds.append((costs, statistics.fmean(costs.values())))
        for candidate in loss:
            loss[candidate] += statistics.median(costs[candidate] - mean for costs, mean in rounds)
    thresholds.override(**before)
    return min(loss, key=loss.__getitem__)


def processor() -> str:
    facts = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", facts.read_text()) if facts.exists() else None
    return found[1] if found else platform.machine()


def write_table(kernels: str, values: dict[str, int]) -> None:
    stored = runpy.run_path(str(TABLE))
    table, machines = stored["TUNED"], stored["MEASURED_ON"]
    table[kernels] |= values
    if len(values) == len(thresholds.current()):
        machines[kernels] = processor()
    lines = [HEADER, "", "# A set that is not listed here has estimates.", "MEASURED_ON = {"]
    lines += [*(f'    "{name}": "{machine}",' for name, machine in machines.items()), "}"]
    lines += ["", "TUNED = {"]
    for name, row in table.items():
        lines += [f'    "{name}": {{', *(f'        "{k}": {v},' for k, v in row.items()), "    },"]
    TABLE.write_text("\n".join([*lines, "}", ""]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="thresholds to measure; default all")
    names = parser.parse_args().names
    if unknown := set(names) - set(EXPERIMENTS):
        parser.error(f"unknown thresholds {sorted(unknown)}; choose from {list(EXPERIMENTS)}")
    if not os.environ.get("MPARITH_KERNELS"):
        for kernels in select.available:
            environment = os.environ | {"MPARITH_KERNELS": kernels}
            subprocess.run([sys.executable, *sys.argv], env=environment, check=True)
        return

    mparith.set_defaults(threads=1)
    found = {}
    for name, experiment in EXPERIMENTS.items():
        if name in thresholds.current() and (not names or name in names):
            found[name] = best_threshold(name, experiment)
            print(f"{select.chosen:9}{name:22}{thresholds.current()[name]:6} -> {found[name]}")
            thresholds.override(**found)
    write_table(select.chosen, found)


if __name__ == "__main__":
    main()
