# cython: c_api_binop_methods=True
"""The stand-in for gmpy2."""
from _mparith.bits.inlining cimport end_forced_inlining

include "operands.pxi"
include "text.pxi"
include "operators.pxi"
include "types.pxi"
include "arithmetic.pxi"
include "binary.pxi"
include "fields.pxi"
include "ntheory.pxi"
include "pseudoprimes.pxi"
include "mutable.pxi"

end_forced_inlining()
