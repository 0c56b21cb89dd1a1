include "../sieve/wheel.pxd"
include "../sieve/tables.pxd"
include "ranges.pxd"
include "count.pxd"
