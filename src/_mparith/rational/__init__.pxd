include "ratios.pxd"
include "parsing.pxd"
include "rounding.pxd"
include "rational.pxd"
