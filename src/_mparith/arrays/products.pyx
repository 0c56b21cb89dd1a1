"""The loop of `@` for the wide dtypes and residues: see `add_matmul` in wide/__init__.pxd."""
