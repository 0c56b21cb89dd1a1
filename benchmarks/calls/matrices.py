"""Long calls of linear algebra."""

import random
from typing import Any

from mparith import Modulus, linalg

Rows = list[list[Any]]


def square(order: int, bits: int) -> Rows:
    source = random.Random(order)
    return [
        [source.getrandbits(bits) - 2 ** (bits - 1) for _ in range(order)] for _ in range(order)
    ]


def with_repeats(rows: Rows) -> Rows:
    return [row[: len(row) // 2] + row[: len(row) // 8] for row in rows]


def modulo(modulus: int, rows: Rows) -> Rows:
    """One residue is enough to make residues of all."""
    return [[Modulus(modulus)(rows[0][0]), *rows[0][1:]], *rows[1:]]


def widened(rows: Rows) -> Any:
    from mparith import arrays

    return arrays.asarray(rows, arrays.wide(640))


TOOLS = {name: getattr(linalg, name) for name in linalg.__all__}
TOOLS |= {"square_of": square, "with_repeats": with_repeats, "rows_modulo": modulo}
TOOLS["widened"] = widened
OPERANDS = {
    "short_rows": "square_of(n, 30)",
    "long_rows": "square_of(n // 2, 300)",
    "huge_rows": "square_of(3, 8 * n * n)",
    "tall_rows": "with_repeats(short_rows)",
    "field_rows": "rows_modulo(65521, short_rows)",
    "word_rows": "rows_modulo(2**61 - 1, short_rows)",
    "ring_rows": "rows_modulo(6**50, long_rows)",
    "matrix_array": "widened(long_rows)",
    "short_terms": "[term % 16 for row in short_rows for term in row] * 12",
    "long_terms": "[term for row in long_rows for term in row]",
}
GROUPS = {
    (16, 600): [
        *("matmul(short_rows, short_rows)", "matmul(long_rows, long_rows)", "det(short_rows)"),
        *("matmul(huge_rows, huge_rows)", "solve(short_rows, short_rows[0])", "det(huge_rows)"),
        *("inv(short_rows)", "nullspace(tall_rows)", "rank(tall_rows)", "inv(field_rows)"),
        *("matrix_power(word_rows, 5)", "det(word_rows)", "det(ring_rows)"),
        *("convolve(short_terms, short_terms)", "convolve(long_terms, short_rows[0])"),
        "matrix_array @ matrix_array",
    ],
}
