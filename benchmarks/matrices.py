"""Workloads of linear algebra. The size is the order of a matrix, or the terms of a polynomial.

Each library starts and ends in its own types.
"""

from functools import partial
from random import Random
from typing import Any

from .workload import OURS, Names, Workload

SUBJECTS = {
    "small_matrix_products": "matmul of orders 10 to 100, against fmpz_mat",
    "matrix_products": "the same, from order 100",
    "linear_systems": "det, solve, rank and inv, against fmpz_mat",
    "residue_matrices": "matmul and det of residues, against nmod_mat and fmpz_mod_mat",
    "convolutions": "convolve, against fmpz_poly and nmod_poly",
}
MODULI = {
    "2": 2,
    "65521": 65521,
    "998244353": 998244353,
    "2**61 - 1": 2**61 - 1,
    "2**64 - 59": 2**64 - 59,
    "2**255 - 19": 2**255 - 19,
}
IN_FLINT = {
    "matmul(a, b)": "a * b",
    "det(a)": "a.det()",
    "solve(a, v)": "a.solve(v)",
    "rank(a)": "a.rank()",
    "inv(a)": "a.inv()",
    "convolve(a, b)": "a * b",
}


def operand(library: str, shape: tuple[int, ...], bits: int, modulus: int, source: Random) -> Any:
    """Of signed entries with that many bits, or of residues if the modulus is not 0."""
    count = shape[0] * (shape[1] if len(shape) > 1 else 1)
    if modulus:
        values = [source.randrange(modulus) for _ in range(count)]
    else:
        values = [source.getrandbits(bits + 1) - (1 << bits) for _ in range(count)]
    if library == OURS:
        from mparith import arrays

        return arrays.asarray(values, arrays.residues(modulus) if modulus else None).reshape(shape)
    import flint

    if len(shape) == 1:
        return flint.nmod_poly(values, modulus) if modulus else flint.fmpz_poly(values)
    if modulus >> 64:
        return flint.fmpz_mod_mat(*shape, values, flint.fmpz_mod_ctx(modulus))
    return flint.nmod_mat(*shape, values, modulus) if modulus else flint.fmpz_mat(*shape, values)


def operands(
    statement: str, bits: int, modulus: int, library: str, n: int, source: Random
) -> Names:
    from mparith import linalg

    function, _, arguments = statement.removesuffix(")").partition("(")
    whole = (n,) if function == "convolve" else (n, n)
    return {function: getattr(linalg, function)} | {
        name: operand(library, (n, 1) if name == "v" else whole, bits, modulus, source)
        for name in arguments.split(", ")
    }


def workload(subject: str, statement: str, entries: int | str, sizes: tuple[int, int]) -> Workload:
    """`entries` is a number of bits, or the name of a modulus."""
    bits, modulus = (entries, 0) if isinstance(entries, int) else (0, MODULI[entries])
    name = f"{statement} ({f'modulo {entries}' if modulus else f'{bits} bits'})"
    prepare = partial(operands, statement, bits, modulus)
    rival = {"flint": IN_FLINT[statement]}
    return Workload(subject, name, statement, prepare, sizes, ("flint",), {}, rival, most_copies=1)


# By the bits in an entry, the greatest size at which the rival takes no more than seconds.
PRODUCT_ORDERS = {10: 1000, 30: 1000, 64: 1000, 256: 500, 1024: 250}
SYSTEM_ORDERS = {10: 500, 64: 300, 256: 150}

WORKLOADS = [
    *(
        workload("small_matrix_products", "matmul(a, b)", bits, (10, 100))
        for bits in [*PRODUCT_ORDERS, 4096]
    ),
    *(
        workload("matrix_products", "matmul(a, b)", bits, (100, most))
        for bits, most in PRODUCT_ORDERS.items()
    ),
    *(
        workload("linear_systems", statement, bits, (30, most // (3 if "inv" in statement else 1)))
        for statement in ("det(a)", "solve(a, v)", "rank(a)", "inv(a)")
        for bits, most in SYSTEM_ORDERS.items()
    ),
    *(
        workload("residue_matrices", statement, name, (100, 300 if modulus >> 64 else 1000))
        for statement in ("matmul(a, b)", "det(a)")
        for name, modulus in MODULI.items()
    ),
    *(
        workload("convolutions", "convolve(a, b)", entries, (1000, 10**6))
        for entries in [10, 30, 64, 256, *(name for name in MODULI if not MODULI[name] >> 64)]
    ),
]
