"""The public functions of number theory, and Modulus."""
from _mparith.bits.inlining cimport end_forced_inlining

include "gcds.pxi"
include "roots.pxi"
include "symbols.pxi"
include "counting.pxi"
include "totals.pxi"
include "congruences.pxi"
include "modular.pxi"
include "modulus.pxi"
include "residue.pxi"
include "primes.pxi"
include "splitting.pxi"
include "factors.pxi"
include "multiplicative.pxi"
include "units.pxi"

end_forced_inlining()
