"""Workloads on arrays of wide integers and of residues. Sizes count items."""

from random import Random

import numpy as np

from .workload import OURS, Names, Workload

SUBJECTS = {
    "wide_arrays": "+ * sum and sort on wide dtypes, against object arrays of int",
    "wide_and_polars": "+ and sort on int128, against Polars's Int128, which does not check",
    "residue_arrays": "products of residues, against object arrays, and NumPy's a * b % p",
    "other_loops": "the other loops and conversions of those dtypes, against object arrays",
}
SIZES = (10**4, 10**6)


def column(library: str, values: list[int], bits: int, modulus: int | None) -> object:
    if library == OURS:
        from mparith.arrays import asarray, residues, wide

        return asarray(values, residues(modulus) if modulus else wide(bits))
    if library == "polars":
        import os

        os.environ["POLARS_MAX_THREADS"] = "1"
        import polars

        return polars.Series(values, dtype=polars.Int128)
    return np.array(values, object if library == "object" else np.int64)


def on_integers(
    subject: str, statement: str, bits: int, used: int, rival: str = "object", theirs: str = ""
) -> Workload:
    """Operands of either sign that use `used` of the dtype's bits."""

    def prepare(library: str, size: int, source: Random) -> Names:
        def values() -> object:
            drawn = [source.getrandbits(used) - 2 ** (used - 1) | 1 for _ in range(size)]
            return column(library, drawn, bits, None)

        places = np.random.default_rng(size).integers(size, size=size)
        return {"a": values(), "b": values(), "places": places, "np": np}

    name = f"int{bits} {statement} (items)"
    options: Names = {"onlookers": {}, "statements": {rival: theirs or statement}, "most_copies": 2}
    return Workload(subject, name, statement, prepare, SIZES, (rival,), **options)


def on_residues(subject: str, statement: str, theirs: str, p: int, rival: str) -> Workload:
    def prepare(library: str, size: int, source: Random) -> Names:
        a, b = ([source.randrange(1, p) for _ in range(size)] for _ in "ab")
        return {"a": column(library, a, 0, p), "b": column(library, b, 0, p), "p": p}

    name = f"{p.bit_length()}-bit residues {statement} (items)"
    options: Names = {"onlookers": {}, "statements": {rival: theirs}, "most_copies": 2}
    return Workload(subject, name, statement, prepare, SIZES, (rival,), **options)


WORKLOADS = [
    *(on_integers("wide_arrays", "a + b", bits, bits - 2) for bits in (128, 256)),
    on_integers("wide_arrays", "a * b", 256, 127),
    *(on_integers("wide_arrays", "a.sum()", bits, bits - 22) for bits in (128, 256)),
    *(on_integers("wide_arrays", "np.sort(a)", bits, bits) for bits in (128, 256)),
    on_integers("wide_and_polars", "a + b", 128, 126, "polars"),
    on_integers("wide_and_polars", "np.sort(a)", 128, 128, "polars", "a.sort()"),
    on_residues("residue_arrays", "a * b", "a * b % p", 2**256 - 189, "object"),
    on_residues("residue_arrays", "a * b", "a * b % p", 2**61 - 1, "object"),
    on_residues("residue_arrays", "a * b", "a * b % p", 10**9 + 7, "numpy"),
    *(
        on_integers("other_loops", statement, 256, 200)
        for statement in [
            *("a + 1", "a < b", "a & b", "a >> 70", "abs(a)", "a // 10**18", "a % b", "a / b"),
            *("a.max()", "np.cumsum(a)", "np.add.at(a, places, b)", "a.astype(float)"),
        ]
    ),
    on_residues("other_loops", "a + b", "(a + b) % p", 2**255 - 19, "object"),
]
