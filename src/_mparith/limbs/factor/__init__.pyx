"""Methods that split a composite."""
from _mparith.bits.inlining cimport end_forced_inlining
from _mparith.kernels cimport kernels, lanewise_table
from _mparith.kernels.factor_table cimport FactorKernels
from _mparith.limbs cimport *


cdef const FactorKernels *factor_kernels = <const FactorKernels *>lanewise_table("factor")

include "errands.pxi"
include "fermat.pxi"
include "rho.pxi"

# Methods that need a group of smooth order.
include "bundles.pxi"
include "stages.pxi"
include "p_minus_1.pxi"
include "ecm.pxi"

# All the primes of a word.
include "words.pxi"

# The quadratic sieve. Start at `quadratic_sieve`.
include "factor_base.pxi"
include "polynomials.pxi"
include "candidates.pxi"
include "relations.pxi"
include "elimination.pxi"
include "lanczos.pxi"
include "squares.pxi"
include "quadratic_sieve.pxi"

end_forced_inlining()
