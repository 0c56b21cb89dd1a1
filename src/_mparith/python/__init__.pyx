"""All that depends on the insides of CPython or NumPy."""
include "pauses.pxi"
