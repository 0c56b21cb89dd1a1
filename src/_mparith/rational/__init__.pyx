# cython: c_api_binop_methods=True
"""Rational: its storage, arithmetic, protocols and text."""
from _mparith.bits.inlining cimport end_forced_inlining

include "ratios.pxi"
include "parsing.pxi"
include "rounding.pxi"
include "rational.pxi"

end_forced_inlining()
