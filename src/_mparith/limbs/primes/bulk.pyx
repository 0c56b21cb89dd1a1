"""Many primes at once: listing and counting them, and tables of multiplicative functions."""
from _mparith.bits.inlining cimport end_forced_inlining

include "../sieve/wheel.pxi"
include "../sieve/scatter.pxi"
include "../sieve/tables.pxi"
include "ranges.pxi"
include "leaves.pxi"
include "count.pxi"

end_forced_inlining()
