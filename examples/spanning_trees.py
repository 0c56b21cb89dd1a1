"""Count the spanning trees of a grid.

By Kirchhoff's theorem, that is the determinant of the graph's Laplacian with one vertex left out.
"""

import argparse
from itertools import product

from mparith import Integer
from mparith.linalg import det


def laplacian(rows: int, columns: int) -> list[list[int]]:
    """Return the degrees on the diagonal, and -1 for each pair of neighbours."""
    index = {vertex: i for i, vertex in enumerate(product(range(rows), range(columns)))}
    matrix = [[0] * len(index) for _ in index]
    for (row, column), i in index.items():
        for neighbour in (row + 1, column), (row, column + 1):
            if (j := index.get(neighbour)) is not None:
                matrix[i][j] = matrix[j][i] = -1
                matrix[i][i] += 1
                matrix[j][j] += 1
    return matrix


def spanning_trees(rows: int, columns: int) -> Integer:
    return det([row[1:] for row in laplacian(rows, columns)[1:]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", type=int, default=20, help="of vertices; by default, 20")
    parser.add_argument("columns", nargs="?", type=int, help="by default, as many")
    options = parser.parse_args()
    rows, columns = options.rows, options.rows if options.columns is None else options.columns
    if min(rows, columns) < 1:
        parser.error("a grid needs at least one row and one column")
    print(f"The {rows} by {columns} grid has {spanning_trees(rows, columns)} spanning trees.")


if __name__ == "__main__":
    main()
