"""The word primitives for Cython: inline, without the GIL, and unchecked. See docs/cython.md."""
from _mparith.bits.word cimport (
    add8, add16, add32, add64, div32, div64, mul32, mul64, rem32, rem64, sub8, sub16, sub32, sub64,
)
