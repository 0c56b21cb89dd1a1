"""Logarithms and roots in groups of units."""
from _mparith.bits.inlining cimport end_forced_inlining

include "logarithm.pxi"
include "word_roots.pxi"

end_forced_inlining()
