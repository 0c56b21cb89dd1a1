"""The word primitives as Python functions, on integers and on arrays."""
