"""The stand-in for gmpy2: its types and conventions, over `integer`, `ntheory` and `random`."""
