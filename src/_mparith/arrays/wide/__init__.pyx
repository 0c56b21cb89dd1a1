"""Wide integers and residues as NumPy dtypes. Importing this defines them, with all their loops."""
from _mparith.bits.inlining cimport end_forced_inlining
from _mparith.python.dtypes cimport import_numpy

import numpy

if numpy.lib.NumpyVersion(numpy.__version__) < "2.2.0":
    raise ImportError(f"mparith.arrays needs NumPy 2.2 or later, and this is {numpy.__version__}")
import_numpy()

include "layouts.pxi"
include "faults.pxi"
include "polling.pxi"
include "items.pxi"
include "conversion.pxi"
include "casts.pxi"
include "exact.pxi"
include "fixed.pxi"
include "modular.pxi"
include "loops.pxi"
include "sorting.pxi"
include "scans.pxi"
include "classes.pxi"
include "ufuncs.pxi"

end_forced_inlining()
