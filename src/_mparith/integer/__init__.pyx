"""Integer: its storage, arithmetic, protocols and text, and the library's settings."""
from _mparith.bits.inlining cimport end_forced_inlining

include "settings.pxi"
include "storage.pxi"
include "call.pxi"
include "pyint.pxi"
include "moduli.pxi"
include "arithmetic.pxi"
include "bitwise.pxi"
include "floats.pxi"
include "powers.pxi"
include "text.pxi"
include "numerals.pxi"
include "formatting.pxi"
include "octets.pxi"
include "foreign.pxi"
include "operators.pxi"
include "kinds.pxi"
include "integer.pxi"

end_forced_inlining()
