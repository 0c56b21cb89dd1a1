"""mparith.linalg: arguments and results for `limbs/matrix`, and the steps on whole Integers."""

# From lists and arrays to packed matrices, and back.
include "tables.pxi"
include "arguments.pxi"
include "results.pxi"

include "products.pxi"

# Linear systems over the integers. Start at `reduction`.
include "bareiss.pxi"
include "regular.pxi"
include "reduction.pxi"

include "solving.pxi"
