"""The exact chance that one mutant takes over a population that lives on a graph.

In the Moran process, a vertex is picked in proportion to its fitness, and copies itself onto a
random neighbour. Each set of mutants is an unknown, so 9 vertices give 510 equations. Floats cannot
show that a graph does exactly as well as a mixed population, as the cycle does.
"""

import argparse
from collections.abc import Callable

from mparith import Rational
from mparith.linalg import solve

GRAPHS: dict[str, Callable[[int, int, int], bool]] = {
    "star": lambda u, v, n: (u == 0) != (v == 0),
    "path": lambda u, v, n: abs(u - v) == 1,
    "cycle": lambda u, v, n: abs(u - v) in (1, n - 1),
}


def fixation(neighbours: list[list[int]], fitness: Rational) -> Rational:
    """Average over the mutant's first vertex. A set of mutants is a mask of bits."""
    n = len(neighbours)
    everyone = (1 << n) - 1
    rows = []
    for mutants in range(1, everyone):
        row = [Rational(0)] * (everyone + 1)
        for parent, near in enumerate(neighbours):
            is_mutant = mutants >> parent & 1
            rate = (fitness if is_mutant else Rational(1)) / len(near)
            for child in near:
                row[mutants] += rate
                row[mutants & ~(1 << child) | is_mutant << child] -= rate
        rows.append(row)
    # The chance is 0 with no mutant, and 1 with no one else.
    chances = solve([row[1:-1] for row in rows], [-row[-1] for row in rows])
    return sum((chances[(1 << vertex) - 1] for vertex in range(n)), Rational(0)) / n


def ratio(text: str) -> Rational:
    try:
        return Rational(text)
    except ZeroDivisionError:
        raise ValueError(text) from None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", nargs="?", choices=GRAPHS, default="star", help="by default, star")
    parser.add_argument("--vertices", type=int, choices=range(2, 12), default=9)
    parser.add_argument("--fitness", type=ratio, default="11/10", help="by default, 11/10")
    options = parser.parse_args()
    n, fitness, joined = options.vertices, options.fitness, GRAPHS[options.graph]
    if fitness <= 0:
        parser.error("the fitness must be positive")
    chance = fixation([[v for v in range(n) if joined(u, v, n)] for u in range(n)], fitness)
    mixed = 1 / sum((fitness**-k for k in range(n)), Rational(0))
    verdict = "the same as" if chance == mixed else "more than" if chance > mixed else "less than"
    print(f"The chance is {chance}, or about {float(chance):.6f}.")
    print(f"That is {verdict} in a mixed population, where it is about {float(mixed):.6f}.")


if __name__ == "__main__":
    main()
