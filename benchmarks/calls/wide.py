"""Long calls of arrays of wide integers and residues."""

import numpy as np

import mparith

TOOLS = {"mparith": mparith}
OPERANDS = {
    "wide_items": "mparith.arrays.from_bytes(default_rng(5).randbytes(n // 256 * 32), "
    "mparith.arrays.int256, 'little') >> 130 | 1",
    "residue_items": "wide_items.astype(mparith.arrays.residues(2**255 - 19))",
}
GROUPS = {
    (6000, 2**30): [
        *("wide_items * wide_items", "wide_items // 12345", "np.sort(wide_items)"),
        *("np.cumsum(wide_items)", "wide_items.astype(float)", "residue_items * residue_items"),
        *(
            "1 / residue_items",
            "wide_items * 1.5",
            "wide_items[: n // 768 * 3].reshape(-1, 3)[:, :2] % 7",
        ),
    ],
    (3000, 2**26): [
        *("residue_items ** -(3**99)", "mparith.arrays.is_prime(wide_items)"),
        *("mparith.arrays.powmod(3, abs(wide_items), wide_items)", "np.gcd(wide_items, 3**70)"),
    ],
}
if np.lib.NumpyVersion(np.__version__) < "2.2.0":
    GROUPS.clear()
