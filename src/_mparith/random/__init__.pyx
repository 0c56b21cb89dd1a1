"""Sources, samplers and Generator."""
from _mparith.bits.inlining cimport end_forced_inlining

include "source.pxi"
include "guarded.pxi"
include "seeded.pxi"
include "pcg.pxi"
include "chacha8.pxi"
include "external.pxi"
include "feed.pxi"
include "pieces.pxi"
include "ranges.pxi"
include "populations.pxi"
include "shuffles.pxi"
include "weights.pxi"
include "primes.pxi"
include "generator.pxi"

end_forced_inlining()
