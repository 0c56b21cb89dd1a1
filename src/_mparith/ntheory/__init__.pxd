include "items.pxd"
include "primes.pxd"
include "factors.pxd"
include "units.pxd"
