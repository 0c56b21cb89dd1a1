"""Exact linear algebra on packed matrices. docs/linalg.md has the outline."""
from _mparith.bits.inlining cimport end_forced_inlining

# Matrices of integers, and of the doubles that hold their digits or residues.
include "tuning.pxi"
include "grids.pxi"
include "planes.pxi"
include "remainders.pxi"

# Products over the integers. Start at `dispatch`.
include "classical.pxi"
include "by_digits.pxi"
include "by_primes.pxi"
include "by_spectra.pxi"
include "dispatch.pxi"

# Products and elimination modulo m.
include "scalars.pxi"
include "echelon.pxi"

# Determinants and solutions over the integers, modulo ever larger numbers.
include "minors.pxi"
include "cramer.pxi"
include "lifting.pxi"

include "convolution.pxi"

end_forced_inlining()
